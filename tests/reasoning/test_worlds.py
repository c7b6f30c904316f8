import pytest

from tests.games import SHIPPED
from tests.reasoning.audit import agreement, soundness
from tests.reasoning.scenes import MULTI_DAY_ROLES, Scene
from wolfdesk.game import events as ev
from wolfdesk.game.roles import Role
from wolfdesk.game.village import Village
from wolfdesk.reasoning.deductions import knowledge
from wolfdesk.reasoning.worlds import Camp, Worlds

ANYTHING = Camp.HOSTILE | Camp.VILLAGE


@pytest.mark.parametrize(
    ("village", "deals"), [("aiwolf5", 60), ("standard", 30_240), ("aiwolf13", 1_441_440)]
)
def test_the_deals_number_as_known(village, deals):
    assert Worlds(SHIPPED[village]).count == deals


def test_the_most_varied_village_is_counted_exactly():
    roles = dict(zip(MULTI_DAY_ROLES, (3, 3, 3, 2, 2, 2), strict=True))
    assert Worlds(Village(name="big", roles=roles)).count == 756_756_000


@pytest.mark.parametrize("seed", range(24))
def test_the_true_deal_is_never_ruled_out(seed):
    tally = soundness(seed)
    assert tally["views"]
    assert tally["true deal ruled out"] == tally["honest set empty"] == tally["truthful village doubted"] == 0


@pytest.mark.parametrize("seed", range(10))
def test_the_worlds_agree_with_brute_force_at_five_seats(seed):
    assert +agreement(seed) == {"views": 6}


def test_a_bodyguard_learns_that_whom_it_saved_is_human():
    scene = Scene().dealt(1, Role.BODYGUARD).night(9, secrets=[ev.Guarding(1, 1, 2)])
    assert knowledge(scene.view(1)).certain.camps()[2] is Camp.HUMAN


def test_a_werewolf_learns_that_the_bodyguard_is_alive_and_was_not_its_target():
    scene = Scene().dealt(1, Role.WEREWOLF, (1, 2)).night(9, secrets=[ev.Attack(1, (1, 2), 3)])
    certain = knowledge(scene.view(1)).certain
    assert [seat for seat in range(1, 10) if certain.supposing(seat, Role.BODYGUARD)] == [4, 5, 6, 7, 8]


def test_a_death_says_nothing_of_the_pack_until_the_game_is_seen_to_go_on():
    scene = Scene("aiwolf5").add(ev.Executed(1, 2))
    assert knowledge(scene.view()).certain.camps()[2] == ANYTHING
    assert knowledge(scene.add(ev.PhaseBegan(1, ev.Phase.NIGHT)).view()).certain.camps()[2] is Camp.HUMAN


def test_an_uncontested_seer_is_not_proved_by_the_silence_of_others():
    scene = Scene("aiwolf9").say(1, "DIVINED #2 WEREWOLF")
    for seat in range(2, 10):
        scene.say(seat)
    assert set(knowledge(scene.view()).honest.camps().values()) == {ANYTHING}


def test_claiming_to_be_a_villager_where_there_is_none_is_not_honest():
    village = Village(name="seers", roles={Role.WEREWOLF: 1, Role.SEER: 4})
    scene = Scene(village).say(2, "COMINGOUT #2 VILLAGER")
    assert knowledge(scene.view()).honest.camps()[2] is Camp.WEREWOLF


def test_a_villager_who_is_shown_to_have_lied_spoils_only_its_own_word():
    scene = Scene().say(2, "COMINGOUT #2 SEER").say(3, "COMINGOUT #3 POSSESSED")
    known = knowledge(scene.add(ev.Executed(1, 2), ev.RoleRevealed(1, 2, Role.VILLAGER)).view())
    assert len(known.mistakes) == 1
    assert known.honest.camps()[3] is Camp.HOSTILE
