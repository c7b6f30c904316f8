import asyncio
import json
import signal
import subprocess
import sys
import time

import pytest

from tests.bench.tournament.made_up import error_saying
from tests.bench.tune.coached import HARMFUL, HELPFUL, IDLE, begun, edit, pool_of, reply, tuned
from wolfdesk.bench.report import FORMATS, render
from wolfdesk.bench.tournament.executor import LocalExecutor
from wolfdesk.bench.tournament.job import Played
from wolfdesk.bench.tune import report, resume
from wolfdesk.bench.tune.output_folder import write_playbooks
from wolfdesk.bench.tune.plan import TunePlan
from wolfdesk.bench.tune.results import TuneResults
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.roles import Role, Winner
from wolfdesk.library.store import Library
from wolfdesk.players.model import PromptFiles


def attempts(run):
    return report(run, "en").data["attempts"]


def games(run):
    with Library(run.library) as library:
        assert len(library.matching()) == sum(key.startswith(("game", "failed")) for key, _ in run.results())
        return {key: library.load(row["game"]) for key, row in run.results() if key.startswith("game")}


async def test_a_revision_that_wins_more_is_written_to_a_new_folder_that_players_can_read(village, home):
    run = await tuned(village, pool_of(reply(edit(HELPFUL))), deals=20)
    made, folder = report(run, "en"), home / "playbooks" / "tuned-1"
    assert (run.status, made.data["better"], made.data["folder"]) == ("finished", True, "tuned-1")
    assert made.playbooks == folder
    assert not [each for each in FORMATS if str(home.parent) in render(made, each)]
    (only,) = made.data["attempts"]
    assert only["verdict"] == "better"
    assert 0 < only["low"] < only["gain"]
    told = PromptFiles.load("en", folder).playbook.advice(
        run.plan(TunePlan).games.header.village, Role.VILLAGER, {"always"}, 1
    )
    assert HELPFUL in told
    assert next(table for table in made.tables if table.key == "changes_1").rows == (
        ("+ added", "always", HELPFUL),
    )
    assert "元の版より強いと確認できました" in render(report(run, "ja"), "html")


async def test_revisions_that_do_not_help_are_not_written_and_the_report_says_what_it_would_take(
    village, home
):
    pool = pool_of(reply(edit(IDLE)), reply(edit(HARMFUL)))
    run = await tuned(village, pool, deals=10, attempts=2)
    idle, harmful = attempts(run)
    assert idle["verdict"] == "close"
    assert idle["games_needed"] > 20
    assert harmful["gain"] < 0
    assert not (home / "playbooks").exists()
    text = " ".join(render(report(run, "en"), "txt").split())
    assert "No revision was measurably better" in text
    assert f"{idle['games_needed']:,} games" in text
    assert IDLE in pool.backends["a"].reviews[1].prompt.cue


class Rigged(LocalExecutor):
    """The games of a test are not played: the revision wins them all."""

    async def play(self, job):
        if job.matchup == (0, 0):
            return await super().play(job)
        return Played(None, wins=(self.score(job), 1 - self.score(job)))

    def score(self, job):
        return float(job.matchup[0] > 0)


class Tied(Rigged):
    def score(self, job):
        return 1.0


@pytest.mark.parametrize(("allowed", "better"), [(3, True), (4, False)])
async def test_even_the_first_attempt_pays_for_all_that_are_allowed(village, allowed, better):
    pool, run = pool_of(reply(edit(IDLE))), begun(village, deals=6, attempts=allowed, study=2)
    await resume(run, pool, None, Rigged(pool))
    assert attempts(run)[0]["p"] == allowed / 2**6
    assert report(run, "en").data["better"] is better


async def test_the_reviser_reads_only_lost_games_and_no_test_shares_a_deal_with_them_or_another(village):
    pool = pool_of(reply(edit(IDLE)))
    run = await tuned(village, pool, deals=3, study=8)
    played, saved = games(run), TuneResults(run, run.plan(TunePlan))
    seeds = {}
    for key, record in played.items():
        seeds.setdefault(max(key.split("/")[2:]), set()).add(record.header.seed)
    assert [len(each) for each in seeds.values()] == [8, 3, 3, 3]
    assert len(set().union(*seeds.values())) == 17
    lost = {each.game for each in saved.studied if each.score == 0}
    assert 0 < len(lost) < 8
    for attempt, review in zip(saved.attempts, pool.backends["a"].reviews, strict=True):
        assert set() < set(attempt.read) <= lost
        assert review.prompt.history.count("The werewolves win.") == len(attempt.read)
        assert "The village wins." not in review.prompt.history
    assert "Your task" in "\n".join(report(run, "en").exhibit(-1).lines)
    assert "revision 1 (village) against original" in report(run, "en").exhibit(9).title


async def test_unless_told_it_begins_with_the_side_that_loses_most(village):
    run = await tuned(village, pool_of(reply(edit(IDLE))), deals=1, study=12, roles=(), attempts=2)
    winners = [record.board.winner for key, record in games(run).items() if key.endswith("/0/0")]
    assert winners.count(Winner.WEREWOLVES) > winners.count(Winner.VILLAGE) > 0
    assert [each["playbook"] for each in attempts(run)] == ["villager.md", "werewolf.md"]


