import asyncio
import json
import os
import pickle
import random
import shutil
import signal
import subprocess
import sys
import time
from itertools import combinations, pairwise, permutations

import pytest

from tests.bench.tournament.made_up import Pool, begun, games, plan, played, results
from wolfdesk.bench import file_hashes
from wolfdesk.bench.report import Figure, render
from wolfdesk.bench.side import Side
from wolfdesk.bench.tournament import report, resume
from wolfdesk.bench.tournament.executor import LocalExecutor
from wolfdesk.bench.tournament.job import GameJob
from wolfdesk.bench.tournament.model_groups import model_groups
from wolfdesk.game import events as ev
from wolfdesk.game.roles import Role, Winner
from wolfdesk.library.store import Library
from wolfdesk.paths import ASSETS


def figures(run):
    data = json.loads(render(report(run, "en"), "json"))
    return data["ratings"], data["verdicts"], {k: v for k, v in data["tables"].items() if k != "settings"}


def first_round(record):
    return [event for event in record.events if isinstance(event, ev.Speech)][:5]


async def test_a_pair_shares_the_deal_and_the_order_but_not_the_players_chance():
    records = games(await played("random", "random", deals=4))
    for deal in range(4):
        one, twin = records[deal, (0, 1)], records[deal, (1, 0)]
        assert one.board.roles == twin.board.roles
        assert [each.speaker for each in first_round(one)] == [each.speaker for each in first_round(twin)]
        assert one.events != twin.events
    assert len({record.header.seed for record in records.values()}) == 4


async def test_each_contestant_holds_one_whole_side_and_then_the_other():
    for (_, matchup), record in games(await played("logic:50", "random", deals=2)).items():
        for seat, role in record.board.roles.items():
            hostile = role.side is Winner.WEREWOLVES
            assert record.holders[seat].name == ("logic:50", "random")[matchup[hostile]]


async def test_every_one_night_deal_has_a_werewolf():
    records = games(await played("random", schedule="self-play", village="one-night", deals=30))
    assert all(Role.WEREWOLF in record.board.roles.values() for record in records.values())


async def test_results_depend_on_neither_the_order_of_finishing_nor_the_process():
    class Elsewhere(LocalExecutor):
        async def play(self, job):
            await asyncio.sleep(0.01 * (job.deal % 2 == 0))
            return pickle.loads(pickle.dumps(await super().play(pickle.loads(pickle.dumps(job)))))

    alone, crowded = await played("logic:60", "random", deals=4), begun("logic:60", "random", deals=4)
    await resume(crowded, Pool(), executor=Elsewhere(Pool(), 5))
    assert list(games(alone)) != list(games(crowded))
    assert games(alone) == games(crowded)
    assert figures(alone) == figures(crowded)


async def test_games_in_parallel_overlap_and_share_no_cache_owner():
    pool = Pool(a=32_000)
    await played("test/a,assist=none", "test/a,assist=none", pool=pool, deals=1, parallel=2)
    owners = [generation.prompt.owner for generation in pool.backends["a"].generations]
    assert len(set(owners)) == 10
    assert owners[0] != owners[1]


async def test_every_model_has_the_smallest_context_and_folds_are_counted():
    pool = Pool(a=32_000, b=1100)
    run = await played("test/a", "test/b", pool=pool, deals=1, rounds=2)
    large = pool.backends["a"]
    assert max(large.count(each.prompt) + each.max_tokens for each in large.generations) <= 1100
    assert {
        holder.speaker.context for record in games(run).values() for holder in record.holders.values()
    } == {1100}
    assert sum(tally["folds"][0] for each in results(run) for tally in each.tallies) > 0
    assert "context of 1,100 tokens" in render(report(run, "en"), "txt")


async def test_a_history_that_fits_is_never_counted_as_folded_and_playbooks_outlive_their_folder(tmp_path):
    (tmp_path / "everyone.md").write_text("## always\n- Trust the owl.\n")
    pool, run = Pool(a=32_000), begun(f"test/a,playbooks={tmp_path}", "random", deals=1)
    (tmp_path / "everyone.md").unlink()
    await resume(run, pool)
    assert {"Trust the owl." in cue for cue in pool.backends["a"].turn_cues} == {True}
    assert {tally["folds"][0] for each in results(run) for tally in each.tallies if "folds" in tally} == {0}
    assert "見積もった確率" in render(report(run, "ja"), "html")


async def test_models_that_fit_together_are_loaded_once_and_others_one_to_a_group(village):
    for room, most in ((3, 3), (2, 3 + 4)):
        pool = Pool(room, a=32_000, b=32_000, c=32_000)
        run = await played(
            "test/a", "test/b", "test/c", pool=pool, deals=1, assist="none", village=str(village)
        )
        assert len(games(run)) == 6
        assert len(pool.loads) <= most


@pytest.mark.parametrize("size", range(2, 9))
def test_groups_start_with_the_heaviest_and_then_load_one_model_each(size):
    weights = {place: f"m{place}" for place in range(size)}
    sizes = dict(zip(weights.values(), random.Random(size).sample(range(100), size), strict=True))
    matchups = list(permutations(range(size + 1), 2))
    ordered = model_groups(matchups, weights, sizes)
    assert sorted(each for group in ordered for each in group.matchups) == matchups
    held = [{weights[place] for place in group.entrants if place in weights} for group in ordered]
    assert held[0] == set(sorted(sizes, key=sizes.get)[-2:])
    assert [len(after - before) for before, after in pairwise(held)] == [1] * (
        len([*combinations(weights, 2)]) - 1
    )


