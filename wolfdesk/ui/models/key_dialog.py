"""The dialog that stores a server's key or a Hugging Face token in the keychain, or removes it."""

from typing import Literal

from PySide6.QtWidgets import QWidget

from wolfdesk.inference.servers import address, keys
from wolfdesk.ui import theme
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.controls import Button, Label, fields
from wolfdesk.ui.models.base_dialog import BaseDialog, line
from wolfdesk.ui.session.game_thread import in_thread


class KeyDialog(BaseDialog):
    def __init__(self, app: AppContext, kind: Literal["key", "token"], url: str) -> None:
        words = f"models_{kind}"
        super().__init__(app, app.say(f"{words}.title"), 480)
        self._words, self._url = words, url
        self.key = line(self.say(f"{words}.key"), secret=True)
        fields(form := QWidget(), [self.key])
        about = Label(self.say(f"{words}.about", server=address.origin(url)), 12, theme.MUTED)
        forget = Button(self.say(f"{words}.forget"), self._forget)
        self.lay_out(about, form, buttons=[forget, Button(self.say(f"{words}.keep"), self._keep, "primary")])
        self.key.setFocus()

    def _keep(self) -> None:
        url, typed = self._url, self.key.text()
        self.run(in_thread(keys.store_for, url, typed), lambda _: self._close("kept"))

    def _forget(self) -> None:
        self.run(
            in_thread(keys.forget, self._url),
            lambda had: self._close("forgotten" if had else "none"),
        )

    def _close(self, news: str) -> None:
        self.app.announced.emit(self.say(f"{self._words}.{news}"))
        self.accept()
