"""Stepping, points of view, raising a hand, and rest."""

import pytest
from PySide6.QtCore import QAbstractAnimation, QTimer

from tests.ui.desk import Actor, saved, seating
from wolfdesk.game import events as ev
from wolfdesk.game.events import ALL, MOST_URGE, PUBLIC
from wolfdesk.lobby import Setup
from wolfdesk.lobby.person_seat import PersonSeat
from wolfdesk.ui import theme
from wolfdesk.ui.session.game_session import GameSession, SessionState


def moving(desk):
    timers = [timer for timer in desk.window.findChildren(QTimer) if timer.isActive()]
    running = QAbstractAnimation.State.Running
    return timers + [each for each in desk.window.findChildren(QAbstractAnimation) if each.state() is running]


def test_next_tells_one_event_at_once_and_the_table_stays_a_step_ahead_at_most(open_desk):
    desk = open_desk(seating(Actor()), speed=0.001)
    desk.start()
    desk.until_state(SessionState.PLAYING)
    play = desk.window.play
    for presses, told in ((1, 2), (1, 3), (3, 6)):
        for _ in range(presses):
            desk.click("Next")
        desk.until(lambda told=told: len(play.table.view.events) >= told)
        desk.settle()
        assert (play.status.state, len(play.table.view.events)) == (SessionState.PAUSED, told)
    assert len(saved()[0][0].seen_by(PUBLIC).events) <= 7
    desk.window.games.order(GameSession.set_speed, 10_000)
    for _ in range(200):
        play.commands.step.trigger()
    desk.until_state(SessionState.OVER)


def test_a_watcher_may_look_through_any_seat_and_the_next_game_is_public(open_desk):
    desk = open_desk(seating(Actor()))
    desk.start()
    desk.until_state(SessionState.OVER)
    play, ((record, _),) = desk.window.play, saved()
    for seat in (1, 2):
        desk.look_through("Next seat’s view", seat)
        assert play.table.view == record.seen_by(seat)
    assert play.commands.view.text() == "Bob’s view ▾"
    desk.click("New game")
    desk.until_state(SessionState.IDLE)
    assert play.commands.view.text() == "Public view ▾"


def test_a_living_person_has_their_view_or_the_public_one_and_is_asked_in_their_own(open_desk):
    desk = open_desk()
    composer, play = desk.sit(role="seer"), desk.window.play
    assert {viewer for viewer, item in play.commands.views.items() if item.isEnabled()} == {PUBLIC, 1}
    for forbidden in (ALL, 2):
        desk.window.games.order(GameSession.watch, forbidden)
        desk.settle()
        assert play.table.view.viewer == 1
    desk.look_through("Public view", PUBLIC)
    assert play.column.card is None
    desk.click_on(composer.skip)
    assert desk.turn().asked.view == play.table.view


def test_a_raised_hand_bids_once_and_bids_are_never_told(open_desk):
    desk = open_desk(seating(Actor()))
    desk.window.app.play_wanted.emit(
        Setup("aiwolf5", {"order": "bid"}, person=PersonSeat(), model="random", seed=3, rounds=3)
    )
    play = desk.window.play
    first = desk.turn()
    desk.choose("Raise my hand to speak")
    desk.click_on(first.skip)
    assert play.column.hand.isChecked()
    second = desk.turn()
    assert not play.column.hand.isChecked()
    desk.click_on(second.skip)
    desk.turn()
    urges = [[]]
    for event in saved()[0][0].events:
        urges += [[]] * (isinstance(event, ev.Speech) and event.speaker == 1)
        urges[-1] += [event.urge] if isinstance(event, ev.BidMade) and event.seat == 1 else []
    assert [set(each) for each in urges] == [{0}, {MOST_URGE}, {0}]
    assert "bids" not in desk.text_in_widgets()


def test_nothing_ticks_in_an_idle_paused_or_hidden_table(open_desk):
    actor = Actor(lambda request: True)
    desk = open_desk(seating(actor))
    desk.until(lambda: not moving(desk), 5000)
    desk.start()
    desk.until(actor.gate.reached.is_set)
    desk.until(lambda: len(moving(desk)) >= 5)
    desk.click("Pause")
    desk.until(lambda: not moving(desk), 5000)
    desk.click("Resume")
    desk.until(lambda: len(moving(desk)) >= 5)
    desk.window.play.hide()
    desk.until(lambda: not moving(desk), 5000)


@pytest.mark.parametrize("still", [True, False])
def test_reduced_motion_starts_no_animation(open_desk, monkeypatch, still):
    started = []
    monkeypatch.setattr(theme, "still", lambda: still)
    monkeypatch.setattr("wolfdesk.ui.drawing.Transition.start", lambda each: started.append(each))
    desk = open_desk()
    desk.start("one-night")
    desk.until_state(SessionState.OVER)
    assert bool(started) != still
