from itertools import groupby, pairwise

import pytest
from hypothesis import given

from tests.games import ONE_NIGHT, SHIPPED, played, random_answer, seeds
from wolfdesk.game import events as ev
from wolfdesk.game.events import PUBLIC, Phase
from wolfdesk.game.requests import Bid, Speak, Words
from wolfdesk.game.roles import Action
from wolfdesk.game.state_machine import IllegalAnswerError, Machine
from wolfdesk.game.statements import Ask, Will
from wolfdesk.game.village import SpeakingOrder

STANDARD, BOX = (
    village.model_copy(update={"order": SpeakingOrder.BID})
    for village in (SHIPPED["standard"], ONE_NIGHT["one-night-box"])
)


def rounds(view):
    """The speakers of each round of talk, with those who were alive."""
    for index, event in enumerate(view.events):
        if isinstance(event, ev.PhaseBegan) and event.phase is Phase.TALK:
            _, talk = next(groupby(view.events[index + 1 :], lambda e: isinstance(e, ev.Speech | ev.BidMade)))
            dead = {e.seat for e in view.events[:index] if isinstance(e, ev.Death)}
            yield [e.speaker for e in talk if isinstance(e, ev.Speech)], set(view.header.seats) - dead


def bidding(urges, asks=None):
    def answer(seed, request):
        if isinstance(request, Bid):
            return urges.get(request.seat, 0)
        if isinstance(request, Speak) and request.seat in (asks or {}):
            return Words("Well?", (Ask(asks[request.seat], Will(Action.VOTE, 1)),))
        return random_answer(seed, request)

    return answer


@pytest.mark.parametrize("village", [STANDARD, BOX], ids=["multi-day", "one-night"])
@given(seed=seeds)
def test_whatever_is_bid_each_player_speaks_once_a_round_and_the_game_replays(village, seed):
    view = played(village, seed)
    assert all(sorted(speakers) == sorted(alive) for speakers, alive in rounds(view))
    assert Machine.replay(village, seed, view.events).events == list(view.events)


def test_the_keenest_speak_first():
    first, _ = next(rounds(played(STANDARD, answer=bidding({7: 3, 2: 2, 5: 1}))))
    assert first[:3] == [7, 2, 5]


def test_whoever_is_asked_something_goes_before_a_higher_bid():
    first, _ = next(rounds(played(STANDARD, answer=bidding({7: 3, 2: 2}, asks={7: 4}))))
    assert first[:3] == [7, 4, 2]


def test_equal_bids_keep_the_shuffled_order():
    assert next(rounds(played(STANDARD, 5, answer=bidding({})))) == next(rounds(played("standard", 5)))


@given(seed=seeds)
def test_nobody_speaks_twice_running_in_a_days_talk(seed):
    first, second, *_ = rounds(played(STANDARD, seed))
    assert all(one != other for one, other in pairwise(first[0] + second[0]))


def test_a_bid_is_known_only_to_its_maker():
    view = played(STANDARD)
    bidders = {
        viewer: {e.seat for e in view.seen_by(viewer).events if isinstance(e, ev.BidMade)}
        for viewer in (PUBLIC, 3)
    }
    assert bidders == {PUBLIC: set(), 3: {3}}


@pytest.mark.parametrize("urge", [-1, 4, Words("Me!")])
def test_a_bid_is_a_number_from_0_to_3(urge):
    with pytest.raises(IllegalAnswerError):
        played(STANDARD, answer=bidding({1: urge}))
