"""Hugging Face's download API on loopback, with faults to order."""

import hashlib
import json
import random
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import keyring
from huggingface_hub import constants, file_download
from huggingface_hub.utils import _http

from tests.inference.fake_server import Keychain
from wolfdesk.inference.models import hub as downloads

MODEL = "someone/tiny"
COMMIT = "c0ffee" + "0" * 34
TOKEN = "hf_wolf1234567890"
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
        self.refusals = {}
        """For a part of a path, the statuses and headers that its next requests get."""
        self.waits = []
        """The seconds for which huggingface_hub asked to sleep."""
        self.gated = False
        """Only `TOKEN` has access."""
        self.tokens = []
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
        self.path = self.path.partition("?")[0]
        hub.requests.append(self.path)
        hub.tokens.append(token := self.headers.get("Authorization", "").removeprefix("Bearer "))
        barred = hub.gated and token != TOKEN
        name = self.path.removeprefix(f"/{MODEL}/resolve/{COMMIT}/")
        if hub.answer:
            self._send(*hub.answer)
        elif refusals := next((left for part, left in hub.refusals.items() if part in self.path), None):
            self._send(*refusals.pop(0), b"")
        elif barred and name in hub.files:
            self._send(403 if token else 401, {"X-Error-Code": "GatedRepo"}, b"")
        elif self.path in (f"/api/models/{MODEL}/revision/{revision}" for revision in ("main", "v1", COMMIT)):
            self._send(200, {}, json.dumps({"sha": COMMIT}).encode())
        elif self.path.startswith(f"/api/models/{MODEL}/revision/"):
            self._send(404, {"X-Error-Code": "RevisionNotFound"}, b"")
        elif self.path == f"/api/models/{MODEL}/tree/{COMMIT}":
            self._send(200, {}, json.dumps([_listed(*file, barred) for file in hub.files.items()]).encode())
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
        part = {"Content-Range": f"bytes {start}-{len(weights) - 1}/{len(weights)}"} if start else {}
        self._send(206 if start else 200, {"Content-Length": len(body)} | part, body[: hub.breaks_after])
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


def _listed(name, content, masked):
    blob = hashlib.sha1(b"blob %d\0%s" % (len(content), content)).hexdigest()
    listed = {"type": "file", "path": name, "size": len(content), "oid": blob}
    if name.endswith(".safetensors"):
        digest = "*" * 64 if masked else hashlib.sha256(content).hexdigest()
        listed |= {"oid": "0" * 40, "lfs": {"oid": digest, "size": len(content), "pointerSize": 130}}
    return listed


@contextmanager
def serving(cache, monkeypatch):
    """The hub, with huggingface_hub pointed at it and at an empty cache, an empty keychain, and no waits."""
    hub = FakeHub(cache)
    address = f"http://127.0.0.1:{hub.server_port}"
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(
        constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
    )
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(cache))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setattr(keyring.core, "_keyring_backend", Keychain())
    monkeypatch.delenv("HF_TOKEN", raising=False)
    monkeypatch.setattr(downloads, "PAUSES", (0, 0, 0))
    earlier = set(threading.enumerate()) - {threading.current_thread()}

    def sleep(seconds):
        # An earlier test's cancelled download may still be retrying in its thread.
        if threading.current_thread() not in earlier:
            hub.waits.append(seconds)

    for module in (file_download, _http):
        monkeypatch.setattr(module, "time", SimpleNamespace(**vars(time) | {"sleep": sleep}))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield hub
    finally:
        hub.go_down()
