"""The models in memory, and the check that more will fit. Runs on the inference thread."""

import gc
from collections.abc import Mapping, Sequence
from functools import reduce
from pathlib import Path
from typing import TypeAlias

from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.inference.engine import drafting, runtime
from wolfdesk.inference.engine.engine import Engine, loading
from wolfdesk.inference.engine.network import Network
from wolfdesk.inference.engine.thread import ClosedError, InferenceJob
from wolfdesk.inference.machine import amount
from wolfdesk.inference.models.catalogue import Entry

Located: TypeAlias = tuple[Path, Entry]
"""A model's folder on this machine, and its entry."""

# Loading needs room for the weights, this much cache for each seat, and one long request for each model.
# If the caches later outgrow the memory, some are evicted and recomputed, which costs only time.
_SEAT_TOKENS = 1024
_WORKING_TOKENS = 8192


class LoadedModels:
    def __init__(self, memory: int | None) -> None:
        self._memory = memory
        self._budget = 0
        """The bytes that weights and caches may take together."""
        self.engines: dict[Path, Engine] = {}

    def engine(self, folder: Path) -> Engine:
        if folder not in self.engines:
            raise ClosedError
        return self.engines[folder]

    def load(
        self,
        wanted: Sequence[Located],
        drafts: Mapping[Path, Located],
        seats: int,
        wired: bool,
        job: InferenceJob,
    ) -> None:
        """Load these models and free the others. If they will not fit, no weight is read or freed.

        `drafts` gives the draft model, if any, for a wanted model's folder.
        """
        # Entries that share a folder share one copy, sized for the longest of their contexts.
        entries = dict(sorted(wanted, key=lambda pair: pair[1].context or _WORKING_TOKENS))
        networks = {}
        for folder, entry in entries.items():
            job.check()
            networks[folder] = self._network(folder, entry, drafts.get(folder))
        budgets = self._budgets(entries, networks, seats)
        self.keep_only(
            [place for place, engine in self.engines.items() if engine.network is networks.get(place)]
        )
        runtime.wire(wired)
        for folder, entry in entries.items():
            if folder not in self.engines:
                with loading(entry.name, folder):
                    self.engines[folder] = Engine(networks[folder], job)
            self.engines[folder].snapshots.budget = budgets[folder]
        self._budget = sum(budgets[folder] + networks[folder].size for folder in entries)

    def caches(self, folder: Path, context: int) -> int:
        """How many caches of a long game fit in a loaded model's budget."""
        snapshots = self.engines[folder].snapshots
        return snapshots.budget // snapshots.room_for(min(context, _WORKING_TOKENS))

    def step(self) -> bool:
        """Run a pass of each model with an open request, or else one of idle work. False if none ran."""
        schedulers = [engine.scheduler for engine in self.engines.values()]
        if schedulers:
            runtime.size_buffer_pool(sum(scheduler.most_in_use for scheduler in schedulers), self._budget)
        stepped = [scheduler.step() for scheduler in schedulers]
        return any(stepped) or any(scheduler.step_idle() for scheduler in schedulers)

    def keep_only(self, folders: Sequence[Path]) -> None:
        """Free every other model, and the states of ended games except for their shared text."""
        unwanted = [folder for folder in self.engines if folder not in folders]
        for folder in unwanted:
            self.engines.pop(folder).scheduler.close()
        for engine in self.engines.values():
            engine.snapshots.release_unexpected()
        if unwanted:
            gc.collect()
        runtime.mx.synchronize()
        runtime.mx.clear_cache()

    def close(self) -> None:
        self.keep_only([])
        # Otherwise MLX's state is freed while Python exits, which aborts the process.
        runtime.mx.clear_streams()

    def _network(self, folder: Path, entry: Entry, draft: Located | None) -> Network:
        """The loaded network if its draft model is the one wanted, or else a new one with no weights read."""
        if engine := self.engines.get(folder):
            held = engine.network.draft
            if (held.folder if held else None) == (draft[0] if draft else None):
                return engine.network
        with loading(entry.name, folder):
            network = Network(folder)
            tokenizer = draft and network.tokenizer()
        if draft:
            with loading(draft[1].name, draft[0]):
                network.draft = Network(draft[0])
                cause = drafting.problem(network, network.draft, (tokenizer, network.draft.tokenizer()))
            if cause:
                raise WolfdeskError("engine.bad_draft", name=entry.name, draft=draft[1].name, cause=cause)
        return network

    def _budgets(
        self, entries: Mapping[Path, Entry], networks: Mapping[Path, Network], seats: int
    ) -> dict[Path, int]:
        """Each model's share of the memory that the weights leave."""
        memory = runtime.prepare()
        if self._memory is not None:
            memory = self._memory

        def cache(folder: Path, tokens: int) -> int:
            network = networks[folder]
            return network.state_size(min(tokens, network.context(entries[folder].context)))

        weights = sum(network.size for network in networks.values())
        working = {folder: cache(folder, _WORKING_TOKENS) for folder in networks}
        seat = {folder: cache(folder, _SEAT_TOKENS) for folder in networks}
        caches = sum(working.values()) + seats * max(seat.values(), default=0)
        if weights + caches > memory:
            names: list[object] = [entry.name for entry in entries.values()]
            raise WolfdeskError(
                "engine.not_enough_memory",
                names=reduce(lambda first, second: Message("engine.both", first=first, second=second), names),
                weights=amount(weights),
                caches=amount(caches),
                seats=seats,
                total=amount(weights + caches),
                memory=amount(memory),
            )
        spare = memory - weights - sum(working.values())
        return {folder: working[folder] + spare * seat[folder] // sum(seat.values()) for folder in networks}