async def test_a_refused_draft_is_asked_for_again_and_costs_no_games(village):
    pool = pool_of("I would rather not.", reply(edit("Run.", 99)), reply(edit("x" * 999)), reply(edit(IDLE)))
    run = await tuned(village, pool, deals=1, attempts=2)
    refused, tested = attempts(run)
    assert (refused["verdict"], refused["refusals"], refused["deals"]) == (
        "refused",
        ["form", "number", "long"],
        0,
    )
    assert (tested["refusals"], len(games(run))) == ([], 4 + 2)
    assert "It was not JSON" in pool.backends["a"].reviews[1].prompt.cue
    assert "fewer than 6 deals" in render(report(run, "en"), "txt")


async def test_a_revision_cannot_win_by_making_games_fail(village):
    pool = pool_of(reply(edit(HELPFUL)))
    backend, run = pool.backends["a"], begun(village, deals=8, attempts=1)
    generate, seen = backend.generate, {}

    async def failing(generation, on_text=None):
        text = generation.prompt.text
        if HELPFUL in text and seen.setdefault(generation.seed, generation.seed % 4 == 0):
            raise error_saying("Too much to think about.")
        return await generate(generation, on_text)

    backend.generate = failing
    await resume(run, pool)
    made = report(run, "en")
    assert made.data["failed"] >= 4
    assert not made.data["better"]
    assert "Too much to think about." in render(made, "txt")


async def test_a_small_context_shortens_the_games_and_one_too_small_says_so(village):
    pool = pool_of(reply(edit(IDLE)), context=1300)
    await tuned(village, pool, deals=1, attempts=1, study=8)
    assert 1 <= pool.backends["a"].reviews[0].prompt.history.count("Lost game") < 4
    pool.backends["b"] = pool_of("", context=500).backends["a"]
    with pytest.raises(WolfdeskError, match="larger model as --reviser"):
        await tuned(village, pool, deals=1, reviser="test/b")


async def test_hours_are_shared_among_the_attempts_before_each_test_begins(village, monkeypatch):
    monkeypatch.setattr(
        "wolfdesk.bench.progress.ProgressMeter.elapsed", property(lambda meter: 100.0 * meter.done)
    )
    pool, run = pool_of(reply(edit(IDLE))), begun(village, hours=1, attempts=2, study=20)
    await resume(run, pool, None, Tied(pool))
    assert [each["deals"] for each in attempts(run)] == [7, 7]
    assert report(run, "en").data["games"] == 36


async def test_a_stopped_run_has_no_verdict_yet_and_a_changed_model_is_refused(village):
    pool, run = pool_of(reply(edit(HELPFUL))), begun(village, deals=20)
    task = asyncio.create_task(resume(run, pool, lambda now: now.done == 8 and task.cancel()))
    with pytest.raises(asyncio.CancelledError):
        await task
    assert [(each["verdict"], each["p"]) for each in attempts(run)] == [("open", None)]
    pool.revision = "def"
    with pytest.raises(WolfdeskError, match="has changed"):
        await resume(run, pool)


async def test_sigkill_changes_neither_the_games_nor_the_revision_nor_the_verdict(village):
    run = begun(village, deals=6, attempts=1)
    code = (
        "import asyncio, signal; from wolfdesk.bench import runs, tune;"
        "from tests.bench.tune.coached import *;"
        "pause = lambda now: now.done == 14 and signal.pause();"
        "asyncio.run(tune.resume(runs.Run.open(1), pool_of(reply(edit(HELPFUL))), pause))"
    )
    process = subprocess.Popen([sys.executable, "-c", code])  # noqa: ASYNC220
    while len(list(run.results())) < 9 and process.poll() is None:
        time.sleep(0.005)  # noqa: ASYNC251
    process.kill()
    assert process.wait() == -signal.SIGKILL
    await resume(run, pool_of(reply(edit("Another revision, which must never be asked for."))))
    whole = await tuned(village, pool_of(reply(edit(HELPFUL))), deals=6, attempts=1)
    assert {key: each.events for key, each in games(run).items()} == {
        k: g.events for k, g in games(whole).items()
    }
    assert json.dumps(attempts(run)) == json.dumps(attempts(whole))


def test_a_folder_is_never_written_over_even_if_empty_and_is_not_written_twice(tmp_path):
    (tmp_path / "new").mkdir()
    first = write_playbooks(tmp_path / "new", "en", {"../seer.md": "one"})
    assert first == tmp_path / "new-2" == write_playbooks(tmp_path / "new", "en", {"seer.md": "one"})
    assert write_playbooks(tmp_path / "new", "en", {"seer.md": "two"}) == tmp_path / "new-3"
    assert sorted(str(p.relative_to(tmp_path)) for p in tmp_path.rglob("*.md")) == [
        "new-2/en/seer.md",
        "new-3/en/seer.md",
    ]
    assert (first / "en" / "seer.md").read_text() == "one"
