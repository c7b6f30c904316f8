"""Branching a game: the moment to continue from, and who takes each seat."""

from dataclasses import dataclass
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QSlider, QWidget

from wolfdesk.errors import WolfdeskError, worded
from wolfdesk.game.events import PUBLIC, PhaseBegan, Speech
from wolfdesk.game.holder import Person
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import View
from wolfdesk.inference.models.catalogue import Catalogue, Entry
from wolfdesk.language.narration import Narrator
from wolfdesk.library.safe_text import one_line
from wolfdesk.library.store import Library
from wolfdesk.lobby import BOTS
from wolfdesk.lobby.branch import Branch, forks, past, place_in
from wolfdesk.lobby.lobby import can_play
from wolfdesk.ui import portraits, theme
from wolfdesk.ui.app_context import AppContext, Moment
from wolfdesk.ui.controls import Button, Choice, Label, Panel, column, row, scrolling
from wolfdesk.ui.library import captions
from wolfdesk.ui.library.game_dialog import GameDialog
from wolfdesk.ui.library.queries import LatestQuery

_MAX_QUOTE_CHARS = 110
_ME = Person().name


@dataclass(frozen=True)
class _BranchOptions:
    record: View
    """The full record, with secrets. It spoils nothing, since no person is still playing the game."""
    forks: list[int]  # The event counts at which the game can branch.
    at: int  # The fork that is selected at first.
    models: tuple[Entry, ...]


def _load_options(library: Library, moment: Moment) -> _BranchOptions | None:
    """Loads the branch points and the models. Returns None if a person is still playing the game."""
    record = library.load(moment.game) if moment.game else moment.record
    if record.confined_to:
        return None
    then = past(record, None if moment.at is None else place_in(record, moment.record.viewer, moment.at))
    return _BranchOptions(record, forks(record), len(then.events), Catalogue.load().entries)


