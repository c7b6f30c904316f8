"""Checks a tournament's statistics on known bots: python -m benchmarks.tournament_validation FOLDER

It first plays any repeats that the folder lacks, which takes about 20 minutes of one core in all.
The long-run value of a figure is that of all the repeats together.
"""

import sys
from collections import defaultdict
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np

from benchmarks import tournament_repeats
from benchmarks.tournament_repeats import KINDS, plan_of
from wolfdesk.bench.estimates import ALPHA, Sample, gap, mean, share
from wolfdesk.bench.tournament.ratings import ratings
from wolfdesk.bench.tournament.reporting.decisions import comparable, over_chance
from wolfdesk.bench.tournament.results import WON, GameResult, Standings, TallyKey
from wolfdesk.bench.tournament.tallies import Measure
from wolfdesk.bench.tournament.verdicts import deals_needed, sign_flip, verdicts

NAMES = KINDS["ladder"][0]
PAIRS = list(combinations(range(len(NAMES)), 2))
TRIALS = 200


def standings(folder, kind, repeats):
    """Of these repeats as one tournament."""

    def results():
        for place, number in enumerate(repeats):
            for line in (folder / f"{kind}-{number}.jsonl").read_text().splitlines():
                result = GameResult.model_validate_json(line)
                if result.deal < (deals := KINDS[kind][1]):
                    yield result.model_copy(update={"deal": result.deal + place * deals})

    return Standings(plan_of(kind, repeats[0]), results())


def figures(table):
    """The intervals that a report gives, by kind."""
    rated, meetings = ratings(table), [TallyKey(a, b, False) for a, b in table.plan.matchups]

    def against_fixed(measure, pair):
        return gap(*(over_chance(table, measure, each) for each in comparable(table.plan, *pair))).estimate

    return {
        "rating": [rated.overall[place] for place in (1, 2, 3)],
        "rating as village": [rated.village[place] for place in (1, 2, 3)],
        "rating as werewolves": [rated.werewolves[place] for place in (1, 2, 3)],
        "gap in rating": [rated.gaps[pair] for pair in PAIRS],
        "win rate": [share(table.sample(WON, TallyKey(*pair))) for pair in PAIRS],
        "votes that hit": [share(table.sample(Measure.HIT, seen)) for seen in meetings],
        "votes over chance": [mean(over_chance(table, Measure.HIT, seen)) for seen in meetings],
        "log loss": [mean(table.sample(Measure.LOSS, seen)) for seen in meetings],
        "gap in votes": [against_fixed(Measure.HIT, pair) for pair in PAIRS],
        "gap in ranking": [against_fixed(Measure.RANK, pair) for pair in PAIRS],
    }


def in_order(overall):
    return all(a > b for a, b in pairwise((1000, *(each.value for each in overall))))


def ladder(folder, repeats):
    pooled = standings(folder, "ladder", repeats)
    truth, covered, ranked, wrong = figures(pooled), defaultdict(list), [], []
    print(f"{len(repeats)} repeats, {pooled.games:,} games")
    for name, each in zip(NAMES[1:], truth["rating"], strict=True):
        print(f"  {name}: {each.value:.0f} [{each.low:.0f}, {each.high:.0f}]")
    for number in repeats:
        table = standings(folder, "ladder", [number])
        found = figures(table)
        for kind, estimates in found.items():
            pairs = zip(estimates, truth[kind], strict=True)
            covered[kind].append([e.low is not None and e.low <= true.value <= e.high for e, true in pairs])
        ranked.append(in_order(found["rating"]))
        wrong.append(any(each.settled and each.leader > each.trailer for each in verdicts(table)))
    print(f"All four in order: {sum(ranked)} repeats. Any verdict the wrong way round: {sum(wrong)}")
    for size in (5, 20):
        blocks = [repeats[start : start + size] for start in range(0, len(repeats) - size + 1, size)]
        orders = [ratings(standings(folder, "ladder", block)).overall for block in blocks]
        right = sum(in_order([overall[place] for place in (1, 2, 3)]) for overall in orders)
        print(f"  with {size} repeats as one: {right} of {len(blocks)}")
    print("Coverage of 95% intervals: overall, and the range over the figures of that kind")
    for kind, hits in covered.items():
        rates = np.mean(hits, axis=0)
        print(f"  {kind} ({len(rates)}): {rates.mean():.1%}, {rates.min():.1%} to {rates.max():.1%}")
    return pooled


def games_needed(pooled):
    """By the report's formula, and how often so many deals, drawn from the pool, give the right verdict."""
    chance = np.random.default_rng(0)

    def cost(ahead, spread, is_right):
        if ahead <= 0 or (deals := deals_needed(ahead, spread)) > 20_000:
            return "no lead"
        power = np.mean([is_right(chance.integers(pooled.deals, size=deals)) for _ in range(TRIALS)])
        return f"{2 * deals:,} ({power:.0%})"

    def by_wins(leads):
        def is_right(deals):
            return leads[deals].sum() > 0 and sign_flip(leads[deals]) < ALPHA

        return cost(leads.mean(), np.sqrt(np.mean(leads**2)), is_right)

    def by_ratio(first, second):
        def is_right(deals):
            found = gap(
                *(Sample(each.counts[deals], each.totals[deals], each.games) for each in (first, second))
            )
            return found.estimate.value > 0 and found.p < ALPHA

        whole = gap(first, second)
        return cost(whole.estimate.value, whole.spread, is_right)

    print("Games for four chances in five of a verdict (and the share of resamples that gave it)")
    print("  pair | wins, fresh deals | wins, duplicate | fixed werewolves: wins | votes | ranking")
    for one, other in PAIRS:
        first, second = pooled.scores(one, other), pooled.scores(other, one)
        seen = comparable(pooled.plan, one, other)
        costs = (
            by_wins(first - np.roll(second, 1)),
            by_wins(first - second),
            by_ratio(*(pooled.sample(WON, each) for each in seen)),
            by_ratio(*(over_chance(pooled, Measure.HIT, each) for each in seen)),
            by_ratio(*(over_chance(pooled, Measure.RANK, each) for each in seen)),
        )
        shared = np.corrcoef(first, second)[0, 1]
        print(
            f"  {NAMES[one]}, {NAMES[other]} | {' | '.join(costs)} | a deal's games correlate {shared:+.2f}"
        )


def twins(folder, repeats):
    tables = (standings(folder, "twins", [number]) for number in repeats)
    called = sum(verdicts(table)[0].settled for table in tables)
    print(f"Twins called different: {called} of {len(repeats)} repeats, {called / len(repeats):.1%}")


def mixed(folder, repeats):
    pooled = standings(folder, "mixed", repeats)
    truth, leads = ratings(pooled).overall[1].value, 2 * pooled.duplicates(0, 1) - 2
    found = [ratings(standings(folder, "mixed", [number])).overall[1] for number in repeats]
    held = np.mean([each.low <= truth <= each.high for each in found])
    games = 2 * deals_needed(leads.mean(), np.sqrt(np.mean(leads**2)))
    print(
        f"Mixed: {pooled.plan.names[1]} is rated {truth:.0f}, coverage {held:.1%}, verdict in {games} games"
    )


def main(folder):
    tournament_repeats.main(folder)
    games_needed(ladder(folder, list(range(KINDS["ladder"][2]))))
    twins(folder, list(range(KINDS["twins"][2])))
    mixed(folder, list(range(KINDS["mixed"][2])))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
