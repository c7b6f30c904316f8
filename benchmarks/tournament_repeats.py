"""Plays the repeats that `tournament_validation` judges: python -m benchmarks.tournament_repeats FOLDER

Each repeat is a tournament of real games with a seed of its own, so no two share a deal or a draw.
Each is saved as it ends, and the command goes on where it stopped.
"""

import asyncio
import sys
from pathlib import Path

from wolfdesk.bench.tournament.job import Job, Side, play
from wolfdesk.bench.tournament.plan import Plan, plan_for
from wolfdesk.bench.tournament.results import Result
from wolfdesk.bench.tournament.settings import Settings
from wolfdesk.inference.catalogue import Catalogue

KINDS = {
    # The contestants, the deals in a repeat, the repeats, and the first seed.
    "ladder": (("logic", "logic:15", "logic:30", "logic:60"), 10, 200, 1_000_000),
    "twins": (("logic:30", "logic:30"), 20, 200, 2_000_000),
}


def plan_of(kind: str, repeat: int) -> Plan:
    contestants, deals, _, seed = KINDS[kind]
    settings = Settings(contestants=contestants, deals=deals, lang="en", seed=seed + repeat)
    return plan_for(settings, Catalogue.shipped())


async def repeat(plan: Plan) -> str:
    lines = []
    for deal in range(plan.deals):
        for matchup in plan.matchups:
            sides = (Side(plan.entrants[each]) for each in matchup)
            played = await play(Job(plan.header, plan.seed, deal, matchup, *sides), {})
            assert not played.failure, played.failure
            result = Result(deal=deal, matchup=matchup, score=played.score, tallies=played.tallies)
            lines.append(result.model_dump_json(exclude_defaults=True) + "\n")
    return "".join(lines)


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    wanted = [(n / size, kind, n) for kind, (_, _, size, _) in KINDS.items() for n in range(size)]
    for _, kind, number in sorted(wanted):
        if not (path := folder / f"{kind}-{number}.jsonl").exists():
            draft = path.with_suffix(".draft")
            draft.write_text(asyncio.run(repeat(plan_of(kind, number))))
            draft.rename(path)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
