from collections import Counter
from dataclasses import replace

import pytest

from tests.bench.tournament.made_up import Pool, games, plan, played, results
from wolfdesk.bench.report import render
from wolfdesk.bench.tournament import report
from wolfdesk.bench.tournament.executor import LocalExecutor
from wolfdesk.bench.tournament.results import GameResult, Standings
from wolfdesk.bench.tournament.seating import seating
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.view import View
from wolfdesk.inference.models.catalogue import Entry


def test_it_is_the_default_for_one_contestant_and_for_several():
    alone, several = plan("test/a", schedule=()), plan("test/a", "test/b", schedule=())
    assert (alone.mixed, alone.names, len(alone.pairs)) == (True, ("a", "logic", "random"), 3)
    assert (several.mixed, several.pairs) == (True, ((0, 1),))
    assert not plan("test/a", "test/b", schedule="round-robin").mixed
    with pytest.raises(WolfdeskError, match="cannot be combined"):
        plan("test/a", schedule=["Mixed", "anchors"])


@pytest.mark.parametrize("village", ["aiwolf5", "one-night"])
async def test_each_has_one_seat_and_then_the_others_and_scores_by_its_own_result(village):
    run = await played("logic:50", "random", schedule=(), deals=6, village=village)
    records = games(run)
    for result in results(run):
        record = records[result.deal, result.matchup]
        seats = {holder.name: seat for seat, holder in record.holders.items()}
        twin = records[result.deal, result.matchup[::-1]]
        assert Counter(holder.name for holder in record.holders.values())["logic"] == len(record.holders) - 2
        assert (twin.holders[seats["random"]].name, twin.board.roles) == ("logic:50", record.board.roles)
        own = [seats[("logic:50", "random")[place]] for place in result.matchup]
        assert list(result.wins) == [record.board.has_won(seat) for seat in own]
    assert "one seat each" in render(report(run, "en"), "txt")
    assert "1つずつ座り" in render(report(run, "ja"), "html")


def test_a_rivals_seat_tells_nothing_of_its_card():
    header, cards = plan("logic").header, Counter()
    for seed in range(2000):
        record = View(replace(header, seed=seed), tuple(Machine(header.village, seed).events))
        cards[tuple(record.board.roles[seat].side.value for (seat,) in seating(record, mixed=True))] += 1
    expected = {("village", "village"): 0.3, ("village", "werewolves"): 0.3, ("werewolves", "village"): 0.3}
    shares = {pair: count / 2000 for pair, count in cards.items()}
    assert shares == pytest.approx(expected | {("werewolves", "werewolves"): 0.1}, abs=0.03)


@pytest.mark.parametrize(
    ("wins", "draws", "score"),
    [((1, 1), "half", 0.5), ((0, 0), "half", 0.5), ((0, 1), "half", 0), ((0.5, 0.5), "werewolves", 1)],
)
def test_a_game_scores_the_difference_between_the_two(wins, draws, score):
    result = GameResult(deal=0, matchup=(0, 1), score=wins[0], second_score=wins[1], hostile=(True, False))
    standings = Standings(plan("logic", "random", schedule=(), draws=draws), [result])
    assert (list(standings.scores(0, 1)), standings.draws) == ([score], wins == (0.5, 0.5))


async def test_the_report_opens_with_the_result_and_folds_the_tables():
    made = report(await played("random", "logic", schedule=(), deals=60), "en")
    assert made.sections[0].blocks[0].text.startswith("logic plays best")
    assert [each.title for each in made.sections if not each.detail] == ["Result", "Ratings"]
    assert render(made, "html").count("<details>") == len(made.sections) - 2
    close = report(await played("logic:1", "logic", schedule=(), deals=3), "en")
    assert close.sections[0].blocks[0].text.startswith("Undecided")


@pytest.mark.parametrize(
    ("caches", "chosen", "width"), [(0, None, 1), (35, None, 3), (10**6, None, 16), (10**6, 2, 2)]
)
async def test_games_at_once_default_to_what_memory_allows(caches, chosen, width):
    class Roomy(Pool):
        async def load(self, entries, seats):
            return [replace(each, caches=caches) for each in await super().load(entries, seats)]

    executor = LocalExecutor(Roomy(a=32_000), chosen)
    await executor.load([Entry(name="a", model="test/a")], seats=5)
    assert executor.width == width
