"""The dialog that chooses how far to quantize a model, and shows the memory that the result needs."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from wolfdesk.inference import machine
from wolfdesk.inference.machine import amount
from wolfdesk.inference.models import conversion, converted
from wolfdesk.inference.models.conversion import Conversion
from wolfdesk.inference.models.inventory import ModelStatus
from wolfdesk.ui import theme
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.controls import Button, Choice, Label, fields
from wolfdesk.ui.models import captions
from wolfdesk.ui.models.base_dialog import BaseDialog, line
from wolfdesk.ui.models.model_panel import MemoryBar

_DEFAULT_BITS = 4


class ConvertDialog(BaseDialog):
    planned = Signal(object)

    def __init__(self, app: AppContext, model: ModelStatus) -> None:
        super().__init__(app, app.say("models_convert.title", name=model.entry.name))
        say, self._model = self.say, model
        self.bits, self.name = Choice(say("models_convert.bits")), line(say("models_add.name"))
        self.bits.refill(
            [(say(f"models_convert.bits_{bits}"), bits) for bits in conversion.BITS], _DEFAULT_BITS
        )
        self.memory_bar, self.outcome = MemoryBar(), Label("", 12)
        about = [say("models_convert.about", folder=captions.short(converted.default_folder()))]
        if not model.ready:
            size = amount(model.size) if model.size else say("models_convert.unknown")
            about.append(say("models_convert.download", size=size))
        if not machine.has_apple_gpu():
            about.append(say("models_convert.cpu"))
        fields(form := QWidget(), [self.bits, self.name])
        start = Button(say("models_convert.start"), self._plan, "primary")
        self.lay_out(
            Label("\n".join(about), 12, theme.MUTED), form, self.memory_bar, self.outcome, buttons=[start]
        )
        self.bits.currentIndexChanged.connect(self._show_estimate)
        self._show_estimate()

    def _show_estimate(self) -> None:
        bits, size = self.bits.currentData(), self._model.size
        self.name.setPlaceholderText(conversion.usual_name(self._model.entry, bits))
        for widget in (self.memory_bar, self.outcome):
            widget.setVisible(bool(size))
        if size:
            new_size = conversion.estimate(size, bits)
            self.memory_bar.measure(new_size)
            sizes = {"needs": amount(new_size), "room": amount(machine.room())}
            self.outcome.setText(self.say(f"models_memory.{machine.fit(new_size).value}", **sizes))
        self.fit()

    def _plan(self) -> None:
        bits, name = self.bits.currentData(), self.name.text().strip() or None
        self.run(lambda *_: conversion.plan(self._model.entry, bits, name), self._start)

    def _start(self, planned: Conversion) -> None:
        self.planned.emit(planned)
        self.accept()
