from dataclasses import replace

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication, QMenu

from tests.games import header_for
from tests.ui.desk import saved
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.events import PUBLIC, Phase
from wolfdesk.game.requests import Speak
from wolfdesk.game.roles import Action, Role, Species
from wolfdesk.game.view import View
from wolfdesk.ui.session.window_player import TurnRequest, TypedSpeech
from wolfdesk.ui.table.turn.claim_menu import ClaimMenu, menu_path
from wolfdesk.ui.table.turn.composer import Composer

ENTER = Qt.Key.Key_Return
TALK = Speak(1, 1, Phase.TALK, 1, PUBLIC)


def asked_in(village="standard", language="en", request=TALK):
    events = (ev.RoleDealt(0, 1, Role.VILLAGER), ev.Executed(1, 5), ev.PhaseBegan(1, request.phase))
    return TurnRequest(View(header_for(village, None, language), events, (), 1), request)


@pytest.fixture
def composer_of(qtbot):
    def shown(**how):
        composer, sent = Composer(asked_in(**how)), []
        qtbot.addWidget(composer)
        composer.answered.connect(sent.append)
        composer.show()
        return composer, sent

    return shown


def compose(box, preedit="", commit=""):
    event = QInputMethodEvent(preedit, [])
    event.setCommitString(commit)
    QApplication.sendEvent(box, event)


def choose(qtbot, button, *path):
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
    menu = QApplication.activePopupWidget()
    for text in path:
        (action,) = (action for action in menu.actions() if action.text() == text)
        menu.setActiveAction(action)
        qtbot.keyClick(menu, ENTER)
        menu = QApplication.activePopupWidget()


@pytest.mark.parametrize("order", ["key first", "commit first", "commit alone"])
def test_the_enter_that_commits_japanese_does_not_send_and_the_next_does(composer_of, qtbot, order):
    composer, sent = composer_of(language="ja")
    box = composer.box
    compose(box, commit="私は")
    compose(box, "うらないし")
    compose(box, "占い師")
    if order == "key first":
        qtbot.keyClick(box, ENTER)
    compose(box, commit="占い師")
    if order == "commit first":
        qtbot.keyClick(box, ENTER)
    assert (sent, box.text) == ([], "私は占い師")
    qtbot.waitUntil(lambda: not any(timer.isActive() for timer in box.findChildren(QTimer)))
    qtbot.keyClick(box, ENTER)
    assert sent == [TypedSpeech("私は占い師")]


def test_speech_past_the_limit_is_refused_and_kept(composer_of, qtbot):
    composer, sent = composer_of()
    composer.box.insertPlainText("🐺" * 501)
    qtbot.keyClick(composer.box, ENTER)
    assert (sent, composer.box.text) == ([], "🐺" * 501)
    assert "501 characters" in composer.refusal.text()
    qtbot.keyClick(composer.box, Qt.Key.Key_Backspace)
    qtbot.keyClick(composer.box, ENTER)
    assert sent == [TypedSpeech("🐺" * 500)]


def test_only_the_button_passes_and_never_over_typed_words(composer_of, qtbot):
    composer, sent = composer_of()
    qtbot.keyClick(composer.box, ENTER)
    qtbot.keyClicks(composer.box, "a")
    composer.skip.click()
    assert sent == []
    composer.box.clear()
    composer.skip.click()
    assert sent == [TypedSpeech("")]


@pytest.mark.parametrize(
    ("language", "typed", "keys", "text"),
    [
        ("en", "🐺 @ch", [ENTER], "🐺 @Charlie "),
        ("en", "@", [Qt.Key.Key_Down, Qt.Key.Key_Tab], "@Charlie "),
        ("en", "@ev", [Qt.Key.Key_Tab], "@ev"),
        ("ja", "＠ボ", [ENTER], "＠ボブ "),
        ("ja", "@ＢＯ", [ENTER], "@ボブ "),
    ],
)
def test_an_at_sign_completes_a_living_name(composer_of, qtbot, language, typed, keys, text):
    composer, sent = composer_of(language=language)
    composer.box.insertPlainText(typed)
    for key in keys:
        qtbot.keyClick(composer.box, key)
    assert (composer.box.text, sent) == (text, [])


def test_a_whisper_says_who_hears_it_in_words_and_not_only_in_colour(composer_of):
    whisper, _ = composer_of(request=replace(TALK, phase=Phase.NIGHT, audience=(1, 4)))
    public, _ = composer_of()
    assert (whisper.heard_by.isVisible(), whisper.heard_by.text()) == (True, "Secret: heard only by David.")
    assert (whisper.send.text(), public.send.text()) == ("Whisper", "Send")
    assert not public.heard_by.isVisible()


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("village", ["standard", "one-night"])
def test_every_quick_claim_inserts_words_that_are_read_as_it(qtbot, village, language):
    asked, chosen = asked_in(village, language), []
    menu = ClaimMenu(asked, chosen.append, None)
    qtbot.addWidget(menu)
    menu.aboutToShow.emit()
    for each in menu.findChildren(QMenu):
        for action in each.actions():
            if action.data():
                action.trigger()
    assert set(asked.person.quick_claims(asked.request)) == set(chosen)
    assert [claim for claim in chosen if claim not in asked.person.reading(asked.person.wording(claim))] == []


def test_a_claim_about_another_is_never_listed_as_the_persons_own():
    asked = asked_in()
    assert menu_path(st.ComingOut(1, Role.SEER), asked) == ("My role", "seer")
    assert menu_path(st.ComingOut(2, Role.SEER), asked) == ("Reads Bob as seer",)
    hearsay = st.Will(Action.VOTE, 3, subject=2)
    assert menu_path(hearsay, asked) == (asked.person.wording(hearsay),)


def test_claims_are_shown_before_sending_and_corrected_without_touching_the_words(open_desk, qtbot):
    desk = open_desk()
    composer = desk.sit("standard", "villager")
    words = "  <b>Well</b>,\N{NO-BREAK SPACE}listen.\nI am the seer."
    composer.box.insertPlainText(words)
    choose(qtbot, composer.insert, "Seer's result", "Bob", "a werewolf")
    words += " " + composer.asked.person.wording(result := st.Divined(2, Species.WEREWOLF))
    desk.until(lambda: composer.claims.count() == 2)
    composer.claims.setCurrentRow(0)
    qtbot.keyClick(composer.claims, Qt.Key.Key_Space)
    desk.click("Send")
    desk.turn()
    (speech,) = (e for e in saved()[0][0].events if isinstance(e, ev.Speech) and e.speaker == 1)
    assert (speech.text, speech.statements) == (words, (result,))


def test_a_claim_from_the_menu_goes_with_its_words(open_desk, qtbot):
    desk = open_desk()
    composer = desk.sit("standard", "villager")
    choose(qtbot, composer.insert, "My role", "werewolf")
    composer.box.setPlainText("Never mind")
    choose(qtbot, composer.insert, "My vote", "Charlie")
    desk.click("Send")
    desk.turn()
    (speech,) = (e for e in saved()[0][0].events if isinstance(e, ev.Speech) and e.speaker == 1)
    assert speech.statements == (st.Will(Action.VOTE, 3),)
