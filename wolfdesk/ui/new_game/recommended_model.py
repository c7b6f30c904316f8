"""The welcome screen's card that recommends a model for this machine and downloads it."""

import asyncio
from functools import partial

from wolfdesk.inference.machine import GIGABYTE, amount
from wolfdesk.inference.models import hub
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.lobby import Lobby, PersonSeat, Setup
from wolfdesk.ui import theme
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.controls import Button, Label, ProgressBar
from wolfdesk.ui.models.jobs import Jobs
from wolfdesk.ui.new_game.card import Card


async def _recommend(lobby: Lobby, _: object) -> tuple[Entry, bool]:
    """The default model, and whether it is ready to play. The network is not used."""
    entry = lobby.catalogue.default()
    return entry, bool(entry.on_server or entry.folder or await asyncio.to_thread(hub.on_disk, entry))


class Recommended(Card):
    def __init__(self, app: AppContext) -> None:
        super().__init__(app.say("welcome.model"), app.say("welcome.looking"))
        self._app, self._say = app, app.say
        self._entry: Entry | None = None
        self._ready = False
        self._jobs = Jobs(app)
        self._tenths = 0
        self.facts = Label("", 14, theme.GOLD, bold=True)
        self.progress = ProgressBar(self._say("prepare.downloading"))
        self.download = Button(self._say("prepare.agree"), self._download, "primary")
        self.cancel = Button(self._say("prepare.cancel"), self._cancel)
        self.sit = Button(self._say("form.sit"), partial(self._play, PersonSeat()), "primary")
        self.watch = Button(self._say("form.watch"), partial(self._play, None))
        self.others = Button(self._say("welcome.others"), lambda: app.screen_wanted.emit("models"))
        # A menu item can stop the download during a game with the bots, when this card is hidden.
        self.stop = app.command("file", self._say("welcome.stop"))
        self.stop.triggered.connect(self._cancel)
        self.column.insertWidget(1, self.facts)
        self.column.addWidget(self.progress)
        self.end_with(self.download, self.cancel, self.sit, self.watch, self.others)
        self._show()
        self._reload()
        app.catalogue_changed.connect(self._reload)
        self._jobs.changed.connect(self._job_changed)
        self._jobs.downloaded.connect(self._arrived)

    @property
    def _busy(self) -> bool:
        return bool(self._jobs.progress)

    def _reload(self) -> None:
        # No error dialog here: the new-game form reads the same catalogue and shows one itself.
        task = self._app.games.run_task(_recommend)
        task.done.connect(self._found)
        task.failed.connect(lambda failure: self.text.setText(failure.worded(self._say)))

    def _found(self, found: tuple[Entry, bool]) -> None:
        if not self._busy:
            self._entry, self._ready = found
            self._show()

    def _show(self) -> None:
        say, entry, busy = self._say, self._entry, self._busy
        for widget in (self.progress, self.cancel, self.stop):
            widget.setVisible(busy)
        for button in (self.sit, self.watch):
            button.setVisible(self._ready)
        self.others.setVisible(not self._ready and not busy)
        self.download.setVisible(entry is not None and not self._ready and not busy)
        self.facts.setVisible(entry is not None)
        if entry is None:
            return
        size = amount(entry.gigabytes * GIGABYTE) if entry.gigabytes else ""
        self.facts.setText(" · ".join(filter(None, (entry.name, size))))
        self.download.setText(say("welcome.download", size=size) if size else say("prepare.agree"))
        key = "meanwhile" if busy else "here" if self._ready else "fetch"
        text = say("welcome.served" if entry.on_server else f"welcome.{key}")
        if say.language not in entry.languages and not busy:
            text = say("welcome.foreign", text=text, language=say(f"language.{entry.languages[0]}"))
        self.text.setText(text)

    def _download(self) -> None:
        if self._entry:
            self._tenths = 0
            self._jobs.download(self._entry)
            self._show()
            self.cancel.setFocus()

    def _cancel(self) -> None:
        if self._entry:
            self._jobs.cancel(self._entry.name)

    def _job_changed(self, name: str) -> None:
        if not (progress := self._jobs.progress.get(name)):
            self._ended()
            return
        self.progress.show_share(progress.share)
        if progress.share is not None:
            self.facts.setText(progress.worded(self._say))
            # While this card is hidden, progress is announced in the footer every 10%.
            before, self._tenths = self._tenths, int(progress.share * 10)
            if self._tenths > before and not self.isVisible():
                self._app.announced.emit(self.facts.text())

    def _arrived(self, name: str) -> None:
        self._ready = True
        self._app.announced.emit(self._say("welcome.arrived", name=name))

    def _ended(self) -> None:
        focused = self.cancel.hasFocus()
        self._show()
        if focused:
            (self.sit if self._ready else self.download).setFocus()

    def _play(self, person: PersonSeat | None) -> None:
        assert self._entry
        spoken = self._entry.languages
        language = self._say.language if self._say.language in spoken else spoken[0]
        self._app.play_wanted.emit(Setup(model=self._entry.name, person=person, language=language))
