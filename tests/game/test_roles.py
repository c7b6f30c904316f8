"""The night's interactions, the chains of deaths and the sheriff, as tables of cases."""

import pytest

from wolfdesk.game import events as ev
from wolfdesk.game.board import fold
from wolfdesk.game.events import PUBLIC, Phase, sees
from wolfdesk.game.requests import Bid, Speak, Words
from wolfdesk.game.roles import Action, Role, Species, Winner
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.village import Village

FULL = "werewolf werewolf seer bodyguard witch hunter cat fox mason mason fanatic villager villager villager"
WOLF, WOLF2, SEER, GUARD, WITCH, HUNTER, CAT, FOX, MASON, MASON2, FANATIC, ANN, BEN, SPARE = range(1, 15)


def play(*days, cards=FULL, seed=1, **options):
    """The game up to the talk after these days. Each gives its targets by action, or by action and seat.

    By default the last living seat is executed, and the other actions take the first seat or nobody.
    """
    deal = [Role(card) for card in cards.split()]
    settings = {"rounds": 1, "first_night": "nothing", "tie": "lot"} | options
    machine = Machine(Village(name="v", roles={r: deal.count(r) for r in deal}, **settings), seed, deal)

    def answer(request):
        if isinstance(request, Speak | Bid):
            return Words("") if isinstance(request, Speak) else 3 * (request.seat == ANN)
        script = days[max(request.day, 1) - 1]
        usual = request.options[-1] if request.action is Action.VOTE else request.instead
        wanted = script.get((request.action, request.seat), script.get(request.action, usual))
        return wanted if wanted in request.targets else request.options[0]

    while machine.requests and machine.requests[0].day <= len(days):
        machine.answer([answer(request) for request in machine.requests])
    return machine.events


def of(events, kind):
    return [event for event in events if isinstance(event, kind)]


def dead(events):
    return [death.seat for death in of(events, ev.Death)]


NIGHTS = {
    "the attack kills": ({"attack": ANN}, [ANN]),
    "a shield saves": ({"attack": ANN, "guard": ANN}, []),
    "a cure saves": ({"attack": ANN, "cure": ANN}, []),
    "shield and cure together still save": ({"attack": ANN, "guard": ANN, "cure": ANN}, []),
    "poison kills besides the attack": ({"attack": BEN, "poison": ANN}, [ANN, BEN]),
    "a shield does not stop poison": ({"attack": ANN, "guard": ANN, "poison": ANN}, [ANN]),
    "poison kills a werewolf, whose attack still lands": ({"attack": ANN, "poison": WOLF}, [WOLF, ANN]),
    "a cure rules out poison that night": ({"attack": ANN, "cure": ANN, "poison": BEN}, []),
    "the witch cannot cure herself": ({"attack": WITCH, "cure": WITCH}, [WITCH]),
    "a dying witch still poisons": ({"attack": WITCH, "poison": WOLF2}, [WOLF2, WITCH]),
    "the fox survives the attack": ({"attack": FOX}, []),
    "the fox dies when divined": ({"attack": ANN, "divine": FOX}, [FOX, ANN]),
    "a shield does not stop the curse": ({"attack": ANN, "divine": FOX, "guard": FOX}, [FOX, ANN]),
    "a cure does not stop the curse": ({"attack": FOX, "divine": FOX, "cure": FOX}, [FOX]),
    "a dying seer still curses": ({"attack": SEER, "divine": FOX}, [SEER, FOX]),
    "poison kills the fox": ({"attack": FOX, "poison": FOX}, [FOX]),
    "a shielded cat takes nobody": ({"attack": CAT, "guard": CAT}, []),
    "a cured cat takes nobody": ({"attack": CAT, "cure": CAT}, []),
    "a poisoned cat takes nobody": ({"attack": ANN, "poison": CAT}, [CAT, ANN]),
    "nor does one that is attacked too": ({"attack": CAT, "poison": CAT}, [CAT]),
    "the cat takes a werewolf who is not dying": ({"attack": CAT, "poison": WOLF}, [WOLF, WOLF2, CAT]),
    "an attacked hunter shoots": ({"attack": HUNTER, "shoot": WOLF}, [HUNTER, WOLF]),
    "a hunter may hold fire": ({"attack": HUNTER}, [HUNTER]),
    "a cured hunter does not shoot": ({"attack": HUNTER, "cure": HUNTER, "shoot": WOLF}, []),
    "a poisoned hunter does not shoot": ({"attack": ANN, "poison": HUNTER, "shoot": WOLF}, [HUNTER, ANN]),
    "nor does one who is attacked too": ({"attack": HUNTER, "poison": HUNTER, "shoot": WOLF}, [HUNTER]),
    "a shot cat takes nobody": ({"attack": HUNTER, "shoot": CAT}, [HUNTER, CAT]),
    "a shot kills the fox": ({"attack": HUNTER, "shoot": FOX}, [HUNTER, FOX]),
}


