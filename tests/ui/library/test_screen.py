from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QListWidget, QMessageBox

from tests.games import played
from tests.library.specimens import cut, specimen, theft, truce, with_notes
from tests.ui.desk import Gate
from wolfdesk.game.holder import Bot
from wolfdesk.library.exports import export
from wolfdesk.library.importing import import_paths
from wolfdesk.library.store import Library, Query
from wolfdesk.lobby.branch import past
from wolfdesk.ui.library import game_list
from wolfdesk.ui.session.game_session import SessionState

PLAYING = cut(theft(), 15)


def listed(desk, screen, games):
    desk.until(lambda: screen.list.games.ids == games)
    desk.until(lambda: not games or (screen.details.game and screen.details.game.summary.game in games))


def all_text(screen):
    model = screen.list.games
    texts = [model.data(model.index(n), Qt.ItemDataRole.AccessibleTextRole) for n in range(len(model.ids))]
    texts += [label.text() for label in screen.findChildren(QLabel)]
    texts += [each.item(n).text() for each in screen.findChildren(QListWidget) for n in range(each.count())]
    return "\n".join(texts + [screen.filters.model.itemText(n) for n in range(screen.filters.model.count())])


def test_an_empty_library_leads_to_the_table(open_library):
    desk, screen = open_library()
    assert screen.empty_title.text() == "No games yet"
    desk.click("Play a game")
    assert desk.window.front is desk.window.play


def test_filters_narrow_the_list_and_one_click_clears_them(open_library):
    desk, screen = open_library(specimen(), theft(), cut(specimen(), 12))
    assert (screen.list.games.ids, screen.count.text()) == ([3, 2, 1], "3 games")
    desk.until(lambda: screen.filters.village.count() == 3)
    screen.filters.village.choose("見本")
    listed(desk, screen, [3, 1])
    screen.filters.outcome.choose("werewolves")
    listed(desk, screen, [1])
    screen.filters.group.choose("mine")
    listed(desk, screen, [])
    desk.click("Show every game")
    listed(desk, screen, [3, 2, 1])


def test_a_found_line_opens_the_replay_where_it_is_said(open_library, qtbot):
    desk, screen = open_library(specimen(), theft())
    screen.search()
    screen.words.setText("ｱﾘｽ")
    listed(desk, screen, [1])
    assert "Night 1 · デイヴィッド, whispering: アリスを襲おう。" in all_text(screen)
    screen.details.hits.setFocus()
    screen.details.hits.setCurrentRow(1)
    with qtbot.waitSignal(screen.app.replay_wanted) as wanted:
        desk.press(Qt.Key.Key_Return)
    (moment,) = wanted.args
    assert (moment.game, moment.record.events[moment.at - 1].text) == (1, "アリスを襲おう。")
    desk.until(lambda: "アリスさんには投票しません" in desk.talk)


def test_a_persons_unfinished_game_shows_copies_and_replays_only_their_view(open_library, qtbot):
    desk, screen = open_library(PLAYING)
    text = all_text(screen)
    assert "Ann, seer, You" in text
    assert not any(secret in text for secret in ("thief", "hunter", "served", "logic"))
    assert not screen.details.buttons["branch"].isEnabled()
    desk.click("Copy as Markdown")
    desk.until(lambda: QApplication.clipboard().text() == export(PLAYING.seen_by(1), "md").decode())
    screen.words.setText("lucky")
    listed(desk, screen, [])
    desk.click("Show every game")
    listed(desk, screen, [1])
    with qtbot.waitSignal(screen.app.replay_wanted) as wanted:
        desk.click("Replay")
    assert wanted.args[0].record == PLAYING.seen_by(1)


def test_a_game_is_copied_folded_for_zenn(open_library):
    desk, _ = open_library(specimen())
    desk.click("Copy for Zenn")
    desk.until(lambda: QApplication.clipboard().text() == export(specimen(), "zenn").decode())


def test_an_unfinished_game_is_resumed_on_the_table(open_library):
    desk, _ = open_library(past(with_notes(played("one-night"), lambda _: Bot("random")), None))
    desk.click("Resume")
    desk.until_state(SessionState.OVER)
    assert Library().matching(Query(outcome="finished")) == [1]


