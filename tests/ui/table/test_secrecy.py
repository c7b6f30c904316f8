"""A person plays twin games that differ only in what their seat cannot know. The window must not differ.

The twins differ in hidden cards, night actions, whispers, thoughts, drafts and models. At each of the
person's turns and each step of a night, they must have the same widget text, painted text, tooltips,
accessible text and hint. Planted leaks show that the comparison can fail.
"""

import re

import pytest
from PySide6.QtCore import Qt

from tests.games import ONE_NIGHT, header_for
from tests.tables import Puppet, table_for
from tests.ui.desk import saved
from wolfdesk.errors import WolfdeskError
from wolfdesk.game import events as ev
from wolfdesk.game.events import ALL, Phase
from wolfdesk.game.holder import Bot, Person
from wolfdesk.game.notes import Draft, Fault, Mend, Mended, Thought
from wolfdesk.game.requests import Speak, Words
from wolfdesk.game.roles import ROLES, Action, Instead, Role, Rules
from wolfdesk.game.village import Village
from wolfdesk.lobby import Lobby
from wolfdesk.ui.session.game_session import GameSession, SessionState
from wolfdesk.ui.table.charts.player_table import PlayerTable
from wolfdesk.ui.table.stage.sky import Sky
from wolfdesk.ui.table.stage.stage import Stage
from wolfdesk.ui.table.turn.composer import Composer

SEED = 8675309
POWERS = (Role.SEER, Role.MEDIUM, Role.BODYGUARD, Role.WITCH)
SEATINGS = [(rules, role) for rules in Rules for role in Role if role in ROLES[rules]]


def village_for(rules, role):
    """The twins differ in whether the witch survives the first day, unless she is the person."""
    if rules is Rules.ONE_NIGHT:
        return ONE_NIGHT["one-night"].model_copy(update={"rounds": 1})
    roles = dict.fromkeys((*POWERS, Role.VILLAGER if role in (*POWERS, Role.WEREWOLF) else role), 1)
    return Village(name="twins", roles=roles | {Role.WEREWOLF: 2}, rounds=1, first_night="nothing")


def deal(rules, role, twin):
    """Seat 1 is the person's. All that the script lets them learn is the same in both twins."""
    rest = list(village_for(rules, role).cards)
    rest.remove(role)
    if rules is Rules.ONE_NIGHT:
        # In one twin the seer and the thief lie in the centre. In the other, the thief robs the person.
        rest.remove(Role.VILLAGER)
        rest.sort(key=lambda card: card in (Role.SEER, Role.THIEF))
        return (role, Role.VILLAGER, *rest[:: -1 if twin else 1])
    pack = [card for card in rest if card is Role.WEREWOLF]
    humans = [card for card in rest if card is not Role.WEREWOLF][:: -1 if twin else 1]
    place = twin and role not in (Role.WEREWOLF, Role.FANATIC)
    return (role, *humans[:place], *pack, *humans[place:])


def target(view, request):
    """Seats 7, 6 and 5 die in turn, and the werewolves win. In one night, seat 2 is executed."""
    if view.header.village.one_night:
        wanted = 1 if request.action is Action.SWAP and request.seat != 1 else 2
    elif request.instead:
        return request.instead
    else:
        wanted = {Action.VOTE: 9 - 2 * request.day, Action.GUARD: 1}.get(request.action, 6)
    return wanted if wanted in request.options else request.options[0]


class Twins:
    def __init__(self, open_desk, painted, monkeypatch, rules, role):
        self.rules, self.role, self.twin, self.seen, self.awake = rules, role, 0, [], set()
        self.failing = False
        self._painted, twins = painted, self

        class Dealt(Lobby):
            async def start(self, setup, person):
                header, puppet = header_for(village_for(rules, role), SEED), Puppet(twins.answer, twins.notes)
                players = dict.fromkeys(header.seats, puppet) | {1: person}
                holders = {seat: Bot(("logic", "random")[(seat + twins.twin) % 2]) for seat in header.seats}
                return table_for(self.library, header, players, twins.cards, holders | {1: Person()})

        self.desk = open_desk(Dealt)
        column = self.desk.window.play.column
        show_view = column.show_view
        show_thinking = Stage.show_thinking

        def thinking(stage, seats):
            show_thinking(stage, seats)
            self.awake.update(seats if self.at_night else ())

        monkeypatch.setattr(Stage, "show_thinking", thinking)
        # The scenery has no words, and is much of the cost of a look.
        monkeypatch.setattr(Sky, "paintEvent", lambda sky, event: None)
        column.show_view = lambda: (show_view(), self.at_night and self.look())

    @property
    def cards(self):
        return deal(self.rules, self.role, self.twin)

    @property
    def at_night(self):
        board = self.desk.window.play.table.view.board
        return board.phase is Phase.NIGHT and not board.winner

    def answer(self, view, request):
        if self.failing and request.phase is Phase.NIGHT:
            raise WolfdeskError("players.already_worded", text=f"The server of seat {request.seat} is down.")
        if not isinstance(request, Speak):
            return target(view, request)
        unheard = request.phase is Phase.NIGHT and self.role is not Role.WEREWOLF
        return Words(f"Plot {self.twin}." if unheard else "Hello.")

    def notes(self, request):
        seat = request.seat
        guarded = (Draft(seat, "Draft.", (Fault.ECHO,)), Mended(seat, Mend.PHRASEBOOK)) * self.twin
        return (Thought(seat, f"Musing {self.twin}."), *guarded)

    def look(self):
        window = self.desk.window
        assert not window.play.commands.all_seeing.isEnabled()
        text = "\n".join([self.desk.text_in_widgets(), *self._painted(window.play.table)])
        assert str(SEED) not in text
        self.seen.append(re.sub(r"Game \d+", "Game", text))

    def play(self, twin):
        """Gives all that the window held at each of the person's turns, and at each step of each night."""
        desk, self.twin, self.seen = self.desk, twin, []
        desk.start()
        while turn := desk.turn():
            view, request = turn.asked.view, turn.asked.request
            assert desk.window.play.table.view == view
            desk.click("Hint")
            desk.until(lambda: desk.window.play.column.card.text.toPlainText().startswith("•"))
            self.look()
            if isinstance(turn, Composer):
                turn.box.setFocus()
                desk.type("Hi.")
            elif target(view, request) is Instead.NOBODY:
                desk.click_on(turn.buttons[Instead.NOBODY])
            else:
                desk.click_on(desk.window.play.table.stage.portraits[target(view, request)])
            desk.press(Qt.Key.Key_Return)
        return self.seen

    def play_both(self):
        first = self.play(0)
        self.desk.click("Play again")
        self.desk.until_state(SessionState.IDLE)
        return first, self.play(1)


