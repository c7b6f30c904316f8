"""Lists the games or probes behind a number in a report, and shows or replays the selected one."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QPlainTextEdit

from wolfdesk.bench.report import Evidence, EvidenceItem, Report
from wolfdesk.library.disclosure import disclosed
from wolfdesk.library.safe_text import one_line, plain
from wolfdesk.library.store import Library
from wolfdesk.ui import theme
from wolfdesk.ui.app_context import AppContext, Moment
from wolfdesk.ui.bench import captions
from wolfdesk.ui.controls import Button, Label, Panel, column, row
from wolfdesk.ui.session.game_thread import BackgroundTask, in_thread

PAGE = 30
"""How many items are read at a time, as the list is scrolled."""


class EvidencePage(Panel):
    left = Signal()

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app, say = app, app.say
        self._source: Report | None = None
        self._items: Sequence[int] = ()
        self._loaded: list[EvidenceItem] = []
        self._reading: BackgroundTask | None = None
        self.title, self.count = Label("", 18, bold=True), Label("", 12, theme.MUTED)
        self.list = QListWidget()
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.replay = Button(say("bench_do.replay"), self._replay, "primary")
        self._lay_out()
        self.list.currentRowChanged.connect(self._show_chosen)
        self.list.itemActivated.connect(self.replay.click)
        self.list.verticalScrollBar().valueChanged.connect(self._scrolled)
        leave = QShortcut(QKeySequence(Qt.Key.Key_Escape), self, self.left.emit)
        leave.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)

    def open(self, report: Report, evidence: Evidence) -> None:
        if self._reading:
            self._reading.cancel()
        self.list.clear()
        self._source, self._items, self._loaded, self._reading = report, evidence.items, [], None
        self.title.setText(captions.cut(evidence.title, 200))
        self.count.setText(self._app.say("bench.behind", count=len(evidence.items)))
        self._show_chosen(-1)
        self._load_more()

    def _scrolled(self, value: int) -> None:
        if (bar := self.list.verticalScrollBar()).maximum() and value >= bar.maximum() - bar.pageStep() // 2:
            self._load_more()

    def _load_more(self) -> None:
        items = self._items[len(self._loaded) : len(self._loaded) + PAGE]
        if self._source and (exhibit := self._source.exhibit) and len(items) and not self._reading:
            self._reading = self._app.run_task(in_thread(lambda: [exhibit(int(item)) for item in items]))
            self._reading.done.connect(self._add)

    def _add(self, items: list[EvidenceItem]) -> None:
        self._reading = None
        self._loaded += items
        self.list.addItems([one_line(each.title) for each in items])
        if self.list.currentRow() < 0:
            self.list.setCurrentRow(0)
        self.list.doItemsLayout()
        if not self.list.verticalScrollBar().maximum():
            self._load_more()

    def _show_chosen(self, place: int) -> None:
        chosen = self._loaded[place] if 0 <= place < len(self._loaded) else EvidenceItem("")
        self.text.setPlainText(plain("\n".join(chosen.lines)).strip())
        self.replay.setEnabled(chosen.game is not None)

    def _replay(self) -> None:
        assert self._source
        find = in_thread(_moment, self._source, self._loaded[self.list.currentRow()])
        self._app.run_task(find).done.connect(self._app.replay_wanted)

    def _lay_out(self) -> None:
        say = self._app.say
        self.list.setObjectName("bench_items")
        self.list.setAccessibleName(say("bench.items"))
        self.list.setWordWrap(True)
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.text.setObjectName("bench_text")
        self.text.setAccessibleName(say("bench.item"))
        self.setFocusProxy(self.list)
        head, body = row(Button(say("bench_do.back"), self.left.emit), self.title, self.replay), QHBoxLayout()
        head.setSpacing(theme.GAP)
        column(self, head, self.count, margins=(16, 14, 16, 16)).addLayout(body, 1)
        body.addWidget(self.list, 2)
        body.addWidget(self.text, 3)


def _moment(report: Report, evidence: EvidenceItem) -> Moment:
    assert evidence.game is not None
    with Library(report.library) as library:
        return Moment(disclosed(library.load(evidence.game)), at=evidence.moment)
