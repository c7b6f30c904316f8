from PySide6.QtWidgets import QApplication, QFileDialog

from tests.games import played
from tests.library.specimens import cut, saturated, specimen, theft, with_notes
from wolfdesk.game.holder import Bot, Person
from wolfdesk.library.exports import export
from wolfdesk.library.exports.days import Days
from wolfdesk.library.store import Library
from wolfdesk.lobby.branch import forks
from wolfdesk.ui.app_context import Moment
from wolfdesk.ui.library.branch_dialog import BranchDialog
from wolfdesk.ui.library.export_dialog import ExportDialog
from wolfdesk.ui.session.game_session import SessionState

BY_BOTS = with_notes(played("aiwolf5"), lambda _: Bot("random"))


def opened(desk, kind):
    desk.until(lambda: desk.window.findChild(kind))
    dialog = desk.window.findChild(kind)
    desk.until(lambda: dialog.text if kind is ExportDialog else dialog.note.text())
    return dialog


def test_an_export_is_previewed_and_saved_as_chosen(open_library, tmp_path):
    desk, _ = open_library(specimen())
    desk.click("Export…")
    dialog = opened(desk, ExportDialog)
    assert "襲おう" in dialog.preview.toPlainText()
    dialog.format.choose("csv")
    dialog.view.choose("public")
    dialog.first.choose(2)
    dialog.last.choose(1)
    desk.until(lambda: dialog.text)
    assert ("襲おう" in dialog.text, "私が占い師です" in dialog.preview.toPlainText()) == (False, True)
    desk.click("Save…")
    chooser = dialog.findChild(QFileDialog)
    assert chooser.selectedFiles()[0].endswith("wolfdesk-1-public.csv")
    chooser.fileSelected.emit(str(tmp_path / "game.csv"))
    chooser.reject()
    desk.until(lambda: not desk.window.findChild(ExportDialog))
    assert (tmp_path / "game.csv").read_bytes() == export(specimen(), "csv", "public", Days(1, 1))
    desk.click("Export…")
    assert opened(desk, ExportDialog).format.currentData() == "csv"


def test_a_person_is_offered_two_views_and_told_why_a_format_cannot_be_had(open_library, home):
    playing = cut(theft(), 15)
    desk, screen = open_library(playing)
    screen.app.export_wanted.emit(Moment(playing))
    dialog = opened(desk, ExportDialog)
    assert [dialog.view.itemData(place) for place in range(dialog.view.count())] == [1, "public"]
    dialog.format.choose("aiwolf")
    desk.until(lambda: "one-night game" in dialog.preview.toPlainText())
    assert not dialog.save.isEnabled()
    dialog.format.choose("jsonl")
    dialog.save_as(home / "library.sqlite3")
    assert "the library itself" in desk.complaint()
    desk.click("OK")
    desk.until(lambda: dialog.text)
    desk.click_on(dialog.copy)
    assert QApplication.clipboard().text() == export(playing.seen_by(1), "jsonl").decode()


def test_a_preview_shows_markup_as_text(open_library):
    markup = '<img src="x.png"> ![y](y.png) **z**'
    desk, _ = open_library(saturated(markup))
    desk.click("Export…")
    preview = opened(desk, ExportDialog).preview
    assert markup in preview.toPlainText()
    assert "<img" not in preview.toHtml()


def test_a_branch_is_played_from_the_chosen_moment_with_the_chosen_players(open_library):
    desk, _ = open_library(BY_BOTS)
    desk.click("Branch…")
    dialog = opened(desk, BranchDialog)
    dialog.slider.setValue(dialog.slider.maximum())
    dialog.everyone.choose("logic")
    dialog.seats[2].choose("")
    desk.click("Start the branch")
    desk.until_state(SessionState.OVER)
    branch, kept = Library().load(2), forks(BY_BOTS)[-1]
    assert (branch.events[:kept], Library().load(1)) == (BY_BOTS.events[:kept], BY_BOTS)
    assert [holder.name for holder in branch.holders.values()] == ["logic", "random", *["logic"] * 3]


def test_a_person_takes_one_living_seat_at_the_moment_that_a_public_replay_showed(open_library):
    record = with_notes(played("standard"), lambda _: Bot("random"))
    desk, screen = open_library(record)
    public, dead = record.seen_by("public"), next(iter(record.board.deaths))
    screen.app.branch_wanted.emit(Moment(public, 1, 4))
    dialog = opened(desk, BranchDialog)
    assert public.events[3].text in dialog.line.text()
    dialog.seats[dead % 9 + 1].choose("human")
    dialog.seats[dead].choose("human")
    dialog.slider.setValue(dialog.slider.maximum())
    assert ("dead by then" in dialog.note.text(), dialog.start.isEnabled()) == (True, False)
    dialog.slider.setValue(1)
    desk.click("Start the branch")
    assert desk.turn().asked.request.seat == desk.window.play.table.view.viewer == dead
    assert list(Library().load(2).holders.values()).count(Person()) == 1


def test_a_game_that_a_person_is_playing_cannot_be_branched_even_from_its_replay(open_library):
    desk, screen = open_library(cut(theft(), 15))
    screen.app.branch_wanted.emit(screen.details.game.moment(3))
    dialog = opened(desk, BranchDialog)
    assert ("still playing" in dialog.note.text(), dialog.start.isEnabled(), dialog.seats) == (
        True,
        False,
        {},
    )
