"""What every kind of run offers, so that a front can resume or report any of them."""

from importlib import import_module
from typing import Protocol, cast

from wolfdesk.bench.progress import OnProgress
from wolfdesk.bench.report import Report
from wolfdesk.bench.runs import Run
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.view import Language
from wolfdesk.inference.pool import Download, ModelPool

KINDS = ("tournament", "probes", "tune", "speed")
"""Each is a package of `wolfdesk.bench` with the functions of `RunKind`."""


class RunKind(Protocol):
    async def downloads(self, run: Run, pool: ModelPool) -> list[Download]:
        """What has to be fetched before `resume`."""

    async def resume(self, run: Run, pool: ModelPool, on_progress: OnProgress | None = None) -> None:
        """Does what is left of a run, new or old. Cancel it to stop: what was saved stays."""

    def report(self, run: Run, language: Language) -> Report:
        """Of the results so far."""


def kind_of(run: Run) -> RunKind:
    if run.kind not in KINDS:
        raise WolfdeskError(f"Run {run.id} is of a kind that this Wolfdesk lacks. Update Wolfdesk.")
    return cast(RunKind, import_module(f"wolfdesk.bench.{run.kind}"))
