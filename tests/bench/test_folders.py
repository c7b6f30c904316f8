"""A model in a folder has no revision, so a run remembers its files."""

import pytest

from tests.tables import FakeBackend
from wolfdesk.bench import probes, tournament, tune
from wolfdesk.bench.report import FORMATS, render
from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.checks.tiny_models import write_model
from wolfdesk.inference.pool import Loaded

GAMES = {"deals": 1, "rounds": 1, "lang": "en", "seed": 1}
BEGIN = {
    tournament: lambda model: tournament.TournamentSettings(contestants=(model, "random"), **GAMES),
    probes: lambda model: probes.ProbeSettings(
        models=(model,), deals=2, languages=("en",), villages=("aiwolf5",)
    ),
    tune: lambda model: tune.TuneSettings(model=model, attempts=1, study=2, **GAMES),
}


class Pool:
    async def load(self, entries, seats):
        return [Loaded(FakeBackend(), None, "4-bit") for _ in entries]


def stop_after_a_step(progress):
    if progress.done:
        raise InterruptedError


@pytest.mark.parametrize("kind", BEGIN)
async def test_a_run_resumes_only_with_the_weights_that_it_began_with_and_reports_no_path(tmp_path, kind):
    pytest.importorskip("mlx.core")
    folder = write_model(tmp_path / "tiny")
    run = kind.begin(BEGIN[kind](str(folder)))
    with pytest.raises(InterruptedError):
        await kind.resume(run, Pool(), stop_after_a_step)
    weights = (folder / "model.safetensors").read_bytes()
    (folder / "model.safetensors").write_bytes(weights + b"\0")
    with pytest.raises(WolfdeskError, match="tiny has changed"):
        await kind.resume(run, Pool())
    (folder / "model.safetensors").write_bytes(weights)
    await kind.resume(run, Pool())
    assert run.status == "finished"
    assert not [each for each in FORMATS if tmp_path.name in render(kind.report(run, "en"), each)]