def test_only_the_rows_in_sight_are_fetched(open_library, monkeypatch):
    monkeypatch.setattr(game_list, "PAGE", 10)
    desk, screen = open_library(*[cut(truce(), 1)] * 70)
    games = screen.list.games
    desk.press(Qt.Key.Key_PageDown, Qt.Key.Key_G)
    screen.list.scrollToBottom()
    desk.until(lambda: 1 in games._rows)
    assert (games.row(69).summary.game, 25 in games._rows) == (1, False)


def test_deleting_moves_on_and_each_deletion_is_undone_in_turn(open_library):
    desk, screen = open_library(specimen(), theft(), truce())
    desk.press(Qt.Key.Key_Down, Qt.Key.Key_Delete)
    listed(desk, screen, [3, 1])
    assert (screen.list.chosen, screen.undone.text()) == ([1], "Deleted game 2.")
    screen.list.selectAll()
    desk.click("Delete")
    listed(desk, screen, [])
    desk.click("Undo")
    desk.until(lambda: screen.list.chosen == [3, 1])
    desk.window.front.undo()
    listed(desk, screen, [3, 2, 1])
    assert (screen.list.chosen, screen.undo_button.isVisible()) == ([2], False)


def test_a_deleted_game_is_brought_back_or_erased_after_a_question(open_library):
    desk, screen = open_library(specimen(), theft())
    Library().delete([1, 2])
    screen.filters.group.choose("deleted")
    desk.until(lambda: screen.details.game.summary.deleted)
    desk.click("Bring back")
    listed(desk, screen, [1])
    for answer, left in (("Cancel", [1]), ("Erase", [])):
        desk.click("Erase…")
        desk.click(answer)
        desk.until(lambda: not desk.window.findChildren(QMessageBox))
        listed(desk, screen, left)
    assert (Library().matching(), Library().matching(Query(deleted=True))) == ([2], [])


def test_dropped_files_and_folders_are_imported_with_an_account_of_each_failure(open_library, tmp_path):
    desk, screen = open_library(specimen())
    (folder := tmp_path / "games").mkdir()
    for name, data in {"a": export(specimen(), "jsonl"), "b": export(theft(), "jsonl"), "<b>c": b"{"}.items():
        (folder / f"{name}.jsonl").write_bytes(data)
    (mime := QMimeData()).setUrls([QUrl.fromLocalFile(path) for path in (folder, tmp_path / "gone.log")])
    keys = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    desk.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, mime, *keys))
    listed(desk, screen, [2, 1])
    assert screen.import_panel.status.text() == "1 imported · 1 already in the library · 2 failed"
    broken, missing = screen.import_panel.failures.toPlainText().splitlines()
    assert ("<b>c.jsonl" in broken, "gone.log" in missing, screen.list.chosen) == (True, True, [2])
    desk.click("Close")
    assert not screen.import_panel.isVisible()


def test_an_import_from_the_button_can_be_stopped_and_keeps_what_is_in(open_library, tmp_path, monkeypatch):
    desk, screen = open_library()
    gate, paths = Gate(), [tmp_path / "a.jsonl", tmp_path / "b.jsonl"]
    for path, record in zip(paths, (theft(), truce()), strict=True):
        path.write_bytes(export(record, "jsonl"))

    def slowly(library, paths):
        for step in import_paths(library, paths):
            gate.opened.wait(30)
            yield step

    monkeypatch.setattr("wolfdesk.library.importing.import_paths", slowly)
    desk.click("Import…")
    (dialog,) = screen.findChildren(QFileDialog)
    dialog.filesSelected.emit(list(map(str, paths)))
    dialog.reject()
    desk.click_on(screen.import_panel.button)
    gate.opened.set()
    listed(desk, screen, [1])
    assert screen.import_panel.status.text() == "1 imported · 1 not read"


def test_a_library_that_cannot_be_read_says_why_and_is_tried_again(open_library, home):
    desk, screen = open_library(specimen())
    whole = (path := home / "library.sqlite3").read_bytes()
    path.write_text("Dear diary,\n" * 50)
    screen.enter()
    desk.until(lambda: "not a Wolfdesk library" in screen.empty_advice.text())
    path.write_bytes(whole)
    desk.click("OK")
    desk.click("Try again")
    desk.until(screen.list.isVisible)
