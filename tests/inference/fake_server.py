"""A model server on loopback that speaks both APIs, and fails as it is told to."""

import json
import select
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import keyring
from keyring.backend import KeyringBackend

from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.servers import server

APIS = ["ollama", "openai"]
KEY = "sk-live-4fT9/zQ2xW8mB1nV6cR3"


@dataclass
class Says:
    text: str = "OK."
    reasoning: str = ""
    finish: str | None = "stop"
    then: str = "end"
    """Or, after the text: `drop` the connection, `close` it cleanly, `hang`, or send an `error`."""
    top: dict[str, float] | None = None
    prompt: int = 100
    generated: int = 7


@dataclass
class Refuses:
    status: int
    message: str = "no"
    headers: dict[str, str] = field(default_factory=dict)


@dataclass
class Sends:
    body: str
    kind: str = "application/json"


class FakeServer(ThreadingHTTPServer):
    """Gives each chat request the next of `script`, and after that what `answer` makes of its body."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.answer = [], lambda body: Says()
        self.models = [{"id": "wolf"}]
        self.pages = {}
        """By path, what the server tells beside the two APIs."""
        self.bodies, self.headers = [], []
        self.hung_up = threading.Event()

    def base_url(self, api):
        return self.url + "/v1" * (api == "openai")

    def entry(self, api, **keys):
        return Entry(
            **{"name": "mine", "backend": api, "model": "wolf", "base_url": self.base_url(api)} | keys
        )

    async def connect(self, api, **keys):
        backend, _ = await server.connect(self.entry(api, **keys))
        self.bodies.clear()
        return backend

    def table(self, api, name="mine"):
        return f'[models.{name}]\nbackend = "{api}"\nmodel = "wolf"\nbase_url = "{self.base_url(api)}"\n'


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def handle(self):
        with suppress(ConnectionError):
            self.handle_one_request()

    def do_GET(self):
        self.server.headers.append({name.lower(): value for name, value in self.headers.items()})
        models = self.server.models
        if self.path == "/v1/models" and models:
            self.send(200, json.dumps({"data": models}))
        elif self.path in self.server.pages:
            self.send(200, json.dumps(self.server.pages[self.path]))
        elif self.path == "/api/tags":
            self.send(
                200, json.dumps({"models": [{"model": f"{m['id']}:latest", "digest": "abc"} for m in models]})
            )
        else:
            self.send(404, "404 page not found")

    def do_POST(self):
        fake = self.server
        fake.headers.append({name.lower(): value for name, value in self.headers.items()})
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if self.path == "/api/show":
            facts = {"general.architecture": "llama", "llama.context_length": 12_000}
            return self.send(
                200, json.dumps({"model_info": facts, "details": {"quantization_level": "Q4_0"}})
            )
        if self.path not in ("/api/chat", "/v1/chat/completions"):
            return self.send(404, "404 page not found")
        fake.bodies.append(body)
        native = self.path == "/api/chat"
        match fake.script.pop(0) if fake.script else fake.answer(body):
            case Refuses(status, message, headers):
                return self.send(
                    status, json.dumps({"error": message if native else {"message": message}}), headers
                )
            case Sends(text, kind):
                return self.send(200, text, {"content-type": kind})
            case says:
                try:
                    self.stream(says, native)
                except ConnectionError:  # The client left before the last chunk was written.
                    fake.hung_up.set()

    def send(self, status, text, headers=None):
        self.begin(status, {"content-length": len(text.encode())} | (headers or {}))
        self.wfile.write(text.encode())

    def begin(self, status, headers):
        self.send_response(status)
        for name, value in ({"connection": "close", "content-type": "application/json"} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()

    def stream(self, says, native):
        def write(text):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(text.encode()), text.encode()))

        def emit(chunk):
            write(
                f"{json.dumps(chunk)}\n" if native else f"data: {json.dumps(chunk, ensure_ascii=False)}\n\n"
            )

        kind = "application/x-ndjson" if native else "text/event-stream"
        self.begin(200, {"transfer-encoding": "chunked", "content-type": kind})
        top = [{"token": token, "logprob": value} for token, value in (says.top or {}).items()]
        positions = [{"token": "x", "logprob": -1, "top_logprobs": top}] if top else None
        deltas = [{"thinking" if native else "reasoning_content": says.reasoning}] * bool(says.reasoning)
        for delta in deltas + [{"content": says.text[at : at + 5]} for at in range(0, len(says.text), 5)]:
            if native:
                emit({"message": {"role": "assistant"} | delta, "logprobs": positions})
            else:
                emit({"choices": [{"delta": delta, "logprobs": {"content": positions}}]})
        if says.then == "hang" and select.select([self.connection], [], [], 10)[0]:
            self.server.hung_up.set()
        if says.then == "error":
            emit({"error": "the runner died"})
        if says.then == "end" and native:
            counts = {"prompt_eval_count": says.prompt, "eval_count": says.generated}
            emit({"done": True, "done_reason": says.finish} | counts)
        elif says.then == "end":
            emit({"choices": [{"delta": {}, "finish_reason": says.finish}]})
            usage = {
                "prompt_tokens": says.prompt,
                "completion_tokens": says.generated,
                "prompt_tokens_details": {"cached_tokens": 60},
            }
            emit({"choices": [], "usage": usage})
            write("data: [DONE]\n\n")
        if says.then != "drop":
            write("")


@contextmanager
def listening():
    with FakeServer() as fake:
        threading.Thread(target=fake.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield fake
        finally:
            fake.shutdown()


class Keychain(KeyringBackend):
    priority = 0

    def __init__(self):
        self.kept = {}

    def get_password(self, service, username):
        return self.kept.get((service, username))

    def set_password(self, service, username, password):
        self.kept[service, username] = password

    def delete_password(self, service, username):
        del self.kept[service, username]


@contextmanager
def serving(monkeypatch):
    """With a keychain in memory, and no pause between attempts."""
    monkeypatch.setattr(server, "PAUSES", (0,) * len(server.PAUSES))
    monkeypatch.setattr(keyring.core, "_keyring_backend", Keychain())
    with listening() as fake:
        yield fake
