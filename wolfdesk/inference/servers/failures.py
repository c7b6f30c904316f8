"""Classifying a server's failure: whether to try again, and what to tell the user."""

import json
import re
from contextlib import suppress

from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.inference.backend import ContextOverflowError
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.servers import api
from wolfdesk.inference.servers.address import origin
from wolfdesk.inference.servers.api import ServerError
from wolfdesk.inference.servers.keys import Key

LONGEST_WAIT = 120
"""Seconds. A longer `Retry-After` stops the game, which would otherwise look hung."""
_READ_CHARS, _QUOTED_CHARS = 4000, 300
_OVERFLOW = re.compile(
    r"context[ _](length|size|window)|exceed_context|max_model_len|(prompt|input) is too long"
    r"|maximum number of tokens|maximum prompt length",
    re.IGNORECASE,
)
_BAD_KEY = re.compile(r"api[ _-]?key", re.IGNORECASE)
_HTTPX_TEXTS = {
    "All connection attempts failed": Message("servers.connection_failed"),
    "Server disconnected without sending a response": Message("servers.disconnected"),
}
"""Translations of httpx's commonest failures, which have no error code."""


def is_overflow(error: ServerError) -> bool:
    return error.status == 413 or (error.status != 429 and bool(_OVERFLOW.search(error.said[:_READ_CHARS])))


def is_transient(error: ServerError) -> bool:
    is_temporary = error.status is None or error.status in (408, 429) or error.status >= 500
    return is_temporary and not is_overflow(error) and (error.wait or 0) <= LONGEST_WAIT


def is_about_parameters(error: ServerError) -> bool:
    return error.status in (400, 422) and not (
        is_overflow(error) or _BAD_KEY.search(error.said[:_READ_CHARS])
    )


def explained(error: ServerError, entry: Entry, key: Key, names: tuple[str, ...]) -> WolfdeskError:
    """The error for the user, with the key in none of its fields. `names` are the server's models."""
    server = Message("servers.server", name=entry.name, address=origin(entry.base_url))
    status, said, is_ollama = error.status, quoted(error.said, key), entry.backend == "ollama"
    if status in (401, 403) or (status == 400 and _BAD_KEY.search(said)):
        # The server's text is left out, since it tends to quote the ends of the key.
        kind = "servers.key_refused" if key.secret else "servers.key_wanted"
        return WolfdeskError(kind, server=server, status=status, name=entry.name)
    if isinstance(error, api.EmptyReplyError):
        return WolfdeskError("servers.empty_replies", server=server, said=said)
    detail = _detail(status, error.message or _HTTPX_TEXTS.get(said, said))
    if is_overflow(error):
        return ContextOverflowError("servers.prompt_too_long", server=server, detail=detail)
    if isinstance(error, api.UnreachableError):
        kind = "servers.ollama_unreachable" if is_ollama else "servers.unreachable"
        return WolfdeskError(kind, server=server, detail=detail)
    if isinstance(error, api.ServerTimeoutError):
        return WolfdeskError("servers.timeout", server=server, said=said)
    if isinstance(error, api.BadResponseError):
        return WolfdeskError("servers.wrong_api", server=server, backend=entry.backend)
    if status and 300 <= status < 400:
        return WolfdeskError("servers.redirect", server=server, status=status)
    if status in (404, 405):
        kind = "servers.ollama_unknown_model" if is_ollama else "servers.unknown_model"
        offered = Message("servers.offered", names=quoted(", ".join(names), key)) if names else ""
        return WolfdeskError(kind, server=server, model=entry.model, detail=detail, offered=offered)
    if status == 429 or error.wait:
        kind = "servers.rate_limited_for" if error.wait else "servers.rate_limited"
        return WolfdeskError(kind, server=server, detail=detail, wait=error.wait)
    kind = "servers.keeps_failing" if is_transient(error) else "servers.refused"
    return WolfdeskError(kind, server=server, detail=detail)


def _detail(status: int | None, text: Message | str) -> Message | str:
    """The HTTP status and the text in brackets, or nothing if there is neither."""
    if status:
        text = Message("servers.status_and_text", status=status, text=text) if text else f"HTTP {status}"
    return Message("servers.detail", text=text) if text else ""


def quoted(said: str, key: Key) -> str:
    """A server's text as one short line without the key, safe for a message or a record."""
    with suppress(ValueError, RecursionError):
        found = json.loads(said)
        while isinstance(found, dict) and (inner := found.get("error") or found.get("message")):
            found = inner
        said = found if isinstance(found, str) else said
    printable = "".join(each for each in said[:_READ_CHARS] if each.isprintable() or each.isspace())
    return key.redact_message(printable)[:_QUOTED_CHARS].rstrip(". ")
