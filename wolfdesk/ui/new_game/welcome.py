"""The first launch: play at once with the bots, or get the model that suits this machine."""

from functools import partial

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout

from wolfdesk.lobby import Setup, Sitting
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Button, Label, row
from wolfdesk.ui.hall import Hall, Screen
from wolfdesk.ui.new_game.card import Card
from wolfdesk.ui.new_game.gathering import Gathering
from wolfdesk.ui.new_game.how_to_play import HowToPlay
from wolfdesk.ui.new_game.recommended import Recommended


class Welcome(Screen):
    def __init__(self, hall: Hall) -> None:
        super().__init__(hall)
        say = hall.say
        self.sit = Button(say("form.sit"), partial(self._with_bots, Sitting()), "primary")
        self.watch = Button(say("form.watch"), partial(self._with_bots, None))
        bots = Card(say("welcome.bots"), say("welcome.bots_are"))
        bots.end_with(self.sit, self.watch)
        self.model = Recommended(hall)
        self.manual = Button(say("manual.title"), lambda: HowToPlay(hall).open())
        rules = Card(say("welcome.rules"), say("welcome.rules_are"))
        rules.end_with(self.manual)
        cards = QHBoxLayout()
        for card, share in ((bots, 10), (self.model, 12), (rules, 10)):
            cards.addWidget(card, share)
        column = QVBoxLayout(self)
        column.setSpacing(theme.GAP)
        column.addWidget(Gathering(say), 1)
        column.addLayout(cards)
        self.skip = Button(say("welcome.skip"), lambda: hall.screen_wanted.emit("table"))
        self.toolbar.setLayout(tools := row(None, self.skip))
        self.footer.setLayout(foot := row(note := Label(say("welcome.private"), 12, theme.MUTED)))
        note.setIndent(8)
        for layout in (column, tools, foot):
            layout.setContentsMargins(0, 0, 0, 0)

    def enter(self) -> None:
        self.sit.setFocus()

    def _with_bots(self, person: Sitting | None) -> None:
        self.hall.play_wanted.emit(Setup(model="logic", person=person, language=self.hall.say.language))

    def hideEvent(self, event: QHideEvent) -> None:
        """Going on to any other screen ends the welcome. Closing or minimising the window does not."""
        if not event.spontaneous() and self.window().isVisible():
            self.hall.preferences.setValue("window/welcomed", True)
