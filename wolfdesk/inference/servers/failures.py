"""What a server's failure means: whether to try again, and what to tell the user."""

import json
import re
from contextlib import suppress

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.backend import ContextOverflowError
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.servers.address import origin
from wolfdesk.inference.servers.api import (
    BadResponseError,
    EmptyReplyError,
    ServerError,
    ServerTimeoutError,
    UnreachableError,
)
from wolfdesk.inference.servers.keys import Key

LONGEST_WAIT = 120
"""Seconds. A server that asks for longer stops the game, which would otherwise look hung."""
_READ, _QUOTED = 4000, 300
_OVERFLOW = re.compile(
    r"context[ _](length|size|window)|exceed_context|max_model_len|(prompt|input) is too long"
    r"|maximum number of tokens|maximum prompt length",
    re.IGNORECASE,
)
_BAD_KEY = re.compile(r"api[ _-]?key", re.IGNORECASE)


def is_overflow(error: ServerError) -> bool:
    return error.status == 413 or (error.status != 429 and bool(_OVERFLOW.search(error.said[:_READ])))


def may_pass(error: ServerError) -> bool:
    is_passing = error.status is None or error.status in (408, 429) or error.status >= 500
    return is_passing and not is_overflow(error) and (error.wait or 0) <= LONGEST_WAIT


def is_about_parameters(error: ServerError) -> bool:
    return error.status in (400, 422) and not is_overflow(error) and not _BAD_KEY.search(error.said[:_READ])


def explained(error: ServerError, entry: Entry, key: Key, names: tuple[str, ...]) -> WolfdeskError:
    server, status = f"The server of {entry.name} ({origin(entry.base_url)})", error.status
    said = quoted(error.said, key)
    detail = "; ".join(filter(None, (f"HTTP {status}" if status else "", said)))
    detail = f" ({detail})" if detail else ""
    if status in (401, 403) or (status == 400 and _BAD_KEY.search(said)):
        # Its words are left out: they tend to quote the ends of the key.
        return WolfdeskError(
            f"{server} {'refused the key' if key.secret else 'wants a key'} (HTTP {status}). Give one that "
            f"may use this model: in the Models tab, with `wolfdesk models key {entry.name}`, "
            "or by api_key_env in models.toml."
        )
    if isinstance(error, EmptyReplyError):
        return WolfdeskError(
            f"{server} answered with nothing three times (finish reason: {said}). Look at its log. Some "
            "servers do so when a prompt is longer than their context, or the model is not made for chat."
        )
    if is_overflow(error):
        return ContextOverflowError(
            f"{server} found the prompt too long{detail}. Give the server a longer context, or set a "
            "smaller context for this model in models.toml, so that older talk is left out in time."
        )
    if isinstance(error, UnreachableError):
        start = "Open Ollama or run `ollama serve`" if entry.backend == "ollama" else "Start it"
        message = f"cannot be reached{detail}. {start}, or correct base_url in models.toml."
    elif isinstance(error, ServerTimeoutError):
        message = (
            f"said nothing for {said} s. Restart it or, if it is only slow, raise timeout in models.toml."
        )
    elif isinstance(error, BadResponseError):
        message = f"does not answer in the {entry.backend} API. Check base_url and backend in models.toml."
    elif status and 300 <= status < 400:
        message = f"redirects (HTTP {status}), which is never followed. Set base_url to the final address."
    elif status in (404, 405):
        offered = f" It has {quoted(', '.join(names), key)}." if names else ""
        fix = (
            f"Run `ollama pull {entry.model}`, or check model and base_url in models.toml"
            if entry.backend == "ollama"
            else "Check model in models.toml, and base_url, which usually ends in /v1"
        )
        message = f"does not offer {entry.model}{detail}.{offered} {fix}."
    elif status == 429 or error.wait:
        when = f"in {error.wait:.0f} s" if error.wait else "later"
        message = f"is limiting requests{detail}. Try again {when}, and check the account's quota."
    elif may_pass(error):
        message = f"keeps failing{detail}. Look at its log, or restart it."
    else:
        message = (
            f"refused the request{detail}. Check the model's entry in models.toml, and the server's log."
        )
    return WolfdeskError(f"{server} {message}")


def quoted(said: str, key: Key) -> str:
    """A server's words, fit for a message or a record: one short line, without the key."""
    with suppress(ValueError, RecursionError):
        found = json.loads(said)
        while isinstance(found, dict) and (inner := found.get("error") or found.get("message")):
            found = inner
        said = found if isinstance(found, str) else said
    printable = "".join(each for each in said[:_READ] if each.isprintable() or each.isspace())
    return key.out_of_message(printable)[:_QUOTED].rstrip(". ")
