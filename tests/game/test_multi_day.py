import pytest

from tests.games import SHIPPED
from wolfdesk.game import events as ev
from wolfdesk.game.events import Phase
from wolfdesk.game.requests import Choose, Speak, Words
from wolfdesk.game.roles import Action, Role, Species, Winner
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.village import Village

WOLF, WOLF_TOO, MADMAN, SEER, MEDIUM, GUARD, ANN, BEN, CAT = range(1, 10)
DEAL = [Role.WEREWOLF] * 2 + [Role.MADMAN, Role.SEER, Role.MEDIUM, Role.BODYGUARD] + [Role.VILLAGER] * 3


def game(name="standard", seed=1, **options):
    return Machine(Village(**SHIPPED[name].model_dump() | options), seed, DEAL)


def talk(machine):
    while machine.requests and isinstance(machine.requests[0], Speak):
        machine.answer([Words("…")])
    return {request.seat: request for request in machine.requests}


def vote(machine, target, **others):
    """Everyone votes for the target, who votes for the first option."""
    return machine.answer([target if target in r.options else r.options[0] for r in talk(machine).values()])


def tie(machine, first, second):
    """Four votes each, and one astray."""
    ballots = {first: second, second: first}
    rest = [seat for seat in talk(machine) if seat not in ballots]
    ballots |= dict(zip(rest, [first] * 3 + [second] * 3 + [rest[0]], strict=True))
    return machine.answer([ballots[request.seat] for request in machine.requests])


def night(machine, attack, guard=None, divine=None):
    wanted = {Action.ATTACK: attack, Action.GUARD: guard, Action.DIVINE: divine}
    return machine.answer([wanted[r.action] or r.options[0] for r in talk(machine).values()])


def only(events, kind):
    return [event for event in events if isinstance(event, kind)]


def test_the_standard_seer_starts_with_one_human_who_may_be_the_madman():
    oracles = [only(game(seed=seed).events, ev.Divination) for seed in range(80)]
    assert all(
        len(found) == 1 and found[0].granted and found[0].species is Species.HUMAN for found in oracles
    )
    assert {found[0].target for found in oracles} == {MADMAN, MEDIUM, GUARD, ANN, BEN, CAT}


def test_the_classic_seer_starts_with_nothing():
    machine = game("classic")
    assert not only(machine.events, ev.Divination)
    assert machine.requests[0].day == 1


def test_an_aiwolf_day_zero_has_talk_and_a_divination_but_no_vote_or_attack():
    machine = game("aiwolf9")
    assert [(r.seat, r.day, r.action) for r in talk(machine).values()] == [(SEER, 0, Action.DIVINE)]
    assert len(only(machine.events, ev.Speech)) == 18
    assert ev.Divination(0, SEER, WOLF, Species.WEREWOLF) in machine.answer([WOLF])
    assert machine.requests[0].day == 1


def test_each_round_is_shuffled_afresh():
    machine = game()
    talk(machine)
    order = [speech.speaker for speech in only(machine.events, ev.Speech)]
    assert sorted(order[:9]) == sorted(order[9:]) == list(range(1, 10))
    assert order[:9] != order[9:]


def test_a_classic_tie_executes_nobody_and_the_medium_learns_nothing():
    events = tie(game("classic"), ANN, BEN)
    assert ev.NobodyExecuted(1) in events
    assert not only(events, ev.Executed | ev.MediumReading)


def test_in_a_runoff_the_tied_defend_themselves_and_only_the_others_vote():
    machine = game()
    tie(machine, ANN, BEN)
    start = len(machine.events)
    ballots = talk(machine)
    assert {speech.speaker for speech in only(machine.events[start:], ev.Speech)} == {ANN, BEN}
    assert set(ballots) == {1, 2, 3, 4, 5, 6, CAT}
    assert {request.options for request in ballots.values()} == {(ANN, BEN)}
    assert ev.Executed(1, BEN) in machine.answer([BEN] * 7)


