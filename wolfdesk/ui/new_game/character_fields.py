"""The cast editor's fields for one character."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from wolfdesk.game.view import Character, Language
from wolfdesk.language.characters import shipped_keys
from wolfdesk.language.voices import NEUTRAL, stand_ins, voice_of
from wolfdesk.players.personas_file import TRAITS, Persona
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Choice, Label, Panel, fields
from wolfdesk.ui.new_game.portrait_fields import PortraitFields
from wolfdesk.ui.wording import Wording

_TRAIT_PIXELS = 50


class CharacterFields(Panel):
    edited = Signal(str, object)
    """The name of one of `Persona`'s fields, and its new value."""

    def __init__(self, say: Wording, language: Language) -> None:
        """`language` is the game's, in which the shipped names and the sample line are shown."""
        super().__init__()
        self._language = language
        self.portrait = PortraitFields(say, language)
        self.name = QLineEdit()
        self.name.setAccessibleName(say("form.name"))
        self.bot_style = Choice(say("cast.style"))
        self.bot_style.refill([(say(f"bot_style.{key}"), key) for key in (*shipped_keys(), NEUTRAL)])
        self.sample = Label("", 12, theme.GOLD)
        self.traits = {trait: QPlainTextEdit(tabChangesFocus=True) for trait in TRAITS}
        for trait, box in self.traits.items():
            box.setAccessibleName(say(f"cast.{trait}"))
            box.setFixedHeight(_TRAIT_PIXELS)
            box.textChanged.connect(partial(self._trait_edited, trait))
        traits: list[list[QWidget]] = [[box] for box in self.traits.values()]
        layout = fields(self, self.portrait, [self.name, self.bot_style], self.sample, *traits)
        layout.setContentsMargins(16, 8, 16, 14)
        layout.addStretch()
        self.portrait.chosen.connect(partial(self.edited.emit, "portrait"))
        self.name.textChanged.connect(lambda name: self.edited.emit("name", name.strip()))
        self.bot_style.currentIndexChanged.connect(
            lambda: self.edited.emit("style", self.bot_style.currentData())
        )

    def take(self, persona: Persona) -> None:
        """Shows a persona that is filled in, without a signal."""
        with QSignalBlocker(self):
            self.portrait.take(persona.portrait or "")
            self.name.setText(persona.name)
        self.take_speech(persona)

    def take_speech(self, persona: Persona) -> None:
        """Shows only the style and the traits."""
        with QSignalBlocker(self):
            self.bot_style.choose(persona.style)
            for trait, box in self.traits.items():
                box.setPlainText(getattr(persona, trait))
        voice = voice_of(Character("", "", style=persona.style or ""), self._language)
        words = Wording(self._language)
        other = words("cast.sample_name")
        line = voice.say(words("cast.sample", name=stand_ins([other])[0]), (other,))
        self.sample.setText(words("cast.quoted", line=line))

    def _trait_edited(self, trait: str) -> None:
        self.edited.emit(trait, self.traits[trait].toPlainText().strip())
