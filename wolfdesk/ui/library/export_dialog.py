"""The export dialog: a choice of format, view and days, with a preview of the result."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path

from PySide6.QtGui import QTextBlockFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import QApplication, QCheckBox, QTextEdit, QWidget

from wolfdesk.errors import WolfdeskError, worded
from wolfdesk.game.events import ALL, PUBLIC, Viewer
from wolfdesk.library import exports
from wolfdesk.library.disclosure import disclosed
from wolfdesk.library.exports.article import Article
from wolfdesk.library.exports.days import Days
from wolfdesk.library.safe_text import one_line
from wolfdesk.library.store import Library
from wolfdesk.review.article import Scene, article_of
from wolfdesk.review.review import review_of
from wolfdesk.ui import article_export, theme
from wolfdesk.ui.app_context import AppContext, Moment
from wolfdesk.ui.controls import Button, Choice, Label, fields, row
from wolfdesk.ui.file_dialogs import ask_where
from wolfdesk.ui.library.game_dialog import GameDialog
from wolfdesk.ui.library.queries import LatestQuery
from wolfdesk.ui.table.article_pictures import draw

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
        self._chosen: dict[Choice, object] = {}
        self._review = cache(partial(review_of, record))
        self._article: Article[Scene] | None = None
        self.thoughts = QCheckBox(say("library_export.thoughts"))
        self.thoughts.setChecked(app.exports_thoughts)
        self.transcript = QCheckBox(say("library_export.transcript"))
        formats = [(say(f"format.{name}"), name) for name in (*exports.SUFFIXES, exports.ARTICLE)]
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
        for switch in (self.thoughts, self.transcript):
            switch.toggled.connect(partial(self._changed, self.format))
        self._changed(self.format)

    def save_as(self, path: Path) -> None:
        format, viewer, days = self.format.currentData(), self.view.currentData(), self._days
        record, thoughts = self._record, self.thoughts.isChecked()
        if self._article:
            article_export.save(self._app, self._article, path, draw).done.connect(self._article_saved)
            return
        self._writer.ask(
            lambda _: exports.save(record, format, path, viewer, days, thoughts=thoughts),
            lambda _: self._finish(self._say("saving.saved", name=path.name)),
        )

    def _article_saved(self) -> None:
        self._finish("")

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
        self._column.addLayout(switches := row(self.thoughts, self.transcript, None))
        switches.setSpacing(18)
        self._column.addWidget(self.preview, 1)
        self._add_buttons(self.about, self.copy, self.save)

    def _changed(self, choice: Choice, *_: object) -> None:
        record, format = self._record, self.format.currentData()
        is_article = format == exports.ARTICLE
        thoughts, transcript = self.thoughts.isChecked(), self.transcript.isChecked()
        self.transcript.setVisible(is_article)
        whole = {
            self.view: record.viewer,
            self.first: 0,
            self.last: self.last.itemData(self.last.count() - 1),
        }
        self._fix(whole if is_article else {self.first: 0} if format in exports.RECORDS else {})
        viewer = self.view.currentData()
        if self.first.currentData() > self.last.currentData():
            (self.last if choice is self.first else self.first).refill(None, choice.currentData())
        export = partial(exports.export, record, viewer=viewer, days=self._days, thoughts=thoughts)

        def prepare(_: Library) -> Callable[[], None]:
            try:
                if is_article:
                    article = article_of(self._review(), thoughts=thoughts, transcript=transcript)
                    text = article.markdown(Path(article_export.file_name(self._moment)))
                    return partial(self._show, text, text, article)
                text = export(format).decode("utf-8-sig")
                return partial(self._show, text, export("md").decode() if format == "html" else text)
            except WolfdeskError as error:
                return partial(self._show, None, worded(error, self._say.language))

        self._offer(None)
        self._previewer.ask(prepare, lambda show: show())

    def _fix(self, values: Mapping[Choice, object]) -> None:
        """Sets and disables the fields that the format decides. The others get the user's choices back."""
        for field in (self.view, self.first, self.last):
            if field in values:
                self._chosen.setdefault(field, field.currentData())
            field.refill(None, values[field] if field in values else self._chosen.pop(field, None))
            field.setEnabled(field not in values)

    def _show(self, text: str | None, sample: str, article: Article[Scene] | None = None) -> None:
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
        notes += [say("library_export.pictures", count=len(article.pictures))] if article else []
        self.about.setText(" · ".join(notes))
        self._offer(text, article)

    def _offer(self, text: str | None, article: Article[Scene] | None = None) -> None:
        """An article cannot be copied, since its pictures would be missing."""
        self.text, self._article = text, article
        self.save.setEnabled(text is not None)
        self.copy.setEnabled(text is not None and not article)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.text or "")
        self._finish(self._say("library_export.copied"))

    def _ask_where(self) -> None:
        name = article_export.file_name(self._moment)
        if suffix := exports.SUFFIXES.get(self.format.currentData()):
            name = f"wolfdesk-{self._moment.game or 'game'}-{self.view.currentData()}.{suffix}"
        ask_where(self._app, self, self.windowTitle(), name, self.save_as)

    def _finish(self, message: str) -> None:
        self._app.preferences.setValue("library/format", self.format.currentData())
        self._app.exports_thoughts = self.thoughts.isChecked()
        if message:
            self._app.announced.emit(message)
        self.accept()
