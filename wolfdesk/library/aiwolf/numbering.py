"""Resolving `Agent[NN]` in speech, on a server whose players have names.

Players never see the server's own numbers. They see only `status_map`, which is sorted by name, so
`Agent[NN]` means the NNth name in sorted order, in both live and imported games.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence

from wolfdesk.language import protocol

_AGENT = re.compile(r"(?<![a-z])agent(?:\[(\d{1,3})\]|(\d{1,3})(?![a-z\d]))", re.IGNORECASE)


def renumbered(text: str, names: Sequence[str]) -> str:
    """The text with each `Agent[NN]` changed from the order of names to seat order, for the reader."""
    return _replaced(text, names, lambda place: protocol.agent(names.index(sorted(names)[place]) + 1))


def with_names(text: str, names: Sequence[str]) -> str:
    """The text of a local game with each `Agent[NN]` replaced by seat NN's name, for its log."""
    return _replaced(text, names, names.__getitem__)


def _replaced(text: str, names: Sequence[str], player: Callable[[int], str]) -> str:
    """Replaces each `Agent[NN]` by `player(NN - 1)`, unless the players' own names are such numbers."""

    def replacement(found: re.Match[str]) -> str:
        place = int(found[1] or found[2]) - 1
        return player(place) if 0 <= place < len(names) else found[0]

    narrow = unicodedata.normalize("NFKC", text)
    if not _AGENT.search(narrow) or any(map(_AGENT.search, names)):
        return text
    return _AGENT.sub(replacement, narrow)
