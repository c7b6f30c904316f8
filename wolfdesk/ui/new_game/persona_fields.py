"""The form's section for the choice of cast and the game's setting."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QLineEdit

from wolfdesk.errors import WolfdeskError
from wolfdesk.lobby import Setup
from wolfdesk.players.personas import SOURCES, PersonaSource, settings
from wolfdesk.players.personas_file import LONGEST
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Choice, Label, fields
from wolfdesk.ui.new_game.collapsible import Collapsible
from wolfdesk.ui.new_game.path_choice import PathChoice
from wolfdesk.ui.wording import Wording

_OWN = "own"


class PersonaFields(Collapsible):
    def __init__(self, say: Wording) -> None:
        super().__init__(say, say("story.title"))
        self._settings = settings(say.language)
        switch = [(say(f"story.cast_{name}"), name) for name in SOURCES]
        self.personas = PathChoice(say("story.personas"), switch, say("form.a_file"), folder=False)
        self.setting = Choice(say("story.setting"))
        named = [(say(f"story.{name}"), name) for name in (*self._settings, _OWN)]
        self.setting.refill([(say("story.nowhere"), ""), *named])
        self.words = QLineEdit(placeholderText=say("story.describe"))
        self.words.setAccessibleName(say("story.describe"))
        self._about = Label("", 12, theme.MUTED)
        fields(self.body, [self.personas, self.setting], self.words, self._about)
        for signal in (self.personas.chosen, self.setting.currentIndexChanged, self.words.textChanged):
            signal.connect(self.changed)
        self.changed.connect(self._show)

    @property
    def source(self) -> PersonaSource:
        chosen = self.personas.value
        return chosen if isinstance(chosen, Path) else SOURCES[chosen]

    def applied(self, setup: Setup) -> Setup:
        setting = self.setting.currentData()
        if setting == _OWN and len(setting := self.words.text()) > LONGEST:
            raise WolfdeskError("window.setting_too_long", count=len(setting), most=LONGEST)
        return replace(setup, personas=self.source, setting=setting)

    def adopt(self, setup: Setup) -> None:
        personas, own = setup.personas, setup.setting not in ("", *self._settings)
        names = {source: name for name, source in SOURCES.items()}
        self.personas.take(personas if isinstance(personas, Path) else names[personas])
        self.setting.refill(None, _OWN if own else setup.setting)
        self.words.setText(setup.setting if own else "")
        self._show()

    def _show(self) -> None:
        self.words.setVisible(self.setting.currentData() == _OWN)
        self._about.setText(self._settings.get(self.setting.currentData(), self._say("story.for_models")))
        self.count((self.personas.value != "on") + bool(self.setting.currentData()))
