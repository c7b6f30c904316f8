"""Resuming and branching in the window: the view, and games that came from a file."""

import threading
from dataclasses import replace

import pytest

from tests.games import played
from tests.library.specimens import cut, with_notes
from tests.lobby.test_sides import Pool
from tests.tables import FAKE
from tests.ui.desk import Actor, seating
from wolfdesk.game.events import ALL, PUBLIC
from wolfdesk.game.holder import Bot, Model
from wolfdesk.game.notes import Seated
from wolfdesk.game.village import Village
from wolfdesk.library.store import Library
from wolfdesk.lobby import Lobby, Setup
from wolfdesk.lobby.branch import Branch
from wolfdesk.ui.library import queries
from wolfdesk.ui.library.export_dialog import ExportDialog
from wolfdesk.ui.session.game_session import GameSession, SessionState

SHORT = Village(name="short", roles={"werewolf": 1, "villager": 3}, rounds=1)


def unfinished(holder=lambda seat: Bot("logic")):
    record = with_notes(played(SHORT), holder)
    return cut(replace(record, notes=tuple(n for n in record.notes if isinstance(n, Seated))), 8)


@pytest.mark.parametrize("wanted", [1, Branch(1, 0)])
@pytest.mark.parametrize(("watched", "chosen"), [(PUBLIC, ALL), (ALL, PUBLIC)])
def test_a_game_goes_on_in_its_own_view_whatever_the_window_last_showed(open_desk, wanted, watched, chosen):
    with Library() as library:
        library.set_watched(library.create(unfinished()), watched)
    desk = open_desk()
    desk.window.games.order(GameSession.watch, chosen)
    desk.window.app.play_wanted.emit(wanted)
    desk.until_state(SessionState.OVER)
    assert desk.window.play.table.view.viewer == watched
    desk.window.games.order(GameSession.clear)
    desk.until_state(SessionState.IDLE)
    assert desk.window.play.status.viewer == PUBLIC


def test_the_library_keeps_the_view_that_was_last_chosen(open_desk):
    actor = Actor(holds=lambda request: True)
    desk = open_desk(seating(actor))
    desk.window.app.play_wanted.emit(Setup("aiwolf5", model="random"))
    desk.until(actor.gate.reached.is_set)
    for viewer in (ALL, 3, PUBLIC):
        desk.window.games.order(GameSession.watch, viewer)
        desk.settle()
        with Library() as library:
            assert library.watched(1) == viewer


def test_an_imported_game_waits_for_a_yes_to_what_it_really_names(open_desk):
    disguised = Model(replace(FAKE, name="<b>qwen3-4b</b>", source="somebody/else"))
    with Library() as library:
        library.add(unfinished(lambda seat: disguised if seat == 2 else Bot("logic")))
    pool = Pool()
    desk = open_desk(lambda: Lobby(pool=pool))
    pool.asked.clear()
    shown = desk.window.play.loading_panel.resources
    for button, state in (("Cancel", SessionState.IDLE), ("Use these", SessionState.OVER)):
        desk.window.app.play_wanted.emit(1)
        desk.until_state(SessionState.APPROVING)
        assert shown.isVisible()
        assert (
            "somebody/else@abc123 from Hugging Face, which the game calls “<b>qwen3-4b</b>”"
            in shown.toPlainText()
        )
        assert not pool.asked
        desk.click(button)
        desk.until_state(state)
        assert bool(pool.asked) == (state is SessionState.OVER)


def test_the_export_dialog_previews_an_unfinished_game_as_it_was_watched(open_desk):
    with Library() as library:
        library.set_watched(library.create(unfinished()), PUBLIC)
    desk = open_desk()
    screen = desk.window.go_to("library")
    desk.until(lambda: screen.details.game)
    screen.commands["export"].trigger()
    desk.until(lambda: desk.window.findChild(ExportDialog))
    assert desk.window.findChild(ExportDialog).view.currentData() == PUBLIC


def test_a_refresh_of_the_list_does_not_cancel_a_command(open_desk):
    with Library() as library:
        library.create(unfinished())
    desk = open_desk()
    screen = desk.window.go_to("library")
    desk.until(lambda: screen.details.game)
    wanted = desk.overhear("play_wanted")
    screen.commands["resume"].trigger()
    screen.list.selection_changed.emit()
    desk.until(lambda: wanted == [1], 5000)


def test_a_late_command_does_not_put_its_game_in_another_games_panel(open_desk, monkeypatch):
    with Library() as library:
        for _ in range(2):
            library.create(unfinished())
    desk = open_desk()
    screen = desk.window.go_to("library")
    desk.until(lambda: screen.details.game)
    wanted, released, details = desk.overhear("play_wanted"), threading.Event(), queries.details

    def slowly(library, game, text):
        assert game == 1 or released.wait(30)
        return details(library, game, text)

    monkeypatch.setattr(queries, "details", slowly)
    screen.commands["resume"].trigger()
    screen.list.choose([1], 0)
    desk.until(lambda: screen.details.game.summary.game == 1)
    released.set()
    desk.until(lambda: wanted == [2])
    assert screen.details.game.summary.game == 1