@pytest.mark.parametrize(("night", "expected"), NIGHTS.values(), ids=NIGHTS)
def test_a_night_kills_these_in_this_order(night, expected):
    events = play(night)
    assert dead(events) == [SPARE, *expected]
    assert bool(of(events, ev.NobodyDied)) is not bool(expected)


def test_a_nights_deaths_are_announced_alike_whatever_their_causes():
    nights = (
        {"attack": ANN, "poison": FOX},
        {"attack": ANN, "divine": FOX},
        {"attack": FOX, "divine": FOX, "poison": ANN},
    )
    one, *others = ([e for e in play(night) if sees(PUBLIC, e.audience)] for night in nights)
    assert dead(one) == [SPARE, FOX, ANN]
    assert others == [one, one]


def test_an_attacked_cat_takes_a_random_werewolf_and_an_executed_one_a_random_player():
    assert {dead(play({"attack": CAT}, seed=seed))[1] for seed in range(20)} == {WOLF, WOLF2}
    games = [play({"vote": CAT, "shoot": ANN, "attack": FOX}, seed=seed) for seed in range(100)]
    assert {of(events, ev.TakenAlong)[0].seat for events in games} == set(range(1, 15)) - {CAT}
    assert not any(of(events, ev.TookAim) for events in games), "a hunter who is taken along has no shot"


def test_an_executed_hunter_reveals_its_card_once_and_shoots_before_the_night():
    events = play({"vote": HUNTER, "shoot": WOLF, "attack": ANN}, reveal_on_death=True)
    start = events.index(ev.Executed(1, HUNTER))
    assert events[start + 1 : start + 6] == [
        ev.TookAim(1, HUNTER, Role.HUNTER),
        ev.PhaseBegan(1, Phase.SHOT),
        ev.Shot(1, WOLF, HUNTER, aimed=True),
        ev.RoleRevealed(1, WOLF, Role.WEREWOLF),
        ev.PhaseBegan(1, Phase.NIGHT),
    ]


def test_each_potion_is_used_once_and_the_victim_is_seen_only_while_the_cure_lasts():
    greedy = {"attack": MASON, "cure": MASON, "poison": FANATIC}
    events = play(greedy, greedy, {"attack": MASON2, "cure": MASON2, "poison": WOLF})
    potions = of(events, ev.VictimSeen | ev.Curing | ev.Poisoning | ev.PotionKept)
    assert potions == [
        ev.VictimSeen(1, WITCH, MASON),
        ev.Curing(1, WITCH, MASON),
        ev.Poisoning(2, WITCH, FANATIC),
    ]


def test_who_knows_whom():
    events = play()
    known = {
        seat: set(fold(14, (e for e in events if sees(seat, e.audience))).roles) for seat in range(1, 15)
    }
    assert {seat: seats for seat, seats in known.items() if seats != {seat}} == {
        **{seat: {WOLF, WOLF2} for seat in (WOLF, WOLF2)},
        **{seat: {MASON, MASON2} for seat in (MASON, MASON2)},
        FANATIC: {FANATIC, WOLF, WOLF2},
    }


@pytest.mark.parametrize("target", [FOX, FANATIC])
def test_the_fox_and_the_fanatic_read_as_human(target):
    assert of(play({"divine": target, "attack": ANN}), ev.Divination)[0].species is Species.HUMAN
    events = play({"vote": target, "attack": ANN}, cards=FULL.replace("seer", "medium"))
    assert of(events, ev.MediumReading) == [ev.MediumReading(1, SEER, target, Species.HUMAN)]


def test_the_fox_is_never_the_oracle_but_dies_of_a_chosen_first_check():
    oracles = {of(play(seed=s, first_night="random_human"), ev.Divination)[0].target for s in range(100)}
    assert oracles == set(range(1, 15)) - {WOLF, WOLF2, SEER, FOX}
    assert of(play({"divine": FOX}, first_night="seer_choice"), ev.Killed)[0] == ev.Killed(0, FOX)


@pytest.mark.parametrize("first_night", ["nothing", "random_human", "seer_choice"])
def test_with_a_first_attack_night_0_is_a_whole_night(first_night):
    events = play(
        {"attack": HUNTER, "poison": ANN, "shoot": WOLF}, first_attack=True, first_night=first_night
    )
    night = [event for event in events if event.day == 0]
    assert dead(night) == [HUNTER, ANN, WOLF]
    assert (len(of(night, ev.Whisper)), len(of(night, ev.Guarding))) == (2, 1)
    assert len(of(night, ev.Divination)) == (first_night != "nothing")


