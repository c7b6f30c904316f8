"""The dialog that adds a model from Hugging Face, a folder or a server."""

import asyncio
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.checks.trial import Trial, try_out
from wolfdesk.inference.machine import GIGABYTE
from wolfdesk.inference.models import hub, user_catalogue
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.models.folder import LLAMA_SERVER, GgufError
from wolfdesk.inference.pool import Download
from wolfdesk.inference.servers import address, keys
from wolfdesk.lobby import Lobby
from wolfdesk.ui import theme
from wolfdesk.ui.app_context import AppContext
from wolfdesk.ui.controls import Button, Choice, Label, fields
from wolfdesk.ui.file_dialogs import FOLDER, ask_which
from wolfdesk.ui.models import captions
from wolfdesk.ui.models.base_dialog import BaseDialog, line
from wolfdesk.ui.session.game_thread import SendProgress

KINDS = ("hub", "folder", "server")
_SERVERS = {
    "ollama": ("ollama", address.OLLAMA),
    "lm_studio": ("openai", "http://127.0.0.1:1234/v1"),
    "llama_server": ("openai", LLAMA_SERVER),
    "other": ("openai", ""),
}
_LANGUAGES = {"both": ("ja", "en"), "ja": ("ja",), "en": ("en",)}


class AddDialog(BaseDialog):
    added = Signal(str)

    def __init__(self, app: AppContext, kind: str = "hub", model: str = "") -> None:
        super().__init__(app, app.say("models_add.title"))
        say = self.say
        self.kind = kind
        self.tabs = {
            key: Button(say(f"models_add.{key}"), partial(self.turn_to, key), "tab") for key in KINDS
        }
        self.about = Label("", 12, theme.MUTED)
        self.models = {
            "hub": line(say("models_add.hub_id"), "mlx-community/Qwen3-8B-4bit"),
            "folder": line(say("models_add.path"), "~/models/mine"),
            "server": line(say("models_add.served"), "qwen2.5:72b"),
        }
        self.models[kind].setText(model)
        self.program, self.address = Choice(say("models_add.program")), line(say("models_add.address"))
        self.program.refill([(say(f"models_server.{key}"), key) for key in _SERVERS])
        self.address.setPlaceholderText("https://…/v1")
        self.key = line(say("models_add.key"), say("models_add.optional"), secret=True)
        self.token = line(say("models_token.title"), say("models_add.gated_only"), secret=True)
        self.context = line(say("models_add.context"), say("models_add.automatic"))
        self.name = line(say("models_add.name"), say("models_add.automatic"))
        self.languages, self.assist = Choice(say("models_fact.languages")), Choice(say("models_fact.assist"))
        automatic = [(say("models_add.automatic"), "")]
        self.languages.refill(automatic + [(captions.languages(say, v), k) for k, v in _LANGUAGES.items()])
        levels = ("none", "memo", "coach", "script")
        self.assist.refill(automatic + [(say(f"models_assist.{level}"), level) for level in levels])
        self.test = Button(say("models_do.test"), self._test)
        self._pages = {key: QWidget() for key in KINDS}
        self._arrange()
        self.program.currentIndexChanged.connect(self._suggest_address)
        self._suggest_address()
        self.turn_to(kind)

    def turn_to(self, kind: str) -> None:
        self.kind = kind
        for key in KINDS:
            self.tabs[key].setChecked(key == kind)
            self._pages[key].setVisible(key == kind)
        self.test.setVisible(kind == "server")
        self.about.setText(self.say(f"models_add.about_{kind}"))
        self.models[kind].setFocus()
        self.tell("")

    def serve(self, command: str) -> None:
        """Fills in the form for llama-server, and shows the `command` that serves a GGUF file with it."""
        self.turn_to("server")
        self.program.choose("llama_server")
        self.models["server"].setText(self.models["server"].text() or "llama-server")
        self.tell(self.say("models_add.gguf", command=command))

    def submit(self) -> None:
        kind, typed, changes = self.kind, self.models[self.kind].text(), self._changes()
        name, secret = self.name.text().strip(), self.key.text().strip() if kind == "server" else ""
        served, token = self._served(), self.token.text().strip() if kind == "hub" else ""

        async def work(lobby: Lobby, _: SendProgress) -> Entry | GgufError:
            try:
                entry = served() if kind == "server" else lobby.catalogue.find(typed)
                missing = await _look_up(lobby, entry, token)
            except GgufError as gguf:
                return gguf
            if missing:
                changes["gigabytes"] = max(0.001, round(missing.size / GIGABYTE, 3))
            default = user_catalogue.unused(user_catalogue.name_for(entry.name), lobby.catalogue)
            entry = user_catalogue.changed(entry, name=user_catalogue.checked(name or default), **changes)
            if secret:
                await asyncio.to_thread(keys.store_for, entry.base_url, secret)
            return user_catalogue.adopt(entry, entry.name)

        if self._is_filled():
            self.run(work, self._added)

    def _added(self, result: Entry | GgufError) -> None:
        if isinstance(result, GgufError):
            self.serve(result.command)
        else:
            self.added.emit(result.name)
            self.accept()

    def _test(self) -> None:
        served, changes, secret = self._served(), self._changes(), self.key.text().strip()

        async def work(lobby: Lobby, _: SendProgress) -> Trial:
            entry = user_catalogue.changed(served(), **changes)
            return await try_out(
                lobby.pool, entry, self.say.language, keys.typed_in(secret) if secret else None
            )

        def done(trial: Trial) -> None:
            self.tell("\n".join([captions.reply(self.say, trial), *captions.findings(self.say, trial)]))

        if self._is_filled():
            self.run(work, done, "models_stage.testing")

    def _served(self) -> "partial[Entry]":
        backend, _ = _SERVERS[self.program.currentData()]
        return partial(user_catalogue.served, self.models["server"].text(), backend, self.address.text())

    def _changes(self) -> dict[str, object]:
        chosen = {
            "languages": _LANGUAGES.get(self.languages.currentData()),
            "assist": self.assist.currentData(),
            "context": self.context.text().strip().replace(",", ""),
        }
        return {key: value for key, value in chosen.items() if value}

    def _is_filled(self) -> bool:
        for field in (*[self.address] * (self.kind == "server"), self.models[self.kind]):
            if not field.text().strip():
                self.tell(self.say("models_add.empty", field=field.accessibleName()), fault=True)
                field.setFocus()
                return False
        return True

    def _suggest_address(self) -> None:
        self.address.setText(_SERVERS[self.program.currentData()][1])

    def _browse(self) -> None:
        ask_which(self, self.say("models_add.path"), FOLDER, self.models["folder"].setText)

    def _arrange(self) -> None:
        head, common = QWidget(), QWidget()
        tabs = QHBoxLayout(head)
        tabs.setContentsMargins(0, 0, 0, 0)
        for tab in self.tabs.values():
            tabs.addWidget(tab, 1)
        browse = Button(self.say("models_add.browse"), self._browse)
        fields(self._pages["hub"], [self.models["hub"]], [self.token])
        fields(self._pages["folder"], [self.models["folder"]], browse)
        fields(self._pages["server"], [self.program, self.address], [self.models["server"], self.key])
        fields(common, [self.name, self.languages], [self.context, self.assist])
        add = Button(self.say("models_add.add"), self.submit, "primary")
        self.lay_out(head, self.about, *self._pages.values(), common, buttons=[self.test, add])


async def _look_up(lobby: Lobby, entry: Entry, token: str) -> Download | None:
    """Stores a typed token for the lookup to use, and puts the earlier one back if the lookup fails."""
    if not token:
        return await lobby.pool.missing(entry)
    earlier = await asyncio.to_thread(keys.stored_for, hub.endpoint())
    await asyncio.to_thread(keys.store_for, hub.endpoint(), token)
    try:
        return await lobby.pool.missing(entry)
    except WolfdeskError:
        if earlier:
            await asyncio.to_thread(keys.store_for, hub.endpoint(), earlier)
        raise
