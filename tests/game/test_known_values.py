"""The village's chances under uniform play, which can be worked out without our rules."""

import math
from fractions import Fraction

import pytest

from tests.games import SHIPPED
from wolfdesk.game.randomness import draw
from wolfdesk.game.requests import Speak, Words
from wolfdesk.game.roles import Action, Role, Winner
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.village import Village

UNGUARDED = Village(name="unguarded", roles={Role.WEREWOLF: 2, Role.MADMAN: 1, Role.VILLAGER: 6})


def outcomes(machine):
    """Every way to answer when all voters agree on one player, and all werewolves on one victim."""
    requests = machine.requests
    if isinstance(requests[0], Speak):
        return [[Words("")]]
    if requests[0].action is Action.VOTE:
        return [[t if t in r.options else r.options[0] for r in requests] for t in (r.seat for r in requests)]
    options = {request.action: request.options for request in requests}
    return [
        [{Action.ATTACK: victim, Action.GUARD: shielded}.get(r.action, r.options[0]) for r in requests]
        for victim in options.get(Action.ATTACK, [None])
        for shielded in options.get(Action.GUARD, [None])
    ]


def exact_chance(village):
    """Walks the whole game tree, merging positions that have the same roles alive."""
    village = village.model_copy(update={"rounds": 1, "repeat_guard": True})
    known = {}

    def chance(events):
        machine = Machine.replay(village, 0, events)
        while machine.requests and isinstance(machine.requests[0], Speak):
            machine.answer([Words("")])
        if not machine.requests:
            return Fraction(machine.events[-1].winner is Winner.VILLAGE)
        dead = {event.seat for event in machine.events if type(event).__name__ in ("Executed", "Killed")}
        alive = [role for seat, role in enumerate(village.cards, 1) if seat not in dead]
        position = (
            len(alive),
            alive.count(Role.WEREWOLF),
            Role.BODYGUARD in alive,
            machine.requests[0].phase,
        )
        if position not in known:
            branches = []
            for answers in outcomes(machine):
                branch = Machine.replay(village, 0, machine.events)
                branch.answer(answers)
                branches.append(chance(branch.events))
            known[position] = sum(branches) / len(branches)
        return known[position]

    return chance(Machine(village, 0, village.cards).events)


def test_the_village_wins_seven_in_fifteen_at_five_seats():
    assert exact_chance(SHIPPED["aiwolf5"]) == Fraction(7, 15)


def test_the_village_wins_94_in_315_at_nine_seats_with_no_guarding():
    assert exact_chance(UNGUARDED) == Fraction(94, 315)


def test_the_village_wins_29_percent_at_nine_seats():
    assert float(exact_chance(SHIPPED["classic"])) == pytest.approx(0.290, abs=0.0005)


def test_with_random_ballots_the_classic_village_wins_about_17_percent():
    games, wins = 2000, 0
    village = SHIPPED["classic"].model_copy(update={"rounds": 1})
    for seed in range(games):
        machine, chance = Machine(village, seed), draw(seed, "answers")
        while requests := machine.requests:
            machine.answer(
                [Words("") if isinstance(r, Speak) else chance.choice(r.options) for r in requests]
            )
        wins += machine.events[-1].winner is Winner.VILLAGE
    assert wins / games == pytest.approx(0.17, abs=3 * math.sqrt(0.17 * 0.83 / games))