ENDINGS = {
    "the last werewolf dies while a fox lives": ("werewolf fox villager villager", {"vote": 1}, Winner.FOX),
    "parity comes while a fox lives": ("werewolf fox villager villager", {"vote": 3}, Winner.FOX),
    "a dead fox leaves the werewolves their win": (
        "werewolf fox villager villager",
        {"vote": 2},
        Winner.WEREWOLVES,
    ),
    "a shot at parity saves the village": (
        "werewolf hunter villager",
        {"vote": 2, "shoot": 1},
        Winner.VILLAGE,
    ),
    "holding fire at parity loses": ("werewolf hunter villager", {"vote": 2}, Winner.WEREWOLVES),
    "the shot wins for a living fox": ("werewolf hunter fox villager", {"vote": 2, "shoot": 1}, Winner.FOX),
    "the cat takes the last werewolf": ("werewolf cat villager villager", {"attack": 2}, Winner.VILLAGE),
    "poison at parity saves the village": (
        "werewolf witch seer villager",
        {"attack": 3, "poison": 1},
        Winner.VILLAGE,
    ),
    "nobody is left, so no werewolf is": (
        "werewolf witch witch villager",
        {"attack": 2, ("poison", 2): 3, ("poison", 3): 1},
        Winner.VILLAGE,
    ),
}


@pytest.mark.parametrize(("cards", "day", "winner"), ENDINGS.values(), ids=ENDINGS)
def test_deaths_resolve_before_anyone_wins(cards, day, winner):
    assert play(day, cards=cards)[-1] == ev.GameEnded(1, winner)


@pytest.mark.parametrize("order", ["shuffled", "bid"])
def test_the_sheriff_is_elected_after_the_first_round_and_then_speaks_last(order):
    day = {"elect": ANN, "attack": FOX}
    events = play(day, day, sheriff=True, rounds=2, order=order)
    phases = [(event.phase, event.round) for event in of(events, ev.PhaseBegan)]
    assert phases[:4] == [(Phase.TALK, 1), (Phase.ELECTION, 1), (Phase.TALK, 2), (Phase.VOTE, 1)]
    assert of(events, ev.SheriffElected) == [ev.SheriffElected(1, ANN)]
    speakers = [speech.speaker for speech in of(events, ev.Speech)]
    assert [place for place, seat in enumerate(speakers, 1) if seat == ANN][1:] == [28, 41, 54]


@pytest.mark.parametrize(("sheriff", "executed"), [(1, 5), (3, 6)])
def test_the_sheriffs_vote_breaks_a_tie_but_does_not_make_one(sheriff, executed):
    def outcome(*targets):
        day = {("vote", seat): target for seat, target in enumerate(targets, 1)} | {"elect": sheriff}
        return of(play(day, cards="werewolf" + " villager" * 5, sheriff=True), ev.Executed | ev.Tied)[0]

    assert outcome(5, 5, 6, 6, 6, 5) == ev.Executed(1, executed)
    assert outcome(5, 6, 4, 6, 2, 3) == ev.Executed(1, 6)


HEIRS = {
    "executed": {"elect": SPARE, "attack": FOX},
    "attacked": {"elect": ANN, "attack": ANN},
    "poisoned": {"elect": ANN, "attack": FOX, "poison": ANN},
    "shot": {"elect": ANN, "attack": HUNTER, "shoot": ANN},
    "a hunter, after its shot": {"elect": HUNTER, "attack": HUNTER, "shoot": ANN},
}


@pytest.mark.parametrize("day", HEIRS.values(), ids=HEIRS)
def test_a_sheriff_names_an_heir_however_it_dies(day):
    events = play(day | {"name_heir": SEER}, sheriff=True)
    (named,) = of(events, ev.HeirNamed)
    assert named == ev.HeirNamed(1, day["elect"], SEER)
    assert all(events.index(shot) < events.index(named) for shot in of(events, ev.Shot))
    before, after = fold(14, events[: events.index(named)]), fold(14, events)
    assert (before.may_still_act(named.seat), after.may_still_act(named.seat)) == (True, False)
    assert after.sheriff == SEER


def test_no_heir_is_named_once_the_game_is_decided():
    events = play({"elect": 1, "vote": 1}, cards="werewolf villager villager", sheriff=True)
    assert events[-2:] == [ev.Executed(1, 1), ev.GameEnded(1, Winner.VILLAGE)]
