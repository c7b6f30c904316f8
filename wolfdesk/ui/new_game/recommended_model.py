"""The welcome's card for the model that suits this machine, and its download."""

import asyncio
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QProgressBar

from wolfdesk.inference.machine import GIGABYTE, amount
from wolfdesk.inference.models import hub
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.lobby import Lobby, PersonSeat, Setup
from wolfdesk.ui import theme
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.controls import Button, Label
from wolfdesk.ui.new_game.card import Card
from wolfdesk.ui.session.game_thread import BackgroundTask


async def _recommend(lobby: Lobby, _: object) -> tuple[Entry, bool]:
    """The model, and whether it is here already. The network is not asked."""
    entry = lobby.catalogue.default()
    return entry, bool(entry.on_server or entry.folder or await asyncio.to_thread(hub.on_disk, entry))


async def _fetch(entry: Entry, lobby: Lobby, progress: Callable[[object], None]) -> None:
    if download := await lobby.pool.missing(entry):
        await lobby.pool.download(download, lambda done, total: progress((done, total)))


class Recommended(Card):
    def __init__(self, app: AppContext) -> None:
        super().__init__(app.say("welcome.model"), app.say("welcome.looking"))
        self._app, self._say = app, app.say
        self._entry: Entry | None = None
        self._here = False
        self._task: BackgroundTask | None = None
        self._tenths = 0
        self.facts = Label("", 14, theme.GOLD, bold=True)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName(self._say("prepare.downloading"))
        self.download = Button(self._say("prepare.agree"), self._download, "primary")
        self.cancel = Button(self._say("prepare.cancel"), self._cancel)
        self.sit = Button(self._say("form.sit"), partial(self._play, PersonSeat()), "primary")
        self.watch = Button(self._say("form.watch"), partial(self._play, None))
        self.others = Button(self._say("welcome.others"), lambda: app.screen_wanted.emit("models"))
        # The download goes on behind a game with the bots, when this card is out of reach.
        self.stop = app.command("file", self._say("welcome.stop"))
        self.stop.triggered.connect(self._cancel)
        self.column.insertWidget(1, self.facts)
        self.column.addWidget(self.progress)
        self.end_with(self.download, self.cancel, self.sit, self.watch, self.others)
        self._show()
        self._look()
        app.catalogue_changed.connect(self._look)

    def _look(self) -> None:
        # The new-game form reads the same catalogue, and it shows the dialog if that cannot be read.
        task = self._app.games.run_task(_recommend)
        task.done.connect(self._found)
        task.failed.connect(lambda failure: self.text.setText(failure.worded(self._say)))

    def _found(self, found: tuple[Entry, bool]) -> None:
        if not self._task:
            self._entry, self._here = found
            self._show()

    def _show(self) -> None:
        say, entry, busy = self._say, self._entry, self._task is not None
        for widget in (self.progress, self.cancel, self.stop):
            widget.setVisible(busy)
        for button in (self.sit, self.watch):
            button.setVisible(self._here)
        self.others.setVisible(not self._here and not busy)
        self.download.setVisible(entry is not None and not self._here and not busy)
        self.facts.setVisible(entry is not None)
        if entry is None:
            return
        size = amount(entry.gigabytes * GIGABYTE) if entry.gigabytes else ""
        self.facts.setText(" · ".join(filter(None, (entry.name, size))))
        self.download.setText(say("welcome.download", size=size) if size else say("prepare.agree"))
        key = "meanwhile" if busy else "here" if self._here else "fetch"
        text = say("welcome.served" if entry.on_server else f"welcome.{key}")
        if say.language not in entry.languages and not busy:
            text = say("welcome.foreign", text=text, language=say(f"language.{entry.languages[0]}"))
        self.text.setText(text)

    def _download(self) -> None:
        self._task = self._app.run_task(partial(_fetch, self._entry)) if self._entry else None
        if self._task:
            self._task.progressed.connect(self._progressed)
            self._task.done.connect(self._arrived)
            self._task.ended.connect(self._ended)
            self._tenths = 0
            self.progress.setRange(0, 0)
            self._show()
            self.cancel.setFocus()

    def _progressed(self, bytes_: tuple[int, int]) -> None:
        assert self._entry
        done, total = bytes_
        text = self._say("prepare.progress", name=self._entry.name, done=amount(done), size=amount(total))
        self.facts.setText(text)
        self.progress.setRange(0, 1000)
        self.progress.setValue(1000 * done // max(1, total))
        before, self._tenths = self._tenths, self.progress.value() // 100
        if self._tenths > before and not self.isVisible():
            self._app.announced.emit(text)

    def _arrived(self) -> None:
        assert self._entry
        self._here = True
        self._app.announced.emit(self._say("welcome.arrived", name=self._entry.name))
        self._app.catalogue_changed.emit()

    def _ended(self) -> None:
        focused, self._task = self.cancel.hasFocus(), None
        self._show()
        if focused:
            (self.sit if self._here else self.download).setFocus()

    def _cancel(self) -> None:
        if self._task:
            self._task.cancel()

    def _play(self, person: PersonSeat | None) -> None:
        assert self._entry
        spoken = self._entry.languages
        language = self._say.language if self._say.language in spoken else spoken[0]
        self._app.play_wanted.emit(Setup(model=self._entry.name, person=person, language=language))
