"""The dialog that confirms removing a model, and says what is deleted and how much space is freed."""

import asyncio

from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget

from wolfdesk.inference.machine import amount
from wolfdesk.inference.models import removal
from wolfdesk.inference.models.removal import Removal
from wolfdesk.lobby import Lobby
from wolfdesk.ui import theme
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.controls import Button, Label
from wolfdesk.ui.models import captions
from wolfdesk.ui.models.base_dialog import BaseDialog
from wolfdesk.ui.session.game_thread import SendProgress


class RemoveDialog(BaseDialog):
    def __init__(self, app: AppContext, planned: Removal) -> None:
        super().__init__(app, app.say("models_remove.title", name=planned.entry.name))
        say, entry, size = self.say, planned.entry, amount(planned.frees)
        unrecorded = planned.unrecorded_list()
        show = {
            "unlists": planned.unlists,
            "conversion": planned.deletes and entry.folder,
            "download": planned.deletes and not entry.folder,
            "stays": planned.stays_for,
            "untouched": entry.folder and not (planned.deletes or planned.stays_for),
            "key": planned.forgets_key,
            "games": True,
            "unrecorded": unrecorded,
        }
        lines = (say(f"models_remove.{key}", size=size, other=planned.stays_for) for key in show if show[key])
        self.summary = Label("\n".join(lines))
        self.files = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.files.setPlainText("\n".join(f"{name} · {amount(size)}" for name, size in unrecorded))
        self.files.setAccessibleName(say("models_remove.files"))
        self.files.setFixedHeight(110)
        self.agree = QCheckBox(say("models_remove.agree"))
        parts: list[QWidget] = [self.summary, *([self.files, self.agree] if unrecorded else [])]
        if place := planned.with_unrecorded().deletes or entry.folder:
            parts.append(Label(captions.breakable(captions.short(place)), 12, theme.MUTED))
        self._planned = planned
        self.remove = Button("", lambda: self._remove(self._chosen()), "destroy")
        buttons = [self.remove]
        if planned.deletes and planned.unlists:
            keep = Button(say("models_remove.keep"), lambda: self._remove(planned.keeping_files()))
            buttons.insert(0, keep)
        self.agree.toggled.connect(self._update_button)
        self._update_button()
        self.lay_out(*parts, buttons=buttons)
        # Enter must not delete.
        self.leave.setDefault(True)
        self.leave.setFocus()

    def _chosen(self) -> Removal:
        return self._planned.with_unrecorded() if self.agree.isChecked() else self._planned

    def _update_button(self) -> None:
        chosen = self._chosen()
        has_effect = bool(chosen.deletes or chosen.unlists)
        key = "unlist" if chosen.unlists and not chosen.deletes else "delete"
        size = amount((chosen if has_effect else chosen.with_unrecorded()).frees)
        self.remove.setText(self.say(f"models_remove.{key}", size=size))
        self.remove.setEnabled(has_effect)
        self.remove.setObjectName("destroy" * has_effect)
        self.remove.style().polish(self.remove)

    def _remove(self, planned: Removal) -> None:
        app = self.app

        async def work(lobby: Lobby, _: SendProgress) -> None:
            if planned.deletes:
                # Unload models, or one created later in this folder would be mistaken for the loaded one.
                await lobby.pool.load([], 0)
            await asyncio.to_thread(removal.carry_out, planned)

        news = "models_news.freed" if planned.deletes else "models_news.removed"
        text = self.say(news, name=planned.entry.name, size=amount(planned.frees))
        # Deleting files reserves the models, since a game or a benchmark may be about to read them.
        task = app.run_task(work, models=planned.deletes is not None)
        task.done.connect(lambda _: app.announced.emit(text))
        task.ended.connect(app.catalogue_changed)
        self.accept()
