"""A person on an open floor, in the real window."""

from dataclasses import replace

from PySide6.QtCore import Qt

from tests.ui.desk import Actor, saved, seating
from tests.ui.table.test_side_column import reopened
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.events import PUBLIC, Phase
from wolfdesk.game.requests import Choose
from wolfdesk.game.roles import Action
from wolfdesk.library.store import Library
from wolfdesk.ui.session.game_session import GameSession
from wolfdesk.ui.session.window_player import TypedSpeech
from wolfdesk.ui.table.turn.chooser import Chooser

ENTER = Qt.Key.Key_Return


def listening(open_desk, actor, lobby=None):
    """A game in which another player is speaking, and is held up."""
    desk = open_desk(lobby or seating(actor))
    desk.window.play.form.you.part.choose(True)
    desk.window.play.form.you.role.choose("villager")
    desk.start("standard")
    desk.until(lambda: actor.gate.reached.is_set() and desk.window.play.column.turn)
    return desk, desk.window.play.column.turn


def speeches():
    return [event for event in saved()[0][0].events if isinstance(event, ev.Speech)]


def test_words_sent_while_another_speaks_are_heard_next_and_answered_at_once(open_desk):
    actor = Actor(lambda request: True)
    desk, composer = listening(open_desk, actor)
    assert not composer.is_called
    desk.type("Harry, who will you vote for?")
    desk.press(ENTER)
    desk.settle()
    assert composer.box.isReadOnly()
    actor.gate.opened.set()
    assert desk.turn() is composer
    _, mine, answer, *_ = speeches()
    assert (mine.speaker, mine.statements) == (1, (st.Inquire(8, st.Will(Action.VOTE, st.ANY)),))
    assert answer.speaker == 8
    assert (composer.box.text, composer.box.isReadOnly()) == ("", False)


def test_words_that_are_taken_back_are_not_heard_and_stay_in_the_box(open_desk):
    actor = Actor(lambda request: True)
    desk, composer = listening(open_desk, actor)
    desk.type("Too hasty")
    desk.press(ENTER)
    desk.click("Take back")
    desk.settle()
    actor.gate.opened.set()
    desk.turn()
    assert 1 not in [speech.speaker for speech in speeches()]
    assert composer.box.text == "Too hasty"


def test_a_call_for_the_vote_ends_the_talk_of_players_who_would_go_on(open_desk):
    desk = open_desk(seating(Actor()))
    desk.sit("standard", "villager", order=0)
    desk.click("Vote now")
    assert isinstance(desk.turn(), Chooser)
    said = speeches()
    after = said[next(i for i, speech in enumerate(said) if st.VoteNow() in speech.statements) + 1 :]
    assert sorted(speech.speaker for speech in after) == list(range(2, 10))


def test_half_written_words_outlast_the_talk_and_never_cross_into_a_whisper(open_desk):
    class Sparing(Actor):
        async def reply(self, view, request, say):
            last = replace(request, options=request.options[-1:]) if isinstance(request, Choose) else request
            return await super().reply(view, last, say)

    actor = Sparing(lambda request: True)
    actor.gate.opened.set()
    desk = open_desk(seating(actor))
    desk.sit("standard", "werewolf", seed="4", order=0)
    actor.gate.opened.clear()
    actor.gate.reached.clear()
    desk.click("Vote now")
    desk.until(lambda: actor.gate.reached.is_set() and not desk.window.play.column.turn.is_waiting)
    desk.window.play.column.turn.box.insertPlainText("For tomorrow")
    actor.gate.opened.set()
    whisper = desk.play_until(
        lambda request: request.phase is Phase.NIGHT and not isinstance(request, Choose)
    )
    assert (whisper.is_secret, whisper.box.text) == (True, "")
    assert desk.play_until(lambda request: request.day == 2).box.text == "For tomorrow"


def test_half_written_words_outlast_a_quit_while_others_speak(open_desk):
    desk, _ = listening(open_desk, Actor(lambda request: True))
    desk.type("Half a")
    assert reopened(desk, open_desk).turn().box.text == "Half a"


def test_a_half_written_whisper_comes_back_as_a_whisper_though_the_game_has_reached_the_day(open_desk):
    desk = open_desk()
    desk.sit("aiwolf9", "werewolf", model="logic", order=0)
    whisper = desk.play_until(lambda request: request.phase is Phase.NIGHT)
    whisper.box.insertPlainText("A secret")
    # The table moves on to day 1, as it does while the night's last whisper is still on screen.
    desk.window.games.order(GameSession.set_speed, 0.01)
    while saved()[0][0].board.day < 1:
        desk.window.games.order(
            GameSession.answer, whisper.asked, TypedSpeech("Done.", added=(st.Control.OVER,))
        )
        desk.window.games.order(GameSession.step, 1)
        desk.settle()
    desk = reopened(desk, open_desk)
    assert desk.turn().box.text == ""
    with Library() as library:
        assert library.unsent(1, whisper=True) == "A secret"


def test_words_sent_from_the_public_view_leave_the_box(open_desk):
    desk = open_desk(seating(Actor()))
    composer = desk.sit("aiwolf5", "villager", order=0)
    desk.look_through("Public view", PUBLIC)
    composer.box.insertPlainText("Hello all")
    desk.click("Send")
    assert desk.turn() is composer
    assert (composer.box.text, composer.is_waiting) == ("", False)


def test_words_that_the_table_has_taken_cannot_be_taken_back_and_said_again(open_desk):
    desk = open_desk(seating(Actor()))
    composer = desk.sit("standard", "villager", order=0)
    desk.window.games.order(GameSession.set_speed, 1)
    desk.type("Hasty")
    desk.press(ENTER)
    desk.click("Take back")
    desk.press(ENTER)
    desk.window.games.order(GameSession.set_speed, 10_000)
    desk.turn()
    assert [speech.text for speech in speeches() if speech.speaker == 1] == ["Hasty"]
    assert composer.box.text == ""


def test_a_models_reading_follows_the_rules_own_and_is_sent_once_seen(open_desk):
    actor, guess = Actor(lambda request: True), st.Will(Action.VOTE, 2)

    class Reader:
        async def improve(self, view, seat, text, read):
            await slow.gate.wait()
            return (guess,)

    class Reading(seating(actor)):
        async def start(self, setup, person):
            table = await super().start(setup, person)
            table.reader = Reader()
            return table

    slow = Actor()
    desk, composer = listening(open_desk, actor, Reading)
    desk.type("I am the seer. Bob has earned the rope.")
    desk.until(slow.gate.reached.is_set)
    desk.until(lambda: composer.claims.count() == 1)
    slow.gate.opened.set()
    desk.until(lambda: composer.claims.count() == 2)
    desk.press(ENTER)
    desk.settle()
    actor.gate.opened.set()
    desk.turn()
    assert guess in speeches()[1].statements
