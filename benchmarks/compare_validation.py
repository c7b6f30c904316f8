"""Checks the statistics of `bench compare` on known bots: python -m benchmarks.compare_validation FOLDER

It first makes any of its 200 runs that the folder lacks, which takes about 40 minutes of one core. Each is a
real run with its own seed, and a scripted listener. The long-run value of a figure is that of all the runs.
"""

import asyncio
import os
import random
import sys
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path
from statistics import fmean

from tests.bench.scripted import Hearer, Pool
from wolfdesk.bench import compare
from wolfdesk.bench.compare.reporting.tables import keyword_scores
from wolfdesk.bench.compare.reporting.writer import CompareWriter
from wolfdesk.bench.compare.skills import Skill, Skills
from wolfdesk.bench.compare.store import CompareStore
from wolfdesk.bench.compare.verdict import Outcome, Overall, lead
from wolfdesk.bench.probes.positions import Task
from wolfdesk.bench.probes.running import TRIAL_UNITS
from wolfdesk.bench.runs import all_runs
from wolfdesk.game import events as ev
from wolfdesk.library.store import Library

RUNS, DEALS, TRIALS = 200, 20, 400
BOTS = ("logic", "logic:15", "logic:50", "logic:50")
CLOSE, TWINS = ("logic", "logic:15"), ("logic:50", "logic:50 #2")
DECISIONS = ev.Speech | ev.Vote | ev.Divination | ev.Guarding | ev.AttackVote | ev.Whisper


def stores():
    for seed in range(len(all_runs()), RUNS):
        settings = {"contestants": BOTS, "listeners": "test/hearer", "lang": "en"}
        compare.begin(compare.CompareSettings(**settings, deals=DEALS, seed=3_000_000 + seed))
    for run in all_runs():
        asyncio.run(compare.resume(run, Pool(hearer=Hearer())))
        yield CompareStore.of(run)


def drawn(deals, names, listening=True):
    """These (store, unit) pairs as one run of two contestants."""
    first = deals[0][0]
    contestants = tuple(first.plan.entrants[name] for name in names)
    plan = type(first.plan)(**first.plan.model_dump() | {"contestants": contestants})
    new = CompareStore(plan, first.library, cases=first.cases if listening else {})
    for place, (store, unit) in enumerate(deals):
        new.units[place] = store.units[unit]
        for number in range(len(store.units[unit])):
            new.answers |= {(name, place, number): store.answers[name, unit, number] for name in names}
            if heard := store.heard.get(("hearer", unit, number)):
                new.heard["hearer", place, number] = heard
    return new


def figures(store):
    """Each interval that a report gives for a pair, and for the second's own score, by kind."""
    skills, (first, second) = Skills(store), store.plan.entrants
    gap = lead(skills, first, second, 2).gap
    by_skill = {skill: Overall.of({skill: rows}).estimate for skill, rows in gap.skills.items()}
    return {"overall": gap.estimate, **by_skill, "over chance": Overall.of(skills.of(second)).estimate}


def verdict(store):
    return Outcome(Skills(store), list(store.plan.entrants))


def coverage(title, runs, everything):
    print(title)
    for names in (CLOSE, TWINS, (CLOSE[1], TWINS[0])):
        truth, held, verdicts = figures(drawn(everything, names)), defaultdict(list), Counter()
        for store in (drawn(deals, names) for deals in runs):
            verdicts[str(verdict(store).best or verdict(store).verdict)] += 1
            for kind, (_, low, high) in figures(store).items():
                held[kind].append(low is not None and low <= truth[kind].value <= high)
        print(f"  {names}: gap {truth['overall'].value:+.3f}, {dict(verdicts)}")
        print("   ", ", ".join(f"{kind} {fmean(hits):.1%}" for kind, hits in held.items()))


def moves(store, game):
    """The speeches, votes and night actions of one whole game, and its number of seats."""
    with Library(store.library) as library:
        record = library.load(game.game)
    return sum(isinstance(event, DECISIONS) for event in record.events), len(record.header.seats)


def decisions(store, unit, name):
    """One contestant's answers, suspicions, votes and moves in a whole game, and then its speeches."""
    given = [store.answers[name, unit, n] for n in range(len(store.units[unit]))]
    made, seats = moves(store, game) if (game := store.games.get((name, unit))) else (0, 1)
    asked = sum(len(each.marks) + len(each.guesses) + bool(each.votes) for each in given)
    return asked + made / seats, sum(saved.task is Task.SPEECH for saved in store.units[unit])


def power(everything, chance):
    games = [
        moves(store, store.games["logic", unit])
        for store, unit in everything
        if ("logic", unit) in store.games
    ]
    print(f"A five-seat game is {fmean(made for made, seats in games if seats == 5):.1f} decisions")
    counts = [decisions(*deal, name) for deal in everything for name in CLOSE]
    asked, spoken = (2 * fmean(column) for column in zip(*counts, strict=True))
    for listening, size in product((False, True), (20, 25, 27, 30)):
        trials = (drawn(chance.sample(everything, size), CLOSE, listening) for _ in range(TRIALS))
        told = fmean(verdict(trial).best == "logic" for trial in trials)
        made = size * asked + (size if listening else TRIAL_UNITS) * spoken
        print(f"  {CLOSE}, listening {listening}, {size} deals, {made:,.0f} decisions: {told:.0%}")
    whole = drawn(everything, CLOSE, listening=False)
    gap = lead(Skills(whole), *CLOSE, 2).gap
    for skill in (Skill.DEDUCTION, Skill.DETECTION):
        alone = Overall.of({skill: gap.skills[skill]})
        print(f"  {skill} alone: gap {alone.value:.3f}, spread {alone.spread:.3f}")
    for name, each in zip(
        ("deduction", "detection"), keyword_scores(CompareWriter(whole, "en")), strict=True
    ):
        print(f"  counting keywords, {name} over chance: {each.text} {each.interval}")


def main(folder):
    os.environ["WOLFDESK_HOME"] = str(folder)
    runs = [[(store, unit) for unit in store.units] for store in stores()]
    everything, chance = [deal for run in runs for deal in run], random.Random(0)
    coverage(f"{len(runs)} runs of {DEALS} deals: verdicts, and coverage of 95% intervals", runs, everything)
    resampled = [chance.choices(everything, k=100) for _ in range(TRIALS)]
    coverage(f"{TRIALS} runs of 100 deals, drawn from those", resampled, everything)
    for listening in (True, False):
        twins = lead(Skills(drawn(everything, TWINS, listening)), *TWINS, 2).gap
        print(f"One deal's spread between the twins, listening {listening}: {twins.spread:.3f}")
    power(everything, chance)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
