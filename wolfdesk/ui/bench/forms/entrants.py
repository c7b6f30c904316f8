"""The list of a run's models or contestants, with a line for each."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from wolfdesk.game.holder import Assist, Memory
from wolfdesk.inference.machine import amount
from wolfdesk.inference.models.inventory import DiskState, Inventory, ModelStatus
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Button, Choice, Label, discard, row
from wolfdesk.ui.new_game.path_choice import PathChoice
from wolfdesk.ui.wording import Wording

BOTS = {"logic": "logic", "logic:30": "sloppy", "random": "random"}
"""The bots that a tournament offers, each with the key of its description."""
_COLUMN_STRETCHES = (8, 5, 5, 3)
_REMOVE_BUTTON_WIDTH = 24


def models(say: Wording, survey: Inventory, *, local: bool = False) -> list[tuple[str, str]]:
    """Each model's label and name. Ready models come first, and the recommended model leads its group."""

    def described(status: ModelStatus) -> str:
        if status.ready:
            return say("form.server" if status.held is DiskState.SERVER else "bench_form.here")
        return say("bench_form.absent", size=amount(status.size) if status.size else "").strip()

    statuses = sorted(
        survey.statuses, key=lambda each: (not each.ready, each.entry.name != survey.recommended)
    )
    offered = (
        each for each in statuses if each.held is not DiskState.LOST and not (local and each.entry.on_server)
    )
    return [(f"{each.entry.name} · {described(each)}", each.entry.name) for each in offered]


def playbook_choice(say: Wording) -> PathChoice:
    return PathChoice(say("conduct.playbooks"), [(say("form.shipped"), "")], say("form.folder"), folder=True)


class EntrantRow(QWidget):
    def __init__(self, say: Wording, players: Sequence[tuple[str, str]], name: str, *, conduct: bool) -> None:
        super().__init__()
        self.model, self.memory = Choice(say("bench_form.model")), Choice(say("conduct.memory"))
        self.model.refill(players, name)
        self.memory.refill([(say(f"conduct.{kind}"), kind.value) for kind in Memory])
        self.assist, self.playbooks = Choice(say("conduct.assist")), playbook_choice(say)
        self.assist.refill([(say(f"conduct.{level}"), level.value) for level in Assist], Assist.MEMO.value)
        self.fields = [self.model, self.assist, self.memory, self.playbooks][: 4 if conduct else 1]
        self.line = _line(self.fields)
        self.setLayout(self.line)
        self.model.currentIndexChanged.connect(self._enable_options)
        self._enable_options()

    @property
    def name(self) -> str:
        return str(self.model.currentData())

    def contestant(self) -> dict[str, str | Path]:
        """The model and its non-default options. Defaults are omitted, as options go into the name."""
        chosen = {
            "assist": self.assist.currentData(),
            "memory": self.memory.currentData(),
            "playbooks": self.playbooks.value,
        }
        defaults = ("", Assist.MEMO, Memory.FULL)
        options = {key: each for key, each in chosen.items() if each not in defaults}
        return {"model": self.name} | ({} if self.name in BOTS else options)

    def _enable_options(self) -> None:
        for field in self.fields[1:]:
            field.setEnabled(self.name not in BOTS)


class Entrants(QWidget):
    changed = Signal()

    def __init__(
        self, say: Wording, players: Sequence[tuple[str, str]], max_rows: int, *, conduct: bool = False
    ) -> None:
        super().__init__()
        self._say, self._players, self._max_rows, self._conduct = say, players, max_rows, conduct
        self.lines: list[EntrantRow] = []
        self._removers: dict[EntrantRow, Button] = {}
        self.more = Button(say("bench_form.add"), self.add, "action")
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 5, 0, 0)
        self._column.setSpacing(4)
        self._column.addLayout(row(self.more, None))
        headings = [Label(each.accessibleName(), 12, theme.MUTED, bold=True) for each in self.add().fields]
        self._column.insertLayout(0, head := _line(headings))
        head.addSpacing(_REMOVE_BUTTON_WIDTH + head.spacing())

    @property
    def names(self) -> list[str]:
        return [line.name for line in self.lines]

    def add(self) -> EntrantRow:
        unused = next((name for _, name in self._players if name not in self.names), "")
        line = EntrantRow(self._say, self._players, unused, conduct=self._conduct)
        self._removers[line] = remove = Button("×", lambda: self._remove(line), "small")
        remove.setAccessibleName(self._say("bench_form.remove"))
        remove.setFixedWidth(_REMOVE_BUTTON_WIDTH)
        line.line.addWidget(remove)
        self._column.insertWidget(self._column.count() - 1, line)
        before: QWidget | None = self._removers[self.lines[-1]] if self.lines else None
        for field in (*line.fields, remove, self.more):
            if before:
                QWidget.setTabOrder(before, field)
            before = field
        self.lines.append(line)
        self._update_buttons()
        return line

    def _remove(self, line: EntrantRow) -> None:
        self.lines.remove(line)
        del self._removers[line]
        discard(line)
        self._update_buttons()
        self.more.setFocus()

    def _update_buttons(self) -> None:
        self.more.setEnabled(len(self.lines) < self._max_rows)
        for remove in self._removers.values():
            remove.setEnabled(len(self.lines) > 1)
        self.changed.emit()


def _line(widgets: Sequence[QWidget]) -> QHBoxLayout:
    line = QHBoxLayout()
    line.setContentsMargins(0, 0, 0, 0)
    line.setSpacing(6)
    for widget, stretch in zip(widgets, _COLUMN_STRETCHES, strict=False):
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        line.addWidget(widget, stretch)
    return line
