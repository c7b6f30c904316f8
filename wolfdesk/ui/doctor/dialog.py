"""The dialog that runs the self-test or a model test from the Help menu, and shows the report."""

from PySide6.QtGui import QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QApplication, QCheckBox, QDialog, QPlainTextEdit

from wolfdesk.doctor import runner
from wolfdesk.doctor.findings import CheckStatus, DoctorReport
from wolfdesk.doctor.runner import CheckProgress
from wolfdesk.inference import machine
from wolfdesk.inference.models.inventory import Inventory, survey
from wolfdesk.lobby import Lobby
from wolfdesk.ui import theme
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.controls import Button, Choice, Label, ProgressBar, column, row
from wolfdesk.ui.doctor.checks import checks_for
from wolfdesk.ui.failure import Failure
from wolfdesk.ui.session.game_thread import BackgroundTask, SendProgress, in_thread

_COLOURS = {CheckStatus.OK: theme.TEAL, CheckStatus.WARNING: theme.GOLD, CheckStatus.FAILED: theme.RED}


class DoctorDialog(QDialog):
    def __init__(self, app: AppContext, *, of_model: bool) -> None:
        super().__init__(app.window)
        self._app, self._of_model = app, of_model
        self._say = say = app.say
        self._task: BackgroundTask | None = None
        self._report: DoctorReport | None = None
        kind = "model" if of_model else "self"
        self.setWindowTitle(say(f"doctor.{kind}_title"))
        self.model = Choice(say("doctor.model"))
        self.time_wired = QCheckBox(say("doctor.time_wired"))
        self.page = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.page.setAccessibleName(say("doctor.report"))
        self.page.setPlaceholderText(say("doctor.empty"))
        self.bar = ProgressBar(say("doctor.progress"))
        self.status = Label()
        self.start = Button(say("doctor.start"), self._start, "primary")
        self.stop = Button(say("doctor.stop"), self._stop)
        self.copy = Button(say("doctor.copy"), self._copy)
        title = Label(self.windowTitle(), 18, bold=True)
        about = Label(say(f"doctor.{kind}_about"), 12, theme.MUTED)
        body = self.model, self.time_wired, self.page, self.bar, self.status
        buttons = row(self.copy, None, Button(say("doctor.close"), self.reject), self.stop, self.start)
        layout = column(self, title, about, *body, buttons, margins=(22, 18, 22, 18), spacing=10)
        layout.setStretchFactor(self.page, 1)
        self.start.setDefault(True)
        self.model.setVisible(of_model)
        self.time_wired.setVisible(of_model and machine.has_apple_gpu())
        self.resize(860, 620)
        self.finished.connect(self._stop)
        self.finished.connect(self.deleteLater)
        app.restyled.connect(self._write)
        if of_model:
            surveying = app.games.run_task(in_thread(survey))
            surveying.done.connect(self._offer)
            surveying.failed.connect(self._failed)
            self._enable()
        else:
            self._start()

    def _offer(self, found: Inventory) -> None:
        self.model.refill(
            [(s.entry.name, s.entry.name) for s in found.statuses if s.ready], found.recommended
        )
        self._tell("" if self.model.count() else self._say("doctor.no_models"))
        self._enable()

    def _start(self) -> None:
        model, language = self.model.currentData(), self._say.language
        time_wired = self.time_wired.isChecked()

        async def work(lobby: Lobby, progress: SendProgress) -> DoctorReport:
            if model:
                # Unload all models: the test loads a copy in another process, and two may not fit.
                await lobby.pool.load([], 0)
            return await runner.run(checks_for(model, time_wired), language, progress)

        self._report = None
        self._write()
        self._tell(self._say("doctor.starting"))
        self.bar.reset()
        self._task = self._app.games.run_task(work, models=self._of_model)
        self._task.progressed.connect(self._progressed)
        self._task.done.connect(self._done)
        self._task.failed.connect(self._failed)
        self._task.ended.connect(self._ended)
        self._enable()

    def _stop(self) -> None:
        if self._task:
            self._task.cancel()
            self._tell(self._report.conclusion() if self._report else "")

    def _copy(self) -> None:
        if self._report:
            QApplication.clipboard().setText(self._report.text())
            self._app.announced.emit(self._say("doctor.copied"))

    def _progressed(self, progress: CheckProgress) -> None:
        self._show(progress.report)
        self._tell(progress.doing + "…")

    def _done(self, report: DoctorReport) -> None:
        self._show(report)
        self._tell(report.conclusion(), fault=not report.passed)

    def _failed(self, failure: Failure) -> None:
        self._tell(failure.worded(self._say), fault=True)

    def _ended(self) -> None:
        self._task = None
        self._enable()

    def _show(self, report: DoctorReport) -> None:
        is_new, self._report = report != self._report, report
        self.bar.setRange(0, report.planned)
        self.bar.setValue(len(report.results))
        if is_new:
            self._write()
            self._enable()

    def _write(self) -> None:
        self.page.clear()
        if not (report := self._report):
            return
        cursor, marked = QTextCursor(self.page.document()), QTextCharFormat()
        for result in report.results:
            head, mark, rest = report.entry(result).partition(f"{result.title}:")
            marked.setForeground(_COLOURS[result.finding.verdict])
            cursor.insertText(head + mark, marked)
            cursor.insertText(rest + "\n", QTextCharFormat())
        self.page.moveCursor(QTextCursor.MoveOperation.End)

    def _tell(self, text: str, *, fault: bool = False) -> None:
        self.status.setText(text)
        self.status.set_colour(theme.RED if fault else theme.TEXT)

    def _enable(self) -> None:
        idle = self._task is None
        self.start.setEnabled(idle and (self.model.count() > 0 or not self._of_model))
        self.model.setEnabled(idle)
        self.time_wired.setEnabled(idle)
        self.stop.setEnabled(not idle)
        self.bar.setVisible(not idle)
        self.copy.setEnabled(bool(self._report and self._report.results))
