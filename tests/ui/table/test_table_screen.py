import re
from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QHelpEvent, QTextDocumentFragment
from PySide6.QtWidgets import QApplication, QToolTip

from tests.games import header_for, played
from wolfdesk.game import events as ev
from wolfdesk.game.events import ALL, Phase
from wolfdesk.game.requests import Words
from wolfdesk.game.roles import Instead, Role
from wolfdesk.game.view import Character, View
from wolfdesk.table import Shown, Speaking, Thinking
from wolfdesk.ui.portraits import Pose
from wolfdesk.ui.table.stage.sky import Hour
from wolfdesk.ui.table.table_screen import TableScreen

PEACE = Instead.PEACE
HEADER = header_for("aiwolf5")
TALK = ev.PhaseBegan(1, Phase.TALK)


@pytest.fixture
def screen_of(qtbot):
    def shown(view):
        screen = TableScreen(view)
        for widget, size in ((screen, (760, 620)), (screen.side_tabs, (340, 440))):
            qtbot.addWidget(widget)
            widget.resize(*size)
            widget.show()
        screen.stage.set_animated(True)
        qtbot.waitUntil(lambda: screen.conversation.is_caught_up)
        return screen

    return shown


def happen(screen, *events):
    screen.receive(Shown(replace(screen.view, events=screen.view.events + events)))


def test_a_face_thinks_speaks_falls_silent_and_dies(screen_of, qtbot):
    screen = screen_of(View(HEADER, (TALK,)))
    face = screen.stage.portraits[2]
    screen.receive(Thinking((2,)))
    assert face.pose is Pose.THINKING
    screen.receive(Speaking(2, "Well"))
    assert face.pose is Pose.SPEAKING
    qtbot.waitUntil(lambda: face.pose is Pose.THINKING)
    screen.receive(Thinking(()))
    happen(screen, ev.Executed(1, 2))
    assert face.pose is Pose.DEAD
    assert "Bob, executed day 1" in screen.players.accessibleDescription()


def test_a_face_blinks_while_the_game_goes_on(screen_of, qtbot, monkeypatch):
    monkeypatch.setattr("random.randint", lambda low, high: 20)
    screen = screen_of(View(HEADER, ()))
    face = screen.stage.portraits[1]
    for pose in (Pose.BLINKING, Pose.CALM):
        qtbot.waitUntil(lambda pose=pose: face.pose is pose)


@pytest.mark.parametrize(
    ("phase", "hour"), [(Phase.TALK, Hour.DAY), (Phase.RUNOFF, Hour.DUSK), (Phase.NIGHT, Hour.NIGHT)]
)
def test_the_sky_follows_the_phase(screen_of, phase, hour):
    screen = screen_of(View(HEADER, (TALK,)))
    happen(screen, ev.PhaseBegan(1, phase))
    assert screen.stage.hour is hour


def test_the_chart_grows_by_the_ballot_and_keeps_a_runoff_apart(screen_of, painted):
    screen = screen_of(View(HEADER, (ev.PhaseBegan(1, Phase.VOTE),)))
    chart = screen.votes
    happen(screen, ev.Vote(1, 1, 2))
    assert chart.accessibleDescription() == "Bob: 1 (Alice)"
    happen(screen, ev.Vote(1, 2, 1), ev.Vote(1, 3, 2), ev.Vote(1, 4, 1), ev.Tied(1, (1, 2)))
    happen(screen, ev.PhaseBegan(1, Phase.RUNOFF), ev.Vote(1, 3, 1), ev.Executed(1, 1))
    assert painted(chart)[:2] == ["Votes", "Runoff"]
    screen.resize(1000, 620)
    assert painted(chart) == ["Votes", "Day 1, runoff", "Alice", "1", "Alice is executed."]
    chart.earlier.click()
    assert painted(chart) == ["Votes", "Day 1", "Alice", "2", "Bob", "2", "The vote is tied: Alice, Bob."]
    assert not chart.earlier.isEnabled()


def test_a_streamed_speech_leaves_the_same_page_as_a_finished_one(screen_of):
    text = "One 🐺.\nTwo."
    screen = screen_of(View(HEADER, (TALK,)))
    for end in range(1, len(text) + 1):
        screen.receive(Speaking(2, text[:end]))
        assert screen.conversation.toPlainText().endswith("Bob\n" + text[:end].rstrip("\n"))
    happen(screen, ev.Speech(1, 2, text))
    assert screen.conversation.toHtml() == screen_of(screen.view).conversation.toHtml()


