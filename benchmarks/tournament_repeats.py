"""Plays the repeats that `tournament_validation` judges: python -m benchmarks.tournament_repeats FOLDER

Each repeat is a tournament of real games with a seed of its own, so no two share a deal or a draw.
Each deal is saved as it ends, and the command goes on where it stopped.
"""

import asyncio
import sys
from functools import cache
from pathlib import Path

from wolfdesk.bench.settings.tournament import TournamentSettings
from wolfdesk.bench.side import Side
from wolfdesk.bench.tournament.job import GameJob, play
from wolfdesk.bench.tournament.plan import TournamentPlan, plan_for
from wolfdesk.bench.tournament.results import GameResult

KINDS = {
    # The contestants, the deals in a repeat, the repeats, and the first seed.
    "ladder": (("logic", "logic:15", "logic:30", "logic:60"), 12, 200, 1_000_000),
    "twins": (("logic:30", "logic:30"), 16, 200, 2_000_000),
    "mixed": (("logic", "logic:60"), 30, 200, 4_000_000),
}


@cache
def plan_of(kind: str, repeat: int) -> TournamentPlan:
    contestants, deals, _, seed = KINDS[kind]
    schedule = "mixed" if kind == "mixed" else "round-robin"
    settings = TournamentSettings(
        contestants=contestants, deals=deals, lang="en", seed=seed + repeat, schedule=schedule
    )
    return plan_for(settings)


async def played(plan: TournamentPlan, deal: int) -> str:
    lines = []
    for matchup in plan.matchups:
        sides = (Side(plan.entrants[each]) for each in matchup)
        job = GameJob(plan.header, plan.seed, deal, matchup, *sides, plan.mixed)
        game = await play(job, {})
        assert not game.failure, game.failure
        result = GameResult.of(job, game, None)
        lines.append(result.model_dump_json(exclude_defaults=True) + "\n")
    return "".join(lines)


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    wanted = [
        ((deal + 1) / deals, kind, number, deal)
        for kind, (_, deals, repeats, _) in KINDS.items()
        for number in range(repeats)
        for deal in range(deals)
    ]
    for _, kind, number, deal in sorted(wanted):
        plan = plan_of(kind, number)
        with (folder / f"{kind}-{number}.jsonl").open("a+") as file:
            file.seek(0)
            if len(file.readlines()) == deal * len(plan.matchups):
                file.write(asyncio.run(played(plan, deal)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
