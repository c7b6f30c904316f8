"""The parts of a report. Their text is plain, and already in the report's language."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, Self, TypeAlias

from wolfdesk.game.view import Language


class NumberFormat(StrEnum):
    """How a figure is shown. Each value is a format specification."""

    PERCENT = ".1%"
    """For a share from 0 to 1. `POINTS` is for the difference of two shares."""
    POINTS = "+.1%"
    WHOLE = ",.0f"
    RATING = ".0f"
    SIGNED = "+.0f"
    TENTHS = ",.1f"
    FINE = ".3f"
    SIGNED_FINE = "+.3f"

    def show(self, value: float) -> str:
        return format(value, self.value.replace("+", "+z") if "+" in self.value else f"z{self.value}")


@dataclass(frozen=True)
class EvidenceItem:
    """One game or probe."""

    title: str
    lines: tuple[str, ...] = ()
    game: int | None = None
    """The game's id in the report's `library`, for a replay."""
    moment: int | None = None
    """The number of the game's events after which a replay opens."""


@dataclass(frozen=True)
class Evidence:
    """The games or probes behind a figure."""

    title: str
    items: Sequence[int]
    """Each item's number, to pass to `Report.exhibit`. A page shows only some of the items."""


@dataclass(frozen=True)
class Figure:
    """A number in a report, with its interval and its evidence."""

    value: float | None
    """None where there was nothing to measure."""
    low: float | None = None
    high: float | None = None
    """The 95% interval, where there is one."""
    style: NumberFormat = NumberFormat.PERCENT
    evidence: Evidence | None = None

    @classmethod
    def whole(cls, value: float | None, evidence: Evidence | None = None) -> Self:
        return cls(value, style=NumberFormat.WHOLE, evidence=evidence)

    @property
    def text(self) -> str:
        return "–" if self.value is None else self.style.show(self.value)

    @property
    def data(self) -> dict[str, float | None]:
        """The figure as it stands in a report's JSON."""
        return {"value": self.value, "low": self.low, "high": self.high}

    @property
    def interval(self) -> str:
        if self.low is None or self.high is None:
            return ""
        return f"[{self.style.show(self.low)}, {self.style.show(self.high)}]"


Cell: TypeAlias = str | Figure


@dataclass(frozen=True)
class Note:
    text: str
    warning: bool = False
    lead: bool = False
    """Whether it is the sentence that opens the report, and is shown large."""


@dataclass(frozen=True)
class ReportTable:
    key: str
    """The table's name in JSON and CSV, which is the same in every language."""
    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    """The text cells that begin a row are its name."""


@dataclass(frozen=True)
class Intervals:
    """A chart with a dot and a whisker for each row."""

    title: str
    rows: tuple[tuple[str, Figure], ...]
    reference: float | None = None
    """The value at which to draw a line, such as chance."""
    reference_label: str = ""
    alone: bool = False
    """Whether no table repeats it. If so, the terminal prints it as one."""


@dataclass(frozen=True)
class Curve:
    label: str
    points: tuple[tuple[float, Figure], ...]


@dataclass(frozen=True)
class Curves:
    """A chart of proportions against proportions, such as calibration. Both axes run from 0 to 1."""

    title: str
    x_label: str
    y_label: str
    curves: tuple[Curve, ...]
    diagonal: bool = True


Block: TypeAlias = Note | ReportTable | Intervals | Curves


@dataclass(frozen=True)
class Section:
    title: str
    blocks: tuple[Block, ...]
    detail: bool = False
    """Whether the section is folded, and in the terminal is shown only on request."""


@dataclass(frozen=True)
class Report:
    title: str
    language: Language
    sections: tuple[Section, ...]
    data: Mapping[str, Any] = field(default_factory=dict)
    """The top level of the JSON, which gains `format`, `version` and `tables`."""
    exhibit: Callable[[int], EvidenceItem] | None = None
    """Loads one item of evidence on demand, so that a report stays small. Any thread may call it."""
    library: Path | None = None
    playbooks: Path | None = None
    """The folder that a tuning run has written. Like `library`, it is left out of every saved format."""
    headline: str = ""
    """An article's title, if `title` would not do."""
    method: str = ""
    """How the figures were measured, for an article's readers, who do not have the manual."""

    @property
    def has_failures(self) -> bool:
        """Whether any game is missing because it failed."""
        return bool(self.data.get("failed"))

    @property
    def tables(self) -> list[ReportTable]:
        return [
            block for section in self.sections for block in section.blocks if isinstance(block, ReportTable)
        ]
