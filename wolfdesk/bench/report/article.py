"""A report as an article for a blog: the open sections with their charts, and the rest folded."""

import re
from collections.abc import Iterator
from itertools import count

from wolfdesk.bench.report.parts import Cell, Curves, Intervals, Note, Report, ReportTable, Section
from wolfdesk.language import sentences
from wolfdesk.language.phrases import phrases
from wolfdesk.library.exports.article import Article, Picture
from wolfdesk.library.exports.markdown import details, inline, table

Chart = Intervals | Curves
_COMMAND = re.compile(r"`wolfdesk |(?<![\w-])--[a-z]", re.ASCII)


def article_of(report: Report) -> Article[Chart]:
    words, numbers = phrases(report.language, "bench")["article"], count(1)
    blocks: list[str | Picture[Chart]] = []
    if report.method:
        blocks.append(inline(report.method))
    for section in report.sections:
        if not section.detail:
            blocks += [f"## {inline(section.title)}", *_blocks(section, numbers)]
    if folded := [section for section in report.sections if section.detail]:
        blocks.append(f"## {words['details']}")
    for section in folded:
        opening, closing = details(inline(section.title), ())
        blocks += [opening, *_blocks(section, numbers), closing]
    return Article(report.headline or report.title, "📊", words["topics"], [*blocks, words["credit"]])


def _blocks(section: Section, numbers: Iterator[int]) -> Iterator[str | Picture[Chart]]:
    for block in section.blocks:
        match block:
            case Note() if text := _for_readers(block.text):
                yield "⚠️ " * block.warning + inline(text)
            case ReportTable() if block.rows:
                if block.title not in ("", section.title):
                    yield f"### {inline(block.title)}"
                yield table(block.columns, ([_text(cell) for cell in row] for row in block.rows))
            case Intervals() | Curves():
                yield Picture(f"chart{next(numbers)}", block.title, block, is_captioned=False)


def _for_readers(note: str) -> str:
    """The note without any sentence that tells the run's owner what to type."""
    whole, rest = sentences.split(note)
    return "".join(each for each in (*whole, rest) if not _COMMAND.search(each)).strip()


def _text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else f"{cell.text} {cell.interval}".strip()
