"""Hugging Face's download API on loopback, with faults to order."""

import hashlib
import json
import random
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from huggingface_hub import constants

MODEL = "someone/tiny"
COMMIT = "c0ffee" + "0" * 34
WEIGHTS = random.Random(1).randbytes(400_000)


class FakeHub(ThreadingHTTPServer):
    def __init__(self, cache):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.cache = cache
        self.files = {"config.json": b"{}", "tokenizer.json": b"{ }", "model.safetensors": WEIGHTS}
        self.requests = []
        self.served = 0
        """Bytes of weights."""
        self.breaks_after = None
        """Each answer with weights drops its connection after this many bytes."""
        self.stalls = False
        """It hangs there instead."""
        self.answer = None
        """A status, headers and body for every request."""
        self.honours_ranges = True
        self.corrupts = False
        self.finished = threading.Event()

    def go_down(self):
        self.finished.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        hub.requests.append(self.path)
        name = self.path.removeprefix(f"/{MODEL}/resolve/{COMMIT}/")
        if hub.answer:
            self._send(*hub.answer)
        elif self.path in (f"/api/models/{MODEL}/revision/{revision}" for revision in ("main", "v1", COMMIT)):
            self._send(200, {}, json.dumps({"sha": COMMIT}).encode())
        elif self.path.startswith(f"/api/models/{MODEL}/revision/"):
            self._send(404, {"X-Error-Code": "RevisionNotFound"}, b"")
        elif self.path == f"/api/models/{MODEL}/tree/{COMMIT}":
            self._send(200, {}, json.dumps([_listed(*file) for file in hub.files.items()]).encode())
        elif name.endswith(".safetensors") and name in hub.files:
            self._send(302, {"Location": f"/storage/{name}"}, b"")
        elif name in hub.files:
            self._send(200, {}, hub.files[name])
        elif self.path.startswith("/storage/"):
            self._send_weights(hub.files[self.path.removeprefix("/storage/")])
        else:
            self._send(401, {}, b"")

    def _send_weights(self, weights):
        hub = self.server
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if hub.honours_ranges else 0
        body = (weights[::-1] if hub.corrupts else weights)[start:]
        hub.served += len(body[: hub.breaks_after])
        self._send(206 if start else 200, {"Content-Length": len(body)}, body[: hub.breaks_after])
        if hub.stalls:
            hub.finished.wait()

    def _send(self, status, headers, body):
        self.send_response(status)
        for key, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(key, value)
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


def _listed(name, content):
    blob = hashlib.sha1(b"blob %d\0%s" % (len(content), content)).hexdigest()
    listed = {"type": "file", "path": name, "size": len(content), "oid": blob}
    if name.endswith(".safetensors"):
        listed |= {"oid": "0" * 40, "lfs": {"oid": hashlib.sha256(content).hexdigest()}}
    return listed


@contextmanager
def serving(cache, monkeypatch):
    """The hub, with huggingface_hub pointed at it and at an empty cache."""
    hub = FakeHub(cache)
    address = f"http://127.0.0.1:{hub.server_port}"
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(
        constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
    )
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(cache))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield hub
    finally:
        hub.go_down()
