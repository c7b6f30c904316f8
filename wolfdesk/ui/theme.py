"""The colours, the fonts and the style sheet."""

import sys
from functools import cache
from string import Template
from typing import NamedTuple

from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from wolfdesk.game import events as ev
from wolfdesk.game.roles import Role, Winner
from wolfdesk.paths import ASSETS


class Colours(NamedTuple):
    desk: QColor
    panel: QColor
    raised: QColor
    line: QColor
    text: QColor
    muted: QColor
    gold: QColor
    teal: QColor
    red: QColor
    violet: QColor
    amber: QColor
    silver: QColor
    slate: QColor
    """A background on which `text` is readable."""
    wine: QColor


def _colours(hex_codes: str) -> Colours:
    return Colours(*(QColor(f"#{code}") for code in hex_codes.split()))


DARK = _colours(
    "11131c 1b1f2e 2b3149 323950 f1ede2 9ba3bb f2c564 62cdb4 f47c72 bda6f5 f0a070 c5cde0 566190 3a1622"
)
"""The stage uses these in either theme, since it is drawn on its own sky."""
LIGHT = _colours(
    "ecebf2 ffffff e2e2ee cbccdb 1d1b26 555c73 835600 0a6e58 b3281e 6238bd 9c4510 47506b b9c1e6 fdecea"
)

CURRENT = Colours(*map(QColor, DARK))
"""`set_colours` changes these in place, so keep the `QColor`, not its value, and read it when painting."""
DESK, PANEL, RAISED, LINE, TEXT, MUTED, GOLD, TEAL, RED, VIOLET, AMBER, SILVER, SLATE, WINE = CURRENT
PAPER = QColor("#f8f2e4")
WHISPER = QColor("#f6cfc8")
INK = QColor("#1d1b26")
DIM = QColor("#767c92")
"""The colour of disabled text: readable, and distinct from `text`, in either theme."""
LAMP = DARK.gold
"""A background on which `INK` is readable."""

GAP = 12  # Pixels between panels.
RADIUS = 12  # A panel's corner radius, in pixels.
LIST_LINE = 22  # The height of a list's row, in pixels.


def role_colour(role: Role, colours: Colours = CURRENT) -> QColor:
    if role.side is Winner.WEREWOLVES:
        return colours.red if role.is_werewolf else colours.amber
    if role.side is Winner.VILLAGE:
        return colours.silver if role is Role.VILLAGER else colours.teal
    return colours.violet


def event_colour(event: ev.Event, colours: Colours = CURRENT) -> QColor:
    """The colour of the game master's line for an event."""
    match event:
        case ev.Executed() | ev.Killed() | ev.Shot() | ev.TakenAlong():
            return colours.red
        case ev.GameEnded() | ev.Tied() | ev.NobodyExecuted() | ev.SheriffElected() | ev.HeirNamed():
            return colours.gold
        case ev.NobodyDied():
            return colours.teal
    return colours.text if event.audience == ev.PUBLIC else colours.violet


def faded(colour: QColor, alpha: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(alpha)
    return result


@cache
def font(pixels: int, *, bold: bool = False) -> QFont:
    """The window's font. It names a Japanese family, or an English system may draw Chinese-style kanji."""
    system = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont).family()
    result = QFont([system, "Hiragino Sans"] if sys.platform == "darwin" else ["Noto Sans CJK JP", system])
    result.setPixelSize(pixels)
    result.setBold(bold)
    result.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    result.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return result


def set_colours(*, dark: bool) -> None:
    """Switches to the dark or light colours. A window must then set `style_sheet()` again."""
    for colour, wanted in zip(CURRENT, DARK if dark else LIGHT, strict=True):
        colour.setRgba(wanted.rgba())
    QApplication.setFont(font(13))
    palette = QPalette(RAISED, DESK)
    for role, colour in {
        QPalette.ColorRole.Base: PANEL,
        QPalette.ColorRole.AlternateBase: DESK,
        QPalette.ColorRole.Text: TEXT,
        QPalette.ColorRole.WindowText: TEXT,
        QPalette.ColorRole.ButtonText: TEXT,
        QPalette.ColorRole.PlaceholderText: MUTED,
        QPalette.ColorRole.Highlight: SLATE,
        QPalette.ColorRole.HighlightedText: TEXT,
        QPalette.ColorRole.Link: GOLD,
    }.items():
        palette.setColor(role, colour)
    QApplication.setPalette(palette)


def style_sheet() -> str:
    """Joins the style sheets in `assets/styles`, and replaces each `$name` with the theme's value."""
    fixed = {"ink": INK, "dim": DIM, "lamp": LAMP, "glow": LAMP.lighter(110), "coral": DARK.red}
    colours = CURRENT._asdict() | fixed
    text = "".join(path.read_text(encoding="utf-8") for path in sorted((ASSETS / "styles").glob("*.qss")))
    names = {name: colour.name() for name, colour in colours.items()}
    return Template(text).substitute(names, radius=RADIUS, list_line=LIST_LINE)


def still() -> bool:
    """Whether macOS asks for reduced motion. Qt reports that only from 6.12, which the app cannot use."""
    if sys.platform == "darwin":
        from AppKit import NSWorkspace

        return bool(NSWorkspace.sharedWorkspace().accessibilityDisplayShouldReduceMotion())
    return False
