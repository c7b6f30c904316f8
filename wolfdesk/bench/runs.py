"""A run: a folder with a benchmark's settings and its results so far.

`runs/N/manifest.json` is written once. `results.jsonl` gains a line for each result, and no line is ever
changed. A line without its newline is ignored, so a crash at any moment is safe. A key is used again only
after `prompts.json` has listed its earlier line as superseded.
"""

import fcntl
import json
import os
import platform
import re
import shutil
import tempfile
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any, Literal, Self

from pydantic import BaseModel, RootModel

from wolfdesk.atomic_write import atomic_write
from wolfdesk.bench.file_hashes import shipped_prompts, weights
from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.files import Schema, fold, validated
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.paths import home

VERSION = 2
"""Version 2 adds mixed tables, forfeits and minimal pairs, which an older Wolfdesk would score wrongly."""
_LOCK_WAIT_SECONDS = 0.5
"""How long to wait for the lock, which `Run.status` holds briefly."""


class Manifest(BaseModel, frozen=True):
    format: Literal["wolfdesk-run"]
    version: int
    kind: str
    title: str
    """The names of what is compared, for a list of runs."""
    created: datetime
    wolfdesk: str
    machine: str
    settings: dict[str, Any]
    """The kind's `RunPlan`."""


class _PromptsRecord(BaseModel, frozen=True):
    """The contents of `prompts.json`. A run from 0.2.0 has no such file."""

    digest: str = ""
    """The digest of the shipped prompts and playbooks with which the run was last resumed."""
    superseded: tuple[int, ...] = ()
    """The numbers of the lines in `results.jsonl` that no longer count."""


class ResultWriter:
    """Appends a run's results. It comes from `Run.writing`, and one process has it at a time."""

    def __init__(self, file: IO[bytes], keys: set[str], run: "Run") -> None:
        self._file, self._keys, self._run = file, keys, run

    def __contains__(self, key: str) -> bool:
        return key in self._keys

    def __len__(self) -> int:
        return len(self._keys)

    def append(self, key: str, result: Mapping[str, Any]) -> None:
        """Writes a result and syncs it to disk. Does nothing if the key already has a result."""
        if key in self._keys:
            return
        line = json.dumps({"key": key, "result": result}, separators=(",", ":"), allow_nan=False)
        with _folder_errors(self._run.folder):
            unwritten = line.encode() + b"\n"
            while unwritten:
                unwritten = unwritten[self._file.write(unwritten) :]
            os.fsync(self._file.fileno())
        self._keys.add(key)

    def check_folders(self, entries: Iterable[Entry]) -> None:
        """Raises if a model's folder has changed since the run's first result. It hashes all the weights."""
        path = self._run.folder / "folders.json"
        models = {str(place): entry for place, entry in enumerate(entries)}
        now = {key: weights(e.folder) for key, e in models.items() if e.folder and e.folder.is_dir()}
        before = (
            validated(RootModel[dict[str, str]], _parsed(path), path).root if self and path.exists() else {}
        )
        for key in now.keys() & before.keys():
            if now[key] != before[key]:
                raise WolfdeskError("bench.model_changed", name=models[key].name)
        if now.keys() - before.keys():
            with _folder_errors(self._run.folder), atomic_write(path) as draft:
                draft.write_text(json.dumps(before | now), encoding="utf-8")

    @property
    def prompts_changed(self) -> bool:
        """Whether the shipped prompts and playbooks differ from those of the last call of `supersede`."""
        return self._run._prompts().digest != shipped_prompts()

    def supersede(self, keys: Collection[str]) -> None:
        """Sets these results aside, to be done again with the present prompts. Their lines are kept."""
        lines = [number for number, key, _ in self._run._lines() if key in keys]
        record = _PromptsRecord(
            digest=shipped_prompts(), superseded=(*self._run._prompts().superseded, *lines)
        )
        with _folder_errors(self._run.folder), atomic_write(self._run.folder / "prompts.json") as draft:
            draft.write_text(record.model_dump_json(), encoding="utf-8")
        self._keys.difference_update(keys)

    def finish(self) -> None:
        """Marks the run as having nothing left to do."""
        with _folder_errors(self._run.folder):
            (self._run.folder / "finished").touch()


