"""Times fastcoref's F-coref network, with random weights, on a JSON list of texts from stdin.

Only the forward pass is timed, without tokenising or decoding, which favours F-coref.
Install it beside the training stack with `pip install --no-deps fastcoref==2.1.6`.
"""

import importlib.util
import json
import os
import sys
import time

import torch
from transformers import AutoTokenizer, RobertaConfig

SEGMENT, BATCH_PIECES, ROUNDS = 512, 2500, 2
HEAD = {"max_span_length": 30, "top_lambda": 0.25, "ffnn_size": 1024, "dropout_prob": 0.3}


def main() -> None:
    # The package's __init__ is skipped: it imports a trainer, with dependencies of its own.
    sys.modules["fastcoref"] = importlib.util.module_from_spec(
        importlib.util.find_spec("fastcoref")
    )
    from fastcoref.coref_models.modeling_fcoref import FCorefModel
    from fastcoref.utilities.collate import LeftOversCollator

    torch.set_num_threads(len(os.sched_getaffinity(0)))
    tokenizer = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
    # distilroberta-base is roberta-base with six layers.
    config = RobertaConfig.from_pretrained("FacebookAI/roberta-base", num_hidden_layers=6)
    config.coref_head = HEAD
    model, collate = FCorefModel(config).eval(), LeftOversCollator(tokenizer, "cpu", SEGMENT)
    texts = [" ".join(text.split()) for text in json.load(sys.stdin)]
    waiting = sorted(tokenizer(texts, verbose=False)["input_ids"], key=len, reverse=True)
    batches = []
    while waiting:
        count = max(1, min(8, BATCH_PIECES // len(waiting[0])))  # small batches pad least
        batches.append(collate({"input_ids": waiting[:count]}))
        del waiting[:count]
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        with torch.inference_mode():
            for batch in batches:
                model(batch, return_all_outputs=True)
        times.append(time.perf_counter() - start)
    print(json.dumps({"seconds": min(times)}))


if __name__ == "__main__":
    main()
