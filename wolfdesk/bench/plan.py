"""The base class of a run's plan, and the catalogue entries that a plan stores.

A run's folder may be shared, so a server's address and key come only from the user's catalogue.
"""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel

from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.files import fold, validated
from wolfdesk.game.holder import ModelUsed
from wolfdesk.game.view import Language
from wolfdesk.inference.models.catalogue import BOTS, Catalogue, Entry, own_file
from wolfdesk.language.phrases import LANGUAGES, system_language

ADDRESS = {"base_url", "api_key_env", "timeout"}


class RunPlan(BaseModel, frozen=True):
    """A run's settings with every default filled in and every file read, as its manifest stores them."""

    @property
    @abstractmethod
    def title(self) -> str:
        """The names of the models or contestants, for a list of runs."""

    @abstractmethod
    def entries(self, recorded: Mapping[Any, ModelUsed]) -> Mapping[Any, Entry]:
        """The models that the run loads, each pinned to the revision in `recorded` if it is there."""


def default_language(entries: Sequence[Entry], own: Language | None) -> Language:
    """`own` or the system's language, unless only the other language is spoken by every model."""
    own = own or system_language()
    return next((each for each in (own, *LANGUAGES) if all(each in e.languages for e in entries)), own)


def is_bot(name: str) -> bool:
    return fold(name).partition(":")[0].strip() in BOTS


def without_address(entry: Entry) -> dict[str, Any]:
    """An entry as a run stores it."""
    return entry.model_dump(mode="json", exclude=ADDRESS, exclude_none=True)


def with_address(stored: Mapping[str, Any]) -> dict[str, Any]:
    """A stored entry's keys, with a server's address from the user's catalogue and never from the run."""
    keys = {key: value for key, value in stored.items() if key not in ADDRESS}
    return keys if keys.get("backend") == "mlx" else keys | own_entry(keys).model_dump(include=ADDRESS)


def restored(stored: Mapping[str, Any], recorded: ModelUsed | None, source: Message) -> Entry:
    """A stored entry, with the revision and context that the run first loaded. `source` is for errors."""
    keys = with_address(stored) | {"resumed": recorded is not None}
    if recorded and keys["backend"] == "mlx":
        keys |= {"context": recorded.context, "revision": recorded.revision or keys.get("revision")}
    return validated(Entry, keys, source)


def own_entry(stored: Mapping[str, object]) -> Entry:
    """The entry in the user's catalogue for a server's model that a run has stored."""
    name, backend, model = (stored.get(key) for key in ("name", "backend", "model"))
    for own in Catalogue.load().entries:
        if (own.name, own.backend, own.model) == (name, backend, model):
            return own
    raise WolfdeskError(
        "bench.server_not_in_catalogue", model=model, file=own_file(), name=name, backend=backend
    )
