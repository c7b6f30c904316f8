"""The form that starts a game, or resumes the last unfinished one."""

import os
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QVBoxLayout, QWidget

from wolfdesk.errors import WolfdeskError, worded
from wolfdesk.game.events import ALL, PUBLIC
from wolfdesk.game.holder import Person
from wolfdesk.game.roles import Role
from wolfdesk.game.view import Header, Language, View
from wolfdesk.game.village import MOST_SEATS
from wolfdesk.inference.models.catalogue import Catalogue, Entry
from wolfdesk.language.characters import cast
from wolfdesk.library.store import Summary
from wolfdesk.lobby import BOTS, Lobby, Setup
from wolfdesk.lobby.setup import SEED_BITS, line_up
from wolfdesk.players.personas import with_personas
from wolfdesk.ui import theme
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.controls import Button, Label, Panel, column, fields, row, scrolling
from wolfdesk.ui.failure import Failure
from wolfdesk.ui.new_game.assist_fields import AssistFields
from wolfdesk.ui.new_game.collapsible import Collapsible
from wolfdesk.ui.new_game.deal_fields import DealFields, described
from wolfdesk.ui.new_game.model_fields import ModelFields
from wolfdesk.ui.new_game.numbers import NumberField
from wolfdesk.ui.new_game.option_fields import OptionFields
from wolfdesk.ui.new_game.persona_fields import PersonaFields
from wolfdesk.ui.new_game.saved_setup import recall, remember
from wolfdesk.ui.new_game.seat_fields import SeatFields
from wolfdesk.ui.new_game.seat_models import SeatModels
from wolfdesk.ui.new_game.village_choice import VillageChoice


@dataclass(frozen=True)
class Available:
    """The catalogue's models, the default player and the latest unfinished game."""

    models: tuple[Entry, ...]
    default: str
    unfinished: Summary | None


async def _find_available(language: Language, lobby: Lobby, _: object) -> Available:
    games = reversed(lobby.library.games())
    unfinished = next((game for game in games if not game.winner and game.viewer == ALL), None)
    catalogue = lobby.catalogue
    default = catalogue.default()
    # Unless the user chose it, skip a default model that does not speak the window's language.
    suits = catalogue.chosen or language in default.languages
    return Available(catalogue.entries, default.name if suits else "logic", unfinished)


