"""The conversation so far, as one text document that can be selected, copied and read aloud."""

from bisect import bisect_left

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QContextMenuEvent, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QTextEdit

from wolfdesk.game import events as ev
from wolfdesk.game.notes import Draft, Mended, Note, Prompted, Reads, Thought
from wolfdesk.game.roles import Seat
from wolfdesk.language import notices
from wolfdesk.language.badges import Badges
from wolfdesk.table import Speaking
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Button
from wolfdesk.ui.table.claim_tags import ClaimTags
from wolfdesk.ui.table.talk.tagged_text import BAR, CLASH, Pen, TaggedText

_EVENTS_PER_PASS = 40
"""Events written per pass of the event loop, so that a long game does not freeze the window."""


class Conversation(TaggedText):
    def __init__(self, claims: ClaimTags) -> None:
        super().__init__(claims.view.header)
        self._badges = Badges(claims.view.header)
        self._ends: list[int] = []
        """The document position where each event's text ends. A streaming speech comes after the last."""
        self._tagged: dict[int, list[str]] = {}
        self._following = True
        self._pending_jump: int | None = None
        self._write_timer = QTimer(self, singleShot=True, interval=0)
        self._write_timer.timeout.connect(self._write_pending)
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(
            flags.TextSelectableByMouse | flags.TextSelectableByKeyboard | flags.LinksAccessibleByMouse
        )
        self.setAccessibleName(self._say("talk.name"))
        self.setPlaceholderText(self._say("talk.none"))
        self.latest = Button(self._say("talk.latest"), self.go_to_end, "primary")
        self.latest.setParent(self)
        self.latest.hide()
        self.verticalScrollBar().valueChanged.connect(self._scrolled)
        self._claims, self._view = claims, claims.view
        self._write_pending()

    @property
    def is_caught_up(self) -> bool:
        return len(self._ends) == len(self._view.events)

    @property
    def line(self) -> int | None:
        """The index of the event under the cursor, or else of the latest speech."""
        cursor = self.textCursor()
        if not (cursor.atEnd() or (cursor.atStart() and self._following)):
            return self._line_at(cursor.selectionEnd())
        spoken = (i for i, e in enumerate(self._view.events) if isinstance(e, ev.Speech | ev.Whisper))
        return max(spoken, default=self._line_at(cursor.position()))

    def show_claims(self, claims: ClaimTags) -> None:
        """Moves to an earlier or later moment of the same view, rewriting only what has changed."""
        kept = len(claims.view.events)
        if kept < len(self._view.events):
            # Going back also removes what was learned later: a revealed role, or a contradiction.
            kept = next((i for i in range(kept) if self._tagged.get(i, []) != claims.clashes_on(i)), kept)
            kept *= claims.view.board.cards == self._view.board.cards
            self._pending_jump = None
        self._claims, self._view = claims, claims.view
        del self._ends[kept:]
        self._write_pending()

    def show_speech(self, speech: Speaking) -> None:
        if self.is_caught_up:
            with self.rewriting(self._written_end) as pen:
                whisper = self._view.board.phase is ev.Phase.NIGHT
                self._add_speaker(pen, speech.seat, whisper=whisper)
                self._add_words(pen, speech.text, whisper=whisper)

    def restyle(self) -> None:
        self._ends.clear()
        self._write_pending()

    def go_to(self, index: int) -> None:
        """Scrolls to an event and highlights it, as soon as it has been written."""
        self._pending_jump = None if index < len(self._ends) else index
        if self._pending_jump is None:
            start, end = self._ends[index - 1] + 1 if index else 0, self._ends[index]
            cursor = self.selection(end, min(start, end))
            self.highlight([(cursor, 0.2)])
            self.bring_into_view(cursor.position())

    def bring_into_view(self, position: int) -> None:
        bar = self.verticalScrollBar()
        self._following = False
        self.setTextCursor(self.selection(position, position))
        bar.setValue(bar.value() + self.cursorRect().top() - self.viewport().height() // 3)
        self._scrolled(bar.value())

    def highlight(self, spans: list[tuple[QTextCursor, float]]) -> None:
        marks = []
        for cursor, strength in spans:
            cursor.setKeepPositionOnInsert(True)
            marks.append(mark := QTextEdit.ExtraSelection())
            mark.cursor = cursor
            mark.format.setBackground(theme.faded(theme.LAMP, strength))
        self.setExtraSelections(marks)

    def go_to_end(self) -> None:
        self._following = True
        self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())

    @property
    def _written_end(self) -> int:
        return self._ends[-1] if self._ends else 0

    def _line_at(self, position: int) -> int | None:
        return min(bisect_left(self._ends, position), len(self._ends) - 1) if self._ends else None

    def _write_pending(self) -> None:
        with self.rewriting(self._written_end) as pen:
            for index in range(len(self._ends), len(self._view.events))[:_EVENTS_PER_PASS]:
                if not isinstance(self._view.events[index], ev.TurnTaking):
                    self._add_event(pen, index)
                self._ends.append(pen.cursor.position())
        if not self.is_caught_up:
            self._write_timer.start()
        elif self._pending_jump is not None:
            self.go_to(self._pending_jump)

    def _add_event(self, pen: Pen, index: int) -> None:
        event, notes = self._view.events[index], self._view.notes_on(index)
        text = self._wording.tell(event)
        match event:
            case ev.Speech() | ev.Whisper():
                self._add_speaker(pen, event.speaker, whisper=isinstance(event, ev.Whisper))
            case ev.PhaseBegan():
                pen.heading(text)
            case ev.Vote() | ev.PeaceVote():
                pen.begin(5, event.voter, face=20)
                pen.add(text, 13, theme.TEXT)
            case _ if event.audience != ev.PUBLIC:
                pen.begin(6)
                pen.badge(self._say("talk.secret"), theme.VIOLET, after="  ")
                pen.add(text, 13, theme.VIOLET)
            case _:
                pen.begin(8)
                pen.add(text, 14, theme.event_colour(event), bold=True)
        self._add_marks(pen, index, notes)
        if isinstance(event, ev.Speech | ev.Whisper):
            self._add_words(pen, text, whisper=isinstance(event, ev.Whisper))
        if badges := self._badges.on(event):
            pen.begin(4)
            for badge in badges:
                pen.badge(badge, theme.GOLD, after="   ", link=f"board:{index}")
        self._tagged[index] = self._claims.clashes_on(index)
        for headline in self._tagged[index]:
            pen.begin(8, CLASH)
            pen.add(headline, 11, theme.RED, bold=True, link=f"board:{index}")
        for note in notes:
            if isinstance(note, Thought):
                _add_aside(pen, self._say("talk.thought"), note.text, theme.VIOLET)
            elif isinstance(note, Reads):
                _add_aside(pen, *self._wording.reads(note), theme.VIOLET)
            elif isinstance(note, Draft):
                faults = self._wording.faults(note.faults)
                title = self._say("talk.draft", attempt=note.attempt, faults=faults)
                _add_aside(pen, title, note.text, theme.RED)
        for notice in notices.notices_on(self._view, index):
            _add_aside(pen, notices.label(self._view), notice, theme.GOLD)

    def _add_speaker(self, pen: Pen, seat: Seat, *, whisper: bool) -> None:
        pen.begin(14, seat)
        pen.add(self._wording.name(seat), 13, theme.TEXT, bold=True)
        if role := self._view.board.cards.get(seat):
            pen.add(f"  {self._wording.card(self._view.board, seat)}", 11, theme.role_colour(role))
        if whisper:
            pen.badge(self._say("talk.whisper"), theme.RED, before="  ")

    def _add_words(self, pen: Pen, text: str, *, whisper: bool) -> None:
        pen.begin(1)
        pen.add(text, 14, theme.RED if whisper else theme.TEXT)

    def _add_marks(self, pen: Pen, index: int, notes: tuple[Note, ...]) -> None:
        for how in dict.fromkeys(note.how for note in notes if isinstance(note, Mended)):
            pen.badge(self._wording.mend(how), theme.GOLD, before="  ")
        if any(isinstance(note, Prompted) for note in notes):
            pen.add("  ", 11, theme.MUTED)
            pen.add(self._say("talk.prompt"), 11, theme.MUTED, link=f"prompt:{index}")

    def _scrolled(self, value: int) -> None:
        self._following = value >= self.verticalScrollBar().maximum() - 4
        self.latest.setVisible(not self._following)

    def _range_changed(self) -> None:
        super()._range_changed()
        if self._following:
            self.go_to_end()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = self.createStandardContextMenu()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if (line := self._line_at(self.cursorForPosition(event.pos()).position())) is not None:
            menu.addSeparator()
            menu.addAction(self._say("command.prompt"), lambda: self.followed.emit("prompt", line))
        menu.popup(event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        following = self._following
        super().resizeEvent(event)
        if following:
            self.go_to_end()
        self.latest.adjustSize()
        self.latest.move((self.width() - self.latest.width()) // 2, self.height() - self.latest.height() - 14)


def _add_aside(pen: Pen, title: str, text: str, colour: QColor) -> None:
    pen.begin(3, BAR)
    pen.add(f"{title}  ", 11, colour, bold=True)
    pen.add(text, 12, theme.MUTED)
