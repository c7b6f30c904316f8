from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt

from tests.games import header_for, played
from tests.ui.desk import Actor, saved, seating
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.events import ALL, PUBLIC, Phase
from wolfdesk.game.holder import Person
from wolfdesk.game.notes import Seated
from wolfdesk.game.roles import Role, Species
from wolfdesk.game.view import View
from wolfdesk.game.village import Village
from wolfdesk.ui.app_context import Moment
from wolfdesk.ui.session.game_session import GameSession, SessionState
from wolfdesk.ui.table.talk.side_tabs import TABS

GAME = played("aiwolf5")


def offered(desk):
    return {viewer for viewer, action in desk.window.play.commands.views.items() if action.isEnabled()}


def test_a_replay_opens_paused_steps_both_ways_and_plays_to_its_end(open_desk):
    desk = open_desk()
    play = desk.window.play
    desk.replay(GAME, at=20)
    assert (play.status.state, play.table.view.events) == (SessionState.PAUSED, GAME.events[:20])
    page = desk.talk
    for item, count in (("Next", 21), ("Back", 20)):
        desk.choose(item)
        desk.settle()
        assert play.table.view.events == GAME.events[:count]
    assert desk.talk == page
    desk.click("Play")
    desk.until(lambda: play.table.view == GAME and play.status.state is SessionState.PAUSED)
    desk.window.games.order(GameSession.set_speed, 0.001)
    desk.click("Play")
    desk.settle()
    assert (play.status.state, len(play.table.view.events)) == (SessionState.PLAYING, 1)
    desk.click("New game")
    desk.until(play.form.isVisible)
    assert (play.scrubber.isVisible(), play.commands.public.isChecked(), saved()) == (False, True, [])


def test_the_scrubber_marks_each_day_and_goes_where_it_is_clicked(open_desk, qtbot, painted):
    desk = open_desk(size=(1440, 900))
    desk.replay(GAME)
    play, timeline = desk.window.play, desk.window.play.scrubber.timeline
    assert set(painted(timeline)) == {f"Day {day}" for day in range(GAME.board.day + 1)}
    for day, beat in timeline.dawns:
        timeline.setValue(beat)
        desk.settle()
        assert play.table.view.events[-1] == ev.PhaseBegan(day, Phase.TALK)
    qtbot.mouseClick(timeline, Qt.MouseButton.LeftButton, pos=QPoint(timeline.width() // 4, 21))
    desk.settle()
    assert len(play.table.view.events) == pytest.approx(len(GAME.events) / 4, abs=2)


def test_a_branch_counts_the_records_events_whatever_the_view(open_desk):
    desk = open_desk()
    wishes = desk.overhear("branch_wanted")
    at = next(i for i, event in enumerate(GAME.events, 1) if isinstance(event, ev.Divination))
    desk.replay(GAME, 7, at)
    for item, viewer in (("Public view", PUBLIC), ("All-seeing", ALL), ("Public view", PUBLIC)):
        desk.look_through(item, viewer)
        desk.settle()
        assert desk.window.play.table.view == replace(GAME, events=GAME.events[:at]).seen_by(viewer)
    desk.choose("Next")
    desk.settle()
    desk.click("Branch from here…")
    after = next(i for i, event in enumerate(GAME.events, 1) if i > at and event.audience == PUBLIC)
    assert wishes == [Moment(GAME, 7, after)]


def test_scrubbing_back_leaves_nothing_that_was_learned_later(open_desk):
    claim = ev.Speech(1, 1, "Seer here.", (st.ComingOut(1, Role.SEER),))
    rival = ev.Speech(1, 2, "No, I am.", (st.ComingOut(2, Role.SEER),))
    events = (
        claim,
        rival,
        ev.Speech(1, 1, "I lied.", (st.Retract(Role.SEER),)),
        ev.RoleRevealed(1, 1, Role.MADMAN),
    )
    desk = open_desk()
    desk.replay(record := View(header_for("aiwolf5"), events, (), PUBLIC), at=2)
    page = desk.talk
    assert "Rival claims: Alice, Bob" in page
    for at in (3, 4):
        desk.replay(record, at=at)
        desk.window.play.scrubber.timeline.setValue(2)
        desk.settle()
        assert desk.talk == page


def test_a_replay_sets_a_running_game_aside_and_it_resumes(open_desk):
    actor = Actor(lambda request: request.day == 1)
    desk = open_desk(seating(actor))
    desk.start()
    desk.until(actor.gate.reached.is_set)
    before = saved()
    desk.replay(GAME)
    assert actor.gate.abandoned.is_set()
    assert (saved(), desk.window.news.text()[:21]) == (before, "Game 1 is stopped and")
    desk.window.app.play_wanted.emit(1)
    desk.until_state(SessionState.OVER)
    assert desk.window.play.table.view.viewer == PUBLIC


def test_a_replay_offers_only_the_views_that_its_record_may_show(open_desk):
    desk = open_desk()
    unfinished = replace(GAME, events=GAME.events[:12])
    for record, opens_in, views in (
        (GAME, ALL, {PUBLIC, ALL, 1, 2, 3, 4, 5}),
        (unfinished, PUBLIC, {PUBLIC, ALL, 1, 2, 3, 4, 5}),
        (replace(GAME, notes=(Seated(2, Person()),)), ALL, {PUBLIC, ALL, 1, 2, 3, 4, 5}),
        (replace(unfinished, notes=(Seated(2, Person()),)), 2, {PUBLIC, 2}),
        (GAME.seen_by(PUBLIC), PUBLIC, {PUBLIC}),
    ):
        desk.replay(record)
        assert (desk.window.play.table.view.viewer, offered(desk)) == (opens_in, views)
        assert desk.window.play.column.card is None


def strange_records():
    crowd = played(Village(name="crowd", roles={"werewolf": 3, "seer": 1, "villager": 11}, rounds=1))
    kept = (
        e for e in crowd.events if not isinstance(e, ev.RoleDealt | ev.Vote | ev.GameEnded | ev.GameBegan)
    )
    header = header_for("aiwolf5", None)
    wild = (st.Divined(1, Species.WEREWOLF), st.Identified(9, Species.HUMAN), st.ComingOut(1, Role.THIEF))
    return {
        "empty": View(header, ()),
        "gaps": View(replace(crowd.header, seed=None), tuple(kept)),
        "no roles": View(header, (ev.Speech(1, 1, "?", wild), ev.Vote(1, 2, 2), ev.GameEnded(1, "village"))),
        "all dead": View(header, tuple(ev.Killed(1, seat) for seat in header.seats)),
    }


@pytest.mark.parametrize("name", ["empty", "gaps", "no roles", "all dead"])
def test_any_record_can_be_drawn_to_its_end_in_every_tab(open_desk, name):
    record, desk = strange_records()[name], open_desk()
    desk.replay(record, at=len(record.events))
    desk.look_through("All-seeing", ALL)
    table = desk.window.play.table
    for tab in TABS:
        table.side_tabs.turn_to(tab)
        desk.window.grab()
    desk.until(lambda: table.side_tabs.board.solved, 20_000)
    table.side_tabs.turn_to("claims")
    assert table.view == record
    assert "Working" not in table.side_tabs.board.toPlainText()
