"""The open floor's rules: who speaks next, when the talk ends, and that it replays."""

from collections import Counter
from itertools import groupby

import pytest
from hypothesis import given, settings

from tests.games import ONE_NIGHT, SHIPPED, invented_villages, played, random_answer, seeds
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.events import PUBLIC, Phase
from wolfdesk.game.floor import Floor, PackFloor
from wolfdesk.game.randomness import draw
from wolfdesk.game.requests import Interjection, Speak, Words
from wolfdesk.game.roles import Action, Role, Species
from wolfdesk.game.state_machine import IllegalAnswerError, Machine
from wolfdesk.game.village import SpeakingOrder

OVER, SKIP = st.Control.OVER, st.Control.SKIP
PASS = None


def opened(village):
    return village.model_copy(update={"order": SpeakingOrder.OPEN})


def ask(seat):
    return st.Inquire(seat, st.Why(st.Other()))


def suspect(seat):
    return st.Estimate(seat, Role.WEREWOLF)


def bite(seat):
    return st.Will(Action.ATTACK, seat)


def speakers(script, floor=None, otherwise=(OVER,)):
    """The order of turns, when each seat says its scripted lines and then `otherwise`."""
    floor, order = floor or Floor([1, 2, 3, 4], 16), []
    script = {seat: list(lines) for seat, lines in script.items()}
    while seat := floor.next_speaker():
        said = script[seat].pop(0) if script.get(seat) else otherwise
        floor.hear(seat, Words("" if said in (PASS, (SKIP,)) else "Words.", said or ()), interjected=False)
        order.append(seat)
    return order


@pytest.mark.parametrize(
    ("script", "order"),
    [
        ({}, [1, 2, 3, 4]),
        ({2: [()]}, [1, 2, 3, 4, 2]),
        ({1: [(ask(4), OVER)]}, [1, 4, 2, 3]),
        ({3: [(suspect(1), OVER)]}, [1, 2, 3, 1, 4]),
        ({3: [(suspect(1),), (suspect(1), OVER)]}, [1, 2, 3, 1, 4, 3]),
        ({4: [(st.ComingOut(4, Role.SEER), OVER)]}, [1, 2, 3, 4, 1, 2, 3]),
        ({4: [(st.ComingOut(4, Role.VILLAGER), OVER)]}, [1, 2, 3, 4]),
        ({4: [(st.Divined(2, Species.WEREWOLF), OVER)]}, [1, 2, 3, 4, 2, 1, 3]),
        ({4: [(st.Ask(st.ANY, st.FreeVote()), OVER)]}, [1, 2, 3, 4, 1, 2, 3]),
        ({4: [()]}, [1, 2, 3, 4, 3, 4]),
        ({1: [PASS]}, [1, 2, 3, 4]),
        ({1: [(SKIP,), (SKIP,)]}, [1, 2, 3, 4, 1]),
        ({1: [(ask(9), suspect(9), ask(1), OVER)]}, [1, 2, 3, 4]),
    ],
    ids=[
        "all are ready",
        "one has more to say",
        "a question is answered at once",
        "an accusation too",
        "but not its repeat",
        "a claim reopens the floor",
        "a villager's does not",
        "a result's target goes first",
        "a plan reopens it",
        "a last line gets a reply",
        "a pass is ready",
        "a skip is asked again",
        "the absent and oneself are not called",
    ],
)
def test_who_speaks_when(script, order):
    assert speakers(script) == order


def test_two_who_keep_questioning_each_other_starve_nobody():
    order = speakers({1: [(ask(2),)] * 99, 2: [(ask(1),)] * 99})
    assert order[:6] == [1, 2, 1, 2, 3, 4]
    assert len(order) <= 17


def test_a_spent_budget_still_gives_each_seat_its_turn_and_the_last_question_its_answer():
    assert speakers({1: [(ask(2),)], 2: [(ask(1),)], 3: [(ask(1),)]}, Floor([1, 2, 3, 4], 1)) == [1, 2, 3, 4]


def test_after_a_call_for_the_vote_each_seat_has_one_more_turn():
    assert speakers({1: [()], 2: [(st.VoteNow(),)]}, otherwise=()) == [1, 2, 3, 4, 1]


