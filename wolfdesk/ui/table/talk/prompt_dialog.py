"""The dialog that shows the exact prompt and raw reply behind a line, or explains why there is none."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QTextCursor
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from wolfdesk.game import events as ev
from wolfdesk.game.answers import answered_by
from wolfdesk.game.holder import Bot, Person
from wolfdesk.game.notes import Cost, Seated
from wolfdesk.game.prompt_log import prompts_behind
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import View
from wolfdesk.language.narration import Narrator
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Button, Choice, Label, column, row
from wolfdesk.ui.wording import Wording

_MAX_QUOTE_CHARS = 160


class PromptDialog(QDialog):
    def __init__(self, view: View, index: int, say: Wording, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(say("table_prompt.title"))
        self._calls = prompts_behind(view, index)
        event = view.events[index]
        line = " ".join(Narrator(view.header).tell(event).split())
        if isinstance(event, ev.Speech | ev.Whisper):
            line = f"{view.header.name(event.speaker)}: {line}"
        about = _cost(view, index, say) if self._calls else _why_no_prompt(view, index, say)
        self.about = Label(about, 13, theme.MUTED)
        self.call = Choice(say("table_prompt.calls"))
        self.prompt, self.reply = QPlainTextEdit(readOnly=True), QPlainTextEdit(readOnly=True)
        quote = Label(line[:_MAX_QUOTE_CHARS] + "…" * (len(line) > _MAX_QUOTE_CHARS), 14, bold=True)
        foot = row(None, Button(say("table_prompt.close"), self.accept, "primary"))
        layout = column(self, quote, self.about, foot, margins=(18, 14, 18, 14))
        if not self._calls:
            self.setFixedSize(480, layout.totalHeightForWidth(480))
            return
        for number in range(1, len(self._calls) + 1):
            self.call.addItem(say("table_prompt.call", number=number, of=len(self._calls)))
        layout.insertWidget(2, self.call)
        for key, box, share in (("prompt", self.prompt, 3), ("reply", self.reply, 1)):
            box.setObjectName("verbatim")
            box.setAccessibleName(say(f"table_prompt.{key}"))
            layout.insertWidget(layout.count() - 1, Label(box.accessibleName(), 12, theme.MUTED, bold=True))
            layout.insertWidget(layout.count() - 1, box, share)
        foot.insertWidget(0, Button(say("table_prompt.copy"), self._copy))
        self.call.setCurrentIndex(len(self._calls) - 1)
        self.call.currentIndexChanged.connect(self._show_call)
        self._show_call()
        self.resize(760, min(760, parent.window().height() - 60))

    def _show_call(self) -> None:
        call = self._calls[self.call.currentIndex()]
        self.prompt.setPlainText(call.text)
        # The question is at the end.
        self.prompt.moveCursor(QTextCursor.MoveOperation.End)
        self.reply.setPlainText(call.reply)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._calls[self.call.currentIndex()].text)


def _cost(view: View, index: int, say: Wording) -> str:
    costs = (note for note in view.notes_on(index) if isinstance(note, Cost))
    return " ".join(say("table_prompt.cost", **vars(cost)) for cost in costs)


def _why_no_prompt(view: View, index: int, say: Wording) -> str:
    seat = _author(view.events[index])
    if seat is None:
        return say("table_prompt.rules")
    seatings = (n for n in view.notes if isinstance(n, Seated) and n.seat == seat and n.anchor <= index)
    holder = next((note.holder for note in reversed(list(seatings))), None)
    key = "unrecorded" if view.viewer == ev.ALL else "secret"
    key = "person" if isinstance(holder, Person) else "bot" if isinstance(holder, Bot) else key
    return say(f"table_prompt.{key}", name=view.header.name(seat))


def _author(event: ev.Event) -> Seat | None:
    return None if isinstance(event, ev.TurnTaking) else answered_by(event)
