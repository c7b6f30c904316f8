import asyncio

import pytest

from tests.bench.tournament.made_up import Pool, begun, error_saying, games, played, results
from wolfdesk.bench.report import render
from wolfdesk.bench.tournament import report, resume
from wolfdesk.bench.tournament.dispatch import STREAK
from wolfdesk.errors import WolfdeskError
from wolfdesk.library.store import Library
from wolfdesk.players.random_bot import RandomBot


def failing(when):
    pool = Pool(a=32_000)

    async def before(generation):
        await asyncio.sleep(0)
        if when(generation):
            raise error_saying("The server is down.")

    pool.backends["a"].before = before
    return pool


def at_a_vote(generation):
    return "Cast your vote" in generation.prompt.cue


async def test_a_failure_that_does_not_repeat_changes_nothing():
    faults = iter([False, False, False, True])
    shaky = await played("test/a", "random", pool=failing(lambda _: next(faults, False)), deals=2)
    steady = await played("test/a", "random", pool=Pool(a=32_000), deals=2)
    assert (shaky.status, next(faults, None)) == ("finished", None)
    assert [each.events for each in games(shaky).values()] == [each.events for each in games(steady).values()]


@pytest.mark.parametrize("schedule", ["mixed", "round-robin"])
async def test_a_failure_that_repeats_is_a_loss_until_the_game_is_continued_from_there(schedule):
    run = await played("test/a", "random", pool=failing(at_a_vote), deals=STREAK, schedule=schedule)
    made = report(run, "en")
    assert (run.status, made.data["games"], made.data["forfeited"]) == ("unfinished", 0, 2 * STREAK)
    assert [(each["ahead"], each["settled"]) for each in made.data["verdicts"]] == [("random", True)]
    row = next(table for table in made.tables if table.key == "failures").rows[0]
    assert row[3:] == ("The server is down.", "lost by a")
    assert "It failed" in made.exhibit(row[2].evidence.items[0]).title
    with Library(run.library) as library:
        stopped = {(each.deal, each.matchup): library.load(each.game).events for each in results(run)}

    pool = Pool(a=32_000)
    pool.backends["a"].speak = lambda generation: "I see it all differently now."
    await resume(run, pool)
    made = report(run, "en")
    assert (run.status, made.data["games"], made.data["failed"]) == ("finished", 2 * STREAK, 0)
    assert "finished since" in render(made, "txt")
    assert {key: game.events[: len(stopped[key])] for key, game in games(run).items()} == stopped


async def test_a_fault_that_is_no_models_is_nobodys_loss(monkeypatch):
    async def reply(*_):
        raise KeyError("a bug")

    monkeypatch.setattr(RandomBot, "reply", reply)
    made = report(await played("test/a", "random", pool=Pool(a=32_000), deals=1), "en")
    assert (made.data["failed"], made.data["forfeited"], made.data["ratings"]) == (2, 0, [])
    assert next(table for table in made.tables if table.key == "failures").rows[0][3:] == (
        "KeyError: 'a bug'",
        "missing",
    )


async def test_a_model_that_never_answers_stops_the_run_and_a_changed_one_is_refused():
    pool, run = failing(lambda _: True), begun("test/a,assist=none", deals=50)
    with pytest.raises(WolfdeskError, match=r"in a row.*server is down"):
        await resume(run, pool)
    assert sum(bool(each.failure) for each in results(run)) == STREAK
    pool.revision = "def"
    with pytest.raises(WolfdeskError, match="has changed"):
        await resume(run, pool)
