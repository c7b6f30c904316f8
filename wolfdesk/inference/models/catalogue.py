"""The models known by name: the shipped `models.toml`, overlaid by the user's own."""

import difflib
import os
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator

from wolfdesk.errors import InvalidValueError, Message, WolfdeskError
from wolfdesk.files import fold, read_toml, validated
from wolfdesk.inference import machine
from wolfdesk.inference.models import folder
from wolfdesk.inference.servers import address
from wolfdesk.paths import CATALOGUE, home

BOTS = ("random", "logic")
_HUB_ID = re.compile(r"(?:https?://(?:huggingface|hf)\.co/)?(\w[\w.-]*/\w[\w.-]*)(?:/tree/main)?/?", re.ASCII)
# A link to one file of a repository, or llama.cpp's and Ollama's way to name one.
_HUB_GGUF = re.compile(
    r"(?:https?://)?(?:(?:huggingface|hf)\.co/)?(\w[\w.-]*/\w[\w.-]*)"
    r"(?:/(?:blob|resolve)/\S+\.gguf(?:\?\S*)?|(?<=gguf):\w+)",
    re.ASCII | re.IGNORECASE,
)


class Entry(BaseModel):
    """A model and its default settings."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, hide_input_in_errors=True)

    name: str = Field(min_length=1)
    model: str = Field(pattern=r"^[^\x00-\x1f]+$")
    """A Hugging Face id, an absolute folder, or a server's name for the model."""
    revision: str | None = None
    borrowed: bool = Field(default=False, exclude=True)
    """Whether another program downloaded its files, so that removing the entry leaves them."""
    resumed: bool = Field(default=False, exclude=True)
    """Whether a saved game or run continues with it. `thinking` is then allowed even if it cannot think."""
    backend: Literal["mlx", "ollama", "openai"] = "mlx"
    base_url: str = Field(default="", validate_default=True, repr=False)
    api_key_env: str | None = Field(default=None, repr=False)
    timeout: float = Field(default=300, gt=0, le=86_400)
    """The seconds for which a server may send nothing, before its first token or between two."""
    gigabytes: float | None = Field(default=None, gt=0)
    default_from: int | None = Field(default=None, ge=0)
    """The least memory, in GiB, at which a Mac defaults to this model. 0 is the default with no Apple GPU."""
    languages: tuple[Literal["ja", "en"], ...] = Field(default=("ja", "en"), min_length=1)
    context: int | None = Field(default=None, gt=0)
    """The usable context, in tokens. None means the model's own."""
    assist: Literal["none", "memo", "coach", "script"] = "memo"
    rounds: int | None = Field(default=None, ge=1, le=10)
    speech_tokens: int = Field(default=240, ge=1, le=4096)
    thought_tokens: int | None = Field(default=None, ge=1, le=4096)
    """None means the same as `speech_tokens`."""
    temperature: float = Field(default=0.7, ge=0, le=5)
    top_p: float = Field(default=0.95, gt=0, le=1)
    repetition_penalty: float = Field(default=1.05, ge=1, le=2)
    thinking: bool = False
    draft: str | None = Field(default=None, exclude=True)
    """The name, Hugging Face id or absolute folder of a small model that guesses this one's tokens."""

    @field_validator("backend", "assist", "languages", mode="before")
    @classmethod
    def _fold_case(cls, value: object) -> object:
        if isinstance(value, list | tuple):
            return [cls._fold_case(item) for item in value]
        return fold(value) if isinstance(value, str) else value

    @field_validator("revision")
    @classmethod
    def _check_revision(cls, revision: str | None) -> str | None:
        if revision is not None and not re.fullmatch(
            r"\w[\w-]*([./]\w[\w-]*)*", revision := revision.strip()
        ):
            raise InvalidValueError("models.bad_revision")
        return revision

    @field_validator("base_url")
    @classmethod
    def _check_base_url(cls, typed: str, info: ValidationInfo) -> str:
        backend = info.data.get("backend")
        if backend == "mlx" and typed:
            raise InvalidValueError("models.address_without_server")
        if backend in ("mlx", None):
            return ""
        return address.checked(typed or (address.OLLAMA if backend == "ollama" else ""), backend)

    @field_validator("api_key_env")
    @classmethod
    def _check_key_variable(cls, typed: str | None) -> str | None:
        if typed is None:
            return None
        variable = unicodedata.normalize("NFKC", typed).strip().removeprefix("$")
        if not re.fullmatch(r"[A-Za-z_]\w*", variable, re.ASCII):
            raise InvalidValueError("models.bad_key_variable")
        return variable

    @field_validator(
        "context",
        "rounds",
        "speech_tokens",
        "thought_tokens",
        "temperature",
        "top_p",
        "timeout",
        mode="before",
    )
    @classmethod
    def _check_number(cls, value: object) -> object:
        if isinstance(value, bool):
            raise InvalidValueError("models.not_a_number")
        return fold(value) if isinstance(value, str) else value

    @property
    def on_server(self) -> bool:
        return self.backend != "mlx"

    @property
    def folder(self) -> Path | None:
        """The user's own folder. None for a model from Hugging Face or on a server."""
        return Path(self.model) if Path(self.model).is_absolute() and not self.on_server else None


