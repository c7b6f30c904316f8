from dataclasses import replace

from tests.games import played
from tests.ui.desk import Actor, saved, seating
from wolfdesk.game import events as ev
from wolfdesk.game.events import ALL, PUBLIC
from wolfdesk.game.holder import Person
from wolfdesk.game.notes import Seated
from wolfdesk.ui.app_context import Moment
from wolfdesk.ui.session.game_session import GameSession, SessionState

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