def test_the_conversation_follows_new_lines_unless_it_is_scrolled_up(screen_of, qtbot):
    screen = screen_of(played())
    talk, bar = screen.conversation, screen.conversation.verticalScrollBar()

    def say_more():
        before = bar.maximum()
        screen.receive(Speaking(1, "Long. " * 30))
        happen(screen, ev.Speech(9, 1, "Long. " * 60))
        qtbot.waitUntil(lambda: bar.maximum() > before)

    say_more()
    assert bar.value() == bar.maximum()
    bar.setValue(50)
    say_more()
    assert (bar.value(), talk.latest.isVisible()) == (50, True)
    talk.latest.click()
    say_more()
    assert (bar.value(), talk.latest.isVisible()) == (bar.maximum(), False)


@pytest.mark.parametrize("word", ["word ", "人狼です。", "🐺", "x"])
def test_a_speech_too_long_for_the_bubble_shows_its_latest_words(screen_of, painted, word):
    screen = screen_of(View(HEADER, (TALK, ev.Speech(1, 1, word * 900 + "終"))))
    lines = painted(screen.stage.bubble)
    assert 1 < len(lines) < 15
    assert lines[-1].endswith("終")
    assert lines[0].startswith("…")
    assert set("".join(lines)[1:]) <= set(word + "終")


def test_a_strange_name_stays_text_and_an_unknown_portrait_still_draws(screen_of, painted):
    name = "<i>&Al"
    header = replace(HEADER, characters=(Character(name, "../nobody"), *HEADER.characters[1:]))
    screen = screen_of(View(header, (TALK, ev.Speech(1, 1, "Hello."))))
    assert name in painted(screen.players)
    assert name in screen.conversation.toPlainText()
    for widget in (screen.stage.portraits[1], screen.players):
        QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, QPoint(30, 44), QPoint()))
        assert name in QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText()
        QToolTip.showText(QPoint(), "another")
    QToolTip.hideText()


def one_night(votes, viewer=ALL):
    """Alice, the thief, robs Bob of the werewolf's card. Charlie is the hunter, and David the tanner."""
    cards = "thief werewolf hunter tanner villager seer madman villager"

    def answer(seed, request):
        if request.phase is Phase.TALK:
            return Words("")
        return 2 if request.phase is Phase.NIGHT else votes[request.seat - 1]

    return played("one-night", deal=[Role(card) for card in cards.split()], answer=answer).seen_by(viewer)


@pytest.mark.parametrize(
    ("votes", "outcome", "hour", "winners"),
    [
        ((3, 3, 1, 2, 2), "Executed: Bob, Charlie. Shot: Alice.", Hour.DAWN, "Bob, Charlie, Eve"),
        ((4, 4, 5, 5, PEACE), "Executed: David, Eve.", Hour.AFTERGLOW, "David"),
        ((PEACE,) * 5, "Nobody is executed.", Hour.BLOOD_MOON, "Alice"),
    ],
)
def test_a_one_night_ending_goes_by_the_final_cards(screen_of, painted, votes, outcome, hour, winners):
    screen = screen_of(one_night(votes))
    assert " ".join(painted(screen.votes)).endswith(outcome)
    assert ("peace" in painted(screen.votes)) == (PEACE in votes)
    assert (screen.stage.hour, screen.stage.bubble.caption.aside) == (hour, winners)
    assert {"thief → werewolf", "werewolf → thief"} <= set(painted(screen.players))
    assert painted(screen.stage.centre) == ["seer", "madman", "villager"]
    assert not re.search(
        "(?i)(day|night) [01]", "".join([*painted(screen), screen.conversation.toPlainText()])
    )


def test_a_robbed_player_sees_their_old_card_and_no_centre(screen_of, painted):
    screen = screen_of(one_night((PEACE,) * 5, viewer=2))
    assert "Bob, werewolf, alive" in screen.players.accessibleDescription()
    assert (screen.stage.centre.cards, painted(screen.stage.centre)) == ((None,) * 3, [])
