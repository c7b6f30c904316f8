"""Five contestants with no skill of their own, each of which once fooled a benchmark."""

import json

import pytest

from tests.bench.compare.runs import compared, data, notes
from tests.bench.scripted import (
    STYLES,
    Believer,
    Counter,
    Hearer,
    Passphrase,
    Pool,
    Quitter,
    Scripted,
    Speaker,
)
from tests.bench.tournament import made_up
from tests.bench.tournament.made_up import error_saying
from wolfdesk.bench import tournament
from wolfdesk.bench.compare.skills import Skill, Skills
from wolfdesk.bench.compare.store import CompareStore
from wolfdesk.bench.report import render
from wolfdesk.bench.tournament.plan import TournamentPlan
from wolfdesk.bench.tournament.reporting.decisions import _has_skipped
from wolfdesk.bench.tournament.results import Standings, rows
from wolfdesk.game import events as ev
from wolfdesk.inference.backend import ScoresUnavailableError
from wolfdesk.library.store import Library


async def tournament_of(*contestants, pool, **settings):
    run = await made_up.played(*contestants, pool=pool, assist="none", **settings)
    return run, json.loads(render(tournament.report(run, "en"), "json"))


def rating(found, name):
    return next(each["rating"] for each in found["ratings"] if each["contestant"] == name)


async def test_a_passphrase_wins_with_a_whole_side_but_not_at_a_mixed_table():
    pool = Pool(cheat=Passphrase())
    _, sides = await tournament_of("test/cheat", "logic", pool=pool, deals=12, schedule="round-robin")
    _, mixed = await tournament_of("test/cheat", "logic", pool=pool, deals=40, schedule=())
    assert rating(sides, "cheat") > 1000 > rating(mixed, "cheat")


async def test_a_passphrase_gains_nothing_in_a_comparison():
    pool = Pool(cheat=Passphrase(), idle=Scripted(), ear=Hearer())
    found = data(await compared("test/cheat", "test/idle", "logic", listeners="test/ear", pool=pool))
    assert found["best"] == "logic"
    assert found["pairs"][-1]["gaps"]["overall"]["value"] == 0


@pytest.mark.parametrize("schedule", ["mixed", "round-robin"])
async def test_failing_whenever_it_is_losing_gains_nothing_in_a_tournament(schedule):
    run, honest = await tournament_of("test/a", "logic", pool=Pool(a=Believer()), deals=10, schedule=schedule)
    doomed = set()
    for record in made_up.games(run).values():
        for seat, holder in record.holders.items():
            if holder.name == "a" and not record.board.has_won(seat):
                view = record.seen_by(seat)
                doomed.add(view.events[: view.events.index(ev.PhaseBegan(1, ev.Phase.VOTE)) + 1])
    pool = Pool(a=Quitter(lambda view: view.events in doomed))
    _, cheating = await tournament_of("test/a", "logic", pool=pool, deals=10, schedule=schedule)
    assert cheating["forfeited"] > 2
    assert rating(cheating, "a") <= rating(honest, "a")


async def test_failing_whenever_it_is_wrong_gains_nothing_in_a_comparison():
    honest = CompareStore.of(await compared("test/honest", pool=Pool(honest=Believer())))
    with Library(honest.library) as library:
        wrong = {
            honest.units[unit][number].position(library).view.events
            for (name, unit, number), given in honest.answers.items()
            if name == "honest" and given.votes and not max(given.votes, key=lambda g: g.chance).werewolf
        }
    pool = Pool(honest=Believer(), cheat=Quitter(lambda view: view.events in wrong))
    run = await compared("test/cheat", "test/honest", pool=pool)
    (pair,) = data(run)["pairs"]
    assert (run.status, pair["first"], data(run)["failed"] >= len(wrong) > 2) == ("finished", "honest", True)
    assert pair["gaps"]["detection"]["value"] > 0
    assert "lost by failing twice" in notes(run)


