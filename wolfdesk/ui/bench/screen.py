"""The Benchmark screen: the list of runs, beside the chosen run's progress and report."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QMenu, QStackedLayout, QVBoxLayout, QWidget

from wolfdesk.bench.report import Evidence
from wolfdesk.bench.runs import Run, UnreadableRun, all_runs
from wolfdesk.inference.models.inventory import Inventory, survey
from wolfdesk.ui import theme
from wolfdesk.ui.app_context import AppContext, Screen
from wolfdesk.ui.bench import captions, saving
from wolfdesk.ui.bench.charts import Chart
from wolfdesk.ui.bench.evidence import EvidencePage
from wolfdesk.ui.bench.heading import Heading
from wolfdesk.ui.bench.report_loader import ReportLoader
from wolfdesk.ui.bench.run_list import RunList
from wolfdesk.ui.bench.runner import Runner
from wolfdesk.ui.controls import Button, FooterLabel, Label, Panel, click_on_delete, row, set_row
from wolfdesk.ui.error_dialog import reveal
from wolfdesk.ui.file_dialogs import save_picture
from wolfdesk.ui.session.game_thread import BackgroundTask, in_thread

_FIRST_RUN_BOTS = ("logic", "logic:30", "random")
_FIRST_RUN_DEALS = 30
Listing = dict[str, tuple[Run | UnreadableRun, str]]


class BenchScreen(Screen):
    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        say = app.say
        self.runner = Runner(app)
        self.runs: Listing = {}
        """Each run with its status on disk, by its key in the list."""
        self.run_list = RunList(say)
        self.heading, self.results, self.evidence = Heading(say), ReportLoader(app), EvidencePage(app)
        self.activity = FooterLabel(theme.GOLD)
        self.new = Button(say("bench_do.new"), self.new_run)
        self._pages = QStackedLayout(self)
        self._blank, self._empty, self._main = Panel(), Panel(), QWidget()
        self._listing: BackgroundTask | None = None
        self._key_to_select: str | None = None
        self._lay_out()
        self.run_list.currentItemChanged.connect(self._show_chosen)
        self.heading.asked.connect(self._do)
        self.runner.changed.connect(self._progressed)
        self.runner.ended.connect(self._ended)
        self.results.view.evidence_wanted.connect(self._show_evidence)
        self.results.view.picture_wanted.connect(self._save_picture)
        self.evidence.left.connect(partial(self._pages.setCurrentWidget, self._main))
        click_on_delete(self.run_list, self.heading.buttons["bin"])

    @property
    def chosen(self) -> Run | UnreadableRun | None:
        return self.runs[key][0] if (key := self.run_list.chosen) in self.runs and key else None

    def enter(self) -> None:
        self.refresh()
        self.results.renew_soon()
        (self.evidence if self.evidence.isVisible() else self.run_list).setFocus()

    def refresh(self) -> None:
        def listed() -> Listing:
            return {str(run.id): (run, run.status) for run in reversed(all_runs())}

        if self._listing:
            self._listing.cancel()
        self._listing = self._in_background(listed, self._listed)

    def new_run(self) -> None:
        def prepare() -> Inventory:
            # The forms import every benchmark, which is too slow for Qt's thread.
            import wolfdesk.ui.bench.new_run  # noqa: F401

            return survey()

        def ask(found: Inventory) -> None:
            from wolfdesk.ui.bench.new_run import NewRun

            dialog = NewRun(self.app, found)
            dialog.begun.connect(self.start)
            dialog.open()

        self._once(prepare, ask)

    def first_run(self) -> None:
        def begin() -> Run:
            from wolfdesk.bench.compare import CompareSettings, begin

            chosen = {
                "contestants": _FIRST_RUN_BOTS,
                "deals": _FIRST_RUN_DEALS,
                "lang": self.app.say.language,
            }
            return begin(CompareSettings.gather(None, chosen))

        self._once(begin, self.start)

    def start(self, run: Run) -> None:
        self._key_to_select = str(run.id)
        self.runner.start(run)
        self.refresh()

    def _in_background(self, work: Callable[[], object], done: Callable[..., None]) -> BackgroundTask:
        task = self.app.run_task(in_thread(work))
        task.done.connect(done)
        return task

    def _once(self, work: Callable[[], object], done: Callable[..., None]) -> None:
        """Runs `work` with the buttons that begin a run disabled, so that a double click begins only one."""
        task = self._in_background(work, done)
        for starter in (self.new, self._empty, self.heading.buttons["repeat"]):
            starter.setEnabled(False)
            task.ended.connect(partial(starter.setEnabled, True))

    def _listed(self, runs: Listing) -> None:
        self.runs, self._listing = runs, None
        self._fill(self._key_to_select)
        page = self._main if runs else self._empty
        if self._key_to_select or self._pages.currentWidget() not in (page, self.evidence):
            self._pages.setCurrentWidget(page)
            if self.isVisible():
                (self.run_list if runs else self._empty).setFocus()
        self._key_to_select = None

    def _fill(self, chosen: str | None = None) -> None:
        say, jobs = self.app.say, self.runner.jobs
        rows = [self.run_list.row_of(run, status, jobs.get(run.id)) for run, status in self.runs.values()]
        self.run_list.fill(rows, chosen)
        job = min(jobs.values(), key=lambda each: each.step in ("asking", "waiting"), default=None)
        self.activity.setText(
            say("bench.activity", run=job.run.id, pace=captions.pace(say, job)) if job else ""
        )
        self._show_chosen()

    def _show_chosen(self) -> None:
        self.results.show_run(run := self.chosen)
        if run:
            self.heading.show_run(run, self.runs[str(run.id)][1], self.runner.jobs.get(run.id))

    def _progressed(self) -> None:
        self._fill()
        job = self.runner.jobs.get(self.chosen.id) if self.chosen else None
        if job and job.step == "running" and self.results.isVisible():
            self.results.renew_soon()

    def _ended(self, run_id: int) -> None:
        # The cached status was read while this window held the run's lock, so read it again.
        if known := self.runs.get(str(run_id)):
            self.runs[str(run_id)] = known[0], known[0].status
        self._fill()
        self.refresh()
        if self.chosen and self.chosen.id == run_id:
            self.results.renew()

    def _do(self, action: str) -> None:
        match action, self.chosen:
            case "agree", Run() as run:
                self.runner.agree(run)
            case "resume", Run() as run:
                self.runner.start(run)
            case "stop", Run() as run:
                self.runner.stop(run)
            case "repeat", Run() as run:
                self._once(partial(Run.create, run.kind, run.manifest.title, run.settings), self.start)
            case "save", Run() as run:
                self._offer_formats(run)
            case "reveal", Run() | UnreadableRun() as listed:
                reveal(listed.folder)
            case "bin", Run() | UnreadableRun() as listed:
                saving.offer_bin(self.app, listed, self.refresh)

    def _offer_formats(self, run: Run) -> None:
        menu, button = QMenu(self), self.heading.buttons["save"]
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for each in saving.FORMATS:
            save = partial(saving.save_report, self.app, run, each)
            menu.addAction(self.app.say(f"bench_format.{each}"), save)
        menu.popup(button.mapToGlobal(button.rect().bottomLeft()))

    def _save_picture(self, chart: Chart) -> None:
        if run := self.results.run:
            save_picture(self.app, f"wolfdesk-{run.kind}-{run.id}-chart", chart.picture())

    def _show_evidence(self, evidence: Evidence) -> None:
        if self.results.report:
            self.evidence.open(self.results.report, evidence)
            self._pages.setCurrentWidget(self.evidence)
            self.evidence.setFocus()

    def _lay_out(self) -> None:
        set_row(self.toolbar, None, self.new)
        set_row(self.footer, self.activity)
        QVBoxLayout(listing := Panel()).addWidget(self.run_list)
        listing.setMinimumWidth(350)
        listing.setMaximumWidth(460)
        body, right = QHBoxLayout(self._main), QVBoxLayout()
        body.addWidget(listing, 3)
        body.addLayout(right, 7)
        right.addWidget(self.heading)
        right.addWidget(self.results, 1)
        for layout in (body, right):
            layout.setSpacing(theme.GAP)
        body.setContentsMargins(0, 0, 0, 0)
        self._lay_out_empty_page()
        for page in (self._blank, self._empty, self._main, self.evidence):
            self._pages.addWidget(page)

    def _lay_out_empty_page(self) -> None:
        say = self.app.say
        first = Button(say("bench_empty.first"), self.first_run, "primary")
        self._empty.setFocusProxy(first)
        column = QVBoxLayout(card := QWidget())
        card.setFixedWidth(620)
        column.setSpacing(14)
        column.addStretch(2)
        column.addWidget(Label(say("bench_empty.title"), 24, bold=True))
        column.addWidget(Label(say("bench_empty.what"), 14))
        column.addWidget(Label(say("bench_empty.bots"), 14, theme.MUTED))
        column.addLayout(row(first, Button(say("bench_empty.own"), self.new_run), None))
        column.addStretch(3)
        self._empty.setLayout(row(None, card, None))
