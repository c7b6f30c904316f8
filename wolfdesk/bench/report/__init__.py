"""A `Report`, which is in no format, and the writers of each format. The window draws the same value."""

from wolfdesk.bench.report.formats import FORMATS, render, save
from wolfdesk.bench.report.parts import (
    Block,
    Cell,
    Curve,
    Curves,
    Evidence,
    EvidenceItem,
    Figure,
    Intervals,
    Note,
    NumberFormat,
    Report,
    ReportTable,
    Section,
)

__all__ = [
    "FORMATS",
    "Block",
    "Cell",
    "Curve",
    "Curves",
    "Evidence",
    "EvidenceItem",
    "Figure",
    "Intervals",
    "Note",
    "NumberFormat",
    "Report",
    "ReportTable",
    "Section",
    "render",
    "save",
]
