"""Errors, and their wording in the user's language.

An error carries a key and fields. The key `lobby.game_over` is the entry `game_over` in
`assets/phrases/LANGUAGE/errors/lobby.toml`, a template for `str.format`. `str(error)` is the English.
"""

import errno
import os
import tomllib
from functools import cache
from typing import Any

from wolfdesk.paths import ASSETS


class Message:
    """A key and its fields. A field may be another message, an error, or a list of those."""

    def __init__(self, key: str, /, **fields: object) -> None:
        self.key, self.fields = key, fields

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and str(self) == str(other)

    def __str__(self) -> str:
        return self.worded("en")

    def worded(self, language: str) -> str:
        area, name = self.key.split(".")
        return self._filled(_templates(language, area)[name], language)

    def _filled(self, template: str, language: str) -> str:
        nested = (Message, BaseException, list)
        fields = {k: worded(v, language) if isinstance(v, nested) else v for k, v in self.fields.items()}
        return template.format(**fields)


class ForeignMessage(Message):
    """Another library's English `text`, with a code by which `errors/foreign.toml` may translate it."""

    def worded(self, language: str) -> str:
        template = "" if language == "en" else _templates(language, "foreign").get(self.key)
        return self._filled(template or "{text}", language)


class KeyedError(Exception):
    """An exception that holds a `Message`. It can be pickled, to cross to another process."""

    def __init__(self, key: str, /, **fields: object) -> None:
        super().__init__()
        self.message = Message(key, **fields)

    def __str__(self) -> str:
        return str(self.message)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).__new__, (type(self),), vars(self)


class WolfdeskError(KeyedError):
    """A problem that the user can fix, shown without a traceback. It names the cause and the fix."""


class InvalidValueError(KeyedError, ValueError):
    """A bad value, raised by validators. The caller wraps it in a `WolfdeskError` that says where it was."""


def worded(value: object, language: str) -> str:
    """A message, an error or a list of them as text. Anything else is given by `str`."""
    match value:
        case Message():
            return value.worded(language)
        case KeyedError():
            return value.message.worded(language)
        case OSError(errno=int(number), strerror=str(text)) if text == os.strerror(number):
            # The condition excludes TLS and DNS errors, whose numbers are not errno values.
            return ForeignMessage(errno.errorcode.get(number, ""), text=text).worded(language)
        case list():
            return Message("files.separator").worded(language).join(worded(each, language) for each in value)
        case OSError(strerror=str(text)):
            return text
    return str(value)


@cache
def _templates(language: str, area: str) -> dict[str, str]:
    return tomllib.loads((ASSETS / "phrases" / language / "errors" / f"{area}.toml").read_text("utf-8"))
