"""The screen at first launch: play with the bots at once, or download the recommended model."""

from functools import partial

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QHBoxLayout

from wolfdesk.lobby import PersonSeat, Setup
from wolfdesk.ui import theme
from wolfdesk.ui.app_context import AppContext, Screen
from wolfdesk.ui.controls import Button, FooterLabel, column, set_row
from wolfdesk.ui.new_game.card import Card
from wolfdesk.ui.new_game.how_to_play import HowToPlay
from wolfdesk.ui.new_game.recommended_model import Recommended
from wolfdesk.ui.new_game.welcome_picture import WelcomePicture


class Welcome(Screen):
    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        say = app.say
        self.sit = Button(say("form.sit"), partial(self._with_bots, PersonSeat()), "primary")
        self.watch = Button(say("form.watch"), partial(self._with_bots, None))
        bots = Card(say("welcome.bots"), say("welcome.bots_are"))
        bots.end_with(self.sit, self.watch)
        self.model = Recommended(app)
        self.manual = Button(say("manual.title"), lambda: HowToPlay(app).open())
        rules = Card(say("welcome.rules"), say("welcome.rules_are"))
        rules.end_with(self.manual)
        cards = QHBoxLayout()
        for card, share in ((bots, 10), (self.model, 12), (rules, 10)):
            cards.addWidget(card, share)
        column(self, WelcomePicture(say), cards, spacing=theme.GAP).setStretch(0, 1)
        self.skip = Button(say("welcome.skip"), lambda: app.screen_wanted.emit("table"))
        set_row(self.toolbar, None, self.skip)
        set_row(self.footer, note := FooterLabel())
        note.setText(say("welcome.private"))

    def enter(self) -> None:
        self.sit.setFocus()

    def _with_bots(self, person: PersonSeat | None) -> None:
        self.app.play_wanted.emit(Setup(model="logic", person=person, language=self.app.say.language))

    def hideEvent(self, event: QHideEvent) -> None:
        """Marks the welcome as seen when another screen opens, but not on closing or minimising."""
        if not event.spontaneous() and self.window().isVisible():
            self.app.preferences.setValue("window/welcomed", True)
