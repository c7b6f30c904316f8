"""The pool that downloads and loads models, one copy of each, or connects to servers. Imports no MLX."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.backend import Backend, Completion, Generation, Prompt, Scores
from wolfdesk.inference.engine.chat_template import Chat, Encoded
from wolfdesk.inference.engine.switches import Switches, WorkCounters
from wolfdesk.inference.engine.thread import InferenceJob, InferenceThread
from wolfdesk.inference.models import folder, hub
from wolfdesk.inference.models.catalogue import Catalogue, Entry
from wolfdesk.inference.models.hub import Download
from wolfdesk.inference.servers.server import connect

if TYPE_CHECKING:
    from wolfdesk.inference.engine.engine import Engine
    from wolfdesk.inference.engine.loaded_models import LoadedModels, Located

__all__ = ["Download", "Loaded", "LocalBackend", "ModelPool", "Switches", "WorkCounters"]


@dataclass(frozen=True)
class Loaded:
    backend: Backend
    revision: str | None
    """The commit of a Hugging Face model, or the digest or name that a server reports."""
    quantization: str
    caches: int = 0
    """How many seats' caches of a long game fit in the model's share of memory. 0 for a server."""


@dataclass(frozen=True)
class LocalBackend:
    """A handle on a loaded MLX model, for any thread. It holds no arrays, so it keeps no model alive."""

    thread: InferenceThread
    models: "LoadedModels"
    folder: Path
    chat: Chat
    context: int
    switches: Callable[[], Switches]

    async def generate(
        self, generation: Generation, on_text: Callable[[str], None] | None = None
    ) -> Completion:
        switches = self.switches()
        completion: Completion = await self.thread.begin(
            lambda job: self._engine().generate(generation, self.context, switches, job), on_text
        )
        return completion

    async def generate_plainly(
        self, generation: Generation, on_text: Callable[[str], None] | None = None
    ) -> Completion:
        """Generate with mlx-lm alone and no cache, as a benchmark's baseline."""
        from wolfdesk.inference.checks import baseline

        return await self.thread.run(
            lambda job: baseline.generate(self._engine().network, self.chat, generation, job), on_text
        )

    def would_evaluate(self, prompts: Iterable[tuple[Encoded, str]]) -> int:
        """The tokens that these (prompt, owner) pairs would cost, from an empty cache of unlimited size."""
        from wolfdesk.inference.checks import baseline

        return baseline.evaluated(prompts)

    async def score(self, prompt: Prompt, options: Sequence[str]) -> Scores:
        switches = self.switches()
        scores: Scores = await self.thread.begin(
            lambda job: self._engine().score(prompt, options, self.context, switches, job)
        )
        return scores

    async def prefetch(self, prompt: Prompt, thinking: bool = False) -> None:
        if self.switches().caching:
            await self.thread.begin(lambda job: self._engine().prefetch(prompt, thinking, self.context, job))

    def count(self, prompt: Prompt) -> int:
        return len(self.chat.encode(prompt).ids)

    def defuse(self, text: str) -> str:
        return self.chat.defuse(text)

    def expect(self, owner: str, turns: int) -> None:
        self._post(lambda engine: engine.expect(owner, turns))

    def release(self, owner: str) -> None:
        self._post(lambda engine: engine.release(owner))

    def _engine(self) -> "Engine":
        return self.models.engine(self.folder)

    def _post(self, call: Callable[["Engine"], None]) -> None:
        self.thread.post(lambda: call(self._engine()) if self.folder in self.models.engines else None)


