"""Short texts that describe a game or a search hit, and the drawing of a hit's snippet."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QTextCharFormat, QTextLayout, QTextOption

from wolfdesk.game.holder import Person
from wolfdesk.game.roles import Winner
from wolfdesk.library.safe_text import one_line
from wolfdesk.library.search import Hit
from wolfdesk.library.store import Summary
from wolfdesk.ui import theme
from wolfdesk.ui.drawing import width_of, write
from wolfdesk.ui.wording import Wording

SNIPPET_LINE = 19


def outcome(say: Wording, summary: Summary) -> str:
    return say(f"library_outcome.{summary.winner or 'unfinished'}")


def outcome_colour(summary: Summary) -> QColor:
    colours = {
        None: theme.GOLD,
        Winner.VILLAGE: theme.TEAL,
        Winner.WEREWOLVES: theme.RED,
        Winner.FOX: theme.VIOLET,
        Winner.TANNER: theme.VIOLET,
    }
    return colours.get(summary.winner, theme.SILVER)


def facts(say: Wording, summary: Summary) -> str:
    parts = [say("library.seats", count=summary.seats), say(f"library_language.{summary.language}")]
    if summary.days:
        parts.append(say("library.until", day=summary.days))
    if summary.imported:
        parts.append(say("library.imported"))
    if summary.parent:
        parts.append(say("library.parent", game=summary.parent))
    return " · ".join(parts)


def holder(say: Wording, name: str, *, imported: bool = False) -> str:
    return say("library.person" if imported else "library.you") if name == Person().name else one_line(name)


def holders(say: Wording, summary: Summary) -> str:
    return " · ".join(holder(say, name, imported=summary.imported) for name in summary.models)


def added(summary: Summary) -> str:
    return f"{summary.created.astimezone():%Y-%m-%d %H:%M}"


def source(say: Wording, hit: Hit) -> str:
    return say(f"library_hit.{hit.kind}", day=hit.day, name=hit.speaker)


def draw_snippet(painter: QPainter, box: QRectF, hit: Hit) -> None:
    """Draws as many lines as fit. Matches are underlined as well as coloured."""

    def units(end: int) -> int:
        return len(hit.snippet[:end].encode("utf-16-le")) // 2

    font, mark = theme.font(13), QTextCharFormat()
    mark.setBackground(theme.faded(theme.LAMP, 0.35))
    mark.setFontUnderline(True)
    ranges = []
    for start, end in hit.marks:
        ranges.append(marked := QTextLayout.FormatRange())
        marked.start, marked.length, marked.format = units(start), units(end) - units(start), mark
    layout, option = QTextLayout(hit.snippet, font), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.setFormats(ranges)
    layout.beginLayout()
    dots = width_of("…", font)
    for number in range(int(box.height() // SNIPPET_LINE)):
        if (line := layout.createLine()).isValid():
            line.setLineWidth(box.width() - dots)
            line.setPosition(QPointF(0, number * SNIPPET_LINE))
    layout.endLayout()
    painter.setPen(theme.TEXT)
    layout.draw(painter, box.topLeft())
    if line.isValid() and line.textStart() + line.textLength() < units(len(hit.snippet)):
        end_of_line = box.topLeft() + line.naturalTextRect().topRight()
        write(painter, QRectF(end_of_line.x(), end_of_line.y(), dots, SNIPPET_LINE), "…", font, theme.MUTED)
