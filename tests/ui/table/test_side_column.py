"""A person's game in the real window: choosing, stopping, dying."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QLabel, QVBoxLayout, QWidget

from tests.ui.desk import Actor, saved, seating
from wolfdesk.game import events as ev
from wolfdesk.game.events import ALL, Phase
from wolfdesk.game.requests import Choose
from wolfdesk.game.roles import Instead
from wolfdesk.library.store import Library
from wolfdesk.ui.controls import discard
from wolfdesk.ui.session.game_session import SessionState

ENTER = Qt.Key.Key_Return


def is_choice(request):
    return isinstance(request, Choose)


def reopened(desk, open_desk):
    desk.window.close()
    desk = open_desk()
    desk.click("Resume game 1")
    return desk


def test_a_click_only_picks_and_only_a_legal_target(open_desk, qtbot):
    desk = open_desk(repaints=True)
    chooser = desk.sit("one-night-box", "seer")
    stage = desk.window.play.table.stage
    assert "two in the centre" in desk.window.play.column.card.text.toPlainText()
    desk.press(ENTER)
    desk.click_on(stage.portraits[1])
    assert chooser.picked is None
    qtbot.mouseDClick(stage.portraits[3], Qt.MouseButton.LeftButton)
    assert (chooser.isVisible(), chooser.confirm.text()) == (True, "Divine Charlie")
    desk.click_on(stage.centre)
    assert stage.centre.cards == (None, None)
    desk.click("Look at two centre cards")
    desk.turn()
    assert sorted(stage.centre.cards) == sorted(saved()[0][0].board.centre)


def test_a_widget_that_is_discarded_before_it_was_shown_never_opens_as_a_window(qtbot):
    qtbot.addWidget(page := QWidget())
    layout, label = QVBoxLayout(page), QLabel()
    page.show()
    layout.addWidget(label)
    discard(label)
    QApplication.sendPostedEvents(label, QEvent.Type.MetaCall)
    assert not label.isVisible()


def test_keys_pick_by_number_or_in_turn(open_desk):
    desk = open_desk(seating(Actor(line="Hi")))
    desk.sit("aiwolf13", "seer")
    chooser = desk.play_until(is_choice)
    for typed, picked in (("12", 12), ("3", 3), ("1", None), ("0", 10), ("9", 9)):
        desk.type(typed)
        assert chooser.picked == picked
    for key, picked in ((Qt.Key.Key_Right, 10), (Qt.Key.Key_Escape, None), (Qt.Key.Key_Left, 13)):
        desk.press(key)
        assert chooser.picked == picked


def test_a_thief_may_keep_the_card_and_vote_for_peace(open_desk):
    desk = open_desk()
    desk.sit("one-night", "thief")
    for instead in (Instead.KEEP, Instead.PEACE):
        chooser = desk.play_until(is_choice)
        desk.type("0")
        assert chooser.picked is instead
        desk.press(ENTER)
    desk.until_state(SessionState.OVER)
    assert {ev.CardKept(0, 1), ev.PeaceVote(1, 1)} <= set(saved()[0][0].events)


def test_a_thief_is_told_the_goal_of_the_new_card(open_desk):
    desk = open_desk()
    desk.window.play.form.village.choose("one-night")
    desk.window.play.form.deal.combination.choose("werewolf madman thief tanner")
    desk.sit("one-night", "thief")
    (tanner,) = (seat for seat, role in saved()[0][0].board.roles.items() if role == "tanner")
    desk.type(str(tanner))
    desk.press(ENTER)
    desk.turn()
    card = desk.window.play.column.card.text
    assert card.isVisible()
    assert "You win, alone, if you are executed." in card.toPlainText()


def test_a_stop_keeps_the_turn_and_its_half_written_words(open_desk):
    desk = open_desk()
    request = desk.sit(role="villager").asked.request
    desk.type("Half a")
    desk.click("Stop")
    desk.until_state(SessionState.STOPPED)
    assert not desk.window.play.column.turn.isVisible()
    desk.click("Go on")
    assert desk.turn().asked.request == request
    desk.type(" line.")
    desk.press(Qt.Key.Key_Tab)
    assert desk.window.focusWidget() is desk.window.play.column.turn.insert
    desk.press(Qt.Key.Key_Backtab, Qt.Key.Key_Backtab)
    assert not desk.window.play.column.turn.isAncestorOf(desk.window.focusWidget())
    desk.press(Qt.Key.Key_Tab)
    desk.click("Pause")
    desk.until_state(SessionState.PAUSED)
    desk.press(ENTER)
    desk.until(lambda: "Half a line." in desk.talk)


def test_quitting_on_a_turn_and_resuming_returns_to_it(open_desk):
    desk = open_desk()
    desk.sit(role="seer")
    for phase in (Phase.TALK, Phase.NIGHT, Phase.VOTE):
        asked = desk.play_until(lambda request, phase=phase: request.phase is phase).asked
        desk = reopened(desk, open_desk)
        assert desk.turn().asked == asked
        assert desk.window.play.table.view == asked.view


def test_the_dead_watch_on_in_their_own_view_until_they_choose_to_see_all(open_desk):
    actor = Actor(lambda request: request.day == 2, line="Hi")
    desk = open_desk(seating(actor))
    desk.choose("All-seeing")
    desk.sit("standard", "villager")
    desk.play_until(is_choice)
    desk.press(Qt.Key.Key_Right, ENTER)
    desk.until(lambda: actor.gate.reached.is_set() and desk.window.play.table.view.board.day == 2)
    assert desk.window.play.column.notice.title.text() == "You are dead"
    assert "HIDDEN" not in desk.text_in_widgets()
    desk.click("Show every secret")
    desk.until(lambda: desk.window.play.table.view.viewer == ALL)
    assert "HIDDEN-whisper" in desk.talk
    desk.look_through("My view", 1)
    actor.gate.opened.set()
    desk.until_state(SessionState.OVER)
    assert desk.window.play.table.view.viewer == ALL
    desk.click("Play again")
    desk.until_state(SessionState.IDLE)
    assert desk.window.play.commands.public.isChecked()


def test_a_dead_hunter_is_offered_no_secret_until_the_shot(open_desk):
    desk = open_desk(seating(Actor(lambda request: request.day == 2, line="Hi")))
    desk.sit("witch9", "hunter")
    shot = desk.play_until(lambda request: request.phase is Phase.SHOT)
    assert 1 in shot.asked.view.board.deaths
    assert desk.window.play.column.notice is None
    assert not desk.window.play.commands.all_seeing.isEnabled()
    assert "HIDDEN" not in desk.text_in_widgets()
    desk.press(Qt.Key.Key_0, ENTER)
    desk.until(lambda: desk.window.play.column.notice)
    assert desk.window.play.column.notice.title.text() == "You are dead"


def test_half_written_words_outlast_a_quit_and_are_forgotten_once_sent(open_desk):
    desk = open_desk()
    desk.sit(role="villager")
    for words in ("@ボブ, 怪しい\n<b>です</b>", "true", "@Invalid()"):
        desk.turn().box.setPlainText(words)
        desk = reopened(desk, open_desk)
        assert desk.turn().box.text == words
    desk.press(Qt.Key.Key_Return)
    assert desk.turn().box.text == ""
    assert reopened(desk, open_desk).turn().box.text == ""


def test_half_written_words_are_erased_with_their_game(open_desk, home):
    def files_with_them():
        return [path for path in home.rglob("*") if path.is_file() and b"HALF-WRITTEN" in path.read_bytes()]

    desk = open_desk()
    desk.sit(role="villager")
    desk.turn().box.setPlainText("HALF-WRITTEN")
    desk.window.close()
    assert files_with_them()
    with Library() as library:
        library.delete([1])
        library.erase([1])
    assert files_with_them() == []
