"""A person on an open floor, in the real window."""

from dataclasses import replace

from PySide6.QtCore import Qt

from tests.ui.desk import Actor, saved, seating
from tests.ui.table.test_side_column import reopened
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.events import Phase
from wolfdesk.game.requests import Choose
from wolfdesk.game.roles import Action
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
