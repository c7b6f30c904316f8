"""The How to Play dialog: each kind of game with its roles, the parts of the screen, and the shortcuts."""

from collections.abc import Iterable, Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QScrollArea, QStackedWidget, QVBoxLayout, QWidget

from wolfdesk.game.roles import ROLES, Rules
from wolfdesk.language.role_words import role_name
from wolfdesk.players.person import role_description
from wolfdesk.ui import theme
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.controls import Button, Label, Panel, row

Definition = tuple[str, QColor, str]
"""A term, its colour and its explanation."""


class HowToPlay(QDialog):
    def __init__(self, app: AppContext) -> None:
        super().__init__(app.window)
        self._app, self._say = app, app.say
        self.setWindowTitle(self._say("manual.title"))
        self.resize(820, 580)
        self.pages = QStackedWidget()
        pages = {rules.value: self._game(rules) for rules in Rules} | {"screen": self._screen()}
        self.tabs = [
            Button(self._say(f"manual.{name}"), partial(self.turn_to, place), "tab")
            for place, name in enumerate(pages)
        ]
        for tab, sections in zip(self.tabs, pages.values(), strict=True):
            self.pages.addWidget(_page(tab.text(), sections))
        QVBoxLayout(panel := Panel()).addWidget(self.pages)
        column = QVBoxLayout(self)
        column.setSpacing(theme.GAP)
        column.addLayout(row(*self.tabs, None))
        column.addWidget(panel, 1)
        column.addLayout(row(None, close := Button(self._say("manual.close"), self.accept, "primary")))
        close.setFocus()
        self.finished.connect(self.deleteLater)
        self.turn_to(0)

    def turn_to(self, page: int) -> None:
        self.pages.setCurrentIndex(page)
        for place, tab in enumerate(self.tabs):
            tab.setChecked(place == page)

    def _game(self, rules: Rules) -> dict[str, Iterable[Definition]]:
        phases = ("night", "day") if rules is Rules.ONE_NIGHT else ("day", "night")
        language = self._say.language
        roles = [
            (
                role_name(role, language, rules).capitalize(),
                theme.role_colour(role),
                role_description(role, rules, language),
            )
            for role in ROLES[rules]
        ]
        course = self._lines(f"manual_{rules}", *phases, "end", *["sheriff"] * (rules is Rules.MULTI_DAY))
        return {self._say("manual.course"): course, self._say("manual.roles"): roles}

    def _screen(self) -> dict[str, Iterable[Definition]]:
        return {
            self._say("manual.parts"): self._lines("manual_screen", "table", "views", "claims", "library"),
            self._say("manual.turn"): self._lines("manual_screen", "speak", "choose"),
            self._say("manual.keys"): self._keys(),
        }

    def _lines(self, table: str, *keys: str) -> list[Definition]:
        return [(self._say(f"{table}.{key}"), theme.GOLD, self._say(f"{table}.{key}_is")) for key in keys]

    def _keys(self) -> Iterator[Definition]:
        """The shortcuts, read from the menus so that they match the platform and stay up to date."""
        for name in ("game", "view", "file", "window"):
            for action in self._app.menus[name].actions():
                if keys := action.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
                    yield keys, theme.GOLD, action.text()


def _page(name: str, sections: dict[str, Iterable[Definition]]) -> QScrollArea:
    grid = QGridLayout(page := QWidget())
    grid.setColumnMinimumWidth(0, 120)
    grid.setColumnStretch(1, 1)
    grid.setVerticalSpacing(8)
    for heading, lines in sections.items():
        grid.addWidget(Label(heading, 17, bold=True), grid.rowCount(), 0, 1, 2)
        for term, colour, text in lines:
            place = grid.rowCount()
            for column, label in enumerate((Label(term, 13, colour, bold=True), Label(text))):
                label.setAlignment(Qt.AlignmentFlag.AlignTop)
                grid.addWidget(label, place, column)
        grid.setRowMinimumHeight(grid.rowCount(), 6)
    grid.setRowStretch(grid.rowCount(), 1)
    scroller = QScrollArea(widgetResizable=True)
    scroller.setAccessibleName(name)
    scroller.setWidget(page)
    page.setAutoFillBackground(False)
    return scroller
