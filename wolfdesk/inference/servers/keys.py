"""Finding and storing a server's key or Hugging Face's token, and keeping it out of all other text."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.inference.models.catalogue import Entry

_SERVICE = "Wolfdesk"
_HIDDEN = "[key]"
_REVEALING_CHARS = 8
"""Any part of a key this long is redacted. A shorter key is taken to be a placeholder, such as `none`."""


@dataclass(frozen=True)
class Key:
    secret: str = field(default="", repr=False)

    def redact_message(self, text: str) -> str:
        """Replace each word that holds part of the key, since a server may cut or escape what it echoes."""
        size = min(_REVEALING_CHARS, len(self.secret))
        parts = {self.secret[start : start + size] for start in range(len(self.secret) - size + 1)} - {""}
        return " ".join(_HIDDEN if any(part in word for part in parts) else word for word in text.split())

    def redact_reply(self, text: str, whole: bool) -> str:
        """Redact the key. Until the reply is `whole`, also hide an ending that could be the key's start."""
        if len(self.secret) < _REVEALING_CHARS:
            return text
        text = text.replace(self.secret, _HIDDEN)
        prefix_length = next((n for n in range(len(self.secret), 0, -1) if text.endswith(self.secret[:n])), 0)
        return text if whole and prefix_length < _REVEALING_CHARS else text[: len(text) - prefix_length]


def find(entry: Entry) -> Key:
    """The key in the entry's variable, or else in the keychain, which may wait for the user's permission."""
    variable = entry.api_key_env
    if variable and (typed := os.environ.get(variable, "").strip()):
        return Key(_checked(typed))
    if secret := stored_for(entry.base_url):
        return Key(secret)
    if variable:
        # Anything but plain capitals could be the key itself, written in the wrong place.
        named = variable if re.fullmatch("[A-Z_]+", variable) else Message("servers.its_key_variable")
        raise WolfdeskError("servers.key_not_set", name=entry.name, variable=named)
    return Key()


def typed_in(typed: str) -> Key:
    return Key(_checked(typed.strip()))


def stored_for(address: str) -> str | None:
    """The key stored for an address. None also without a keychain, since most servers want no key."""
    with suppress(WolfdeskError), _keychain():
        import keyring

        if stored := keyring.get_password(_SERVICE, address):
            return _checked(stored)
    return None


def store_for(address: str, typed: str) -> None:
    """Store a key under its address, so that editing an entry's address never sends the key elsewhere."""
    secret = typed_in(typed).secret
    with _keychain():
        import keyring

        keyring.set_password(_SERVICE, address, secret)
        # A disabled keychain accepts the key without storing it.
        if keyring.get_password(_SERVICE, address) != secret:
            raise LookupError


def forget(address: str) -> bool:
    """Delete the key stored for an address. Returns whether there was one."""
    with _keychain():
        import keyring

        if keyring.get_password(_SERVICE, address) is None:
            return False
        keyring.delete_password(_SERVICE, address)
        return True


def _checked(secret: str) -> str:
    if not re.fullmatch("[!-~]+", secret):
        raise WolfdeskError("servers.bad_key")
    return secret


@contextmanager
def _keychain() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Each system's keychain raises its own kinds.
        raise WolfdeskError("servers.no_keychain", kind=type(error).__name__) from None