def own_file() -> Path:
    return home() / "models.toml"


@dataclass(frozen=True)
class Catalogue:
    entries: tuple[Entry, ...]
    own: frozenset[str] = frozenset()
    """The names that only the user's file has."""
    chosen: str | None = None
    """The name that the user's file makes the default."""
    wired: bool = False
    """Whether the user's file asks for a Mac's memory to be wired."""

    @classmethod
    def shipped(cls) -> Self:
        return cls(()).overlaid(read_toml(CATALOGUE), CATALOGUE)

    @classmethod
    def load(cls) -> Self:
        path = own_file()
        return cls.shipped().overlaid(read_toml(path) if os.path.lexists(path) else {}, path)

    def overlaid(self, document: Mapping[str, Any], path: Path) -> Self:
        """This catalogue plus a file's entries. An entry with a known name and model is merged key by key."""
        document = _fold_keys(document, path)
        tables, chosen = document.pop("models", {}), document.pop("default", None)
        if not isinstance(wired := document.pop("wired", False), bool):
            raise WolfdeskError("models.wired_not_boolean", path=path)
        if document or not isinstance(tables, dict):
            raise WolfdeskError("models.misplaced_key", path=path, key=next(iter(document), "models"))
        entries = {entry.name: entry for entry in self.entries}
        known, seen = set(entries), set()
        for name, table in _entry_tables(tables, path):
            place = f"{path}, [models.{name}]"
            if name in seen:
                raise WolfdeskError("models.entry_twice", place=place)
            seen.add(name)
            entries[name] = _entry(name, _fold_keys(table, place), entries.get(name), path.parent, place)
        entries = {name: _with_draft_resolved(entry, entries, path) for name, entry in entries.items()}
        for one, other in combinations((entry for entry in entries.values() if entry.draft), 2):
            if one.model == other.model and one.draft != other.draft:
                raise WolfdeskError("models.two_drafts", path=path, one=one.name, other=other.name)
        if chosen is not None and (chosen := fold(str(chosen))) not in entries:
            raise WolfdeskError("models.unknown_default", path=path, name=chosen, names=", ".join(entries))
        return type(self)(tuple(entries.values()), frozenset(seen - known), chosen, wired)

    def default(self) -> Entry:
        """The user's chosen model, or else the one with the highest `default_from` that this machine has."""
        if self.chosen:
            return self.find(self.chosen)
        gibibytes = round(machine.memory() / 2**30) if machine.has_apple_gpu() else 0
        tiers = {entry.default_from: entry for entry in self.entries}
        return tiers[max((tier for tier in tiers if tier is not None and tier <= gibibytes), default=0)]

    def find(self, text: str) -> Entry:
        """The entry for a catalogue name, a Hugging Face id or a folder. A server is found only by name."""
        typed = fold(text)
        if typed in BOTS:
            raise WolfdeskError("models.is_a_bot", name=typed)
        for entry in self.entries:
            if entry.name == typed:
                return entry
        if gguf := _HUB_GGUF.fullmatch(unicodedata.normalize("NFKC", text).strip()):
            raise folder.GgufError(Message("models.gguf_link", model=gguf[1]), gguf[1])
        model = source(text, Path.cwd())
        if model is None:
            raise WolfdeskError("models.unknown", name=text.strip(), guess=self._suggestion(typed))
        if Path(model).is_absolute():
            folder.check(Path(model))
        for entry in (entry for entry in self.entries if not entry.on_server):
            if entry.model == model or (not entry.folder and fold(entry.model) == fold(model)):
                return entry
        return Entry(name=Path(model).name, model=model)

    def draft_for(self, entry: Entry) -> Entry | None:
        """The draft model of a local model. Entries that share weights share it."""
        own = next((each for each in self.entries if each.draft and each.model == entry.model), None)
        try:
            return self.find(own.draft) if own and own.draft else None
        except WolfdeskError as error:
            raise WolfdeskError("models.unusable_draft", name=(own or entry).name, cause=error) from error

    def _suggestion(self, typed: str) -> Message | str:
        names = {fold(Path(entry.model).name): entry.name for entry in self.entries}
        names |= {name: name for name in (*BOTS, *(entry.name for entry in self.entries))}
        near = [name for name in names if typed and name.startswith(typed)]
        near = near or difflib.get_close_matches(typed, names, n=2)
        if not near:
            return ""
        guesses: list[object] = list(dict.fromkeys(names[name] for name in near))
        either = reduce(lambda first, second: Message("models.either", first=first, second=second), guesses)
        return Message("models.did_you_mean", names=either)


