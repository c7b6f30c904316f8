"""The two checks of the one-night worlds, which the tests run small and the benchmark runs large."""

from collections import Counter
from math import isclose

from tests.games import ONE_NIGHT
from tests.reasoning.one_night import brute_force
from tests.reasoning.one_night.scenes import any_village, talkative
from wolfdesk.game.events import PUBLIC
from wolfdesk.game.roles import Role, Winner
from wolfdesk.reasoning.contradictions import contradictions
from wolfdesk.reasoning.ledger import Ledger
from wolfdesk.reasoning.one_night.deductions import Conclusion, deduce, knowledge


def soundness(seed):
    """Three views of one game. In one game of three, two players on the village side talk nonsense too."""
    village = any_village(seed) if seed % 2 else list(ONE_NIGHT.values())[seed // 2 % 2]
    mistaken = 2 if seed % 3 == 0 else 0
    record = talkative(village, seed, mistaken)
    board = record.board
    truth = list(board.roles.values()), board.swap and board.swap.target
    tally = Counter()
    for viewer in (PUBLIC, 1, 2):
        view = record.seen_by(viewer)
        known = knowledge(view)
        deductions = [found for found in deduce(view, known) if found.certain or not mistaken]
        tally["views"] += 1
        tally["deductions"] += len(deductions)
        tally["with words set aside"] += bool(known.mistakes)
        tally["true deal ruled out"] += not known.certain.allows(*truth)
        tally["honest set empty"] += not known.honest
        tally["truthful village doubted"] += not mistaken and not known.honest.allows(*truth)
        tally["false deductions"] += sum(not _holds(record, found) for found in deductions)
    return tally


def _holds(record, found):
    board = record.board
    cards = [board.cards[seat] for seat in found.seats or board.cards]
    robbed = bool(board.swap) and (board.swap.target,) == found.seats
    match found.verdict:
        case Conclusion.WEREWOLF | Conclusion.ONE_OF | Conclusion.SOME_IN_PLAY:
            return Role.WEREWOLF in cards
        case Conclusion.CLEAR | Conclusion.NONE_IN_PLAY:
            return Role.WEREWOLF not in cards
        case Conclusion.TANNER:
            return cards == [Role.TANNER]
        case Conclusion.HOSTILE:
            return all(record.seen_by(s).board.cards[s].side is not Winner.VILLAGE for s in found.seats)
    return robbed == (found.verdict is Conclusion.ROBBED)


def agreement(seed):
    """Each view of one small game: the chance of each card at each seat, before and after the swap."""
    village = any_village(seed, 3 + seed % 2) if seed % 5 else list(ONE_NIGHT.values())[seed // 5 % 2]
    record = talkative(village, seed)
    every = list(brute_force.worlds(village))
    ledger = Ledger(record)
    liars = {clash.liar for clash in contradictions(ledger)}
    tally = Counter()
    for viewer in (PUBLIC, *record.header.seats):
        view = record.seen_by(viewer)
        known = knowledge(view)
        night = [event for event in view.events if not event.day]
        certain = [world for world in every if all(brute_force.shows(world, event) for event in night)]
        honest = [world for world in certain if brute_force.is_honest(world, viewer, ledger, liars)]
        tally["views"] += 1
        tally["certain set differs"] += not _agree(known.certain.odds(), certain)
        tally["honest set differs"] += not _agree(known.honest.odds(), honest)
    return tally


def _agree(odds, listed):
    expected = Counter()
    for world in listed:
        for seat, card in world.dealt.items():
            expected["dealt", seat, card] += world.chance
            expected["final", seat, world.final(seat)] += world.chance
    return all(
        isclose(chance * odds.weight, expected[table, seat, card])
        for table in ("dealt", "final")
        for seat, chances in getattr(odds, table).items()
        for card, chance in chances.items()
    )
