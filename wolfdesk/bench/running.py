"""Beginning and resuming a run of any kind."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from wolfdesk.bench.plan import RunPlan
from wolfdesk.bench.progress import OnProgress, ProgressMeter
from wolfdesk.bench.runs import ResultWriter, Run
from wolfdesk.bench.settings.base import RunSettings
from wolfdesk.errors import Message
from wolfdesk.game.holder import ModelUsed
from wolfdesk.game.view import Language
from wolfdesk.inference.backend import Backend
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.pool import Download, ModelPool
from wolfdesk.keep_awake import awake
from wolfdesk.library.store import Library
from wolfdesk.lobby.seating import model_used

if TYPE_CHECKING:
    from wolfdesk.bench.tournament.executor import Executor

PlanT = TypeVar("PlanT", bound=RunPlan)


@dataclass
class KindRunner(ABC, Generic[PlanT]):
    """One session of work on a run, with its lock held. A kind of run fills in the abstract methods."""

    plan_type: ClassVar[type[RunPlan]]
    kept_local: ClassVar[tuple[int, ...]] = ()
    """The keys of the models that this machine loads even when a cluster plays the games."""

    run: Run
    plan: PlanT
    writer: ResultWriter
    meter: ProgressMeter
    pool: ModelPool
    cluster: "Executor | None"
    _cleanup: ExitStack

    @staticmethod
    @abstractmethod
    def plan_for(settings: Any, own_language: Language | None) -> PlanT:
        """Validates the settings and builds the plan, before anything is downloaded, loaded or saved."""

    @classmethod
    @abstractmethod
    def recorded_models(cls, run: Run) -> Mapping[Any, ModelUsed]:
        """The models as the run first loaded them, by the keys of its plan's `entries`."""

    @abstractmethod
    async def work(self) -> None:
        """Does the steps that have no saved result yet, and saves each result as it arrives."""

    def unmatched(self) -> set[str]:
        """The keys of the models' results on deals or positions that other contestants have yet to finish.

        They are done again if the prompts have changed, so that no comparison spans two sets of prompts.
        """
        return set()

    @classmethod
    def begin(cls, settings: RunSettings, own_language: Language | None = None) -> Run:
        """Creates a run with no results. Call `resume` to do the work."""
        plan = cls.plan_for(settings, own_language)
        return Run.create(settings.kind, plan.title, plan.model_dump(mode="json"))

    @classmethod
    async def downloads(cls, run: Run, pool: ModelPool, *, cluster: bool = False) -> list[Download]:
        """The models that this machine has to fetch before `resume`."""
        if run.status == "finished":
            return []
        entries = run.plan(cls.plan_type).entries(cls.recorded_models(run))
        return await pool.downloads_for(entries[key] for key in (cls.kept_local if cluster else entries))

    @classmethod
    async def resume(
        cls,
        run: Run,
        pool: ModelPool,
        on_progress: OnProgress | None = None,
        executor: "Executor | None" = None,
    ) -> None:
        """Does the remaining steps of a run. Cancel the task to stop; saved results are kept.

        Games are played by `executor` if there is one. A run with failed steps stays unfinished.
        """
        if run.status == "finished":
            return
        plan: Any = run.plan(cls.plan_type)
        with awake(), run.writing() as writer, ExitStack() as cleanup:
            await asyncio.to_thread(writer.check_folders, plan.entries({}).values())
            meter = ProgressMeter(on_progress)
            runner = cls(run, plan, writer, meter, pool, executor, cleanup)
            if writer.prompts_changed:
                writer.supersede(again := runner.unmatched())
                if again:
                    meter.announce(Message("bench.prompts_changed"))
            await runner.work()
            meter.total = meter.done
            meter.begin("")
            if not meter.failed:
                writer.finish()

    @cached_property
    def library(self) -> Library:
        """The run's own library, which is created on first use."""
        return self._cleanup.enter_context(Library(self.run.library))

    async def load(self, entry: Entry, seats: int) -> tuple[Backend, ModelUsed]:
        """Loads one model on this machine, in place of any others."""
        (loaded,) = await self.pool.load([entry], seats)
        return loaded.backend, model_used(entry, loaded)
