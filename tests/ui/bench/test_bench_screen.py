import csv
import json

import pytest
from PySide6.QtCore import QFile, Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox

from tests.inference.fake_hub import WEIGHTS
from tests.ui.desk import Gate
from wolfdesk.bench import tournament
from wolfdesk.bench.kinds import KINDS
from wolfdesk.bench.probes.store import ProbeStore
from wolfdesk.bench.progress import RunProgress
from wolfdesk.bench.report import Figure, Note, Report, ReportTable, Section
from wolfdesk.bench.runs import Run, all_runs
from wolfdesk.library.store import Library
from wolfdesk.ui import theme
from wolfdesk.ui.bench import captions, evidence
from wolfdesk.ui.bench.charts import IntervalChart
from wolfdesk.ui.bench.grid import Grid
from wolfdesk.ui.bench.runner import QueuedRun
from wolfdesk.ui.wording import Wording, window_words


def bots(deals=2, **more):
    return tournament.begin(
        tournament.TournamentSettings(
            contestants=("logic", "random"), deals=deals, seed=1, schedule="round-robin", **more
        )
    )


def games_of(run):
    return [key for key, _ in run.results() if key.startswith("game/")]


@pytest.fixture
def finished(bench):
    bots()
    page = bench()
    page.click("Resume")
    page.until_states({1: "Finished"})
    page.until_drawn()
    return page


def test_the_empty_screen_offers_a_run_of_bots_that_goes_on_elsewhere_and_stops(bench, hub):
    page = bench()
    page.click("Try it with bots")
    page.until(lambda: " left" in page.screen.heading.state.text() and "/ 90" in page.screen.activity.text())
    (run,) = all_runs()
    page.desk.window.go_to("library")
    before = len(list(run.results()))
    page.until(lambda: len(list(run.results())) > before)
    page.desk.settle()
    assert run.status == "running"
    page.desk.window.go_to("bench")
    page.click("Stop")
    page.until_states({1: "Unfinished"})
    assert (run.kind, page.until_drawn().data["deals"] < 30) == ("compare", True)
    assert "30 deals can show a gap of about" in page.notes()
    assert "Go on with the Resume button." in page.notes()
    assert "wolfdesk bench" not in page.notes()
    assert hub.requests == []


def test_results_so_far_are_renewed_in_place(bench, monkeypatch):
    monkeypatch.setattr("wolfdesk.ui.bench.report_loader._REST_SECONDS", 0)
    monkeypatch.setattr("wolfdesk.ui.bench.report_loader._REST_FACTOR", 0.5)
    bots(10_000)
    page = bench()
    page.click("Resume")
    page.until(lambda: (report := page.screen.results.report) and report.data["ratings"])
    grid, games = page.grid("ratings"), page.screen.results.report.data["games"]
    grid.setFocus()
    page.until(lambda: page.screen.results.report.data["games"] > games)
    assert page.grid("ratings") is grid
    assert grid.hasFocus()


def test_a_finished_run_saves_its_report_shows_every_table_and_runs_no_timer(finished, painted, home):
    report = finished.until_drawn()
    assert [finished.grid(table.key).table for table in report.tables] == report.tables
    won = report.tables[0].rows[0][-1]
    assert {"logic", won.text, won.interval} <= {*painted(finished.grid("ratings"))}
    assert finished.desk.window.news.text() == "Benchmark run 1 has finished."
    assert not any(timer.isActive() for timer in finished.screen.findChildren(QTimer))
    assert "<svg" in (home / "runs" / "1" / "report.html").read_text()


def test_a_detail_section_is_folded_until_it_is_opened(finished):
    def keys():
        finished.until_drawn()
        return {grid.table.key for grid in finished.screen.findChildren(Grid) if grid.isVisible()}

    assert keys() == {"ratings", "verdicts"}
    finished.click("▸ Wins")
    finished.until(lambda: keys() == {"ratings", "verdicts", "wins", "roles"})
    finished.click("▾ Wins")
    assert keys() == {"ratings", "verdicts"}