async def test_a_run_sized_by_hours_plays_whole_deals_until_they_no_longer_fit(monkeypatch):
    run, seen = begun("random", "random", hours=1), []
    monkeypatch.setattr(
        "wolfdesk.bench.progress.ProgressMeter.elapsed", property(lambda meter: 100.0 * meter.done)
    )
    await resume(run, Pool(), seen.append)
    assert (len(games(run)), run.status) == (36, "finished")
    assert next(each for each in seen if each.total).total == 36


async def test_a_cancelled_run_goes_on_and_a_game_saved_but_not_recorded_is_not_kept_twice():
    run = begun("random", "random", deals=3)
    task = asyncio.create_task(resume(run, Pool(), lambda now: now.done == 3 and task.cancel()))
    with pytest.raises(asyncio.CancelledError):
        await task
    path = run.folder / "results.jsonl"
    path.write_bytes(path.read_bytes()[:-20])
    await resume(run, Pool())
    assert games(run) == games(await played("random", "random", deals=3))
    with Library(run.library) as library:
        assert len(library.games()) == len(results(run)) == 6


async def test_sigkill_neither_loses_nor_repeats_a_game():
    run = begun("random", "random", deals=12, parallel=3)
    # The process pauses before its last games, so that it cannot finish before it is killed.
    code = (
        "import asyncio, signal; from wolfdesk.bench import runs, tournament as t;"
        "from wolfdesk.inference.pool import ModelPool;"
        "pause = lambda now: now.done == {} and signal.pause();"
        "asyncio.run(t.resume(runs.Run.open(1), ModelPool(), pause))"
    )
    saved = []
    for after in (5, 14):
        process = subprocess.Popen([sys.executable, "-c", code.format(after + 6)])  # noqa: ASYNC220
        while len(list(run.results())) < after and process.poll() is None:
            time.sleep(0.005)  # noqa: ASYNC251
        os.kill(process.pid, signal.SIGKILL)
        assert process.wait() == -signal.SIGKILL
        assert results(run)[: len(saved)] == saved
        saved = results(run)
    assert 0 < len(saved) < 24
    await resume(run, Pool())
    whole = await played("random", "random", deals=12, parallel=3)
    assert results(run)[: len(saved)] == saved
    assert len(results(run)) == 24
    assert games(run) == games(whole)
    assert figures(run) == figures(whole)


async def test_a_figure_leads_to_the_very_games_that_make_it():
    run = await played("logic:60", "random", deals=5)
    made = report(run, "en")
    row = next(table for table in made.tables if table.key == "wins").rows[0]
    titles = [made.exhibit(game).title for game in row[3].evidence.items]
    assert [title.split(": ", 1)[1][:33] for title in titles] == ["logic:60 (village) against random"] * 5
    assert sum("The village wins" in title for title in titles) / 5 == row[3].value
    cells = [cell for table in made.tables for each in table.rows for cell in each]
    assert all(cell.evidence for cell in cells if isinstance(cell, Figure) and cell.interval)


async def test_a_fault_leads_to_the_games_that_show_its_draft():
    pool, drafts = Pool(a=32_000), iter(["<think>Who?</think> I have nothing to add today."])
    pool.backends["a"].speak = lambda generation: next(drafts, "I have nothing to add today.")
    made = report(await played("test/a,name=one", "test/a,name=two", pool=pool, deals=1, assist="none"), "en")
    faults = {row[0]: row[1:] for row in next(table for table in made.tables if table.key == "faults").rows}
    (game,) = (game for cell in faults["reasoning block"] for game in cell.evidence.items)
    assert "one (village) against two" in made.exhibit(game).title
    assert any("reasoning block" in line and "<think>Who?" in line for line in made.exhibit(game).lines)


def test_a_run_with_no_games_has_a_report_that_says_so():
    assert "unfinished" in render(report(begun("logic", "random"), "en"), "txt")


def test_no_two_seats_of_a_run_share_a_seed():
    planned = plan("logic", "logic", "logic")
    side = Side(planned.entrants[0])
    jobs = [
        GameJob(planned.header, 1, deal, each, side, side) for deal in range(12) for each in planned.matchups
    ]
    assert len({job.player_seed(seat) for job in jobs for seat in range(1, 6)}) == 5 * len(jobs)


async def test_after_an_upgrade_a_deal_that_was_half_played_is_played_again_once(village, monkeypatch):
    run = begun("test/a", "random", deals=3, assist="none", village=str(village))

    async def stop_at(done):
        task = asyncio.create_task(
            resume(run, Pool(a=32_000), lambda now: now.done == done and task.cancel())
        )
        with pytest.raises(asyncio.CancelledError):
            await task
        return [result.game for result in results(run)]

    assert await stop_at(3) == [1, 2, 3]
    monkeypatch.setattr("wolfdesk.bench.runs.shipped_prompts", lambda: "other prompts")
    assert await stop_at(3) == [1, 2, 4]
    await resume(run, Pool(a=32_000))
    assert [result.game for result in results(run)] == [1, 2, 4, 5, 6, 7]
    assert len(games(run)) == 6
    with Library(run.library) as library:
        assert library.load(3).board.winner


@pytest.mark.parametrize("name", ["prompts/ja/plan.txt", "playbooks/en/seer.md", "phrases/ja/probes.toml"])
def test_a_change_to_a_shipped_prompt_or_playbook_is_noticed(name, tmp_path, monkeypatch):
    for folder in ("prompts", "playbooks", "phrases"):
        shutil.copytree(ASSETS / folder, tmp_path / folder)
    shipped = file_hashes.shipped_prompts()
    monkeypatch.setattr(file_hashes, "ASSETS", tmp_path)
    assert file_hashes.shipped_prompts.__wrapped__() == shipped
    (tmp_path / name).write_bytes((ASSETS / name).read_bytes() + b"\n")
    assert file_hashes.shipped_prompts.__wrapped__() != shipped
