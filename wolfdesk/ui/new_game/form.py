"""The form that starts a game, or resumes the last unfinished one."""

from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFileDialog, QLineEdit, QScrollArea, QVBoxLayout, QWidget

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.game.events import ALL, PUBLIC
from wolfdesk.game.holder import Person
from wolfdesk.game.roles import Role
from wolfdesk.game.view import Header, View
from wolfdesk.inference.catalogue import Catalogue, Entry
from wolfdesk.inference.machine import GIGABYTE, amount
from wolfdesk.language.narration import Narrator
from wolfdesk.language.phrases import LANGUAGES
from wolfdesk.library.store import Summary
from wolfdesk.library.villages import load_village, village_names
from wolfdesk.lobby import BOTS, Lobby, Setup
from wolfdesk.lobby.setup import line_up
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Button, Choice, Label, Panel, fields
from wolfdesk.ui.failure import Failed
from wolfdesk.ui.hall import Hall
from wolfdesk.ui.new_game.deal_fields import DealFields, counted
from wolfdesk.ui.new_game.seat_models import SeatModels
from wolfdesk.ui.new_game.sitting_fields import SittingFields
from wolfdesk.ui.wording import Wording


@dataclass(frozen=True)
class Offer:
    """What can be played."""

    models: tuple[Entry, ...]
    default: str
    unfinished: Summary | None


async def _offer(lobby: Lobby, _: object) -> Offer:
    games = reversed(lobby.library.games())
    unfinished = next((game for game in games if not game.winner and game.viewer == ALL), None)
    catalogue = lobby.catalogue
    return Offer(catalogue.entries, catalogue.default().name, unfinished)


class NewGame(Panel):
    recast = Signal()
    """The `preview` is another."""

    def __init__(self, hall: Hall) -> None:
        super().__init__()
        self._hall = hall
        self._say = say = hall.say
        self._entries: dict[str, Entry] = {}
        self._last_game: int | None = None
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
        self.resume = Button("", lambda: hall.play_wanted.emit(self._last_game))
        self.cards, self.about, self.unfinished = (Label("", 12, theme.MUTED) for _ in range(3))
        self.problem = Label("", 12, theme.RED)
        self.deal, self.you, self.seats = DealFields(say), SittingFields(say), SeatModels(say)
        self.preview: View
        """The cast, seated and not yet dealt."""
        self._lay_out()
        self.deal.take_village(self._village)
        self._changed()
        self.village.currentIndexChanged.connect(self._village_chosen)
        self.model.currentIndexChanged.connect(self._model_chosen)
        self.language.currentIndexChanged.connect(self._changed)
        for part in (self.deal, self.you, self.seats):
            part.changed.connect(self._changed)
        self.seed.returnPressed.connect(self.submit)

    def _lay_out(self) -> None:
        page = QWidget()
        inner = fields(
            page,
            [self.village],
            self.cards,
            self.deal,
            self.you,
            [self.model],
            self.about,
            self.seats,
            [self.language, self.seed],
        )
        inner.setContentsMargins(0, 0, 6, 0)
        inner.addStretch()
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setWidget(page)
        page.setAutoFillBackground(False)
        column = QVBoxLayout(self)
        column.setContentsMargins(18, 12, 12, 14)
        column.setSpacing(5)
        column.addWidget(Label(self._say("form.title"), 20, bold=True))
        column.addWidget(self.scroller, 1)
        foot = QVBoxLayout()
        foot.setContentsMargins(0, 4, 6, 0)
        for widget in (self.problem, self.start, self.unfinished, self.resume):
            foot.addWidget(widget)
        column.addLayout(foot)
        self.resume.hide()

    def refresh(self) -> None:
        """The table is clear, and the form is in view again."""
        self.start.setFocus()
        self._hall.errand(_offer).done.connect(self._show_offer)

    def _show_offer(self, offer: Offer) -> None:
        if not self._entries:
            self._entries = {entry.name: entry for entry in offer.models}
            for entry in offer.models:
                size = f" · {amount(entry.gigabytes * GIGABYTE)}" if entry.gigabytes else ""
                self.model.addItem(entry.name + size, entry.name)
            self.seats.offer([(name, name) for name in (*BOTS, *self._entries)])
            self.model.choose(offer.default)
        last = offer.unfinished
        self._last_game = last.game if last else None
        self.resume.setVisible(last is not None)
        self.unfinished.setVisible(last is not None)
        if last:
            self.resume.setText(self._say("form.resume", game=last.game))
            # A saved game is at day 1 already if nobody wakes in its first night.
            key = "form.yours" if Person().name in last.models else "form.unfinished"
            self.unfinished.setText(self._say(key, village=last.village, day=last.days))

    def submit(self) -> None:
        seed = fold(self.seed.text())
        if seed and not seed.isdecimal():
            self._hall.failed.emit(Failed("expected", self._say("form.bad_seed")))
            return
        setup = replace(self._setup(), person=self.you.sitting, seats=self.seats.seats)
        setup = replace(setup, model=self.model.currentData(), seed=int(seed) if seed else None)
        self._hall.play_wanted.emit(setup)

    def _setup(self) -> Setup:
        """The village as chosen, with bots in every seat."""
        return Setup(
            village=self._village_name,
            players=self.deal.players.currentData(),
            combination=self.deal.cards,
            announce=self.deal.announce.currentData(),
            model="random",
            language=self.language.currentData(),
        )

    def use_village(self, name_or_path: str) -> None:
        try:
            self._village, self._village_name = load_village(name_or_path), name_or_path
            self.deal.take_village(self._village)
        except WolfdeskError as error:
            self._hall.failed.emit(Failed("expected", str(error)))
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
        self.problem.clear()
        try:
            header = line_up(self._setup(), Catalogue(())).header
            self._offer_choices(header)
            header = line_up(replace(self._setup(), person=self.you.sitting), Catalogue(())).header
        except WolfdeskError as error:
            self.problem.setText(str(error))
        else:
            self.preview = View(replace(header, seed=None), (), (), PUBLIC)
            self.you.name.setPlaceholderText(header.name(self.you.seat.currentData()))
            self.seats.show_cast(header, self.you.sitting.seat if self.you.sitting else None)
            self._describe()
            self.recast.emit()
        self.problem.setVisible(bool(self.problem.text()))

    def _offer_choices(self, header: Header) -> None:
        village = header.village
        self.deal.show_village(village, Narrator(header, self._say.language))
        chosen = [*village.always_dealt, *map(Role, self.deal.cards)]
        self.you.offer(header, chosen if self.deal.cards else village.cards)

    def _describe(self) -> None:
        say, village = self._say, self.preview.header.village
        narrator = Narrator(self.preview.header, say.language)
        cards = counted(village.cards, narrator)
        if village.one_night:
            key = "form.box_always" if village.always_dealt else "form.box"
            always = counted(village.always_dealt, narrator)
            cards = say(key, cards=cards, centre=village.centre, always=always)
        self.cards.setText(cards)
        name = self.model.currentData()
        if entry := self._entries.get(name):
            spoken = narrator.listed(say(f"language.{language}") for language in entry.languages)
            key = "served" if entry.on_server else "speaks"
            fluent = self.language.currentData() in entry.languages
            self.about.setText(say(f"form.{key}" if fluent else "form.only", languages=spoken))
        else:
            self.about.setText(say(f"bot.{name}"))
