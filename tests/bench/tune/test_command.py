import json
import socket

import pytest
from typer.testing import CliRunner

from tests.bench.tune.coached import IDLE, edit, pool_of, reply
from wolfdesk.bench.runs import all_runs
from wolfdesk.bench.tournament import executor
from wolfdesk.bench.tournament.job import Played
from wolfdesk.cli.bench import app


@pytest.fixture
def bench(monkeypatch):
    pool = pool_of(reply(edit(IDLE)))

    async def downloads_for(entries):
        return []

    pool.downloads_for, pool.close = downloads_for, lambda: None
    monkeypatch.setattr("wolfdesk.inference.pool.ModelPool", lambda: pool)
    return lambda *arguments: CliRunner().invoke(app, [*map(str, arguments)])


def test_a_run_that_finds_no_scheduler_is_saved_and_goes_on_without_one(bench, village, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("wolfdesk.bench.tournament.cluster.executor.CONNECTING", 0.3)
    flags = ("--model", "test/a", "--village", village, "--deals", 1, "--attempts", 1, "--lang", "en")
    assert "is not an address" in str(bench("tune", *flags, "--cluster", "").exception)
    assert not all_runs()
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        stopped = bench("tune", *flags, "--cluster", f"127.0.0.1:{closed.getsockname()[1]}")
    assert "No scheduler answers" in str(stopped.exception)
    assert "wolfdesk bench resume 1" in str(stopped.exception)
    data = json.loads(bench("resume", 1, "--json").stdout)
    assert (data["kind"], data["status"], data["better"], data["games"]) == ("tune", "finished", False, 4)
    assert IDLE in bench("report", "last", "--format", "csv").stdout


def test_a_run_that_ends_with_failed_games_has_a_failing_exit_status(bench, village, monkeypatch):
    real = executor.play

    async def play(job, backends):
        return Played(None, "The server is down.") if job.matchup == (1, 0) else await real(job, backends)

    monkeypatch.setattr(executor, "play", play)
    ended = bench("tune", "--model", "test/a", "--village", village, "--deals", 1, "--attempts", 1, "--json")
    assert (ended.exit_code, json.loads(ended.stdout)["status"]) == (1, "finished")
    assert "1 of its games or positions failed" in ended.stderr
