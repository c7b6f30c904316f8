"""The export dialog: a choice of format, view and days, with a preview of the result."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QTextBlockFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import QApplication, QTextEdit, QWidget

from wolfdesk.errors import WolfdeskError, worded
from wolfdesk.game.events import ALL, PUBLIC, Viewer
from wolfdesk.library import exports
from wolfdesk.library.disclosure import disclosed
from wolfdesk.library.exports.days import Days
from wolfdesk.library.safe_text import one_line
from wolfdesk.library.store import Library
from wolfdesk.ui import theme
from wolfdesk.ui.app_context import AppContext, Moment
from wolfdesk.ui.controls import Button, Choice, Label, fields
from wolfdesk.ui.file_dialogs import ask_where
from wolfdesk.ui.library.game_dialog import GameDialog
from wolfdesk.ui.library.queries import LatestQuery

_MAX_CHARS = 5000
"""The most characters to preview, since Qt lays them out on the main thread."""
_RICH_TEXT = ("md", "html")
"""Formats that are previewed as rich text. Qt cannot draw the HTML page, so Markdown stands in for it."""


class ExportDialog(GameDialog):
    def __init__(self, app: AppContext, moment: Moment) -> None:
        super().__init__(app, moment, "library_export")
        self._record = record = disclosed(moment.record)
        self._previewer, self._writer = LatestQuery(app, self), LatestQuery(app, self)
        self.text: str | None = None
        """The whole export, once it is ready."""
        say = app.say
        self.format, self.view, self.first, self.last = (
            Choice(say(f"library_export.{name}")) for name in ("format", "view", "first", "last")
        )
        formats = [(say(f"format.{name}"), name) for name in exports.SUFFIXES]
        self.format.refill(formats, app.preferences.value("library/format", "md"))
        viewers: list[Viewer] = (
            [ALL, PUBLIC, *record.header.seats] if record.viewer == ALL else [record.viewer, PUBLIC]
        )
        self.view.refill([(self._named(viewer), viewer) for viewer in dict.fromkeys(viewers)], moment.viewer)
        numbers = sorted({0, *(event.day for event in record.events)})
        days = [
            (say("library_export.day" if day else "library_export.prologue", day=day), day) for day in numbers
        ]
        self.first.refill(days)
        self.last.refill(days, numbers[-1])
        self.preview = QTextEdit(readOnly=True, tabChangesFocus=True)
        self.preview.setObjectName("library_text")
        self.preview.setAccessibleName(say("library_export.preview"))
        self.about = Label("", 12, theme.MUTED)
        self.copy = Button(say("library_export.copy"), self._copy)
        self.save = Button(say("library_export.save"), self._ask_where, "primary")
        self._lay_out()
        for choice in (self.format, self.view, self.first, self.last):
            choice.currentIndexChanged.connect(partial(self._changed, choice))
        self._changed(self.format)

    def save_as(self, path: Path) -> None:
        format, viewer, days = self.format.currentData(), self.view.currentData(), self._days
        record = self._record
        self._writer.ask(
            lambda _: exports.save(record, format, path, viewer, days),
            lambda _: self._finish(self._say("saving.saved", name=path.name)),
        )

    @property
    def _days(self) -> Days:
        return Days(self.first.currentData(), self.last.currentData())

    def _named(self, viewer: Viewer) -> str:
        if isinstance(viewer, int):
            return self._say("library_view.seat", name=one_line(self._record.header.name(viewer)))
        return self._say(f"library_view.{viewer}")

    def _lay_out(self) -> None:
        self.resize(min(940, self._app.window.width() - 80), min(820, self._app.window.height() - 60))
        fields(choices := QWidget(), [self.format, self.view, self.first, self.last])
        self._column.addWidget(choices)
        self._column.addWidget(self.preview, 1)
        self._add_buttons(self.about, self.copy, self.save)

    def _changed(self, choice: Choice, *_: object) -> None:
        record, format, viewer = self._record, self.format.currentData(), self.view.currentData()
        self.first.setEnabled(format not in exports.RECORDS)
        if not self.first.isEnabled():
            self.first.refill(None, 0)
        if self.first.currentData() > self.last.currentData():
            (self.last if choice is self.first else self.first).refill(None, choice.currentData())
        export = partial(exports.export, record, viewer=viewer, days=self._days)

        def prepare(_: Library) -> Callable[[], None]:
            try:
                text = export(format).decode("utf-8-sig")
                return partial(self._show, text, export("md").decode() if format == "html" else text)
            except WolfdeskError as error:
                return partial(self._show, None, worded(error, self._say.language))

        self._offer(None)
        self._previewer.ask(prepare, lambda show: show())

    def _show(self, text: str | None, sample: str) -> None:
        say, format = self._say, self.format.currentData()
        start = sample if len(sample) <= _MAX_CHARS else sample[:_MAX_CHARS].rsplit("\n", 1)[0] + "\n\n…"
        self.preview.clear()
        if text and format in _RICH_TEXT:
            feature, document = QTextDocument.MarkdownFeature, self.preview.document()
            document.setMarkdown(start, feature.MarkdownDialectGitHub | feature.MarkdownNoHTML)
            (cursor := QTextCursor(document)).select(QTextCursor.SelectionType.Document)
            (spaced := QTextBlockFormat()).setTopMargin(6)
            cursor.mergeBlockFormat(spaced)
        else:
            self.preview.setPlainText(start)
        notes = [say("library_export.size", count=len(text))] if text else []
        notes += [say("library_export.start")] * (len(sample) > _MAX_CHARS)
        notes += [say("library_export.page")] * (format == "html")
        self.about.setText(" · ".join(notes))
        self._offer(text)

    def _offer(self, text: str | None) -> None:
        self.text = text
        for button in (self.copy, self.save):
            button.setEnabled(text is not None)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.text or "")
        self._finish(self._say("library_export.copied"))

    def _ask_where(self) -> None:
        suffix = exports.SUFFIXES[self.format.currentData()]
        name = f"wolfdesk-{self._moment.game or 'game'}-{self.view.currentData()}.{suffix}"
        ask_where(self._app, self, self.windowTitle(), name, self.save_as)

    def _finish(self, message: str) -> None:
        self._app.preferences.setValue("library/format", self.format.currentData())
        self._app.announced.emit(message)
        self.accept()
