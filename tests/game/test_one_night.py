from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from pydantic import ValidationError

from tests.games import ONE_NIGHT, SHIPPED, played, seeds
from wolfdesk.game import events as ev
from wolfdesk.game.deal import ImpossibleDealError, deal_cards
from wolfdesk.game.requests import Speak, Words
from wolfdesk.game.roles import Action, Instead, Role, Winner
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.village import Village

CARDS = {
    "W": Role.WEREWOLF,
    "M": Role.MADMAN,
    "S": Role.SEER,
    "H": Role.HUNTER,
    "F": Role.THIEF,
    "T": Role.TANNER,
    "V": Role.VILLAGER,
}
DRAWN, BOX = ONE_NIGHT["one-night"], ONE_NIGHT["one-night-box"]


def game(cards, votes="ppppp", look=Instead.CENTRE, swap=Instead.KEEP, village=None):
    """A letter for each seat's card, and a digit for each seat's vote, or p for peace."""
    village = village or (BOX if cards.count("W") > 1 else DRAWN)
    held = [CARDS[letter] for letter in cards]

    def answer(seed, request):
        if isinstance(request, Speak):
            return Words("")
        vote = votes[request.seat - 1]
        return {Action.DIVINE: look, Action.SWAP: swap}.get(
            request.action, Instead.PEACE if vote == "p" else int(vote)
        )

    return played(village, deal=[*held, *(Counter(village.cards) - Counter(held)).elements()], answer=answer)


@pytest.mark.parametrize(
    ("cards", "votes", "swap", "dead", "winner", "victors"),
    [
        pytest.param("WMSVV", "21111", None, "1", "village", "345", id="the werewolf is executed"),
        pytest.param("WMSVV", "33133", None, "3", "werewolves", "12", id="a human is executed"),
        pytest.param("WMSVV", "21222", None, "2", "werewolves", "12", id="the madman dies and still wins"),
        pytest.param("WMSVV", "23451", None, "", "werewolves", "12", id="nobody has two votes"),
        pytest.param("WMSVV", "ppp11", None, "", "werewolves", "12", id="peace has more than any player"),
        pytest.param("WMSVV", "pp113", None, "1", "village", "345", id="peace that only ties loses"),
        pytest.param("WMSVV", "33114", None, "13", "village", "345", id="all tied leaders die"),
        pytest.param("WWSVV", "31111", None, "1", "village", "345", id="one dead werewolf of two is enough"),
        pytest.param("WTSVV", "21222", None, "2", "tanner", "2", id="the tanner is executed"),
        pytest.param("WTSVV", "21124", None, "12", "tanner", "2", id="the tanner beats a dead werewolf"),
        pytest.param("WTSVV", "33133", None, "3", "werewolves", "1", id="a living tanner loses"),
        pytest.param("WHSVV", "21222", None, "21", "village", "2345", id="the hunter takes the werewolf"),
        pytest.param("WHSVV", "23222", None, "23", "werewolves", "1", id="the hunter takes a human"),
        pytest.param("WHSVV", "2p222", None, "2", "werewolves", "1", id="a hunter for peace takes nobody"),
        pytest.param("WHSVV", "23234", None, "23", "werewolves", "1", id="the hunter's mark dies only once"),
        pytest.param(
            "WHTVV", "23222", None, "23", "werewolves", "1", id="a tanner who is shot is not executed"
        ),
        pytest.param("WHSVV", "31433", None, "3", "werewolves", "1", id="a living hunter takes nobody"),
        pytest.param("MTSVV", "ppppp", None, "", "village", "1345", id="no werewolf and no death"),
        pytest.param("MTSVV", "23451", None, "", "village", "1345", id="no werewolf and scattered votes"),
        pytest.param("MTSVV", "21111", None, "1", "nobody", "", id="no werewolf and a death"),
        pytest.param("MTSVV", "21222", None, "2", "tanner", "2", id="no werewolf and the tanner executed"),
        pytest.param("WFMVV", "21111", 1, "1", "werewolves", "23", id="the robbed werewolf is executed"),
        pytest.param("WFMVV", "21222", 1, "2", "village", "145", id="the thief dies as a werewolf"),
        pytest.param("TFWVV", "21222", 1, "2", "tanner", "2", id="the thief wins as the tanner"),
        pytest.param("TFWVV", "21111", 1, "1", "werewolves", "3", id="the robbed tanner dies for nothing"),
        pytest.param("HFWVV", "23222", 1, "23", "village", "1245", id="the thief shoots as the hunter"),
        pytest.param("HFWVV", "31111", 1, "1", "werewolves", "3", id="the robbed hunter cannot shoot"),
    ],
)
def test_every_ending(cards, votes, swap, dead, winner, victors):
    board = game(cards, votes, swap=swap or Instead.KEEP).board
    assert "".join(map(str, board.deaths)) == dead
    assert board.winner is Winner(winner)
    assert "".join(str(seat) for seat in range(1, 6) if board.has_won(seat)) == victors


