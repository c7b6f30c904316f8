"""The Review tab: the curve, the review's sections, and the commands for an article and for a listener."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from wolfdesk.game.view import Header
from wolfdesk.library.safe_text import one_line
from wolfdesk.review.review import Review
from wolfdesk.review.sections import ReviewEntry, ReviewSection, sections
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Button, ProgressBar, column, discard, row
from wolfdesk.ui.table.charts.nearness_chart import NearnessChart
from wolfdesk.ui.table.talk.tagged_text import BAR, Pen, TaggedText
from wolfdesk.ui.wording import Wording, tooltip

_INDENT = 28
_CHART_HEIGHTS = 130, 200  # The least and the most, in pixels.


class ReviewText(TaggedText):
    def __init__(self, header: Header) -> None:
        super().__init__(header)
        self.setAccessibleName(self._say("table_tab.review"))
        self._sections: Sequence[ReviewSection] = ()
        self._message, self._can_branch = "", False

    def show_sections(self, found: Sequence[ReviewSection], message: str, *, can_branch: bool) -> None:
        self._sections, self._message, self._can_branch = found, message, can_branch
        self.restyle()

    def restyle(self) -> None:
        scrolled = self.verticalScrollBar().value()
        with self.rewriting(0) as pen:
            self._add_note(pen, self._message)
            for section in self._sections:
                pen.heading(section.title)
                self._add_note(pen, section.note)
                for entry in section.entries:
                    self._add_entry(pen, entry)
        # Writing pushes the cursor to the end, and Qt would scroll there when the page is first shown.
        self.setTextCursor(self.selection(0, 0))
        self.verticalScrollBar().setValue(scrolled)

    def _add_note(self, pen: Pen, text: str) -> None:
        if text:
            pen.begin(4, indent=2)
            pen.add(one_line(text), 12, theme.MUTED)

    def _add_entry(self, pen: Pen, entry: ReviewEntry) -> None:
        colours = {"good": theme.TEAL, "bad": theme.RED, "thought": theme.VIOLET}
        pen.begin(10, entry.seat or 0, face=22, indent=_INDENT)
        pen.add(one_line(entry.title), 13, theme.TEXT, bold=True, link=_link("open", entry.index))
        if self._can_branch and entry.fork is not None:
            pen.add("  ", 11, theme.MUTED)
            pen.badge(self._say("review.branch"), theme.GOLD, link=_link("branch", entry.fork))
        for line in entry.lines:
            pen.begin(3, BAR if line.tone == "quote" else 0, indent=_INDENT)
            pen.add(
                one_line(line.text), 13, colours.get(line.tone, theme.TEXT), link=_link("open", line.index)
            )


class ReviewPage(QWidget):
    opened = Signal(int)
    """Carries the index of an event, as does `branch_wanted`."""
    branch_wanted = Signal(int)
    article_wanted = Signal()
    listener_chosen = Signal(str)
    """Carries a model's name."""
    stop_wanted = Signal()

    def __init__(self, header: Header) -> None:
        super().__init__()
        self._say = say = Wording(header.language)
        self.review: Review | None = None
        self.chart: NearnessChart | None = None
        self.text = ReviewText(header)
        self.article = Button(say("review.article"), self.article_wanted.emit, "chip")
        self.listeners = QMenu(self)
        self.listen = Button(say("review.listen"), lambda: None, "chip")
        self.listen.setMenu(self.listeners)
        self.stop = Button(say("review.stop"), self.stop_wanted.emit, "chip")
        self.listen.setToolTip(tooltip(say("review.about_listening")))
        self.progress = ProgressBar(say("review.listen"))
        self._commands = QWidget()
        commands = row(self.article, None, self.listen, self.stop)
        column(self._commands, self.progress, commands, margins=(12, 4, 12, 10), spacing=4)
        self._column = column(self, self.text, self._commands, spacing=0)
        self._column.setStretchFactor(self.text, 2)
        signals = {"open": self.opened, "branch": self.branch_wanted}
        self.text.followed.connect(lambda kind, index: signals[kind].emit(index))
        self.show_message("")

    def show_message(self, text: str) -> None:
        """Takes any review off the page."""
        discard(self.chart)
        self.review = self.chart = None
        self.text.show_sections((), text, can_branch=False)
        self._commands.hide()

    def show_review(self, review: Review) -> None:
        if review is self.review:
            return
        discard(self.chart)
        self.review, self.chart = review, NearnessChart(review)
        self.chart.setMinimumHeight(_CHART_HEIGHTS[0])
        self.chart.setMaximumHeight(_CHART_HEIGHTS[1])
        self.chart.opened.connect(self.opened)
        self._column.insertWidget(0, self.chart, 1)
        self.text.show_sections(sections(review), "", can_branch=review.game.record.header.seed is not None)
        self._commands.show()

    def show_listening(self, models: Sequence[str], share: float | None) -> None:
        """Takes the models that could listen, and the share of the speeches heard, or None if none does."""
        if not self.listeners.actions():
            for name in models:
                self.listeners.addAction(
                    one_line(name).replace("&", "&&"), partial(self.listener_chosen.emit, name)
                )
        self.listen.setVisible(bool(models) and share is None)
        for widget in (self.progress, self.stop):
            widget.setVisible(share is not None)
        self.progress.show_share(share or None)


def _link(kind: str, index: int | None) -> str:
    return "" if index is None else f"{kind}:{index}"
