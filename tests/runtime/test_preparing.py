"""First use of a bundle that holds only an adapter, against a local stand-in for the model hub."""

import json
import os
import shutil
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import onnxruntime
import pytest

import kcoref
from kcoref.runtime import bundle, preparing

COMMIT = "ab" * 20
TEXT = "Olga sold her goats to the cooks, and they fed them."
FIRST_USE = """
import sys, pathlib
from kcoref.errors import ModelError
from kcoref.runtime import bundle, preparing
folder = pathlib.Path(sys.argv[1])
try:
    print(preparing.cached(folder, bundle.read_manifest(folder), gpu=False))
except ModelError as error:
    sys.exit(str(error))
assert "torch" not in sys.modules
"""


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub = self.server
        found = hub.content and self.path == f"/tiny/bert/resolve/{COMMIT}/model.safetensors"
        self.send_response(200 if found else 403)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", "cd" * 32)
        self.send_header("Content-Length", str(len(hub.content)))
        self.end_headers()

    def do_GET(self):
        self.server.downloads += 1
        self.do_HEAD()
        if self.server.stall:
            self.wfile.write(self.server.content[:1000])
            self.server.stalled.set()
            self.rfile.read(1)  # until the client is gone
        else:
            self.wfile.write(self.server.content)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tiny_encoder):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.content = (tiny_encoder / "model.safetensors").read_bytes()
        server.downloads, server.stall, server.stalled = 0, False, Event()
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def first_use(adapter_bundle, hub, tmp_path):
    """Starts a process with empty caches, on a bundle that names the hub's encoder."""
    folder = shutil.copytree(adapter_bundle, tmp_path / "shipped")
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["base"]["encoder"] |= {"name": "tiny/bert", "revision": COMMIT}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("HF_", "KCOREF_"))}
    environment |= {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "NO_PROXY": "127.0.0.1"}
    environment |= {"HF_HOME": tmp_path / "hub", "KCOREF_CACHE": tmp_path / "cache"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [sys.executable, "-c", FIRST_USE, folder]
    return lambda **more: subprocess.Popen(command, env=environment | more, **pipes)


def test_several_first_uses_fetch_once_and_then_need_no_hub(
    first_use, hub, adapter_bundle, tmp_path
):
    outputs = [process.communicate() for process in [first_use(), first_use()]]
    (folder,) = {out.strip() for out, _ in outputs}
    said = "".join(err for _, err in outputs)
    assert said.count("fetching tiny/bert (0 MB)") == said.count("preparing") == hub.downloads == 1
    assert kcoref.load(folder).resolve(TEXT) == kcoref.load(adapter_bundle).resolve(TEXT)
    shutil.rmtree(tmp_path / "hub")
    assert first_use(KCOREF_NO_DOWNLOAD="1").communicate() == (f"{folder}\n", "")


def test_a_killed_first_use_leaves_nothing_in_the_way(first_use, hub, tmp_path):
    hub.stall = True
    with first_use() as process:
        assert hub.stalled.wait(60)
        process.kill()
    hub.stall = False
    assert kcoref.load(first_use().communicate()[0].strip()).resolve(TEXT).pronouns
    assert not list(tmp_path.glob("cache/models/*.partial"))


def test_what_stops_a_first_use_is_told_with_a_way_out(first_use, hub, tmp_path):
    said = first_use(KCOREF_NO_DOWNLOAD="1").communicate()[1]
    assert "KCOREF_NO_DOWNLOAD is set; unset it, or run `kcoref prepare" in said
    content, hub.content = hub.content, b""
    assert "check the network" in first_use().communicate()[1]
    hub.content = content[:-1] + bytes([content[-1] ^ 1])
    assert "checksum differs); delete that file" in first_use().communicate()[1]
    assert [path for path in tmp_path.glob("cache/models/*") if path.is_dir()] == []


def test_a_full_disk_is_told_before_any_work(adapter_bundle, tmp_path, monkeypatch):
    monkeypatch.setenv("KCOREF_CACHE", str(tmp_path))
    usage = shutil.disk_usage(tmp_path)._replace(free=10)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(kcoref.ModelError, match="MB is free; make room, or set KCOREF_CACHE"):
        kcoref.load(adapter_bundle)


def test_a_damaged_cache_is_made_again(adapter_bundle):
    manifest = bundle.read_manifest(adapter_bundle)
    weights = preparing.cached(adapter_bundle, manifest, gpu=False) / "encoder.data"
    whole = weights.read_bytes()
    weights.unlink()
    weights.write_bytes(whole[:100])
    preparing.cached(adapter_bundle, manifest, gpu=False)
    assert weights.read_bytes() == whole


def test_a_gpu_gets_float32_weights_or_a_message(adapter_bundle, monkeypatch):
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CPUExecutionProvider"])
    with pytest.raises(kcoref.ModelError, match="install onnxruntime-gpu"):
        kcoref.load(adapter_bundle, gpu=True)
    manifest = bundle.read_manifest(adapter_bundle)
    folder = preparing.cached(adapter_bundle, manifest, gpu=True)
    assert b"Quantize" not in (folder / "encoder.onnx").read_bytes()
    assert kcoref.load(folder).resolve(TEXT).pronouns