def source(text: str, base: Path) -> str | None:
    """The absolute path or Hugging Face id that `text` spells, or None. A relative path starts at `base`."""
    text = text.strip()
    if not text or "\0" in text:
        return None
    path = base / os.path.expanduser(text)  # noqa: PTH111 - Path.expanduser raises on an unknown user.
    if text.startswith(("/", "~", ".")) or text.lower().endswith(".gguf") or os.path.lexists(path):
        return os.path.normpath(path)
    hub_id = _HUB_ID.fullmatch(unicodedata.normalize("NFKC", text))
    return hub_id[1] if hub_id else None


def _entry(name: str, table: dict[str, Any], known: Entry | None, base: Path, place: str) -> Entry:
    if name in BOTS:
        raise WolfdeskError("models.entry_has_bot_name", place=place, name=name)
    if "name" in table:
        raise WolfdeskError("models.name_in_entry", place=place)
    if "wired" in table:
        raise WolfdeskError("models.wired_in_entry", place=place)
    if table.keys() & {"api_key", "apikey", "key", "token"}:
        raise WolfdeskError("models.key_in_file", place=place, name=name)
    on_server = fold(str(table.get("backend", "mlx"))) != "mlx" or "base_url" in table
    if isinstance(table.get("languages"), str):
        table["languages"] = [table["languages"]]
    if isinstance(typed := table.get("model"), str):
        table["model"] = typed.strip() if on_server else source(typed, base)
        if table["model"] is None:
            raise WolfdeskError("models.bad_source", place=place, model=typed)
    if known and not on_server and fold(str(table.get("model", known.model))) == fold(known.model):
        table = known.model_dump() | table | {"model": known.model}
    elif known:
        table.setdefault("default_from", known.default_from)
    if "model" not in table:
        raise WolfdeskError("models.no_server_model" if on_server else "models.no_local_model", place=place)
    return validated(Entry, table | {"name": name}, place)


def _with_draft_resolved(entry: Entry, entries: Mapping[str, Entry], path: Path) -> Entry:
    """The entry with its `draft` as a known name, a Hugging Face id or an absolute folder."""
    if entry.draft is None:
        return entry
    place, named = f"{path}, [models.{entry.name}]", entries.get(fold(entry.draft))
    if entry.on_server or (named and named.on_server):
        raise WolfdeskError("models.draft_on_server", place=place)
    draft = named.name if named else source(entry.draft, path.parent)
    if draft is None or draft.lower().endswith(".gguf"):
        raise WolfdeskError("models.bad_draft", place=place, draft=entry.draft)
    if fold(named.model if named else draft) == fold(entry.model):
        raise WolfdeskError("models.own_draft", place=place)
    return entry.model_copy(update={"draft": draft})


def _fold_keys(table: Mapping[str, Any], place: object) -> dict[str, Any]:
    folded: dict[str, Any] = {}
    for key, value in table.items():
        plain = re.sub("[- ]", "_", fold(key))
        if plain not in folded:
            folded[plain] = value
        elif isinstance(value, dict) and isinstance(folded[plain], dict) and not value.keys() & folded[plain]:
            folded[plain] = folded[plain] | value
        else:
            raise WolfdeskError("models.key_twice", place=place, key=key)
    return folded


def _entry_tables(
    tables: Mapping[str, Any], path: Path, stem: str = ""
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each entry's name and keys. TOML reads an unquoted [models.qwen3.5] as one table inside another."""
    for key, table in tables.items():
        name = stem + fold(key)
        if not isinstance(table, dict):
            raise WolfdeskError("models.needs_heading", path=path, key=key)
        inner = {part: value for part, value in table.items() if isinstance(value, dict)}
        if not inner or len(inner) < len(table):
            yield name, {part: value for part, value in table.items() if part not in inner}
        yield from _entry_tables(inner, path, f"{name}.")
