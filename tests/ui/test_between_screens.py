"""What one screen does to another."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.games import played
from tests.library.specimens import cut, with_notes
from tests.ui.desk import Actor, seating
from tests.ui.tour import dialog_of
from wolfdesk.game.holder import Bot
from wolfdesk.game.roles import Role
from wolfdesk.library.store import Library
from wolfdesk.lobby import PersonSeat, Setup
from wolfdesk.ui.session.game_session import SessionState

COMMAND = Qt.KeyboardModifier.ControlModifier


def in_library(desk):
    screen = desk.window.go_to("library")
    desk.until(lambda: screen.details.game)
    return screen


def test_a_turn_that_comes_behind_another_tab_is_announced_and_leaves_the_keyboard_alone(open_desk):
    actor = Actor(holds=lambda request: True)
    desk = open_desk(seating(actor))
    window = desk.window
    window.app.play_wanted.emit(Setup("aiwolf5", model="random", person=PersonSeat(role="villager"), seed=3))
    desk.until(actor.gate.reached.is_set)
    library = in_library(desk)
    library.search()
    actor.gate.opened.set()
    desk.until(lambda: window.play.column.turn and window.play.column.turn.is_called)
    assert QApplication.focusWidget() is library.words
    assert "your turn" in window.news.text()
    window.go_to("table")
    desk.type("Hello")
    assert window.play.column.turn.box.toPlainText() == "Hello"


@pytest.mark.parametrize("stopped", [False, True])
def test_resuming_the_game_that_is_on_the_table_keeps_half_written_words(open_desk, stopped):
    desk = open_desk()
    desk.sit(role="villager")
    desk.type("Half a")
    if stopped:
        desk.choose("Stop")
        desk.until_state(SessionState.STOPPED)
    in_library(desk)
    desk.click("Resume")
    desk.until(desk.window.play.isVisible)
    desk.settle()
    assert desk.turn().box.toPlainText() == "Half a"


def test_a_game_that_gives_way_to_another_says_where_it_went(open_desk):
    desk = open_desk()
    desk.sit(role="villager")
    desk.window.app.play_wanted.emit(Setup("aiwolf5", model="random"))
    assert desk.window.news.text().startswith("Game 1 is stopped and saved")


@pytest.mark.parametrize(("key", "wish"), [(Qt.Key.Key_E, "export_wanted"), (Qt.Key.Key_B, "branch_wanted")])
def test_export_and_branch_keys_take_the_game_in_sight(open_desk, qtbot, key, wish):
    with Library() as library:
        first, second = (library.create(played("aiwolf5", seed)) for seed in (1, 2))
    desk = open_desk()
    desk.replay(played("aiwolf5", 1), first)
    heard = desk.overhear(wish)
    for tab in ("library", "models", "table"):
        in_library(desk) if tab == "library" else desk.window.go_to(tab)
        qtbot.keyClick(desk.window, key, COMMAND)
        assert desk.window.play.pictures.menu.isEnabled() == (tab == "table")
        desk.settle()
        desk.until(lambda: heard)
    assert [moment.game for moment in heard] == [second, first]


def test_a_command_for_the_table_brings_it_forward(open_desk):
    desk = open_desk()
    desk.sit(role="villager")
    for command in ("Faster", "Public view", "Stop"):
        desk.window.go_to("library")
        desk.choose(command)
        assert desk.window.front is desk.window.play


def test_new_game_leads_to_the_form_from_any_tab(open_desk, qtbot):
    desk = open_desk()
    desk.window.go_to("library")
    qtbot.keyClick(desk.window, Qt.Key.Key_N, COMMAND)
    assert desk.window.play.form.isVisible()


def test_a_model_for_one_side_names_no_werewolf_to_somebody_about_to_take_a_seat(open_desk):
    game = played("aiwolf5")
    game = with_notes(
        game, lambda seat: Bot("logic" if game.board.roles[seat] is Role.WEREWOLF else "random")
    )
    with Library() as library:
        library.create(cut(game, 14))
    desk = open_desk()
    cast = in_library(desk).details.cast
    assert [row for row in range(5) if "logic" in cast.item(row).text()] == []
    desk.click("Branch…")
    dialog = dialog_of(desk)
    desk.until(lambda: dialog.seats)
    assert len({choice.currentText() for choice in dialog.seats.values()}) == 1


def test_a_benchmark_game_is_branched_though_its_bot_plays_nowhere_else(open_desk):
    desk = open_desk()
    desk.replay(with_notes(played("aiwolf5"), lambda seat: Bot("logic:30" if seat > 2 else "random")))
    desk.window.play.commands.branch.trigger()
    dialog = dialog_of(desk)
    desk.until(lambda: "stands in" in dialog.note.text())
    dialog.seats[5].choose("random")
    dialog.start.click()
    desk.until_state(SessionState.OVER)
    with Library() as library:
        names = [holder.name for holder in library.load(1).holders.values()]
    assert names == ["random", "random", "logic", "logic", "random"]


def test_neither_a_new_game_nor_a_new_view_leaves_the_keyboard_on_a_button(open_desk):
    desk = open_desk(seating(Actor(holds=lambda request: True)))
    desk.start()
    desk.until_state(SessionState.PLAYING)
    assert QApplication.focusWidget() is desk.window.play.table.side_tabs
    desk.look_through("All-seeing", "all")
    assert QApplication.focusWidget() is desk.window.play.table.side_tabs
