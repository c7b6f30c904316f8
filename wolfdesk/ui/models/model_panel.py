"""The panel with the chosen model's details and actions."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from wolfdesk.inference import machine
from wolfdesk.inference.checks.trial import Trial
from wolfdesk.inference.machine import MemoryFit, amount
from wolfdesk.inference.models.conversion import estimate
from wolfdesk.inference.models.inventory import DiskState, ModelStatus
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Button, Label, Panel, ProgressBar, column, scrolling
from wolfdesk.ui.drawing import painting, plate
from wolfdesk.ui.models import captions
from wolfdesk.ui.session.downloads import ModelProgress
from wolfdesk.ui.wording import Wording
from wolfdesk.unknown_context import UNKNOWN_CONTEXT

_ACTIONS = ("play", "download", "test", "convert", "key", "token", "reveal", "remove", "cancel")
_FACTS = ("languages", "context", "assist", "disk")
_MAX_PAGE_HEIGHT = 540
"""A limit in pixels, which keeps the buttons near the details in a tall window."""


class MemoryBar(QWidget):
    """A bar that shows the share of the available memory that one model needs."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(8)
        self._share, self._fit = 0.0, MemoryFit.FITS

    def measure(self, size_bytes: int) -> None:
        self._share, self._fit = min(1, size_bytes / machine.room()), machine.fit(size_bytes)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            plate(painter, QRectF(self.rect()), theme.LINE, 4)
            filled = QRectF(0, 0, max(8, self._share * self.width()), self.height())
            plate(painter, filled, captions.FIT_COLOURS[self._fit], 4)


