"""A run's folder may be passed around, so only the user's catalogue says where a server is, and its key."""

from collections.abc import Mapping
from typing import Any

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.models.catalogue import Catalogue, Entry, own_file

ADDRESS = {"base_url", "api_key_env", "timeout"}


def without_address(entry: Entry) -> dict[str, Any]:
    """As a run stores it."""
    return entry.model_dump(mode="json", exclude=ADDRESS, exclude_none=True)


def address_of(stored: Mapping[str, object]) -> dict[str, Any]:
    return own_entry(stored).model_dump(include=ADDRESS)


def own_entry(stored: Mapping[str, object]) -> Entry:
    name, backend, model = (stored.get(key) for key in ("name", "backend", "model"))
    for own in Catalogue.load().entries:
        if (own.name, own.backend, own.model) == (name, backend, model):
            return own
    raise WolfdeskError(
        f"This run uses {model!r} on a server. To go on, give {own_file()} an entry named {name!r} with that "
        f"model and the backend {backend!r}."
    )