class NewGame(Panel):
    """The new-game form. `adopt` fills it from a `Setup`, and each section emits `changed` when edited."""

    preview_changed = Signal()

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app = app
        self._say = say = app.say
        self._default: str | None = None
        """The name of the default model or bot. None until the catalogue has been read."""
        self._pending = recall(app.preferences) or Setup()
        """The setup whose models are to be selected once the catalogue has been read."""
        self._last_game: int | None = None
        self._last_seed: int | None = None
        self._gone: list[str] = []
        self._submitted: Setup | None = None
        self._adopting = self._outdated = False
        self.village = VillageChoice(app)
        self.deal, self.you, self.options = DealFields(say), SeatFields(say), OptionFields(say)
        self.players, self.seats = ModelFields(say), SeatModels(say)
        self.rules = Collapsible(say, say("rule.title"), self.options)
        self.assist, self.persona = AssistFields(say), PersonaFields(say)
        self.model, self.about, self.language = self.players.model, self.players.about, self.players.language
        self.seed = NumberField(say("form.seed"), say("form.any_seed"))
        self.same_seed = Button("", lambda: self.seed.take(self._last_seed), "action")
        self.new_village = Button(say("form.new_village"), self._make_village, "action")
        self.edit_village = Button(say("form.edit_village"), self._edit_village, "action")
        self.edit_cast = Button(say("form.edit_cast"), self._edit_cast, "action")
        self.reset = Button(say("form.reset"), self._reset, "action")
        self.start = Button(say("form.start"), self.submit, "primary")
        self.resume = Button("", lambda: app.play_wanted.emit(self._last_game))
        self.cards, self.unfinished = Label("", 12, theme.MUTED), Label("", 12, theme.MUTED)
        self.problem, self.gone = Label("", 12, theme.RED), Label("", 12, theme.AMBER)
        bots = Setup(self.village.name, model="random", personas=False)
        self.preview = View(line_up(bots, Catalogue(())).header, (), (), PUBLIC)
        """A view of the characters in their seats, before any role is dealt."""
        self._lay_out()
        self.seats.offer(self.players.offer(()))
        self.village.taken.connect(self._village_taken)
        self.adopt(self._pending)
        for part in (self.deal, self.you, self.options, self.players, self.seats, self.assist, self.persona):
            part.changed.connect(self._changed)
        self.seed.textChanged.connect(self._changed)
        self.seed.returnPressed.connect(self.submit)
        app.catalogue_changed.connect(self._reload)
        app.library_changed.connect(self._library_changed)
        app.play_wanted.connect(self._remember)

    def _lay_out(self) -> None:
        inner = fields(page := QWidget(), [self.village, self.deal.players], self.cards)
        if isinstance(first := inner.findChild(QGridLayout), QGridLayout):
            first.setColumnStretch(0, 3)
        inner.addLayout(row(self.edit_village, self.new_village, None, self.edit_cast))
        fields(last := QWidget(), [self.language, self.seed], self.same_seed).setContentsMargins(0, 0, 0, 6)
        folded = self.rules, self.seats, self.assist, self.persona
        for part in (self.deal, self.you, self.players, last, *folded):
            inner.addWidget(part)
        inner.setContentsMargins(0, 0, 6, 0)
        inner.setSpacing(2)
        inner.addStretch()
        self.scroller = scrolling(page)
        page.setAutoFillBackground(False)
        head, foot = row(Label(self._say("form.title"), 20, bold=True), self.reset), QVBoxLayout()
        layout = column(self, head, self.scroller, foot, margins=(18, 12, 12, 14), spacing=2)
        layout.setStretchFactor(self.scroller, 1)
        head.setContentsMargins(0, 0, 6, 0)
        foot.setContentsMargins(0, 4, 6, 0)
        foot.setSpacing(5)
        for widget in (self.gone, self.problem, self.start, self.unfinished, self.resume):
            foot.addWidget(widget)
        for widget in (self.gone, self.unfinished, self.resume, self.same_seed):
            widget.hide()

    def refresh(self) -> None:
        """Reads the villages, the catalogue and the library again, when the form comes back into view."""
        if self.isVisibleTo(self._app.window):
            self.start.setFocus()
        self.village.relist()
        if self.village.is_stale():
            self._take_village(self.village.name)
        self._reload()

    def submit(self) -> None:
        try:
            setup = self._setup()
            line_up(_with_bots_only(setup), Catalogue(()))
        except WolfdeskError as error:
            self._app.failed.emit(Failure("expected", error.message))
            return
        # Clear the seed, or the next game would deal the same roles, which the user now knows.
        self._submitted, self._last_seed = setup, setup.seed
        self.seed.clear()
        self.same_seed.setText(self._say("form.same_seed", seed=setup.seed))
        self.same_seed.setVisible(setup.seed is not None)
        self._app.play_wanted.emit(setup)

    def adopt(self, setup: Setup) -> None:
        """Fills the form from a setup, except for the seed. Warns of missing villages, models and files."""
        self._adopting = True
        self._take_village(setup.village)
        if self.village.name == setup.village:
            village = self.village.village
            self.options.take(village, setup.options)
            sizes = self.deal.players
            sizes.refill(None, setup.players if sizes.findData(setup.players) >= 0 else village.size)
            self.deal.announce.refill(None, setup.announce if village.one_night else None)
        self._offer_choices(" ".join(setup.combination) if self.village.name == setup.village else "")
        self.you.adopt(setup.person)
        playbooks, prompts = self._if_exists(setup.playbooks), self._if_exists(setup.prompts)
        self.assist.adopt(replace(setup, playbooks=playbooks, prompts=prompts))
        file_gone = isinstance(setup.personas, Path) and not self._if_exists(setup.personas)
        self.persona.adopt(replace(setup, personas=True) if file_gone else setup)
        self._adopt_models(setup)
        self._adopting = False
        self._changed()

    def _adopt_models(self, setup: Setup) -> None:
        self._pending = setup
        known = {*BOTS, *self.players.entries}
        if self._default:
            for name in dict.fromkeys((setup.model, setup.werewolves, setup.planner, *setup.seats.values())):
                if name and name not in known:
                    self._note_gone(name)
        model = setup.model if setup.model in known else self._default
        self.players.adopt(model or "", setup.language)
        self.seats.adopt(setup)

    def _take_village(self, name: str) -> None:
        try:
            self.village.take(name)
        except WolfdeskError:
            self._note_gone(Path(name).name)
            self.village.take(Setup().village)

    def _if_exists(self, path: Path | None) -> Path | None:
        if path and not os.path.exists(path):  # noqa: PTH110 (Path.exists can raise PermissionError)
            self._note_gone(path.name)
            return None
        return path

    def _note_gone(self, name: str) -> None:
        self._show_gone([*self._gone, name])

    def _show_gone(self, names: list[str]) -> None:
        self._gone = names
        self.gone.setText(self._say("form.gone", names=", ".join(dict.fromkeys(names))))
        self.gone.setVisible(bool(names))

    def _remember(self, wanted: object) -> None:
        self._show_gone([])
        if isinstance(wanted, Setup):
            remember(self._app.preferences, wanted)
            self._pending = wanted
            if wanted != self._submitted:
                self.adopt(wanted)

    def _reset(self) -> None:
        self._show_gone([])
        self.seed.clear()
        self.adopt(Setup())

    def _library_changed(self) -> None:
        self._outdated = True
        if self.isVisible():
            self._reload()

    def showEvent(self, event: QShowEvent) -> None:
        if self._outdated:
            self._reload()

    def _reload(self) -> None:
        self._outdated = False
        self._app.run_task(partial(_find_available, self._say.language)).done.connect(self._show_available)

    def _show_available(self, available: Available) -> None:
        if available.models != tuple(self.players.entries.values()) or available.default != self._default:
            chosen = self._with_models(Setup()) if self._default else self._pending
            if chosen.model == self._default:
                chosen = replace(chosen, model=available.default)
            self._default = available.default
            self.seats.offer(self.players.offer(available.models))
            self._adopt_models(chosen)
            self._changed()
        last = available.unfinished
        self._last_game = last.game if last else None
        self.resume.setVisible(last is not None)
        self.unfinished.setVisible(last is not None)
        if last:
            self.resume.setText(self._say("form.resume", game=last.game))
            # `last.days` is already 1 in a new game if no role acts on the first night.
            key = "form.yours" if Person().name in last.models else "form.unfinished"
            self.unfinished.setText(self._say(key, village=self._say.village(last.village), day=last.days))

    def _dealt(self) -> Setup:
        """A setup with the chosen village and deal, the shipped names, and a bot in every seat."""
        return Setup(
            village=self.village.name,
            options=self.options.changes_to(self.village.village),
            players=self.deal.players.currentData(),
            combination=self.deal.cards,
            announce=self.deal.announce.currentData(),
            model="random",
            language=self.language.currentData(),
            personas=False,
        )

    def _with_models(self, setup: Setup) -> Setup:
        return self.seats.applied(
            replace(setup, model=self.model.currentData(), language=self.language.currentData())
        )

    def _setup(self) -> Setup:
        seed = self.seed.read(0, 2**SEED_BITS - 1, whole=True)
        setup = replace(self._dealt(), person=self.you.person, seed=None if seed is None else int(seed))
        return self._with_models(self.persona.applied(self.assist.applied(setup)))

    def _village_taken(self) -> None:
        self.deal.take_village(self.village.village)
        self.options.take(self.village.village, {})
        self.edit_village.setVisible(self.village.own_file is not None)
        self._changed()

    def _make_village(self) -> None:
        """Opens the editor on a new village, copied from the selected one with the form's changes."""
        self.village.edit(self.preview.header.village)

    def _edit_village(self) -> None:
        if self.village.is_stale():
            self.village.use(self.village.name)
        if not self.village.is_stale():
            self.village.edit(self.village.village, self.village.own_file)

    def _edit_cast(self) -> None:
        from wolfdesk.ui.new_game.cast_editor import CastEditor

        editor = CastEditor(self._app, self.preview.header.language)
        editor.saved.connect(self._use_own_cast)
        editor.open()

    def _use_own_cast(self) -> None:
        """Selects the cast that has just been saved, and for the next launch too."""
        self.persona.personas.take("on")
        self.persona.changed.emit()
        if last := recall(self._app.preferences):
            remember(self._app.preferences, replace(last, personas=True))

    def _changed(self) -> None:
        if self._adopting:
            return
        self.problem.clear()
        try:
            self._show_cast(self._offer_choices())
            line_up(_with_bots_only(self._setup()), Catalogue(()))
        except WolfdeskError as error:
            self.problem.setText(worded(error, self._say.language))
        self.problem.setVisible(bool(self.problem.text()))
        self.rules.count(len(self.options.changes_to(self.village.village)))
        self.players.describe(self._with_models(Setup()))
        self.assist.show_defaults(self.players.entries.get(self.model.currentData()))

    def _offer_choices(self, combination: str | None = None) -> Header:
        header = line_up(self._dealt(), Catalogue(())).header
        village = header.village
        self.deal.show_village(village)
        self.deal.combination.refill(None, combination)
        chosen = [*village.always_dealt, *map(Role, self.deal.cards)]
        self.you.offer(header, chosen if len(chosen) == village.size else village.cards)
        self.cards.setText(described(village, self._say))
        return header

    def _show_cast(self, header: Header) -> None:
        """Updates the preview. It goes without the person, or also the cast, if they are invalid."""
        person, setup = self.you.person, replace(self._dealt(), personas=self.persona.source)
        try:
            everyone = with_personas(cast(MOST_SEATS, header.language), header.language, setup.personas)
            self.you.show_cast(everyone)
            header = replace(header, characters=everyone[: header.village.size])
            header = line_up(replace(setup, person=person), Catalogue(())).header
        finally:
            self.you.name.setPlaceholderText(header.name(self.you.seat.currentData()))
            self.seats.show_cast(header, person.seat if person else None)
            before, self.preview = self.preview, View(replace(header, seed=None), (), (), PUBLIC)
            if before.header != self.preview.header:
                self.preview_changed.emit()


def _with_bots_only(setup: Setup) -> Setup:
    """The setup with bots for its models, so that it can be checked without the catalogue."""
    return replace(setup, model="random", werewolves=None, planner=None, seats={})
