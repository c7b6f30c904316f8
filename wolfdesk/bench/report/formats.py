"""A report as JSON, CSV, HTML or text."""

import csv
import io
import json
from collections.abc import Callable, Mapping
from itertools import takewhile
from pathlib import Path

from wolfdesk.atomic_write import save_output
from wolfdesk.bench.report import html_page, terminal
from wolfdesk.bench.report.parts import Cell, Figure, Report
from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.library.exports.spreadsheet import inert_cells


def _json(report: Report) -> str:
    def cell(each: Cell) -> object:
        return each if isinstance(each, str) else each.data

    tables = {
        table.key: {
            "title": table.title,
            "columns": table.columns,
            "rows": [[cell(each) for each in row] for row in table.rows],
        }
        for table in report.tables
    }
    whole = {"format": "wolfdesk-report", "version": 1, **report.data, "tables": tables}
    return json.dumps(whole, ensure_ascii=False, allow_nan=False) + "\n"


def _csv(report: Report) -> str:
    """CSV with a row for each cell, so that tables of any shape share one sheet."""
    out = io.StringIO()
    # Without a byte order mark, Excel reads the file in the system's legacy encoding.
    out.write("\ufeff")
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(("table", "row", "column", "value", "low", "high", "text"))
    for table in report.tables:
        for row in table.rows:
            names = [str(each) for each in takewhile(lambda each: isinstance(each, str), row[:-1])]
            for column, cell in list(zip(table.columns, row, strict=True))[len(names) :]:
                values = (
                    (cell.value, cell.low, cell.high, "") if isinstance(cell, Figure) else ("", "", "", cell)
                )
                cells = (table.key, " / ".join(names), column, *values)
                writer.writerow(
                    "".join(inert_cells(each)[:1]) if isinstance(each, str) else each for each in cells
                )
    return out.getvalue()


FORMATS: Mapping[str, Callable[[Report], str]] = {
    "txt": terminal.text,
    "json": _json,
    "csv": _csv,
    "html": html_page.write,
}
ARTICLE = "md"
"""The suffix of an article. `article.py` writes one, and a front end draws its charts."""


def render(report: Report, format_: str) -> str:
    return FORMATS[format_](report)


def format_of(path: Path) -> str:
    """One of `FORMATS`, or `ARTICLE`."""
    if (suffix := fold(path.suffix)[1:]) not in (*FORMATS, ARTICLE):
        raise WolfdeskError("bench.unknown_format", path=path, formats=", .".join((*FORMATS, ARTICLE)))
    return suffix


def save(report: Report, path: Path, format_: str | None = None) -> None:
    """Writes the report in the format of the file's suffix, unless one is given."""
    save_output(path, render(report, format_ or format_of(path)).encode())
