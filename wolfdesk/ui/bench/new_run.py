"""The dialog that begins a run of any kind."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QScrollArea, QStackedWidget, QWidget

from wolfdesk.bench.kinds import KINDS
from wolfdesk.inference.models.inventory import Inventory
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.bench.forms.form import Begin, RunForm
from wolfdesk.ui.controls import Button, scrolling, set_row
from wolfdesk.ui.failure import caught
from wolfdesk.ui.file_dialogs import TOML, ask_which
from wolfdesk.ui.models.base_dialog import BaseDialog
from wolfdesk.ui.session.game_thread import in_thread


class NewRun(BaseDialog):
    begun = Signal(object)
    """Carries the new `Run`, which has not started yet."""

    def __init__(self, app: AppContext, survey: Inventory) -> None:
        super().__init__(app, app.say("bench_form.title"), 1000)
        say = self.say
        self._survey = survey
        self._built: dict[str, tuple[RunForm, QScrollArea]] = {}
        self._pages = QStackedWidget()
        self._pages.setFixedHeight(min(520, app.window.height() - 240))
        self.tabs = {
            kind: Button(say(f"bench_{kind}.name"), partial(self.turn_to, kind), "leaf") for kind in KINDS
        }
        for tab in self.tabs.values():
            tab.setCheckable(True)
        set_row(tabs := QWidget(), *self.tabs.values(), None)
        self.file = Button(say("bench_form.file"), self._ask_file)
        self.start = Button(say("bench_form.start"), lambda: self._begin(self.form.read), "primary")
        self.lay_out(tabs, self._pages, buttons=[self.file, self.start])
        last = str(app.preferences.value("bench/kind", ""))
        self.turn_to(last if last in KINDS else next(iter(KINDS)))
        self.start.setFocus()

    def turn_to(self, kind: str) -> None:
        if kind not in self._built:
            scroller = scrolling(form := RunForm(self.app, self._survey, KINDS[kind]))
            self._pages.addWidget(scroller)
            self._built[kind] = form, scroller
            self._keep_buttons_last()
        self.form, page = self._built[kind]
        self._pages.setCurrentWidget(page)
        self.file.setVisible(bool(KINDS[kind].example))
        for each, tab in self.tabs.items():
            tab.setChecked(each == kind)
        self.tell("")

    def _keep_buttons_last(self) -> None:
        """Moves the buttons to the end of the tab order, after the fields of a newly built form."""
        last: QWidget | None = self.previousInFocusChain()
        while last and not last.focusPolicy() & Qt.FocusPolicy.TabFocus:
            last = last.previousInFocusChain()
        for button in (self.file, self.leave, self.start):
            QWidget.setTabOrder(last or self, button)
            last = button

    def _ask_file(self) -> None:
        def chosen(name: str) -> None:
            self._begin(lambda: partial(self.form.from_file, Path(name)))

        ask_which(self, self.file.text(), TOML, chosen)

    def _begin(self, read: Callable[[], Begin]) -> None:
        with caught(lambda failure: self.tell(failure.worded(self.say), fault=True)):
            begin = read()
            self.run(in_thread(begin), self._hand_over)

    def _hand_over(self, run: object) -> None:
        self.app.preferences.setValue("bench/kind", self.form.kind)
        self.begun.emit(run)
        self.accept()
