"""The form that starts a game, or resumes the last unfinished one."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QLineEdit, QVBoxLayout, QWidget

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.game.events import PUBLIC
from wolfdesk.game.roles import Role
from wolfdesk.game.view import Header, View
from wolfdesk.inference.catalogue import Entry
from wolfdesk.inference.machine import GIGABYTE, amount
from wolfdesk.language.cast import cast
from wolfdesk.language.narration import Narrator
from wolfdesk.language.phrases import LANGUAGES
from wolfdesk.library.villages import load_village, village_names
from wolfdesk.lobby import BOTS, Setup
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Button, Choice, Label, Panel
from wolfdesk.ui.host import Offer
from wolfdesk.ui.wording import Wording


class NewGame(Panel):
    wanted = Signal(object)
    """A `Setup`, or the id of a game to resume."""
    recast = Signal()
    """The `preview` is another."""
    refused = Signal(str)

    def __init__(self, say: Wording) -> None:
        super().__init__()
        self._say = say
        self._entries: dict[str, Entry] = {}
        self._unfinished: int | None = None
        self._village_name = Setup().village
        self._village = load_village(self._village_name)
        self.village = Choice(say("form.village"))
        for name in village_names():
            self.village.addItem(say("form.sized", name=name, seats=load_village(name).size), name)
        self.village.addItem(say("form.file"))
        self.village.choose(self._village_name)
        self.model = Choice(say("form.model"))
        for bot in BOTS:
            self.model.addItem(say("form.bot", name=bot), bot)
        self.language = Choice(say("form.language"))
        for language in LANGUAGES:
            self.language.addItem(Wording(language)("form.own_name"), language)
        self.language.choose(say.language)
        self.seed = QLineEdit(placeholderText=say("form.any_seed"), maxLength=40)
        self.seed.setAccessibleName(say("form.seed"))
        self.start = Button(say("form.start"), self.submit, "primary")
        self.resume = Button("", lambda: self.wanted.emit(self._unfinished))
        self._cards, self._about, self._last = (Label("", 12, theme.MUTED) for _ in range(3))
        self._lay_out()
        self._describe()
        self.village.currentIndexChanged.connect(self._village_chosen)
        self.model.currentIndexChanged.connect(self._model_chosen)
        self.language.currentIndexChanged.connect(self._changed)
        self.seed.returnPressed.connect(self.submit)

    def _lay_out(self) -> None:
        column = QVBoxLayout(self)
        column.setContentsMargins(20, 16, 20, 18)
        column.setSpacing(5)
        column.addWidget(Label(self._say("form.title"), 20, bold=True))
        fields: list[tuple[QWidget, ...]] = [
            (self.village, self._cards),
            (self.model, self._about),
            (self.language,),
            (self.seed,),
        ]
        for widgets in fields:
            column.addSpacing(8)
            column.addWidget(Label(widgets[0].accessibleName(), 12, theme.MUTED, bold=True))
            for widget in widgets:
                column.addWidget(widget)
        column.addSpacing(14)
        column.addWidget(self.start)
        column.addStretch()
        column.addWidget(self._last)
        column.addWidget(self.resume)
        self.resume.hide()

    @property
    def preview(self) -> View:
        """The cast, seated and not yet dealt."""
        language = self.language.currentData()
        return View(Header(self._village, language, cast(self._village.size, language), None), (), (), PUBLIC)

    def show_offer(self, offer: Offer) -> None:
        if not self._entries:
            self._entries = {entry.name: entry for entry in offer.models}
            for entry in offer.models:
                size = f" · {amount(entry.gigabytes * GIGABYTE)}" if entry.gigabytes else ""
                self.model.addItem(entry.name + size, entry.name)
            self.model.choose(offer.default)
        last = offer.unfinished
        self._unfinished = last.game if last else None
        self.resume.setVisible(last is not None)
        self._last.setVisible(last is not None)
        if last:
            self.resume.setText(self._say("form.resume", game=last.game))
            self._last.setText(self._say("form.unfinished", village=last.village, day=last.days))

    def submit(self) -> None:
        seed = fold(self.seed.text())
        if seed and not seed.isdecimal():
            self.refused.emit(self._say("form.bad_seed"))
            return
        model, language = self.model.currentData(), self.language.currentData()
        self.wanted.emit(
            Setup(self._village_name, model, language=language, seed=int(seed) if seed else None)
        )

    def use_village(self, name_or_path: str) -> None:
        try:
            self._village, self._village_name = load_village(name_or_path), name_or_path
        except WolfdeskError as error:
            self.refused.emit(str(error))
        self.village.blockSignals(True)
        if self.village.findData(self._village_name) < 0:
            text = self._say("form.sized", name=Path(name_or_path).name, seats=self._village.size)
            self.village.insertItem(self.village.count() - 1, text, name_or_path)
        self.village.choose(self._village_name)
        self.village.blockSignals(False)
        self._changed()

    def _village_chosen(self) -> None:
        if name := self.village.currentData():
            self.use_village(name)
            return
        dialog = QFileDialog(self, self._say("form.village"), "", "TOML (*.toml)")
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(self.use_village)
        dialog.rejected.connect(lambda: self.village.choose(self._village_name))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _model_chosen(self) -> None:
        entry = self._entries.get(self.model.currentData())
        if entry and self.language.currentData() not in entry.languages:
            self.language.choose(entry.languages[0])
        self._describe()

    def _changed(self) -> None:
        self._describe()
        self.recast.emit()

    def _describe(self) -> None:
        narrator, count = Narrator(self.preview.header, self._say.language), self._village.count
        cards = (f"{narrator.role(role)}\N{NO-BREAK SPACE}×{count(role)}" for role in Role if count(role))
        self._cards.setText(narrator.listed(cards))
        name = self.model.currentData()
        if entry := self._entries.get(name):
            spoken = narrator.listed(self._say(f"language.{language}") for language in entry.languages)
            fluent = self.language.currentData() in entry.languages
            self._about.setText(self._say("form.speaks" if fluent else "form.only", languages=spoken))
        else:
            self._about.setText(self._say(f"bot.{name}"))
