import csv
import io
import json
import re

import pytest

from wolfdesk.bench.report import (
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
    html_page,
    render,
    save,
)
from wolfdesk.bench.report.charts import axis_of
from wolfdesk.errors import WolfdeskError

NAME = "=<script>[bold]x\x1b[2J"


def report(items=range(3), line="<b>said</b>"):
    figure = Figure(0.5, 0.25, 0.75, evidence=Evidence(NAME, items))
    blocks = (
        Note(NAME, warning=True),
        ReportTable(
            "wins", NAME, ("who", "rate", "gap"), ((NAME, figure, Figure(-3.0, style=NumberFormat.SIGNED)),)
        ),
        Intervals(NAME, ((NAME, figure), ("none", Figure(None))), 0.2, "chance"),
        Curves(NAME, "x", "y", (Curve(NAME, ((0.4, figure), (0.9, Figure(None)))),)),
    )
    return Report(NAME, "en", (Section(NAME, blocks),), {"run": 1}, lambda n: EvidenceItem(f"#{n}", (line,)))


def test_a_name_stays_text_in_every_format():
    html = render(report(), "html")
    assert "<script" not in html
    assert "<b>" not in html
    assert "[bold]x" in render(report(), "txt")
    assert not any("\x1b" in render(report(), each) for each in ("html", "txt", "csv", "json"))
    rows = list(csv.reader(io.StringIO(render(report(), "csv"))))
    assert rows[1][1].startswith("'=")
    assert [row[3:6] for row in rows[1:]] == [["0.5", "0.25", "0.75"], ["-3.0", "", ""]]


def test_json_has_the_kinds_own_keys_and_every_table():
    data = json.loads(render(report(), "json"))
    assert data["run"] == 1
    assert data["tables"]["wins"]["rows"][0][1] == {"value": 0.5, "low": 0.25, "high": 0.75}


def test_every_link_of_a_page_leads_somewhere_on_it():
    html = render(report(), "html")
    links = set(re.findall(r'href="([^"]*)"', html)) - {"#-"}
    assert {"#e1", "#x2"} <= links <= {f"#{name}" for name in re.findall(r' id="([^"]*)"', html)}


def test_a_page_stays_small_however_much_is_behind_it():
    html = render(report(range(10**6), "x" * 400_000), "html")
    assert len(html) < html_page.BUDGET + 50_000
    assert "The first 20 of 1,000,000" in html


@pytest.mark.parametrize("values", [(0, 0), (-312.5, 48), (0.31, 0.33), (1, 1)])
def test_an_axis_takes_in_every_mark(values):
    axis = axis_of(Intervals("", tuple(("", Figure(value)) for value in values)))
    assert all(-1e-9 <= axis.place(value) <= 1 + 1e-9 for value in values)


def test_no_figure_is_minus_zero():
    assert [style.show(-1e-9)[0] for style in NumberFormat] == [
        "+" if "+" in style else "0" for style in NumberFormat
    ]


def test_a_file_is_written_in_the_format_of_its_name(tmp_path):
    save(report(), tmp_path / "r.JSON")
    assert json.loads((tmp_path / "r.JSON").read_text())["run"] == 1
    with pytest.raises(WolfdeskError, match=r"\.html"):
        save(report(), tmp_path / "r.pdf")
