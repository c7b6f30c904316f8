"""Checking a server's address. No message repeats the typed text, which may hold a key."""

import ipaddress
import re
import unicodedata
from urllib.parse import urlsplit

from wolfdesk.errors import InvalidValueError

OLLAMA = "http://127.0.0.1:11434"
# Endpoint paths that people paste after the base URL.
_ENDPOINT = {
    "ollama": re.compile(r"(/v1(/chat/completions)?|/api(/chat|/generate)?)?/*$"),
    "openai": re.compile(r"(/chat/completions)?/*$"),
}


def checked(typed: str, backend: str) -> str:
    """The typed address as a base URL, with no endpoint path. Raises `InvalidValueError`."""
    text = unicodedata.normalize("NFKC", typed).strip()
    if re.search("[@?#]", text):
        raise InvalidValueError("servers.secret_in_address")
    try:
        url = urlsplit(text)
        if (
            url.scheme in ("http", "https")
            and url.hostname
            and url.port != 0
            and re.fullmatch("[!-~]+", text)
        ):
            return f"{url.scheme}://{url.netloc.lower()}{_ENDPOINT[backend].sub('', url.path, count=1)}"
    except ValueError:
        pass
    raise InvalidValueError("servers.bad_address")


def origin(base_url: str) -> str:
    """The scheme, host and port, for messages. The path is left out, since it may contain a token."""
    url = urlsplit(base_url)
    return f"{url.scheme}://{url.netloc}"


def is_hosted(base_url: str) -> bool:
    """Whether the server is on another machine and reached by HTTPS."""
    url = urlsplit(base_url)
    host = (url.hostname or "").rstrip(".")
    try:
        address = ipaddress.ip_address(host)
        is_local = address.is_loopback or address.is_unspecified
    except ValueError:
        is_local = host.rpartition(".")[2] == "localhost"
    return url.scheme == "https" and not is_local
