"""The user's marks on faces."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

from tests.games import played
from tests.ui.desk import saved
from wolfdesk.game.events import PUBLIC
from wolfdesk.game.requests import Choose
from wolfdesk.library.marks import Mark
from wolfdesk.library.store import Library
from wolfdesk.ui.session.game_session import SessionState
from wolfdesk.ui.table.png_export import SUBJECTS, picture_of


@pytest.fixture
def desk(open_desk):
    desk = open_desk()
    desk.sit()
    return desk


def face(desk, seat):
    return desk.window.play.table.stage.portraits[seat]


def marks(desk):
    return {seat: each.mark for seat, each in desk.window.play.table.stage.portraits.items() if each.mark}


def test_clicks_go_round_the_marks_and_leave_the_focus_in_the_speech(desk):
    typing, seen = desk.window.focusWidget(), []
    for _ in range(5):
        desk.click_on(face(desk, 2))
        seen.append(face(desk, 2).mark)
    assert seen == [Mark.TRUSTED, Mark.UNSURE, Mark.SUSPECT, None, Mark.TRUSTED]
    assert desk.window.focusWidget() is typing
    assert face(desk, 2).accessibleDescription().endswith("marked as trusted")
    assert desk.window.play.table.board.rows[-1].accessibleName() == "Marks: Bob (marked as trusted)"


def test_during_a_choice_a_click_only_picks_and_the_menu_still_marks(desk):
    turn = desk.play_until(lambda request: isinstance(request, Choose))
    for seat in (1, 2):
        desk.click_on(face(desk, seat))
    assert (turn.picked, marks(desk)) == (2, {})
    QApplication.sendEvent(
        face(desk, 3), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(), QPoint())
    )
    menu = QApplication.activePopupWidget()
    assert [action.text() for action in menu.actions() if action.isChecked()] == ["No mark"]
    desk.choose("● Suspect")
    menu.close()
    assert (turn.picked, marks(desk)) == (2, {3: Mark.SUSPECT})


def test_the_keyboard_reaches_and_marks_any_face(open_desk):
    desk = open_desk()
    desk.replay(played("aiwolf5"))
    desk.window.play.table.side_tabs.setFocus()
    for _ in range(40):
        if not face(desk, 1).hasFocus():
            desk.press(Qt.Key.Key_Tab)
    desk.press(Qt.Key.Key_Left, Qt.Key.Key_Space, Qt.Key.Key_Space, Qt.Key.Key_Left, Qt.Key.Key_Space)
    assert marks(desk) == {5: Mark.UNSURE, 4: Mark.TRUSTED}
    desk.press(Qt.Key.Key_Backspace)
    assert marks(desk) == {5: Mark.UNSURE}


def test_a_command_goes_from_a_speech_to_the_faces(desk):
    desk.choose("Mark the faces")
    desk.press(Qt.Key.Key_Right, Qt.Key.Key_Space)
    assert marks(desk) == {2: Mark.TRUSTED}


def test_marks_survive_a_change_of_view_and_a_quit_but_stay_with_their_game(desk, open_desk):
    desk.click_on(face(desk, 2))
    desk.look_through("Public view", PUBLIC)
    assert marks(desk) == {2: Mark.TRUSTED}
    desk.click_on(face(desk, 3))
    desk.window.close()
    desk = open_desk()
    desk.window.app.play_wanted.emit(1)
    desk.until(lambda: marks(desk) == {2: Mark.TRUSTED, 3: Mark.TRUSTED})
    desk.turn()
    desk.click("New game")
    desk.until_state(SessionState.IDLE)
    desk.click_on(face(desk, 4))
    assert marks(desk) == {}
    desk.sit()
    desk.settle()
    assert marks(desk) == {}


def test_marks_in_a_replay_from_outside_the_library_end_with_it(open_desk):
    desk = open_desk()
    desk.replay(played(seed=1))
    desk.click_on(face(desk, 2))
    assert marks(desk) == {2: Mark.TRUSTED}
    desk.replay(played(seed=2))
    assert marks(desk) == {}


def test_a_mark_shows_on_screen_and_in_no_record_or_picture(open_desk):
    with Library() as library:
        game = library.create(record := played("aiwolf5"))
    desk = open_desk()
    desk.replay(record, game, at=20)
    table = desk.window.play.table

    def on_screen():
        return [widget.grab().toImage() for widget in (face(desk, 2), table.board)]

    def exported():
        desk.settle()
        return saved(), [picture_of(table, subject) for subject in SUBJECTS]

    shown, before = on_screen(), exported()
    desk.click_on(face(desk, 2))
    assert exported() == before
    assert all(old != new for old, new in zip(shown, on_screen(), strict=True))
