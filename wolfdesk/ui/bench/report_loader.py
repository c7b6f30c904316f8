"""The chosen run's report, which is built in the background and rebuilt as the run goes on."""

import time

from PySide6.QtCore import Qt, QTimer

from wolfdesk.bench.kinds import kind_of
from wolfdesk.bench.report import Report
from wolfdesk.bench.runs import Run, UnreadableRun
from wolfdesk.ui import theme
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.bench.report_view import ReportView
from wolfdesk.ui.controls import Button, Choice, Label, Panel, column, row
from wolfdesk.ui.error_dialog import reveal
from wolfdesk.ui.failure import Failure
from wolfdesk.ui.session.game_thread import BackgroundTask, in_thread

_REST_SECONDS = 3
_REST_FACTOR = 10
"""The wait between rebuilds, as a multiple of the last build's duration, so they hardly slow the run."""


class ReportLoader(Panel):
    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app, say = app, app.say
        self.run: Run | None = None
        self.report: Report | None = None
        self.view = ReportView(say)
        self.notice = Label("", 14, theme.MUTED)
        self.notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hint = Label("", 12, theme.MUTED)
        self.sections = Choice(say("bench.go_to"))
        self.sections.setObjectName("small")
        self.sections.setFixedWidth(190)
        self.sections.setPlaceholderText(say("bench.go_to"))
        self.sections.activated.connect(self._go_to)
        self.made = Button(say("bench_do.made"), self._reveal_playbooks, "chip")
        self._making: BackgroundTask | None = None
        self._next_report_time = 0.0
        self._later = QTimer(self, singleShot=True)
        self._later.timeout.connect(self.renew)
        head = row(self.hint, self.made, self.sections)
        head.setContentsMargins(0, 0, 12, 0)
        layout = column(self, head, margins=(20, 10, 8, 10))
        layout.addWidget(self.view, 1)
        layout.addWidget(self.notice, 1)

    def show_run(self, run: Run | UnreadableRun | None) -> None:
        if isinstance(run, UnreadableRun):
            self.show_run(None)
            self._show_notice(Failure("expected", run.problem).worded(self._app.say))
        elif run != self.run:
            self.run = run
            self._show_notice(self._app.say("bench.reading"))
            self.renew()

    def renew_soon(self) -> None:
        if not (self._making or self._later.isActive()):
            self._later.start(round(1000 * max(0, self._next_report_time - time.monotonic())))

    def renew(self) -> None:
        run, language, began = self.run, self._app.say.language, time.monotonic()
        self._later.stop()
        if self._making:
            self._making.cancel()
            self._making = None
        if run:
            self._making = self._app.games.run_task(in_thread(lambda: kind_of(run).report(run, language)))
            self._making.done.connect(lambda report: self._take(report, time.monotonic() - began))
            self._making.failed.connect(self._failed)

    def _take(self, report: Report, seconds: float) -> None:
        self._making, self.report = None, report
        self._next_report_time = time.monotonic() + max(_REST_SECONDS, _REST_FACTOR * seconds)
        titles = [section.title for section in report.sections]
        if titles != [self.sections.itemText(place) for place in range(self.sections.count())]:
            self.sections.clear()
            self.sections.addItems(titles)
        self.hint.setText(self._app.say("bench.how_to_read") if report.exhibit else "")
        self.view.take(report)
        self._show_report(True)

    def _reveal_playbooks(self) -> None:
        if self.report and self.report.playbooks:
            reveal(self.report.playbooks)

    def _go_to(self, section: int) -> None:
        self.view.go_to(section)
        self.sections.setCurrentIndex(-1)

    def _failed(self, failure: Failure) -> None:
        self._making, self._next_report_time = None, time.monotonic() + _REST_SECONDS
        self._show_notice(failure.worded(self._app.say))

    def _show_notice(self, text: str) -> None:
        self.report = None
        self.notice.setText(text)
        self._show_report(False)
        self.view.clear()

    def _show_report(self, shown: bool) -> None:
        self.notice.setVisible(not shown)
        self.made.setVisible(bool(self.report and self.report.playbooks))
        for widget in (self.view, self.hint, self.sections):
            widget.setVisible(shown)
