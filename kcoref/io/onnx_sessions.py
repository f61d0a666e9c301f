"""ONNX Runtime, set up as all of kcoref uses it."""

import os
from collections.abc import Sequence
from pathlib import Path

# Users' machines contact nobody. It reads the variable as it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime  # noqa: E402

onnxruntime.disable_telemetry_events()


def available_providers() -> list[str]:
    return onnxruntime.get_available_providers()


def session(path: Path, providers: Sequence[str] = ()) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # whole windows side by side scale better than one shared
    options.enable_mem_pattern = False  # it plans for shapes that repeat, and ours do not
    options.log_severity_level = 3
    # On a processor, the fused operator takes six times as long as the two that it replaces.
    unfused = [] if providers else ["SkipLayerNormFusion"]
    return onnxruntime.InferenceSession(
        path, options, [*providers, "CPUExecutionProvider"], disabled_optimizers=unfused
    )
