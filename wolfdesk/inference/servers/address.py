"""A server's address. No message here repeats what was typed, which may hold a key."""

import ipaddress
import re
import unicodedata
from urllib.parse import urlsplit

from wolfdesk.errors import InvalidValueError

OLLAMA = "http://127.0.0.1:11434"
# What people paste after the part that a client wants.
_ENDPOINT = {
    "ollama": re.compile(r"(/v1(/chat/completions)?|/api(/chat|/generate)?)?/*$"),
    "openai": re.compile(r"(/chat/completions)?/*$"),
}


def checked(typed: str, backend: str) -> str:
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
    """All that is ever shown of an address, since some gateways take a token in the path."""
    url = urlsplit(base_url)
    return f"{url.scheme}://{url.netloc}"


def is_hosted(base_url: str) -> bool:
    """Reached by HTTPS, on another machine."""
    url = urlsplit(base_url)
    host = (url.hostname or "").rstrip(".")
    try:
        address = ipaddress.ip_address(host)
        is_local = address.is_loopback or address.is_unspecified
    except ValueError:
        is_local = host.rpartition(".")[2] == "localhost"
    return url.scheme == "https" and not is_local