@pytest.fixture
def twins_of(open_desk, painted, monkeypatch):
    return lambda rules, role: Twins(open_desk, painted, monkeypatch, rules, role)


@pytest.mark.parametrize(("rules", "role"), SEATINGS)
def test_a_person_plays_each_role_to_the_end_and_no_widget_holds_a_secret(twins_of, rules, role):
    twins = twins_of(rules, role)
    first, second = twins.play_both()
    assert len(first) >= 3
    assert first == second
    assert twins.awake <= ({1, 2} if role is Role.WEREWOLF and rules is Rules.MULTI_DAY else {1})
    (one, _), (record, _) = saved()
    assert one.board.roles != record.board.roles
    assert any(isinstance(e, ev.Speech) and (e.speaker, e.text) == (1, "Hi.") for e in record.events)
    window = twins.desk.window
    assert window.play.table.view == record
    assert "Musing 1." in twins.desk.talk
    assert window.play.column.notice.title.text() == ("You win." if record.board.has_won(1) else "You lose.")


@pytest.mark.parametrize("place", ["tooltip", "paint"])
def test_the_twins_catch_a_planted_leak(twins_of, monkeypatch, place):
    twins = twins_of(Rules.ONE_NIGHT, Role.HUNTER)
    if place == "tooltip":
        monkeypatch.setattr(PlayerTable, "toolTip", lambda roster: twins.cards[4])
    else:
        monkeypatch.setattr(Stage, "setAccessibleDescription", lambda stage, text: None)
        monkeypatch.setattr(Stage, "_heading", lambda stage: ("Day", twins.cards[4]))
    first, second = twins.play_both()
    assert all(one != other for one, other in zip(first, second, strict=True))


def test_stopping_exporting_and_resuming_never_show_whether_anybody_woke(twins_of):
    twins = twins_of(Rules.ONE_NIGHT, Role.HUNTER)
    desk, window, seen = twins.desk, twins.desk.window, []
    window.games.order(GameSession.set_speed, 0.001)
    wishes = desk.overhear("export_wanted")
    for twins.twin in (0, 1):
        desk.start()
        desk.until_state(SessionState.PLAYING)
        desk.click("Stop")
        desk.until_state(SessionState.STOPPED)
        window.games.order(GameSession.watch, ALL)
        desk.click("Export…")
        desk.until(lambda: wishes)
        assert wishes.pop().record == window.play.table.view
        stopped = window.play.table.view
        desk.click("New game")
        desk.until(
            lambda: (
                window.play.form.resume.isVisible() and str(twins.twin + 1) in window.play.form.resume.text()
            )
        )
        entry = window.play.form.unfinished.text()
        desk.click_on(window.play.form.resume)
        desk.until_state(SessionState.PLAYING)
        seen.append((stopped, entry, window.play.table.view))
        desk.click("New game")
        desk.until_state(SessionState.IDLE)
    assert seen[0] == seen[1]
    assert seen[0][0].viewer == 1
    assert [record.board.day for record, _ in saved()] == [1, 0]


def test_a_failure_at_night_does_not_say_who_was_awake(twins_of):
    twins = twins_of(Rules.ONE_NIGHT, Role.HUNTER)
    twins.twin, twins.failing = 1, True
    twins.desk.start()
    twins.desk.until_state(SessionState.STOPPED)
    assert "could tell you a role" in twins.desk.window.play.column.notice.text.text()
    assert "server of seat" not in twins.desk.text_in_widgets()
    twins.desk.click("Go on")
    assert isinstance(twins.desk.turn(), Composer)
