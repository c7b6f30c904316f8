"""Finds on this machine the models and folders that a saved game names.

An imported game is untrusted, so every name is checked, and nothing here reads a folder or the network.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Literal

from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.files import validated
from wolfdesk.game.holder import Holder, Model, ModelUsed, last_part
from wolfdesk.game.view import Language
from wolfdesk.inference.models.catalogue import Catalogue, Entry, own_file
from wolfdesk.inference.servers.address import origin
from wolfdesk.language.phrases import phrases
from wolfdesk.library.codec import dumps
from wolfdesk.library.safe_text import one_line
from wolfdesk.library.store import GameId
from wolfdesk.paths import home

_REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


@dataclass(frozen=True, order=True)
class Resource:
    """A model or a folder that resuming a game would fetch, read or load."""

    kind: Literal["repository", "folder", "server", "playbooks", "prompts"]
    source: str
    """A Hugging Face id with any revision, a path, or a server's model and address."""
    label: str = ""
    """The game's name for a model. An imported game can give any name, so only `source` is approved."""

    @property
    def key(self) -> str:
        return dumps([self.kind, self.source])

    def worded(self, language: Language) -> str:
        template: str = phrases(language, "imported")["resource"][self.kind]
        return template.format(source=one_line(self.source), label=one_line(self.label))


def resources(game: GameId | None, holders: Iterable[Holder], catalogue: Catalogue) -> list[Resource]:
    """The resources that these holders need, sorted so that the order does not reveal their seats."""

    def needed_by(model: Model) -> Iterator[Resource]:
        for used in filter(None, (model.speaker, model.planner)):
            entry = entry_for(game, used, catalogue)
            if entry.on_server:
                yield Resource("server", f"{entry.model} ({origin(entry.base_url)})", used.name)
            elif entry.folder:
                yield Resource("folder", entry.model, used.name)
            else:
                yield Resource("repository", "@".join(filter(None, (entry.model, entry.revision))), used.name)
        if model.playbooks:
            yield Resource("playbooks", model.playbooks)
        if model.prompts:
            yield Resource("prompts", model.prompts)

    models = (holder for holder in map(located, holders) if isinstance(holder, Model))
    return sorted({resource for model in models for resource in needed_by(model)})


def located(holder: Holder) -> Holder:
    """The holder with absolute folder paths. A bare name, as in an export, is put under the data folder."""
    if not isinstance(holder, Model):
        return holder

    def path(kind: str, folder: str | None) -> str | None:
        if not folder or Path(folder).is_absolute():
            return folder
        return str(home() / kind / (Path(folder).name.strip(".") or kind))

    playbooks, prompts = path("playbooks", holder.playbooks), path("prompts", holder.prompts)
    return replace(holder, playbooks=playbooks, prompts=prompts)


def entry_for(game: GameId | None, used: ModelUsed, catalogue: Catalogue) -> Entry:
    """The entry that loads a saved model. A server's address comes from the catalogue, never from the game.

    `game` is for errors, and is None for a game that is not in the library.
    """
    title = Message("lobby.this_game") if game is None else Message("lobby.game_title", game=game)
    keys = {key: value for key, value in asdict(used).items() if key in Entry.model_fields}
    keys |= {"model": used.source, "resumed": True}
    if used.backend != "mlx":
        own = next((entry for entry in catalogue.entries if entry.name == used.name), None)
        if not (own and own.backend == used.backend and used.source in (own.model, last_part(own.model))):
            raise WolfdeskError(
                "lobby.server_entry_missing",
                title=title,
                source=used.source,
                file=own_file(),
                name=used.name,
                backend=used.backend,
            )
        # Use the server's current context size, so that raising it lets a game that overflowed resume.
        keys |= own.model_dump(include={"model", "revision", "base_url", "api_key_env", "timeout", "context"})
    elif not (Path(used.source).is_absolute() or _REPOSITORY.fullmatch(used.source)):
        # An export keeps only the name of a model's folder.
        found = [entry for entry in catalogue.entries if entry.folder and entry.folder.name == used.source]
        if not found:
            raise WolfdeskError("lobby.model_folder_missing", title=title, source=used.source)
        keys["model"] = min(found, key=lambda entry: entry.name != used.name).model
    return validated(Entry, keys, Message("lobby.saved_model", title=title, name=used.name))
