"""A report as one HTML page, which runs no script and fetches nothing."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from markupsafe import Markup

from wolfdesk.bench.report.charts import SHARES, axis_of
from wolfdesk.bench.report.parts import Curves, Evidence, EvidenceItem, Figure, Intervals, Report, ReportTable
from wolfdesk.language.phrases import phrases
from wolfdesk.library.exports.html_page import TEMPLATES, template
from wolfdesk.library.safe_text import plain

MOST_LISTED = 20
"""The most items listed under one figure. It is lowered to keep a page within `MOST_LINKS` links."""
MOST_LINKS = 6000
BUDGET = 1_500_000
"""The most characters of games and probes on one page. Past it, an item has only its title."""


@dataclass(frozen=True)
class _EvidenceList:
    anchor: str
    title: str
    total: int
    items: Sequence[int]


def write(report: Report) -> str:
    style = (TEMPLATES / "report.css").read_text(encoding="utf-8")
    evidence_by_id = {id(each.evidence): each.evidence for each in _figures(report) if each.evidence}
    listed = max(2, min(MOST_LISTED, MOST_LINKS // max(1, len(evidence_by_id))))
    listings = {
        key: _EvidenceList(f"e{number}", evidence.title, len(evidence.items), _sample(evidence, listed))
        for number, (key, evidence) in enumerate(evidence_by_id.items(), 1)
        if report.exhibit and len(evidence.items)
    }
    page = template("report.html").render(
        report=report,
        words=phrases(report.language, "bench")["page"],
        listings=listings.values(),
        listing_of=lambda figure: listings.get(id(figure.evidence)),
        exhibits=_exhibits(report, [listing.items for listing in listings.values()]),
        kind=lambda block: type(block).__name__,
        axis_of=axis_of,
        shares=SHARES,
        style=Markup(style),
        style_hash=base64.b64encode(hashlib.sha256(style.encode()).digest()).decode(),
    )
    return plain(page).lstrip() + "\n"


def _figures(report: Report) -> Iterator[Figure]:
    for block in chain.from_iterable(section.blocks for section in report.sections):
        match block:
            case ReportTable() | Intervals():
                yield from (cell for row in block.rows for cell in row if isinstance(cell, Figure))
            case Curves():
                yield from (figure for curve in block.curves for _, figure in curve.points)


def _sample(evidence: Evidence, size: int) -> list[int]:
    """The first `size` items. Taking the first avoids cherry-picking, and many figures share them."""
    return [int(item) for item in evidence.items[:size]]


def _exhibits(report: Report, samples: list[Sequence[int]]) -> dict[int, EvidenceItem]:
    """The items to show. `BUDGET` is spent on every figure's first item before any figure's second."""
    exhibits: dict[int, EvidenceItem] = {}
    left = BUDGET
    for item in chain.from_iterable(zip_longest(*samples)):
        if item is not None and item not in exhibits and report.exhibit:
            whole = report.exhibit(item)
            left -= sum(map(len, whole.lines))
            exhibits[item] = whole if left >= 0 else EvidenceItem(whole.title, (), whole.game)
    return exhibits
