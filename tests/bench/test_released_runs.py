"""Unfinished run folders that 0.2.0 wrote, each with the figures that 0.2.0 reported. Never edit them."""

import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tests.bench.probes.pupils import Pool, Pupil
from wolfdesk.bench.kinds import kind_of
from wolfdesk.bench.report import render
from wolfdesk.bench.runs import Run
from wolfdesk.cli.bench import app
from wolfdesk.errors import WolfdeskError


def released(home, kind):
    shutil.copytree(Path(__file__).with_name("golden") / f"{kind}-1", home / "runs" / "1")
    return Run.open(1)


def data(run):
    return json.loads(render(kind_of(run).report(run, "en"), "json"))


@pytest.mark.parametrize("kind", ["probes", "tournament"])
async def test_it_reports_the_same_figures_and_resumes(home, kind):
    run = released(home, kind)
    before, lines = json.loads((run.folder / "reported.json").read_text()), list(run.results())
    now = data(run)
    for row in now.get("results", ()):
        del row["keywords"]
    assert {key: now[key] for key in before} == before | {"run": 1}
    await kind_of(run).resume(run, Pool(wise=Pupil(), dull=Pupil()))
    assert run.status == "finished"
    assert list(run.results())[:3] == lines[:3]
    assert len(list(run.results())) > len(lines)
    assert "<table>" in render(kind_of(run).report(run, "ja"), "html")


async def test_a_tournament_scored_again_gains_the_ranking_and_keeps_the_rest(home):
    old = released(home, "tournament")
    lines = (old.folder / "results.jsonl").read_bytes()
    assert "bench rescore" in render(kind_of(old).report(old, "en"), "txt")
    new = json.loads(CliRunner().invoke(app, ["rescore", "1", "--json"], catch_exceptions=False).stdout)
    assert (old.folder / "results.jsonl").read_bytes() == lines
    assert (new["run"], new["status"], new["ratings"]) == (2, "unfinished", data(old)["ratings"])
    assert new["tables"]["votes"] == data(old)["tables"]["votes"]
    rankings = [
        [row[-1]["value"] for row in each["tables"]["suspicions"]["rows"]] for each in (data(old), new)
    ]
    assert rankings[0] == [None, None]
    assert all(0 < value <= 1 for value in rankings[1])
    await kind_of(old).resume(Run.open(2), Pool())
    assert data(Run.open(2))["games"] == 8


def test_only_a_tournament_is_scored_again(home):
    released(home, "probes")
    with pytest.raises(WolfdeskError, match="not a tournament"):
        CliRunner().invoke(app, ["rescore", "last"], catch_exceptions=False)
