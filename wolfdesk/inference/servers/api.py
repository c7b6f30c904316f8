"""What the two server APIs have in common: a question, the pieces of its answer, and failure."""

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
"""The most that either API gives."""
_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length"}


@dataclass(frozen=True)
class ServerInfo:
    """What a server says of itself and the model."""

    context: int
    names: tuple[str, ...] = ()
    """Its models."""
    revision: str | None = None
    quantization: str = ""


@dataclass(frozen=True)
class Capacity:
    """What a server says of the model once it is loaded."""

    context: int = UNKNOWN_CONTEXT
    slots: int = 1
    """The requests that it works on at once."""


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
    """One chunk of a reply. The counts are totals so far, and None where the server gives none."""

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
    """An answer that is not the API's."""


class EmptyReplyError(ServerError):
    """Whole replies with no text. `said` is the last one's finish reason."""


class Api(Protocol):
    @property
    def optional(self) -> Mapping[str, str]:
        """What a request can do without, least useful first, each with a pattern for a complaint about it."""

    async def offer(self) -> ServerInfo: ...

    async def capacity(self) -> Capacity:
        """Call it after a first reply, since some servers load a model only when it is asked for."""

    def ask(self, question: ChatRequest, without: frozenset[str]) -> AsyncGenerator[ReplyChunk]: ...


def http_settings(base_url: str, key: Key, trust: Callable[..., SSLContext]) -> dict[str, Any]:
    """For a client that sends the user's key to this address, and nothing else anywhere else."""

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
        # A proxy only ever gets an encrypted tunnel to another machine.
        "trust_env": is_hosted(base_url),
        "verify": trust(trust_env=base_url.startswith("https")),
    }


@contextmanager
def if_offered() -> Iterator[None]:
    """Around a question that a server need not answer in order to play."""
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