@dataclass(frozen=True)
class Run:
    id: int
    folder: Path
    manifest: Manifest

    @classmethod
    def create(cls, kind: str, title: str, settings: Mapping[str, Any]) -> Self:
        """Makes the next numbered folder. `settings` is anything that JSON can hold."""
        manifest = Manifest(
            format="wolfdesk-run",
            version=VERSION,
            kind=kind,
            title=title,
            created=datetime.now(UTC).replace(microsecond=0),
            wolfdesk=version("wolfdesk"),
            machine=f"{platform.system()} {platform.machine()}, Python {platform.python_version()}",
            settings=dict(settings),
        )
        with _folder_errors(_root()):
            _root().mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".", dir=_root()) as scratch:
                with atomic_write(Path(scratch, "manifest.json")) as draft:
                    draft.write_text(manifest.model_dump_json(indent=2), encoding="utf-8")
                while True:
                    folder = _root() / str(max(_ids(), default=0) + 1)
                    try:
                        return cls(int(folder.name), Path(scratch).rename(folder), manifest)
                    except OSError:
                        # Another process took that number first.
                        if not folder.exists():
                            raise

    @classmethod
    def open(cls, typed: str | int) -> "Run":
        """Opens a run by its id, or the newest run for `last`."""
        word, ids = fold(str(typed)), _ids()
        if not ids:
            raise WolfdeskError("bench.no_runs")
        number = ids[-1] if word == "last" else next((each for each in ids if str(each) == word), None)
        if number is None:
            raise WolfdeskError("bench.no_such_run", word=word[:40])
        if isinstance(run := _opened(number), UnreadableRun):
            raise WolfdeskError(run.problem.key, **run.problem.fields)
        return run

    def copy(self) -> "Run":
        """A new run with this one's settings, models' folders and prompts, but no results."""
        copy = self.create(self.kind, self.manifest.title, self.settings)
        with _folder_errors(copy.folder):
            record = _PromptsRecord(digest=self._prompts().digest)
            (copy.folder / "prompts.json").write_text(record.model_dump_json(), encoding="utf-8")
            with suppress(FileNotFoundError):
                shutil.copy(self.folder / "folders.json", copy.folder)
        return copy

    @property
    def kind(self) -> str:
        return self.manifest.kind

    @property
    def settings(self) -> dict[str, Any]:
        return self.manifest.settings

    @property
    def library(self) -> Path:
        """The path of the run's own library. Its games stay out of the user's."""
        return self.folder / "library.sqlite3"

    @property
    def report_file(self) -> Path:
        return self.folder / "report.html"

    @property
    def heading(self) -> dict[str, Any]:
        """The keys with which the JSON of every report begins."""
        return {"run": self.id, "kind": self.kind, "status": self.status}

    def plan(self, schema: type[Schema]) -> Schema:
        return validated(schema, self.settings, Message("bench.damaged_or_newer", run=self.id))

    @property
    def status(self) -> Literal["running", "finished", "unfinished"]:
        with suppress(FileNotFoundError), self._results.open("rb") as file:
            if not _lock(file, fcntl.LOCK_SH):
                return "running"
        return "finished" if (self.folder / "finished").exists() else "unfinished"

    def results(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """Yields (key, result) in the order saved. It is safe to call while the run is in progress."""
        return ((key, result) for _, key, result in self._lines())

    def superseded(self) -> list[dict[str, Any]]:
        """The results that were set aside, and count in no report."""
        lines = self._lines(superseded=True) if self._prompts().superseded else ()
        return [result for _, _, result in lines]

    @contextmanager
    def writing(self) -> Iterator[ResultWriter]:
        """Locks the run, and drops a half-written last line. The lock is freed however the process dies."""
        with _folder_errors(self.folder):
            file = self._results.open("a+b", buffering=0)
        with file:
            deadline = time.monotonic() + _LOCK_WAIT_SECONDS
            while not _lock(file, fcntl.LOCK_EX):
                if time.monotonic() > deadline:
                    raise WolfdeskError("bench.run_locked", run=self.id)
                time.sleep(0.02)
            keys = {key for key, _ in self.results()}
            with _folder_errors(self.folder), self._results.open("rb") as lines:
                file.truncate(sum(len(line) for line in lines if line.endswith(b"\n")))
            yield ResultWriter(file, keys, self)

    @property
    def _results(self) -> Path:
        return self.folder / "results.jsonl"

    def _prompts(self) -> _PromptsRecord:
        path = self.folder / "prompts.json"
        return validated(_PromptsRecord, _parsed(path), path) if path.exists() else _PromptsRecord()

    def _lines(self, *, superseded: bool = False) -> Iterator[tuple[int, str, dict[str, Any]]]:
        """Yields (line number, key, result) for the whole lines that count, or else for the others."""
        with _folder_errors(self.folder), suppress(FileNotFoundError), self._results.open("rb") as file:
            set_aside = set(self._prompts().superseded)
            for number, line in enumerate(file, 1):
                if not line.endswith(b"\n"):
                    return
                try:
                    row = json.loads(line)
                    key, result = row["key"], row["result"]
                except (ValueError, KeyError, TypeError) as error:
                    raise WolfdeskError("bench.damaged_line", line=number, path=self._results) from error
                if (number in set_aside) == superseded:
                    yield number, key, result


@dataclass(frozen=True)
class UnreadableRun:
    """A run whose manifest cannot be used. It is listed, and can only be removed."""

    id: int
    folder: Path
    status: Literal["damaged", "newer"]
    problem: Message


def all_runs() -> list[Run | UnreadableRun]:
    """Every run, oldest first."""
    return [_opened(number) for number in _ids()]


def _opened(number: int) -> Run | UnreadableRun:
    path = _root() / str(number) / "manifest.json"
    try:
        data = _parsed(path)
        if isinstance(data, dict) and isinstance(data.get("version"), int) and data["version"] > VERSION:
            return UnreadableRun(number, path.parent, "newer", Message("bench.newer_run", run=number))
        source = Message("bench.damaged_at", run=number, place=path)
        return Run(number, path.parent, validated(Manifest, data, source))
    except WolfdeskError as error:
        return UnreadableRun(number, path.parent, "damaged", error.message)


def _parsed(path: Path) -> object:
    try:
        with _folder_errors(path.parent):
            return json.loads(path.read_bytes() if path.is_file() else b"")
    except (ValueError, RecursionError) as error:
        raise WolfdeskError("bench.damaged_file", path=path) from error


def _root() -> Path:
    return home() / "runs"


def _ids() -> list[int]:
    with _folder_errors(_root()):
        names = [path.name for path in _root().iterdir()] if _root().exists() else []
    return sorted(int(name) for name in names if re.fullmatch("[1-9][0-9]*", name))


def _lock(file: IO[bytes], how: int) -> bool:
    try:
        fcntl.flock(file, how | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@contextmanager
def _folder_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WolfdeskError("bench.cannot_use_folder", folder=folder, error=error) from error
