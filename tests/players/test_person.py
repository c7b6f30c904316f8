import pytest

from tests.games import header_for
from wolfdesk.game import events as ev
from wolfdesk.game.roles import Role
from wolfdesk.game.view import View
from wolfdesk.game.village import Village
from wolfdesk.players.person import PersonInterface

THIEF = "a thief may have taken yours"
PEACE = "no werewolf among the players"
CERTAIN = Village(name="certain", rules="one_night", roles={"werewolf": 3, "seer": 1, "villager": 3})
WITHOUT_THIEF = ev.CombinationAnnounced(
    0, (Role.VILLAGER, Role.VILLAGER, Role.WEREWOLF, Role.SEER, Role.HUNTER)
)


def card(village, role, *events, language="en"):
    view = View(header_for(village, language=language), (ev.RoleDealt(0, 1, role), *events))
    return PersonInterface(view, 1).role_card()[1]


@pytest.mark.parametrize(("language", "warning"), [("en", THIEF), ("ja", "怪盗に交換されて")])
def test_only_others_are_warned_of_the_thief(language, warning):
    assert warning in card("one-night", Role.SEER, language=language)
    assert warning not in card("one-night", Role.THIEF, language=language)


@pytest.mark.parametrize(
    ("village", "events"),
    [
        (CERTAIN, ()),
        ("one-night", (WITHOUT_THIEF,)),
        ("one-night", (ev.CentreSeen(0, 1, (Role.THIEF, Role.MADMAN)),)),
    ],
    ids=["not in the box", "not announced", "seen in the centre"],
)
def test_nobody_is_warned_of_a_thief_who_is_known_to_be_absent(village, events):
    assert THIEF not in card(village, Role.SEER, *events)


def test_the_tanner_is_named_only_in_a_village_that_has_one():
    assert "tanner" in card("one-night", Role.WEREWOLF)
    assert "tanner" not in card("one-night-box", Role.WEREWOLF)


def test_a_win_by_peace_is_offered_only_where_there_may_be_no_werewolf():
    assert PEACE in card("one-night", Role.VILLAGER)
    assert PEACE not in card(CERTAIN, Role.VILLAGER)
    assert PEACE not in card("one-night", Role.VILLAGER, WITHOUT_THIEF)
    assert PEACE not in card("one-night", Role.WEREWOLF)
    assert PEACE not in card("one-night", Role.TANNER)


def test_a_thief_gets_the_goal_of_the_seers_card_but_not_its_look():
    assert "you see one player's card" in card("one-night", Role.SEER)
    taken = card("one-night", Role.THIEF, ev.Swapped(0, 1, 2, Role.SEER))
    assert "You win if a werewolf dies" in taken
    assert "you see one player's card" not in taken


def test_the_bodyguard_is_told_when_a_guard_cannot_be_repeated():
    assert "two nights running" in card("standard", Role.BODYGUARD)
    assert "two nights running" not in card("classic", Role.BODYGUARD)
