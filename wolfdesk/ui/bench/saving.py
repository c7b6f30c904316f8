"""Saves a run's report to a file, and moves a run to the Bin."""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

from PySide6.QtCore import QFile

from wolfdesk.bench.kinds import kind_of
from wolfdesk.bench.report import save
from wolfdesk.bench.report.article import article_of
from wolfdesk.bench.runs import Run, UnreadableRun
from wolfdesk.errors import WolfdeskError
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.article_export import ask_and_save
from wolfdesk.ui.bench.charts import picture_of
from wolfdesk.ui.error_dialog import confirm
from wolfdesk.ui.file_dialogs import save_file
from wolfdesk.ui.session.game_thread import in_thread

FORMATS = ("html", "csv", "json", "article")


def save_report(app: AppContext, run: Run, format_: str) -> None:
    """Asks where to save, and writes the report with the results up to that moment."""

    def write(path: Path) -> None:
        save(kind_of(run).report(run, app.say.language), path, format_)

    stem = f"wolfdesk-{run.kind}-{run.id}"
    if format_ == "article":
        writing = app.run_task(in_thread(lambda: article_of(kind_of(run).report(run, app.say.language))))
        writing.done.connect(lambda article: ask_and_save(app, article, f"{stem}.md", picture_of))
    else:
        save_file(app, f"{stem}.{format_}", write)


def offer_bin(app: AppContext, run: Run | UnreadableRun, on_ended: Callable[[], None]) -> None:
    def move() -> None:
        # The lock stops another process from resuming the run, and raises if one is running it.
        with run.writing() if isinstance(run, Run) else nullcontext():
            if not QFile(str(run.folder)).moveToTrash():
                raise WolfdeskError("window.cannot_bin", folder=run.folder)

    def agreed() -> None:
        moving = app.run_task(in_thread(move))
        moving.done.connect(lambda _: app.announced.emit(app.say("bench_news.binned", run=run.id)))
        moving.ended.connect(on_ended)

    confirm(app, app.say("bench.ask_bin", run=run.id), app.say("bench_do.really_bin"), agreed)