@pytest.mark.parametrize(
    ("script", "order"),
    [
        ({1: [(bite(7),)], 2: [(bite(7),)]}, [1, 2]),
        ({1: [(bite(7),), (bite(8),)], 2: [(bite(8),)]}, [1, 2, 1]),
        ({1: [(bite(7),), (bite(7),)], 2: [(ask(1),), (bite(7),)]}, [1, 2, 1, 2]),
        ({1: [(bite(7),)], 2: [PASS]}, [1, 2]),
    ],
)
def test_werewolves_talk_until_they_agree(script, order):
    assert speakers(script, PackFloor([1, 2], 6), PASS) == order


def unruly(seed, request):
    """Passes, interrupts, asks, accuses and claims at random."""
    if not isinstance(request, Speak):
        return random_answer(seed, request)
    chance = draw(seed, *request.purpose, unruly.calls)
    unruly.calls += 1
    seat = chance.randint(1, 15)
    acts = [ask(seat), suspect(seat), bite(seat), st.Divined(seat, Species.HUMAN), OVER, OVER, SKIP]
    words = Words("Words.", tuple(chance.sample(acts, 2)))
    if request.open_to and chance.random() < 0.2:
        return Interjection(chance.choice(request.open_to), words)
    return words if chance.random() < 0.8 else Words("", (SKIP,) * chance.randrange(2))


def unruly_game(village, seed, deal=None):
    unruly.calls = 0
    return played(opened(village), seed, deal=deal, answer=unruly)


@settings(max_examples=25, deadline=None)
@given(invented_villages, seeds)
def test_any_open_game_ends_replays_and_keeps_to_its_budgets(village, seed):
    record = unruly_game(village, seed)
    village = record.header.village
    assert Machine.replay(village, seed, record.events).events == list(record.events)
    whispers = Counter(event.day for event in record.events if isinstance(event, ev.Whisper))
    assert max(whispers.values(), default=0) <= village.most_whispers
    dawns = [i for i, e in enumerate(record.events) if e == ev.PhaseBegan(e.day, Phase.TALK)]
    for dawn in dawns:
        alive, day = record.after(dawn).board.alive, record.events[dawn].day
        end = next(
            i
            for i, e in enumerate(record.events)
            if i > dawn and isinstance(e, ev.PhaseBegan) and e.phase in (Phase.VOTE, Phase.NIGHT)
        )
        talk = record.events[dawn:end]
        spoken = [e.speaker for e in talk if isinstance(e, ev.Speech)]
        assert {*spoken, *(e.seat for e in talk if isinstance(e, ev.Passed))} == {*alive}, day
        assert len(spoken) <= village.most_speeches(len(alive)) + 2 * len(alive)


@pytest.mark.parametrize(
    "village", [SHIPPED["standard"], ONE_NIGHT["one-night-box"]], ids=["days", "one night"]
)
def test_the_order_of_a_day_does_not_depend_on_the_deal(village):
    def first_day(deal):
        def answer(seed, request):
            return unruly(seed, request) if request.audience == PUBLIC else random_answer(seed, request)

        unruly.calls = 0
        events = played(opened(village), 3, deal=deal, answer=answer).events
        return [e for e in events if isinstance(e, ev.Speech | ev.Passed) and e.day == 1]

    assert first_day(village.cards) == first_day(village.cards[::-1]) != []


def test_the_sheriff_is_elected_once_everyone_has_had_a_turn():
    events = unruly_game(SHIPPED["witch12"], 1).events
    phases = [
        phase for phase, _ in groupby(e.phase for e in events if isinstance(e, ev.PhaseBegan) and e.day == 1)
    ]
    assert phases[:4] == [Phase.TALK, Phase.ELECTION, Phase.TALK, Phase.VOTE]


def test_only_a_hearer_on_an_open_floor_may_interject():
    shuffled, open_ = Machine(SHIPPED["standard"], 1), Machine(opened(SHIPPED["standard"]), 1)
    other = open_.requests[0].open_to[0]
    for machine, seat, text in ((shuffled, other, "Wait."), (open_, 99, "Wait."), (open_, other, "")):
        with pytest.raises(IllegalAnswerError):
            machine.answer([Interjection(seat, Words(text))])
    assert open_.answer([Interjection(other, Words("Wait."))]) == (ev.Speech(1, other, "Wait."),)
