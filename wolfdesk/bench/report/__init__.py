"""The format-independent `Report`, which the window also draws, and a writer for each file format."""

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