class ModelPanel(Panel):
    asked = Signal(str)
    """Carries the key of the button that was pressed."""

    def __init__(self, say: Wording) -> None:
        super().__init__()
        self._say = say
        self.name, self.source = Label("", 20, bold=True), Label("", 12, theme.MUTED)
        self.advice, self.fit = Label(), Label("", 12, theme.MUTED)
        self.memory_bar = MemoryBar()
        self.facts = {key: (Label(say(f"models_fact.{key}"), 12, theme.MUTED), Label()) for key in _FACTS}
        self.reply, self.findings = Label(), Label("", 12, theme.MUTED)
        self.pace, self.bar = Label("", 12, theme.GOLD), ProgressBar(say("models.progress"))
        self.buttons = {
            key: Button(say(f"models_do.{key}"), partial(self.asked.emit, key)) for key in _ACTIONS
        }
        self._trial, self._grid = QFrame(), QGridLayout()
        self._offered: list[str] = []
        self._best: str | None = None
        self._lay_out()

    def show_model(
        self,
        model: ModelStatus,
        progress: ModelProgress | None,
        trial: Trial | None,
        *,
        own: bool,
        recommended: bool,
    ) -> None:
        say, entry = self._say, model.entry
        self.name.setText(captions.breakable(entry.name))
        self.source.setText(captions.breakable(captions.source(entry)))
        self.advice.setText(self._advice(model, recommended))
        self.advice.setVisible(trial is None)
        for widget in (self.memory_bar, self.fit):
            widget.setVisible(bool(model.memory))
        if model.memory and model.fit:
            self.memory_bar.measure(model.memory)
            sizes = {"needs": amount(model.memory), "room": amount(machine.room())}
            self.fit.setText(say(f"models_memory.{model.fit.value}", **sizes))
        context = trial.context if trial else entry.context
        for key, text in {
            "languages": captions.languages(say, entry.languages),
            "context": say("models.tokens", count=context) if context not in (None, UNKNOWN_CONTEXT) else "",
            "assist": say(f"models_assist.{entry.assist}"),
            "disk": amount(model.on_disk) if model.on_disk else "",
        }.items():
            self.facts[key][1].setText(text)
            for label in self.facts[key]:
                label.setVisible(bool(text))
        self._trial.setVisible(trial is not None)
        if trial:
            self.reply.setText(captions.reply(say, trial))
            self.findings.setText("\n".join(captions.findings(say, trial)))
        self.pace.setVisible(progress is not None)
        self.bar.setVisible(bool(progress and progress.total))
        if progress:
            self.pace.setText(captions.pace(say, progress))
            self.bar.show_share(progress.share or 0)
        sized = say("models_do.download_sized", size=amount(model.size)) if model.size else ""
        resume = say("models_do.resume") if model.held is DiskState.PARTIAL else ""
        self.buttons["download"].setText(resume or sized or say("models_do.download"))
        if progress:
            self._offer(["cancel"], None)
        else:
            self._offer(_actions(model, own), _best(model))

    def focus_first(self) -> None:
        if self._offered:
            self.buttons[self._offered[0]].setFocus()

    def _advice(self, model: ModelStatus, recommended: bool) -> str:
        say = self._say
        lines = [say("models_advice.recommended")] * recommended
        lines.append(say(f"models_advice.{model.held.value}", here=amount(model.on_disk)))
        if smaller := _fitting_conversion(model):
            lines.append(say("models_advice.convert", size=amount(smaller)))
        return say("models.between_sentences").join(lines)

    def _offer(self, keys: list[str], best: str | None) -> None:
        """Shows the buttons for `keys`, two to a row. The primary button, `best`, gets the first row."""
        others = [key for key in keys if key != best]
        keys = [best, *others] if best else others
        if (keys, best) == (self._offered, self._best):
            return
        had_focus = any(button.hasFocus() for button in self.buttons.values())
        self._offered, self._best = keys, best
        for button in self.buttons.values():
            self._grid.removeWidget(button)
        for key in keys:
            button = self.buttons[key]
            line, side = divmod(others.index(key), 2) if key in others else (-1, 0)
            alone = key == best or (key == others[-1] and not side)
            self._grid.addWidget(button, line + 1, side, 1, 1 + alone)
            button.setObjectName("primary" * (key == best))
            button.setFont(theme.font(13, bold=key == best))
            button.style().polish(button)
            button.show()
        for first, second in pairwise(keys):
            self.setTabOrder(self.buttons[first], self.buttons[second])
        if had_focus:
            self.focus_first()
        for key, button in self.buttons.items():
            button.setVisible(key in keys)

    def _lay_out(self) -> None:
        self._trial.setObjectName("trial")
        heading = Label(self._say("models_trial.title"), 12, theme.GOLD, bold=True)
        column(self._trial, heading, self.reply, self.findings, margins=(12, 10, 12, 10))
        facts = QGridLayout()
        for line, pair in enumerate(self.facts.values()):
            for side, label in enumerate(pair):
                facts.addWidget(label, line, side)
                facts.setColumnStretch(side, 1 + side)
        page = QWidget()
        page.setObjectName("model_page")
        about = column(page, spacing=4)
        for widget, gap in {
            self.name: 0,
            self.source: 8,
            self.advice: 8,
            self.memory_bar: 0,
            self.fit: 8,
        }.items():
            about.addWidget(widget)
            about.addSpacing(gap)
        about.addLayout(facts)
        about.addSpacing(8)
        about.addWidget(self._trial)
        about.addStretch()
        scroll = scrolling(page)
        scroll.setMaximumHeight(_MAX_PAGE_HEIGHT)
        column(self, scroll, self.pace, self.bar, self._grid, None, margins=(18, 14, 18, 16)).setStretch(0, 1)
        for side in (0, 1):
            self._grid.setColumnStretch(side, 1)
        for button in self.buttons.values():
            button.setParent(self)
            button.hide()


def _actions(model: ModelStatus, own: bool) -> list[str]:
    offered = {
        "play": model.ready,
        "download": model.held in (DiskState.ABSENT, DiskState.PARTIAL),
        "test": model.ready,
        "convert": model.convertible,
        "key": model.held is DiskState.SERVER,
        "token": model.held in (DiskState.ABSENT, DiskState.PARTIAL),
        "reveal": model.place is not None,
        "remove": own or model.held in (DiskState.DOWNLOADED, DiskState.PARTIAL, DiskState.CONVERTED),
    }
    return [key for key, wanted in offered.items() if wanted]


def _best(model: ModelStatus) -> str | None:
    if model.fit is MemoryFit.TOO_LARGE:
        return "convert" if _fitting_conversion(model) else None
    return "play" if model.ready else None if model.held is DiskState.LOST else "download"


def _fitting_conversion(model: ModelStatus) -> int | None:
    """The model's size in bytes at 4 bits, if it fits in memory at that size but not as it is."""
    if model.convertible and model.size and model.fit is not MemoryFit.FITS:
        smaller = estimate(model.size, 4)
        return smaller if machine.fit(smaller) is MemoryFit.FITS else None
    return None
