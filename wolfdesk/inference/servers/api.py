"""The types that both server APIs use: a request, the chunks of its reply, and errors."""

import time
from collections.abc import AsyncGenerator, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from ssl import SSLContext
from typing import Any, Protocol

from pydantic import BaseModel

from wolfdesk.errors import Message
from wolfdesk.inference.backend import Sampling
from wolfdesk.inference.servers.address import is_hosted
from wolfdesk.inference.servers.keys import Key
from wolfdesk.unknown_context import UNKNOWN_CONTEXT

TOP_LOGPROBS = 20
"""The most candidates that either API gives for a token."""
_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length"}


@dataclass(frozen=True)
class ServerInfo:
    """A server's description of itself and the model."""

    context: int
    names: tuple[str, ...] = ()
    """The names of the server's models."""
    revision: str | None = None
    quantization: str = ""


@dataclass(frozen=True)
class Capacity:
    """The limits that a server reports once the model is loaded."""

    context: int = UNKNOWN_CONTEXT
    slots: int = 1
    """The number of requests that the server works on at once."""


@dataclass(frozen=True)
class ChatRequest:
    text: str
    sampling: Sampling
    seed: int
    max_tokens: int
    context: int
    schema: Mapping[str, Any] | None = None
    logprobs: bool = False


class Candidate(BaseModel):
    token: str
    logprob: float


class TokenPosition(BaseModel):
    top_logprobs: list[Candidate] | None = None


@dataclass(frozen=True)
class ReplyChunk:
    """One chunk of a reply. The token counts are totals so far, and None where the server gives none."""

    text: str = ""
    reasoning: str = ""
    finish: str | None = None
    prompt: int | None = None
    cached: int | None = None
    generated: int | None = None
    positions: Sequence[TokenPosition] = ()


class ServerError(Exception):
    """One request's failure. `wait` is the seconds that `Retry-After` asked for."""

    def __init__(self, status: int | None, said: str | Message, wait: float | None = None) -> None:
        super().__init__(status)
        self.status, self.wait = status, wait
        self.said = said if isinstance(said, str) else ""
        """The text of the server or its client library. It may echo the key, so never show it as it is."""
        self.message = said if isinstance(said, Message) else None
        """Wolfdesk's own description, in place of `said`. Its fields must not hold the key."""


class UnreachableError(ServerError):
    pass


class ServerTimeoutError(ServerError):
    pass


class BadResponseError(ServerError):
    """A response that is not in the API's format."""


class EmptyReplyError(ServerError):
    """Repeated complete replies with no text. `said` is the last one's finish reason."""


class Api(Protocol):
    @property
    def optional(self) -> Mapping[str, str]:
        """The optional parameters, least useful first, each with a regex for an error that rejects it."""

    async def info(self) -> ServerInfo: ...

    async def capacity(self) -> Capacity:
        """The server's limits. Call it after a first reply, since some servers load a model only then."""

    def ask(self, request: ChatRequest, without: frozenset[str]) -> AsyncGenerator[ReplyChunk]: ...


def http_settings(base_url: str, key: Key, trust: Callable[..., SSLContext]) -> dict[str, Any]:
    """Arguments for an httpx client that sends the key only to this address, and no other private data."""

    async def sign(request: Any) -> None:
        # Both libraries add headers from the environment, and describe the machine in others.
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        request.headers["user-agent"] = "wolfdesk"
        if key.secret:
            request.headers["authorization"] = f"Bearer {key.secret}"

    async def check(response: Any) -> None:
        # Ollama's own error would lose the headers.
        if not response.is_success:
            await response.aread()
            raise ServerError(response.status_code, response.text, _wait(response.headers.get("retry-after")))

    return {
        "event_hooks": {"request": [sign], "response": [check]},
        "follow_redirects": False,
        "timeout": None,
        # Use the environment's proxy only for HTTPS to another machine.
        "trust_env": is_hosted(base_url),
        "verify": trust(trust_env=base_url.startswith("https")),
    }


@contextmanager
def optional_endpoint() -> Iterator[None]:
    """Ignore the errors that mean that the server lacks an endpoint. For endpoints that games do not need."""
    try:
        yield
    except ServerError as error:
        if error.status not in (400, 403, 404, 405, 501) and not isinstance(error, BadResponseError):
            raise


def _wait(retry_after: str | None) -> float | None:
    with suppress(ValueError):
        return max(0.0, float(retry_after or ""))
    with suppress(ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(retry_after or "").timestamp() - time.time())
    return None