def test_the_seer_and_the_pack_see_the_cards_as_dealt_and_the_robbed_is_not_told():
    record = game("WWSFV", look=1, swap=1)
    assert record.seen_by(3).board.cards == {3: Role.SEER, 1: Role.WEREWOLF}
    assert record.seen_by(1).board.cards == {1: Role.WEREWOLF, 2: Role.WEREWOLF}
    assert record.seen_by(4).board.cards == {4: Role.WEREWOLF, 1: Role.THIEF}
    assert record.seen_by(1) == game("WWSFV", look=1).seen_by(1)


def test_the_seer_sees_two_of_the_three_centre_cards_and_nobody_else_any():
    record = game("WMSVV")
    assert set(record.board.centre) == {Role.HUNTER, Role.THIEF, Role.TANNER}
    assert len(set(record.seen_by(3).board.centre) & set(record.board.centre)) == 2
    assert not record.seen_by(1).board.centre


def test_the_combination_is_secret_unless_announced_and_then_tells_no_seat():
    assert game("WMSVV").seen_by(5).events[:-1] == game("THFVV").seen_by(5).events[:-1]
    announcing = DRAWN.model_copy(update={"announce": True})
    one, other = (game(cards, village=announcing).seen_by(5).events for cards in ("WMSVV", "SVMWV"))
    assert one == other
    assert ev.CombinationAnnounced(0, tuple(CARDS[letter] for letter in "VVWSM")) in one


def test_the_draw_gives_all_35_combinations_and_a_werewolf_in_85_percent():
    held = [tuple(sorted(deal_cards(DRAWN, seed)[:5])) for seed in range(4000)]
    assert set(held) == {tuple(sorted((*four, Role.VILLAGER))) for four in combinations(CARDS.values(), 4)}
    assert sum(Role.WEREWOLF in cards for cards in held) / len(held) == pytest.approx(0.85, abs=0.017)


@given(seeds)
def test_a_chosen_combination_and_a_wish_are_dealt(seed):
    four = [CARDS[letter] for letter in "TMSF"]
    deal = deal_cards(DRAWN, seed, four, wish=(2, Role.TANNER))
    assert (sorted(deal[:5]), deal[1]) == (sorted([*four, Role.VILLAGER]), Role.TANNER)
    assert deal_cards(SHIPPED["standard"], seed, wish=(9, Role.MEDIUM))[8] is Role.MEDIUM


@pytest.mark.parametrize(("letters", "wish"), [("WWSF", None), ("WSF", None), ("WSFT", (1, Role.MADMAN))])
def test_an_impossible_deal_is_refused(letters, wish):
    with pytest.raises(ImpossibleDealError):
        deal_cards(DRAWN, 1, [CARDS[letter] for letter in letters], wish)


@pytest.mark.parametrize("name", ONE_NIGHT)
@given(seed=seeds)
def test_a_game_ends_after_one_ballot_and_replays(name, seed):
    record = played(name, seed)
    (ballot,) = record.board.ballots
    assert sorted([*(vote.voter for vote in ballot.votes), *ballot.peace]) == [1, 2, 3, 4, 5]
    assert record.board.winner
    assert tuple(Machine.replay(record.header.village, seed, record.events).events) == record.events


@pytest.mark.parametrize(
    ("village", "change", "message"),
    [
        (BOX, {"roles": {"werewolf": 2, "medium": 1, "villager": 3}}, "no medium"),
        (BOX, {"roles": {"werewolf": 2, "thief": 2, "villager": 3}}, "at most one thief"),
        (BOX, {"tie": "lot"}, "no option tie"),
        (BOX, {"always_dealt": ["tanner"]}, "among the roles"),
        (BOX, {"always_dealt": ["werewolf"], "werewolf_chance": 0.5}, "leave no chance"),
        (SHIPPED["classic"], {"announce": True}, "no option announce"),
        (SHIPPED["classic"], {"roles": {"werewolf": 1, "tanner": 1, "villager": 3}}, "no tanner"),
    ],
)
def test_a_village_that_mixes_the_rules_says_why_it_cannot_be_played(village, change, message):
    with pytest.raises(ValidationError, match=message):
        Village(**village.model_dump() | change)