def test_a_figure_leads_to_its_games_and_replays_from_the_table_or_the_chart(finished, monkeypatch, qtbot):
    monkeypatch.setattr(evidence, "PAGE", 3)
    desk, page = finished.desk, finished.screen.evidence
    finished.grid("ratings").setFocus(Qt.FocusReason.TabFocusReason)
    desk.press(Qt.Key.Key_Right, Qt.Key.Key_Return)
    desk.until(lambda: page.list.count() == 4)
    desk.press(Qt.Key.Key_Down)
    assert page.list.currentItem().text().startswith("Game 2")
    assert "(werewolf)" in page.text.toPlainText()
    heard = []
    desk.window.app.replay_wanted.connect(heard.append)
    desk.click("Replay")
    desk.until(lambda: desk.window.play.status.viewers)
    assert desk.window.front is desk.window.play
    with Library(finished.screen.results.report.library) as library:
        assert (heard[0].record.events, heard[0].game) == (library.load(2).events, None)
    desk.window.go_to("bench")
    assert page.list.currentRow() == 1
    desk.press(Qt.Key.Key_Escape)
    assert finished.screen.heading.isVisible()
    chart = finished.screen.findChild(IntervalChart)
    mark = chart.marks(chart.width())[1]
    qtbot.mouseClick(chart, Qt.MouseButton.LeftButton, pos=mark.box.center().toPoint())
    assert finished.screen.evidence.isVisible()
    assert finished.screen.evidence.title.text() == mark.figure.evidence.title


def test_a_report_and_a_chart_are_saved_but_never_over_the_data_folders_files(
    finished, tmp_path, qtbot, home
):
    def choose(text):
        finished.click("Save report…")
        menu = QApplication.activePopupWidget()
        menu.setActiveAction(next(action for action in menu.actions() if action.text() == text))
        qtbot.keyClick(menu, Qt.Key.Key_Return)

    def saved(name):
        finished.pick(tmp_path / name)
        finished.until(lambda: finished.desk.window.news.text() == f"Saved {name}.")
        return tmp_path / name

    choose("Data (JSON)")
    assert json.loads(saved("a.json").read_text())["games"] == 4
    choose("Spreadsheet (CSV)")
    assert next(csv.reader(saved("a.csv").read_text("utf-8-sig").splitlines()))[0] == "table"
    choose("Web page with charts (HTML)")
    assert "<svg" in saved("a.html").read_text()
    finished.screen.results.view.picture_wanted.emit(finished.screen.findChild(IntervalChart))
    image = QImage(str(saved("a.png")))
    assert image.width() == 1800
    assert theme.GOLD.rgb() in image.convertToFormat(QImage.Format.Format_RGB32).constBits().cast("I")
    choose("Data (JSON)")
    finished.pick(tmp_path / "absent" / "a.json")
    assert "Cannot write" in finished.desk.complaint()
    finished.click("OK")
    finished.until(lambda: not finished.desk.window.findChildren(QMessageBox))
    before = (home / "models.toml").read_bytes()
    finished.screen.results.view.picture_wanted.emit(finished.screen.findChild(IntervalChart))
    finished.pick(home / "models.toml")
    assert "its own data" in finished.desk.complaint()
    assert (home / "models.toml").read_bytes() == before


def test_repeat_makes_one_new_run_of_the_same_games_however_it_is_clicked(finished):
    for _ in range(2):
        finished.screen.heading.buttons["repeat"].click()
    finished.until_states({2: "Finished", 1: "Finished"})
    first, second = all_runs()
    assert (second.settings, games_of(second)) == (first.settings, games_of(first))
    assert finished.screen.chosen == second


def test_runs_take_turns(bench):
    page = bench()
    long, short = bots(10_000), bots(1)
    page.screen.start(long)
    page.until(lambda: games_of(long))
    page.screen.start(short)
    page.until(lambda: page.states.get(2) == "Waiting its turn")
    page.screen.runner.stop(long)
    page.until_states({2: "Finished", 1: "Unfinished"})


def test_a_run_is_kept_for_later_while_something_else_has_the_models(bench):
    bots()
    page, gate = bench(), Gate()
    page.desk.window.app.run_task(lambda *_: gate.wait(), models=True)
    page.click("Resume")
    assert page.desk.complaint() == Wording("en")("error.busy")
    page.until_states({1: "Unfinished"})


def test_a_run_that_a_terminal_holds_cannot_be_resumed_or_binned(bench):
    with bots().writing():
        page = bench()
        buttons = page.screen.heading.buttons
        assert page.states == {1: "Running elsewhere"}
        assert not buttons["resume"].isVisible()
        assert not buttons["bin"].isEnabled()


@pytest.mark.parametrize("has_bin", [True, False])
def test_a_run_goes_to_the_bin_once_that_is_agreed_or_stays_whole(bench, monkeypatch, tmp_path, has_bin):
    class Binned(QFile):
        def moveToTrash(self):
            return has_bin and self.rename(str(tmp_path / "bin"))

    monkeypatch.setattr("wolfdesk.ui.bench.saving.QFile", Binned)
    run, page = bots(), bench()
    page.click("Move to Bin…")
    assert all_runs() == [run]
    page.click("Move to Bin")
    if has_bin:
        page.until_states({})
        assert (tmp_path / "bin" / "manifest.json").exists()
        assert page.screen._empty.isVisible()
    else:
        page.until(lambda: "could not be moved" in page.desk.text_in_widgets())
        assert all_runs() == [run]