class ModelPool:
    def __init__(self, memory: int | None = None, wired: bool | None = None) -> None:
        """`memory` is the budget in bytes for models and caches. None means what the machine can offer."""
        self._memory = memory
        self.switches = Switches()
        """The switches for local models' requests from now on."""
        self.wired = wired
        """Whether a Mac's memory is wired from the next `load` on. None follows the user's setting."""
        self._thread = InferenceThread(on_exit=self._unload, step=self._step)
        self._models: LoadedModels | None = None

    async def missing(self, entry: Entry) -> Download | None:
        """The download that the entry needs, if any. A model on disk is found without the network."""
        return None if entry.on_server or _on_disk(entry) else await hub.look_up(entry)

    async def downloads_for(self, entries: Iterable[Entry]) -> list[Download]:
        """The downloads that `load` needs for these entries, their draft models included."""
        local = [entry for entry in entries if not entry.on_server]
        distinct = {(entry.model, entry.revision): entry for entry in (*local, *_drafts(local).values())}
        return [download for entry in distinct.values() if (download := await self.missing(entry))]

    async def download(self, download: Download, progress: Callable[[int, int], None]) -> None:
        """`progress` gets the bytes done and the total. A cancelled or broken download resumes next time."""
        await hub.fetch(download, progress)

    async def load(self, entries: Sequence[Entry], seats: int) -> list[Loaded]:
        """One `Loaded` for each entry, in order. Models loaded earlier and not named here are freed."""
        # Connect to servers first: an unreachable one fails quickly, whereas weights are slow to load.
        loaded = {entry: await _connect(entry) for entry in entries if entry.on_server}
        local = [entry for entry in entries if not entry.on_server]
        loaded.update(zip(local, await self._load_local(local, seats), strict=True))
        return [loaded[entry] for entry in entries]

    async def work(self) -> WorkCounters:
        """The total work of the loaded local models since they were loaded."""
        return await self._thread.run(
            lambda _: sum((e.scheduler.work for e in self._engines()), WorkCounters())
        )

    async def peak_memory(self) -> int:
        """The most bytes that MLX has had in use since the last call."""

        def read(_: InferenceJob) -> int:
            from wolfdesk.inference.engine.runtime import mx

            peak = max(mx.get_peak_memory(), mx.get_active_memory())
            mx.reset_peak_memory()
            return peak

        return await self._thread.run(read)

    async def forget(self) -> None:
        """Drop every kept state, the shared text's included, so that a measurement starts cold."""

        def clear(_: InferenceJob) -> None:
            for engine in self._engines():
                engine.snapshots.clear()

        await self._thread.run(clear)

    def close(self) -> None:
        """Stop all work and free every model. Returns within a second, from any thread."""
        self._thread.close()

    async def _load_local(self, entries: Sequence[Entry], seats: int) -> list[Loaded]:
        wanted = [_located(entry) for entry in entries]
        if not wanted and self._models is None:
            return []
        named = _drafts(entries)
        drafts = {place: _located(named[entry]) for place, entry in wanted if entry in named}
        return await self._thread.run(lambda job: self._load(wanted, drafts, seats, job))

    def _load(
        self, wanted: Sequence["Located"], drafts: Mapping[Path, "Located"], seats: int, job: InferenceJob
    ) -> list[Loaded]:
        if self._models is None:
            try:
                from wolfdesk.inference.engine.loaded_models import LoadedModels
            except ImportError as error:
                raise WolfdeskError("engine.no_mlx", error=error) from error
            self._models = LoadedModels(self._memory)
        wired = bool(wanted) and (_user_wants_wired() if self.wired is None else self.wired)
        self._models.load(wanted, drafts, seats, wired, job)
        loaded = []
        for place, entry in wanted:
            engine = self._models.engine(place)
            if entry.thinking and not (engine.chat.reasoning or entry.resumed):
                raise WolfdeskError("engine.cannot_think", name=entry.name)
            context = engine.network.context(entry.context)
            backend = LocalBackend(
                self._thread, self._models, place, engine.chat, context, lambda: self.switches
            )
            revision, caches = None if entry.folder else place.name, self._models.caches(place, context)
            loaded.append(Loaded(backend, revision, engine.network.quantization, caches))
        return loaded

    def _engines(self) -> list["Engine"]:
        return list(self._models.engines.values()) if self._models else []

    def _step(self) -> bool:
        return self._models is not None and self._models.step()

    def _unload(self) -> None:
        if self._models:
            self._models.close()


def _user_wants_wired() -> bool:
    return os.environ.get("WOLFDESK_WIRED") == "1" or Catalogue.load().wired


async def _connect(entry: Entry) -> Loaded:
    server, info = await connect(entry)
    return Loaded(server, info.revision, info.quantization)


def _drafts(entries: Sequence[Entry]) -> dict[Entry, Entry]:
    """The entries' draft models. Only the user's catalogue names them, and never a saved game or run."""
    if not entries:
        return {}
    catalogue = Catalogue.load()
    return {entry: draft for entry in entries if (draft := catalogue.draft_for(entry))}


def _located(entry: Entry) -> "Located":
    if (place := _on_disk(entry)) is None:
        raise WolfdeskError("models.not_downloaded", name=entry.name, model=entry.model)
    return place, entry


def _on_disk(entry: Entry) -> Path | None:
    if entry.folder is None:
        return hub.on_disk(entry)
    folder.check(entry.folder)
    return entry.folder.resolve()