class BranchDialog(GameDialog):
    def __init__(self, app: AppContext, moment: Moment) -> None:
        super().__init__(app, moment, "library_branch")
        say = app.say
        self._options: _BranchOptions | None = None
        self.when, self.line = Label("", 14, bold=True), Label("", 13, theme.MUTED)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName(say("library_branch.moment"))
        self.everyone = Choice(say("library_branch.everyone"))
        self.seats: dict[Seat, Choice] = {}
        self._names: dict[Seat, Label] = {}
        self.note = Label("", 12, theme.MUTED)
        self.start = Button(say("library_branch.start"), self._start, "primary")
        self.start.setEnabled(False)
        self._lay_out()

        def look(library: Library) -> _BranchOptions | str:
            try:
                return _load_options(library, moment) or say("library_branch.confined")
            except WolfdeskError as error:
                return worded(error, say.language)

        LatestQuery(app, self).ask(look, self._show)

    def _lay_out(self) -> None:
        self.resize(760, 180)
        self.line.setFixedHeight(42)
        self.line.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._grid = QGridLayout(page := QWidget())
        self._grid.setContentsMargins(0, 4, 4, 0)
        self._grid.setAlignment(Qt.AlignmentFlag.AlignTop)
        scroller = scrolling(page)
        page.setAutoFillBackground(False)
        self.everyone.setFixedWidth(260)
        everyone = row(Label(self._say("library_branch.seats"), 12, theme.MUTED, bold=True), self.everyone)
        self._body = Panel()
        body = column(self._body, self.when, self.slider, self.line, everyone, margins=(16, 12, 16, 12))
        body.addWidget(scroller, 1)
        self._body.hide()
        self._column.addWidget(self._body, 1)
        self._column.addWidget(self.note)
        self._add_buttons(None, self.start)

    def _show(self, options: _BranchOptions | str) -> None:
        if isinstance(options, str):
            self.note.setText(options)
            return
        self._options, say, header = options, self._say, options.record.header
        others = [(say("library_branch.bot", name=name), name) for name in BOTS]
        others += [(entry.name, entry.name) for entry in options.models]
        self.everyone.refill([(say("library_branch.everyone"), ""), *others])
        rows = (len(header.seats) + 1) // 2
        for seat, character in enumerate(header.characters, 1):
            self.seats[seat] = choice = Choice(one_line(character.name))
            choice.refill([("", ""), (say("library.you"), _ME), *others])
            choice.view().setMinimumWidth(260)
            choice.currentIndexChanged.connect(lambda _, seat=seat: self._seated(seat))
            self._names[seat] = Label(bold=True)
            self._names[seat].setWordWrap(False)
            (face := QLabel()).setPixmap(portraits.icon(character).pixmap(24))
            face.setContentsMargins(14 * (seat > rows), 0, 0, 0)
            side, line = divmod(seat - 1, rows)
            for place, widget in enumerate((face, self._names[seat], choice)):
                self._grid.addWidget(widget, line, 3 * side + place)
                self._grid.setColumnStretch(3 * side + place, (0, 3, 5)[place])
        order = [self.slider, self.everyone, *self.seats.values(), self.start]
        for before, after in pairwise(order):
            self.setTabOrder(before, after)
        self.slider.setRange(0, len(options.forks) - 1)
        self.slider.setValue(options.forks.index(options.at))
        self.slider.valueChanged.connect(self._describe)
        self.everyone.currentIndexChanged.connect(self._seat_everyone)
        self._body.show()
        self.resize(self.width(), min(330 + 41 * rows, self._app.window.height() - 30))
        self.move(self._app.window.geometry().center() - self.rect().center())
        self.start.setEnabled(True)
        self.slider.setFocus()
        self._describe()

    def _view_at_fork(self) -> View:
        assert self._options
        return self._options.record.after(self._options.forks[self.slider.value()])

    def _seated(self, seat: Seat) -> None:
        if self.seats[seat].currentData() == _ME:
            for other, choice in self.seats.items():
                if other != seat and choice.currentData() == _ME:
                    choice.refill(None, "")
        self._describe()

    def _seat_everyone(self) -> None:
        person = self._view_at_fork().person
        for seat, choice in self.seats.items():
            if choice.currentData() != _ME and seat != person:
                choice.refill(None, self.everyone.currentData())
        self._describe()

    def _describe(self) -> None:
        """Describes the chosen moment from public events only, so that the dialog reveals no role."""
        assert self._options
        say, then = self._say, self._view_at_fork()
        narrator = Narrator(then.header, say.language)
        public = [event for event in then.events if event.audience == PUBLIC]
        phase = next((event for event in reversed(public) if isinstance(event, PhaseBegan)), public[0])
        self.when.setText(narrator.tell(phase))
        if isinstance(last := public[-1], Speech):
            said = one_line(narrator.tell(last))
            said = said if len(said) <= _MAX_QUOTE_CHARS else f"{said[:_MAX_QUOTE_CHARS]}…"
            name = one_line(narrator.name(last.speaker))
            self.line.setText(say("library_branch.after", name=name, text=said))
        else:
            self.line.setText(say("library_branch.beginning"))
        self.slider.setAccessibleDescription(f"{self.when.text()} {self.line.text()}")
        # Use the public view: if a model was assigned to one side, its name would reveal who is on it.
        known = then.seen_by(PUBLIC).holders
        stand_ins = self._stand_ins(then)
        for seat, choice in self.seats.items():
            if seat in known and seat not in stand_ins:
                kept = say("library_branch.as_before", name=captions.holder(say, known[seat].name))
            else:
                kept = say("library_branch.unchanged")
            choice.setItemText(0, kept)
            self._names[seat].setText(choice.accessibleName() + ("" if seat in then.board.alive else " †"))
            self._names[seat].set_colour(theme.TEXT if seat in then.board.alive else theme.MUTED)
        chosen = {choice.currentData(): seat for seat, choice in self.seats.items()}
        dead = _ME in chosen and not then.board.may_still_act(chosen[_ME])
        notes = [say("library_branch.dead" if dead else "library_branch.about")]
        person = then.person
        if person and chosen.get(_ME, person) != person and not self.seats[person].currentData():
            notes.append(say("library_branch.vacated"))
        if stand_ins:
            notes.append(say("library_branch.stand_in"))
        models = (each for each in self._options.models if each.name in chosen)
        if foreign := [each.name for each in models if then.header.language not in each.languages]:
            notes.append(say("library_branch.foreign", names=narrator.listed(foreign)))
        self.note.setText(" ".join(notes))
        self.start.setEnabled(not dead)

    def _stand_ins(self, then: View) -> dict[Seat, str]:
        """Gives the logic bot each unchanged seat whose player is unavailable, such as a benchmark bot."""
        unchanged = (seat for seat, choice in self.seats.items() if not choice.currentData())
        return {seat: "logic" for seat in unchanged if not can_play(then.holders.get(seat))}

    def _start(self) -> None:
        assert self._options
        seats = {seat: name for seat, choice in self.seats.items() if (name := choice.currentData())}
        then = self._view_at_fork()
        origin = self._moment.game or self._options.record
        wanted = Branch(origin, len(then.events), self._stand_ins(then) | seats)
        self.accept()
        self._app.play_wanted.emit(wanted)