def test_a_download_waits_for_a_yes_and_a_probe_replays_from_its_moment(bench, hub):
    page = bench()
    form = page.form("probes")
    form.entrants.lines[0].model.choose("tiny")
    form.extent.number.setText("１")
    page.click("Start")
    page.until_states({1: "Needs a download"})
    assert "tiny: 400 kB" in page.screen.heading.state.text()
    page.click("Cancel")
    page.until_states({1: "Unfinished"})
    page.click("Resume")
    page.until_states({1: "Needs a download"})
    assert hub.served == 0
    page.click("Download and start")
    page.until_states({1: "Finished"})
    assert hub.served == len(WEIGHTS)
    grid, heard = page.grid("accuracy"), page.desk.overhear("replay_wanted")
    grid.clicked.emit(grid.model().index(0, 3))
    page.until(page.screen.evidence.replay.isEnabled)
    assert "→ tiny" in page.screen.evidence.text.toPlainText()
    page.click("Replay")
    page.until(lambda: heard)
    with Library(Run.open(1).library) as library:
        position = ProbeStore.of(Run.open(1)).units[0][0].position(library)
    assert (heard[0].record.events, heard[0].at) == (position.record.events, position.moment)


def test_a_run_that_cannot_be_reported_says_why_in_place(bench):
    Run.create("duel", "From the future", {})
    page = bench()
    page.until(lambda: "Update Wolfdesk" in page.screen.results.notice.text())
    assert page.screen.results.notice.isVisible()


def test_any_text_stays_text_and_fits(bench, painted):
    bots()
    page, name = bench(), "<b>名前</b> " + "x" * 300
    page.until_drawn()
    table = ReportTable("odd", name, (name, name), ((name, Figure(0.5, 0.4, 0.6)),))
    page.screen.results.view.take(Report(name, "en", (Section(name, (Note(name), table)),)))
    page.until(lambda: page.screen.results.view.is_built)
    (grid,) = (each for each in page.screen.findChildren(Grid) if each.table.key == "odd")
    page.until(lambda: grid.width() > 600)
    assert "".join(painted(grid)).count("x") == 300
    assert grid.horizontalScrollBar().maximum() == 0
    assert {label.textFormat() for label in page.screen.findChildren(QLabel)} == {Qt.TextFormat.PlainText}
    assert page.desk.window.width() == 1100


@pytest.mark.parametrize(
    ("progress", "text"),
    [
        (RunProgress(3, None, None), "Running · 3 · working out the time left"),
        (RunProgress(5, 1200, 12, "a", 2), "Running · 5 / 1,200 · 2 failed · about 15 s left · a"),
        (RunProgress(5, 9, 3599), "Running · 5 / 9 · about 1 h 0 min left"),
    ],
)
def test_progress_is_put_into_words(progress, text):
    assert captions.pace(Wording("en"), QueuedRun(bots(), "running", progress=progress)) == text


def test_every_kind_of_run_has_a_name():
    assert all("name" in window_words("en")[f"bench_{kind}"] for kind in KINDS)


def test_playbooks_that_a_run_has_written_can_be_shown(bench, monkeypatch, tmp_path):
    shown = []
    monkeypatch.setattr("wolfdesk.ui.bench.report_loader.reveal", shown.append)
    monkeypatch.setattr(tournament, "report", lambda *_: Report("", "en", (), playbooks=tmp_path))
    bots()
    page = bench()
    page.until_drawn()
    page.click("Show the new playbooks")
    assert shown == [tmp_path]


def test_a_damaged_run_is_listed_with_its_cause_and_can_only_be_shown_or_binned(bench, monkeypatch, tmp_path):
    class Binned(QFile):
        def moveToTrash(self):
            return self.rename(str(tmp_path / "bin"))

    monkeypatch.setattr("wolfdesk.ui.bench.saving.QFile", Binned)
    (bots().folder / "manifest.json").write_text("{")
    page = bench()
    assert page.states == {1: "Damaged"}
    assert "manifest.json is damaged" in page.screen.results.notice.text()
    assert [name for name, each in page.screen.heading.buttons.items() if each.isVisible()] == [
        "reveal",
        "bin",
    ]
    page.click("Move to Bin…")
    page.click("Move to Bin")
    page.until_states({})
