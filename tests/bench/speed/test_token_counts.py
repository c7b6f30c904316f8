from dataclasses import replace

import pytest

from wolfdesk.bench.speed import SpeedSettings
from wolfdesk.bench.speed.plan import plan_for
from wolfdesk.bench.speed.recording import calls_of, record
from wolfdesk.bench.speed.token_counts import Count, floor, samples
from wolfdesk.inference.backend import Generation, Prompt, Sampling
from wolfdesk.inference.models.catalogue import Catalogue
from wolfdesk.lobby.seating import model_used


def call(history, cue="", owner="a"):
    return Generation(Prompt("The rules.\n", history, cue, owner), Sampling(), 0, 1)


async def test_the_floor_is_the_rules_once_each_history_once_and_each_cue_once(tiny, pool):
    (loaded,) = await pool.load([Catalogue.load().find(tiny)], 1)
    chat, first = loaded.backend.chat, call("Ann spoke.\n", "Vote.")

    def added(more):
        return floor([first, more], chat) - floor([first], chat)

    assert floor([first], chat) == pytest.approx(loaded.backend.count(first.prompt), abs=1)
    assert added(first) - added(call("Ann spoke.\n")) == len(chat.ids("Vote."))
    assert added(call("Ann spoke.\nBob too.\n", "Vote.")) - added(first) == len(chat.ids("Bob too.\n"))
    assert added(call("Ann spoke.\n", "Vote.", "b")) - added(first) == len(chat.ids("Ann spoke.\n"))
    assert added(call("Folded.\n", "Vote.")) - added(first) == len(chat.ids("Folded.\n"))


def test_the_sample_is_the_seats_most_like_the_whole_game():
    short, middling, long = (Count(10, n, n // 5, n // 5, 300) for n in (5_000, 10_000, 15_000))
    assert [seats for seats, _ in samples({1: short, 2: middling, 3: long})] == [(2,), (1, 3), (1, 2, 3)]


@pytest.mark.parametrize(
    ("village", "lang", "assist"), [("aiwolf5", "en", "memo"), ("one-night", "ja", "script")]
)
async def test_a_recording_repeats_runs_no_model_and_keeps_a_ballot_together(
    tiny, pool, village, lang, assist
):
    plan = plan_for(SpeedSettings(models=(tiny,), village=village, rounds=1, lang=lang, assist=assist))
    (loaded,) = await pool.load([plan.model], 5)
    arguments = plan.header, model_used(plan.model, loaded), plan.assist, loaded.backend
    steps = await record(*arguments)
    assert steps == await record(*arguments)
    assert (await pool.work()).passes == 0
    assert max(map(len, steps)) == 5
    assert {len(turn.calls) for step in steps for turn in step if turn.spoken} == {1 + (assist == "memo")}
    assert len({each.seed for each in calls_of(steps)}) == len(calls_of(steps))


async def test_an_endless_reply_runs_past_where_the_model_would_stop(tiny, pool):
    (loaded,) = await pool.load([Catalogue.load().find(tiny)], 1)
    for seed in range(100):
        asked = replace(call(""), sampling=Sampling(5, 1), seed=seed, max_tokens=60)
        if not (await loaded.backend.generate(asked)).cut_short:
            break
    else:
        pytest.fail("the model never stopped")
    assert (await loaded.backend.generate(replace(asked, endless=True))).usage.generated == 60
