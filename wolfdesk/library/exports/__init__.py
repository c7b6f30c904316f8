"""Exporting a game. Each format reads only the view that `disclosed` gives, so none can leak a secret."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from wolfdesk.atomic_write import save_output
from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.game.events import Viewer
from wolfdesk.game.view import View
from wolfdesk.library import jsonl
from wolfdesk.library.aiwolf import writer
from wolfdesk.library.disclosure import disclosed
from wolfdesk.library.exports import html_page, markdown, spreadsheet
from wolfdesk.library.exports.days import EVERY_DAY, Days
from wolfdesk.library.exports.transcript import Transcript

_READABLE: dict[str, Callable[[Transcript], str]] = {
    "md": markdown.write,
    "zenn": partial(markdown.write, folded=True),
    "html": html_page.write,
    "csv": spreadsheet.write,
}
RECORDS = {"jsonl": jsonl.write, "aiwolf": writer.write}
"""The formats that can be imported again, and so must begin with the deal."""
FORMATS = ("md", "html", "jsonl", "csv", "zenn")
"""The formats that can hold any view of any game."""
SUFFIXES = {name: name for name in FORMATS} | {"zenn": "md", "aiwolf": "log"}
"""Every format, with its files' extension."""
ARTICLE = "article"
"""The one format that is not written here: `review/article.py` writes it from the game's review."""
_ALIASES = {"markdown": "md", "htm": "html", "log": "aiwolf"}


def export(
    record: View, format: str, viewer: Viewer | None = None, days: Days = EVERY_DAY, *, thoughts: bool = True
) -> bytes:
    """A game in a format. With no viewer, the widest view that may be shown."""
    name = _ALIASES.get(fold(format), fold(format))
    if name not in SUFFIXES:
        raise WolfdeskError("library.no_such_format", format=format, formats=", ".join([*SUFFIXES, ARTICLE]))
    view = disclosed(record, viewer).without_paths()
    view = view if thoughts else view.without_thoughts()
    if days != EVERY_DAY and not any(event.day in days for event in view.events):
        raise WolfdeskError("library.no_such_day", last=view.board.day)
    if name in _READABLE:
        return _READABLE[name](Transcript(view, days)).encode()
    if days.first > 1:
        raise WolfdeskError("library.must_begin_with_deal", format=name, others=", ".join(_READABLE))
    return RECORDS[name](days.until_last(view)).encode()


def save(
    record: View,
    format: str,
    path: Path,
    viewer: Viewer | None = None,
    days: Days = EVERY_DAY,
    *,
    thoughts: bool = True,
) -> None:
    save_output(path, export(record, format, viewer, days, thoughts=thoughts))
