import pytest

from tests.games import SHIPPED
from tests.reasoning.audit import agreement, soundness
from tests.reasoning.scenes import MULTI_DAY_ROLES, Scene, any_village, moments, talkative
from wolfdesk.game import events as ev
from wolfdesk.game.roles import Action, Role, Species
from wolfdesk.game.village import Village
from wolfdesk.reasoning.deal_table import Camp, rows_needed
from wolfdesk.reasoning.deductions import deduce, knowledge, mistakes
from wolfdesk.reasoning.facts import facts
from wolfdesk.reasoning.worlds import Worlds

ANYTHING = Camp.HOSTILE | Camp.VILLAGE


@pytest.mark.parametrize(
    ("village", "deals"),
    [
        ("aiwolf5", 60),
        ("standard", 30_240),
        ("aiwolf13", 1_441_440),
        ("witch12", 831_600),
        ("grand15", 4_540_536_000),
    ],
)
def test_the_deals_number_as_known(village, deals):
    assert Worlds(SHIPPED[village]).count == deals


def test_the_most_varied_village_is_counted_exactly():
    roles = dict(zip(MULTI_DAY_ROLES[:6], (3, 3, 3, 2, 2, 2), strict=True))
    assert Worlds(Village(name="big", roles=roles)).count == 756_756_000


# In the last, a bodyguard sees the player whom it guarded die of poison.
@pytest.mark.parametrize("seed", [*range(20), 100_067])
def test_the_true_deal_is_never_ruled_out(seed):
    tally = soundness(seed)
    assert tally["views"]
    assert tally["true deal ruled out"] == tally["honest set empty"] == tally["truthful village doubted"] == 0


@pytest.mark.parametrize("seed", range(40))
def test_the_worlds_agree_with_brute_force_at_five_seats(seed):
    assert +agreement(seed) == {"views": 6}


def test_a_bodyguard_learns_that_whom_it_saved_is_human():
    scene = Scene().dealt(1, Role.BODYGUARD).night(9, secrets=[ev.Guarding(1, 1, 2)])
    assert knowledge(scene.view(1)).certain.camps()[2] is Camp.MADMAN | Camp.VILLAGE


def test_a_werewolf_learns_that_the_bodyguard_is_alive_and_was_not_its_target():
    scene = Scene().dealt(1, Role.WEREWOLF, (1, 2)).night(9, secrets=[ev.Attack(1, (1, 2), 3)])
    certain = knowledge(scene.view(1)).certain
    assert [seat for seat in range(1, 10) if certain.supposing(seat, Role.BODYGUARD)] == [4, 5, 6, 7, 8]


def test_a_death_says_nothing_of_the_pack_until_the_game_is_seen_to_go_on():
    scene = Scene("aiwolf5").add(ev.Executed(1, 2))
    assert knowledge(scene.view()).certain.camps()[2] == ANYTHING
    assert (
        knowledge(scene.add(ev.PhaseBegan(1, ev.Phase.NIGHT)).view()).certain.camps()[2]
        is Camp.MADMAN | Camp.VILLAGE
    )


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


def possible(scene, role, viewer="public"):
    certain = knowledge(scene.view(viewer)).certain
    return [seat for seat in scene.header.seats if certain.supposing(seat, role)]


def village_of(**roles):
    return Village(name="test", roles={"werewolf": 2, "villager": 3} | roles, first_night="nothing")


def test_a_quiet_night_proves_no_bodyguard_where_a_fox_or_a_witch_could_explain_it():
    for other, expected in (("medium", False), ("fox", True), ("witch", True)):
        scene = Scene(village_of(bodyguard=1, **{other: 1})).night(7)
        assert (7 in possible(scene, Role.BODYGUARD)) is expected


def test_a_second_quiet_night_is_more_than_one_cure_explains():
    scene = Scene(village_of(bodyguard=1, witch=1, villager=5)).night(9).night(8)
    assert 8 in possible(scene, Role.BODYGUARD)
    assert 9 not in possible(scene, Role.BODYGUARD)


def test_a_lone_body_is_a_werewolf_only_if_something_else_could_have_stopped_the_attack():
    assert 1 not in possible(Scene(village_of(witch=1, medium=1)).night(7, 1), Role.WEREWOLF)
    assert 1 in possible(Scene(village_of(witch=1, bodyguard=1)).night(7, 1), Role.WEREWOLF)


def test_two_bodies_in_a_village_with_a_cat_are_the_cat_and_a_werewolf():
    scene = Scene(village_of(cat=1, villager=5)).night(8, (1, 2))
    assert possible(scene, Role.CAT) == [1, 2]
    assert not {1, 2} & {*possible(scene, Role.VILLAGER)}


def test_a_seer_knows_the_fox_by_the_second_body_and_clears_whoever_outlives_a_check():
    def scene(killed):
        check = ev.Divination(1, 1, 2, Species.HUMAN)
        return Scene(village_of(seer=1, fox=1, villager=5)).dealt(1, Role.SEER).night(9, killed, [check])

    assert possible(scene((2, 3)), Role.FOX, 1) == [2]
    assert not {2, 3} & {*possible(scene(3), Role.FOX, 1)}


def test_a_witch_who_kept_her_cure_learns_the_fox_from_its_survival():
    kept = [ev.VictimSeen(1, 1, 4), ev.PotionKept(1, 1, Action.CURE), ev.PotionKept(1, 1, Action.POISON)]
    scene = Scene(village_of(witch=1, fox=1, villager=4)).dealt(1, Role.WITCH).night(8, secrets=kept)
    assert possible(scene, Role.FOX, 1) == [4]


def test_a_night_proves_nothing_while_more_of_its_dead_may_be_announced():
    scene = Scene(village_of(cat=1, villager=5)).add(ev.NobodyExecuted(1), ev.PhaseBegan(1, ev.Phase.NIGHT))
    assert 1 in possible(scene.add(ev.Killed(1, 1)), Role.WEREWOLF)
    assert 1 not in possible(scene.add(ev.PhaseBegan(2, ev.Phase.TALK)), Role.WEREWOLF)


@pytest.mark.parametrize("seed", range(20))
def test_a_table_too_small_to_tell_the_roles_apart_keeps_every_deal_of_a_full_one(seed):
    village = any_village(seed, 6 + seed % 3)
    record = talkative(village, seed)
    for view in (moment.seen_by(seat) for moment in moments(record) for seat in ("public", 1, 2)):
        known = facts(view)
        full, small = (Worlds(village, known, most_rows=rows) for rows in (10**6, rows_needed(village)))
        assert small.given(*known).allows(list(record.board.roles.values()))
        assert small.given(*known).count >= full.given(*known).count


def test_where_deals_are_too_many_the_solver_samples_and_claims_nothing():
    village = Village(name="huge", roles={"werewolf": 4, "madman": 4, "fox": 3, "seer": 1, "villager": 3})
    scene = Scene(village)
    for seat in range(1, 10):
        scene.say(seat, f"COMINGOUT #{seat} SEER", "DIVINED #9 HUMAN" if seat < 9 else "DIVINED #1 HUMAN")
    view = scene.night(15, 14).view()
    known = knowledge(view)
    assert known.blank.table.sampled
    assert (deduce(view, known), mistakes(known)) == ((), ())
    assert set(known.honest.camps().values()) == {Camp.ENEMY | Camp.VILLAGE}
    chances = known.honest.chances(Camp.WEREWOLF)
    assert sum(chances.values()) == pytest.approx(4)
    assert chances[1] > chances[10] > chances[14] == 0
