"""Edits a village file's TOML without losing its comments or its layout."""

import re
from collections.abc import Iterator, Mapping, MutableMapping
from typing import Any

import tomlkit

_STRING_OR_COMMENT = re.compile(r"""'[^'\n]*'|"(?:\\.|[^"\\\n])*"|(#.*)""")


def edited(text: str, wanted: Mapping[str, Any]) -> str:
    """The TOML text changed to hold `wanted`. A removed line that had a comment is kept, commented out."""
    document = tomlkit.parse(text)
    # New options go first. After the existing ones, they would separate [roles] from the comment above it.
    added = {k: v for k, v in wanted.items() if k not in document and not isinstance(v, Mapping)}
    _update(document, {key: value for key, value in wanted.items() if key not in added})
    heading, rest = _split_heading(document.as_string())
    result = heading + tomlkit.dumps(added) + rest
    kept = [comment for _, comment in _commented(result)]
    for line, comment in _commented(text):
        if comment in kept:
            kept.remove(comment)
        else:
            result = f"{result.rstrip()}\n{line if line == comment else f'# {line}'}\n"
    return result


def _update(table: MutableMapping[str, Any], wanted: Mapping[str, Any]) -> None:
    for key, value in wanted.items():
        if key in table and isinstance(value, Mapping):
            _update(table[key], value)
        elif table.get(key) != value:
            table[key] = value
    for key in [key for key in table if key not in wanted]:
        del table[key]


def _split_heading(text: str) -> tuple[str, str]:
    """The comments that open a file, up to their last empty line, and the rest."""
    found = re.match(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*\n|", text)
    assert found
    return found[0], text[found.end() :]


def _commented(text: str) -> Iterator[tuple[str, str]]:
    """Each line that has a comment, and that comment."""
    for line in map(str.strip, text.split("\n")):
        yield from ((line, comment) for comment in _STRING_OR_COMMENT.findall(line) if comment)
