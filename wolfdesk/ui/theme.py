"""The colours, the type and the look of the standard controls."""

import sys
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from wolfdesk.game import events as ev
from wolfdesk.game.roles import Role

DESK = QColor("#11131c")
PANEL = QColor("#1b1f2e")
RAISED = QColor("#2b3149")
LINE = QColor("#323950")
TEXT = QColor("#f1ede2")
MUTED = QColor("#9ba3bb")
PAPER = QColor("#f8f2e4")
WHISPER = QColor("#f6cfc8")
INK = QColor("#1d1b26")
GOLD = QColor("#f2c564")
TEAL = QColor("#62cdb4")
RED = QColor("#f47c72")
VIOLET = QColor("#bda6f5")
SLATE = QColor("#566190")

GAP = 12
RADIUS = 12
LIST_LINE = 22

_ROLE_COLOURS = {
    Role.WEREWOLF: RED,
    Role.MADMAN: QColor("#f0a070"),
    Role.VILLAGER: QColor("#c5cde0"),
    Role.TANNER: VIOLET,
}


def role_colour(role: Role) -> QColor:
    return _ROLE_COLOURS.get(role, TEAL)


def event_colour(event: ev.Event) -> QColor:
    """For the game master's line."""
    match event:
        case ev.Executed() | ev.Killed() | ev.Shot():
            return RED
        case ev.GameEnded() | ev.Tied() | ev.NobodyExecuted():
            return GOLD
        case ev.NobodyDied():
            return TEAL
    return TEXT if event.audience == ev.PUBLIC else VIOLET


def faded(colour: QColor, alpha: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(alpha)
    return result


@cache
def font(pixels: int, *, bold: bool = False) -> QFont:
    """A Japanese family is named, or a system in English may draw kanji in their Chinese forms."""
    system = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont).family()
    result = QFont([system, "Hiragino Sans"] if sys.platform == "darwin" else ["Noto Sans CJK JP", system])
    result.setPixelSize(pixels)
    result.setBold(bold)
    result.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    result.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return result


def dress(app: QApplication) -> None:
    app.setStyle("Fusion")
    app.styleHints().setColorScheme(Qt.ColorScheme.Dark)
    app.setFont(font(13))
    palette = QPalette(RAISED, DESK)
    for role, colour in {
        QPalette.ColorRole.Base: PANEL,
        QPalette.ColorRole.Text: TEXT,
        QPalette.ColorRole.WindowText: TEXT,
        QPalette.ColorRole.ButtonText: TEXT,
        QPalette.ColorRole.PlaceholderText: MUTED,
        QPalette.ColorRole.Highlight: SLATE,
        QPalette.ColorRole.HighlightedText: TEXT,
    }.items():
        palette.setColor(role, colour)
    app.setPalette(palette)


STYLE_SHEET = f"""
Panel, Conversation {{ background: {PANEL.name()}; border: none; border-radius: {RADIUS}px; }}
QPushButton, QComboBox, QLineEdit {{
    background: {PANEL.name()}; border: 1px solid {LINE.name()}; border-radius: 8px;
    padding: 0 14px; min-height: 32px; outline: none;
}}
QComboBox, QLineEdit {{ padding: 0 10px; }}
Panel QComboBox, Panel QLineEdit {{ background: {DESK.name()}; }}
QComboBox {{ combobox-popup: 0; }}
QComboBox::drop-down {{ border: none; width: 20px; }}
QComboBox QAbstractItemView {{ border: 1px solid {LINE.name()}; outline: none; }}
QPushButton:hover, QPushButton:checked {{ background: {RAISED.name()}; }}
QPushButton:checkable {{ border-color: transparent; color: {MUTED.name()}; }}
QPushButton:checked {{ color: {GOLD.name()}; }}
QPushButton:focus, QComboBox:focus, QLineEdit:focus {{ border-color: {GOLD.name()}; }}
QPushButton#primary {{ background: {GOLD.name()}; border-color: {GOLD.name()}; color: {INK.name()}; }}
QPushButton#primary:hover {{ background: {GOLD.lighter(110).name()}; }}
QPushButton#primary:focus {{ border-color: {TEXT.name()}; }}
QPushButton#small {{ padding: 0; min-height: 20px; min-width: 22px; border-radius: 6px; }}
QPushButton#chip {{ padding: 0 8px; min-height: 22px; border-radius: 6px; border-color: {LINE.name()}; }}
QPushButton#link {{ padding: 0 2px; min-height: 22px; text-align: left; background: transparent; }}
QPushButton#link:!focus {{ border-color: transparent; }}
QPushButton#target {{
    padding: 0 0 0 7px; min-height: 26px; text-align: left; color: {TEXT.name()}; border-color: {LINE.name()};
}}
QPushButton#target:checked {{ color: {GOLD.name()}; border-color: {GOLD.name()}; }}
QPushButton#chip:focus, QPushButton#target:focus {{ border-color: {TEXT.name()}; }}
QComboBox#small {{ min-height: 24px; }}
QComboBox:disabled {{ color: {MUTED.name()}; background: transparent; }}
Panel#turn {{ border: 1px solid {GOLD.name()}; }}
Panel#night {{ border: 1px solid {VIOLET.name()}; }}
Panel#whisper {{ border: 2px dashed {RED.name()}; background: #3a1622; }}
Panel#whisper QPushButton#primary:enabled {{ background: {RED.name()}; border-color: {RED.name()}; }}
SpeechBox {{ background: {DESK.name()}; border: 1px solid {LINE.name()}; border-radius: 8px; padding: 2px; }}
Lines, QScrollArea, QTextEdit#bare {{ background: transparent; border: none; outline: none; }}
Lines::item {{ height: {LIST_LINE}px; padding: 0 4px; border-radius: 5px; }}
Lines::item:selected {{ background: {SLATE.name()}; }}
Lines::indicator {{ width: 10px; height: 10px; border: 2px solid {MUTED.name()}; border-radius: 4px; }}
Lines::indicator:checked {{ background: {TEAL.name()}; border-color: {TEAL.name()}; }}
QMenu {{ background: {RAISED.name()}; border: 1px solid {SLATE.name()}; padding: 4px; }}
QMenu::item {{ padding: 4px 24px 4px 12px; }}
QMenu::item:selected {{ background: {SLATE.name()}; }}
QPushButton:disabled, QPushButton#primary:disabled {{
    background: transparent; border-color: {RAISED.name()}; color: {SLATE.name()};
}}
QProgressBar {{ background: {DESK.name()}; border: none; border-radius: 4px; max-height: 8px; }}
QProgressBar::chunk {{ background: {GOLD.name()}; border-radius: 4px; }}
QScrollBar:vertical {{ background: transparent; width: 12px; margin: 3px; }}
QScrollBar::handle:vertical {{ background: {SLATE.name()}; border-radius: 3px; min-height: 32px; }}
QScrollBar::handle:disabled {{ background: transparent; }}
QScrollBar::add-line, QScrollBar::sub-line {{ height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QToolTip {{ background: {RAISED.name()}; color: {TEXT.name()}; border: none; padding: 4px; }}
"""
