"""Builds a report's text, notes and tables from one file of phrases."""

from collections.abc import Iterable
from functools import reduce
from operator import getitem
from typing import Any, TypeAlias

from wolfdesk.bench.report.parts import Cell, Note, ReportTable

Rows: TypeAlias = Iterable[tuple[Cell, ...]]


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


class ReportWording:
    def __init__(self, words: dict[str, Any]) -> None:
        self.words = words

    def say(self, /, *path: str, **fields: object) -> str:
        return str(reduce(getitem, path, self.words)).format(**fields)

    def note(self, key: str, *, warning: bool = False, **fields: object) -> Note:
        return Note(self.say("note", key, **fields), warning)

    def table(self, key: str, columns: Iterable[str], rows: Rows) -> ReportTable:
        """A table whose columns are keys of the shared `column` phrases."""
        return ReportTable(
            key, self.say("table", key), tuple(self.say("column", c) for c in columns), tuple(rows)
        )

    def fixed_table(self, key: str, rows: Rows) -> ReportTable:
        """A table whose phrase lists its title and then its columns."""
        title, *columns = self.words["table"][key]
        return ReportTable(key, title, tuple(columns), tuple(rows))
