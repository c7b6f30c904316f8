"""A report in the terminal: its notes and tables."""

import io

from rich import box
from rich import table as rich
from rich.console import Console
from rich.text import Text

from wolfdesk.bench.report.parts import Cell, Figure, Intervals, Note, Report, ReportTable
from wolfdesk.language.phrases import phrases
from wolfdesk.library.safe_text import one_line

WIDTH = 130
"""The width in columns where there is no terminal to measure."""


def show(report: Report, console: Console, *, detail: bool = False) -> None:
    console.print(Text(one_line(report.title), "bold"))
    for section in report.sections:
        if section.detail and not detail:
            continue
        console.print(Text(f"\n══ {one_line(section.title)} ══", "bold"))
        for block in section.blocks:
            match block:
                case Note(text, warning, lead):
                    console.print(Text("! " * warning + one_line(text), "bold" if warning or lead else ""))
                case ReportTable():
                    _print_table(block, console)
                case Intervals(alone=True):
                    _print_table(ReportTable("", block.title, ("", ""), block.rows), console)
    if not detail and (folded := [one_line(each.title) for each in report.sections if each.detail]):
        more = phrases(report.language, "bench")["page"]["folded"].format(
            run=report.data["run"], sections=" / ".join(folded)
        )
        console.print(Text(f"\n{more}", "dim"))


def text(report: Report) -> str:
    out = io.StringIO()
    show(report, Console(file=out, width=WIDTH, color_system=None), detail=True)
    return "".join(line.rstrip() + "\n" for line in out.getvalue().splitlines())


def _print_table(table: ReportTable, console: Console) -> None:
    if table.title:
        console.print(Text(f"\n{one_line(table.title)}", "italic"))
    wide = _table(table, " ")
    wide_width = console.measure(wide, options=console.options.update_width(10_000)).maximum
    # If the table is too wide, put each interval under its figure.
    console.print(wide if wide_width <= console.width else _table(table, "\n"))


def _table(table: ReportTable, gap: str) -> rich.Table:
    drawn = rich.Table(box=box.SIMPLE_HEAD, show_header=any(table.columns), show_edge=False, pad_edge=False)
    for index, column in enumerate(table.columns):
        figures = any(isinstance(row[index], Figure) for row in table.rows)
        drawn.add_column(Text(one_line(column)), justify="right" if figures else "left", overflow="fold")
    for row in table.rows:
        drawn.add_row(*(_cell(cell, gap) for cell in row))
    return drawn


def _cell(cell: Cell, gap: str) -> Text:
    if isinstance(cell, str):
        return Text(one_line(cell))
    return Text.assemble(cell.text, (cell.interval and gap + cell.interval, "dim"))