def test_a_second_tie_is_drawn_by_lot():
    executed = set()
    for seed in range(12):
        machine = game(seed=seed)
        talk(machine)
        machine.answer([ANN, ANN, ANN, BEN, BEN, CAT, CAT, CAT, BEN])
        talk(machine)
        executed.update(only(machine.answer([ANN] * 3 + [BEN] * 3), ev.Executed))
    assert executed == {ev.Executed(1, ANN, by_lot=True), ev.Executed(1, BEN, by_lot=True)}


def test_a_tie_among_everybody_is_drawn_by_lot_at_once():
    machine = game()
    (executed,) = only(machine.answer([seat % 9 + 1 for seat in talk(machine)]), ev.Executed)
    assert executed.by_lot


def test_the_madman_reads_as_human_to_seer_and_medium():
    machine = game()
    assert ev.MediumReading(1, MEDIUM, MADMAN, Species.HUMAN) in vote(machine, MADMAN)
    machine = game()
    vote(machine, ANN)
    assert ev.Divination(1, SEER, MADMAN, Species.HUMAN) in night(machine, BEN, divine=MADMAN)


def test_a_saved_victim_is_announced_only_as_nobody_died():
    machine = game()
    vote(machine, ANN)
    public = [event for event in night(machine, SEER, guard=SEER) if event.audience == ev.PUBLIC]
    assert public == [ev.NobodyDied(1), ev.PhaseBegan(2, Phase.TALK)]


@pytest.mark.parametrize(("village", "allowed"), [("standard", False), ("classic", True)])
def test_guarding_twice_running_follows_the_village(village, allowed):
    machine = game(village)
    vote(machine, ANN)
    night(machine, SEER, guard=SEER)
    vote(machine, BEN)
    assert (SEER in talk(machine)[GUARD].options) is allowed


def test_a_split_attack_is_drawn_by_lot():
    victims = set()
    for seed in range(12):
        machine = game(seed=seed)
        vote(machine, ANN)
        split = {WOLF: BEN, WOLF_TOO: CAT, SEER: WOLF, GUARD: SEER}
        victims.update(e.seat for e in only(machine.answer([split[s] for s in talk(machine)]), ev.Killed))
    assert victims == {BEN, CAT}


def test_a_lone_werewolf_does_not_whisper():
    machine = game()
    vote(machine, WOLF)
    assert all(isinstance(request, Choose) for request in machine.requests)


def test_the_game_ends_at_the_last_werewolfs_execution_with_no_further_night():
    machine = game()
    vote(machine, WOLF)
    night(machine, ANN)
    assert vote(machine, WOLF_TOO)[-2:] == (ev.Executed(2, WOLF_TOO), ev.GameEnded(2, Winner.VILLAGE))
    assert not machine.requests


def test_the_madman_counts_as_human_when_the_werewolves_reach_parity():
    machine = game("classic")
    for executed, killed in ((ANN, BEN), (CAT, SEER)):
        vote(machine, executed)
        night(machine, killed)
    assert machine.requests
    assert vote(machine, MEDIUM)[-1] == ev.GameEnded(3, Winner.WEREWOLVES)


def test_after_day_twenty_it_is_a_draw():
    machine = game("classic", rounds=1)
    while machine.requests:
        tie(machine, ANN, BEN)
        night(machine, SEER, guard=SEER)
    assert machine.events[-1] == ev.GameEnded(20, Winner.DRAW)


def test_last_words_come_before_the_death_and_the_reveal_after_it():
    machine = game(last_words=True, reveal_on_death=True)
    vote(machine, SEER)
    assert [(request.seat, request.phase) for request in machine.requests] == [(SEER, Phase.LAST_WORDS)]
    assert machine.answer([Words("Farewell.")])[1:3] == (
        ev.Executed(1, SEER),
        ev.RoleRevealed(1, SEER, Role.SEER),
    )
