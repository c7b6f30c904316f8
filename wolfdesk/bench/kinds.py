"""The kinds of run, and the functions that begin, resume and report a run of any kind.

A kind has a class in `settings/`, listed in `KINDS`, and a package of its own name with a `RunPlan`, a
`KindRunner` and a report. Its form takes its words from the table `bench_KIND` in `window/bench.toml`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

from wolfdesk.bench.progress import OnProgress
from wolfdesk.bench.settings.base import RunSettings
from wolfdesk.bench.settings.compare import CompareSettings
from wolfdesk.bench.settings.probes import ProbeSettings
from wolfdesk.bench.settings.speed import SpeedSettings
from wolfdesk.bench.settings.tournament import TournamentSettings
from wolfdesk.bench.settings.tune import TuneSettings
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.view import Language

if TYPE_CHECKING:
    from wolfdesk.bench.report import Report
    from wolfdesk.bench.runs import Run
    from wolfdesk.bench.tournament.executor import Executor
    from wolfdesk.inference.pool import Download, ModelPool

KINDS: dict[str, type[RunSettings]] = {
    each.kind: each
    for each in (CompareSettings, ProbeSettings, TournamentSettings, TuneSettings, SpeedSettings)
}


class RunKind(Protocol):
    """The interface of a kind's package. All functions except `report` come from its `KindRunner`."""

    def begin(self, settings: RunSettings, own_language: Language | None = None) -> "Run": ...

    async def downloads(
        self, run: "Run", pool: "ModelPool", *, cluster: bool = False
    ) -> "list[Download]": ...

    async def resume(
        self,
        run: "Run",
        pool: "ModelPool",
        on_progress: OnProgress | None = None,
        executor: "Executor | None" = None,
    ) -> None: ...

    def report(self, run: "Run", language: Language) -> "Report":
        """The report of the results so far."""


def kind_of(run: "Run") -> RunKind:
    if run.kind not in KINDS:
        raise WolfdeskError("bench.unknown_kind", run=run.id)
    return _package(run.kind)


def begin(settings: RunSettings, own_language: Language | None = None) -> "Run":
    """A new run of whichever kind the settings are for."""
    return _package(settings.kind).begin(settings, own_language)


def _package(kind: str) -> RunKind:
    return cast(RunKind, import_module(f"wolfdesk.bench.{kind}"))
