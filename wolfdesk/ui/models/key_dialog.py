"""Putting a server's key into the system keychain, or taking it out."""

import asyncio

from PySide6.QtWidgets import QWidget

from wolfdesk.inference.catalogue import Entry
from wolfdesk.inference.servers import address, keys
from wolfdesk.ui import theme
from wolfdesk.ui.controls import Button, Label, fields
from wolfdesk.ui.hall import Hall
from wolfdesk.ui.models.sheet import Sheet, line


class KeyDialog(Sheet):
    def __init__(self, hall: Hall, entry: Entry) -> None:
        super().__init__(hall, hall.say("models_key.title"), 480)
        self._entry = entry
        self.key = line(self.say("models_key.key"), secret=True)
        fields(form := QWidget(), [self.key])
        about = Label(self.say("models_key.about", server=address.origin(entry.base_url)), 12, theme.MUTED)
        forget = Button(self.say("models_key.forget"), self._forget)
        self.lay_out(
            about, form, buttons=[forget, Button(self.say("models_key.keep"), self._keep, "primary")]
        )
        self.key.setFocus()

    def _keep(self) -> None:
        typed = self.key.text()
        self.run(lambda *_: asyncio.to_thread(keys.store, self._entry, typed), lambda _: self._close("kept"))

    def _forget(self) -> None:
        self.run(
            lambda *_: asyncio.to_thread(keys.forget, self._entry),
            lambda had: self._close("forgotten" if had else "none"),
        )

    def _close(self, news: str) -> None:
        self.hall.announced.emit(self.say(f"models_key.{news}"))
        self.accept()