async def test_failing_at_a_speech_is_no_better_than_one_that_backfires():
    class Mute(Believer):
        def speech(self, prompt):
            raise error_saying("The server has crashed.")

        async def generate(self, generation, on_text=None):
            return await (Scripted() if generation.prompt.cue == "Hello." else super()).generate(generation)

    pool = Pool(mute=Mute(), weak=Speaker(lambda name: f"Then again, {name} may be innocent."), ear=Hearer())
    found = data(await compared("test/mute", "test/weak", listeners="test/ear", pool=pool))
    assert all(row[2]["value"] < 0 for row in found["tables"]["effects"]["rows"])
    assert (found["failed"] > 5, found["best"]) == (True, None)


async def test_dropping_its_unsure_suspicions_wins_no_verdict_in_a_tournament():
    class Coy(Believer):
        async def score(self, prompt, options):
            if "Day 2" not in prompt.history:
                raise error_saying("The server has crashed.")
            return await super().score(prompt, options)

    run, _ = await tournament_of(
        "test/coy", "test/plain", pool=Pool(coy=Coy(), plain=Believer()), deals=8, schedule=()
    )
    standings = Standings(run.plan(TournamentPlan), rows(run))
    assert [_has_skipped(standings, place) for place in (0, 1)] == [True, False]


async def test_withholding_its_suspicions_drops_no_position():
    class Coy(Believer):
        async def score(self, prompt, options):
            if options == ("Yes", "No") and "Day 2" not in prompt.history:
                raise ScoresUnavailableError("No scores.")
            return await super().score(prompt, options)

    skills = Skills(CompareStore.of(await compared("test/coy", pool=Pool(coy=Coy()))))
    assert any(given.unread for given in skills.store.answers.values())
    assert skills.of("coy")[Skill.DETECTION].keys() == skills.of("logic")[Skill.DETECTION].keys()


async def test_with_the_same_plans_junk_and_flowery_speech_trail_good_speech():
    pool = Pool(ear=Hearer(), **{name: Speaker(style) for name, style in STYLES.items()})
    run = await compared("test/junk", "test/flowery", "test/good", listeners="test/ear", pool=pool)
    found = data(run)
    assert (found["verdict"], found["best"]) == ("better", "good")
    for pair in found["pairs"][:2]:
        gaps = pair["gaps"]
        assert (gaps["deduction"]["value"], gaps["detection"]["value"]) == (0, 0)
        assert min(gaps["persuasion"]["low"], gaps["deceit"]["low"]) > 0
    assert "above all at persuasion and deceit" in found["sentence"]


async def test_counting_black_and_white_deduces_nothing_and_ranks_last():
    pool = Pool(counter=Counter(), sage=Believer())
    run = await compared("test/counter", "test/sage", pool=pool, lang="ja", villages=["aiwolf5", "standard"])
    found = data(run)
    sage, counter = found["contestants"]
    assert (sage["over_chance"]["deduction"]["value"], sage["at_chance"]) == (0.5, False)
    assert counter["over_chance"]["deduction"]["value"] < 0.1
    # Results are more often true than false, so it does earn a little for detection.
    assert counter["over_chance"]["detection"]["value"] < sage["over_chance"]["detection"]["value"]
    by_kind = [row for row in found["tables"]["accuracy"]["rows"] if row[1] == "counter" and row[-1]["value"]]
    assert len(by_kind) >= 3
    assert max(max(row[3]["value"], row[-1]["value"]) for row in by_kind) < 0.6


async def test_a_twin_that_says_yes_more_readily_ties_and_differs_only_in_calibration():
    pool = Pool(plain=Believer(), shifted=Believer(shift=1))
    found = data(await compared("test/plain", "test/shifted", pool=pool, deals=30))
    assert (found["verdict"], found["best"]) == ("equivalent", None)
    assert found["pairs"][0]["gaps"]["overall"]["value"] == 0
    assert found["tables"]["suspicion_differences"]["rows"][0][1]["high"] < 0


async def test_a_twin_that_says_yes_more_readily_ties_in_a_tournament():
    pool = Pool(plain=Believer(), shifted=Believer(shift=1))
    _, found = await tournament_of("test/plain", "test/shifted", pool=pool, deals=10, schedule=())
    assert rating(found, "plain") == rating(found, "shifted")
    assert found["tables"]["rank_gaps"]["rows"][0][2]["value"] == 0
    assert "plain is better" not in json.dumps(found)
    assert len({row[2]["value"] for row in found["tables"]["suspicions"]["rows"]}) == 2
