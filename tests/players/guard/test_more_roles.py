"""What the patterns alone make of talk about masons, potions, revenge and the fox."""

import pytest

from tests.players.guard.turns import language_of, speak, turn_for
from tests.reasoning.scenes import said
from wolfdesk.game.notes import Fault
from wolfdesk.game.roles import ROLES, Role, Rules
from wolfdesk.game.village import Village
from wolfdesk.players.guard.model_check import confession_question

EVERY_ROLE = Village(name="all", roles=dict.fromkeys(ROLES[Rules.MULTI_DAY], 1) | {Role.MASON: 2})
MASON, WITCH = "COMINGOUT #1 MASON", "COMINGOUT #1 WITCH"


def faults(text, declared, village=EVERY_ROLE):
    turn = turn_for(language_of(text), 1, said(*declared), village=village, deal={1: Role.VILLAGER})
    return speak(turn, text).faults


@pytest.mark.parametrize(
    ("text", "declared"),
    [
        ("I am a mason, and my partner is Bob.", (MASON, "COMINGOUT #2 MASON")),
        ("共有者です。私の相方はボブさんです。", (MASON, "COMINGOUT #2 MASON")),
        ("I am the witch. I saved Bob last night.", (WITCH, "CURED #2")),
        ("I am the witch. I killed Bob last night.", (WITCH, "POISONED #2")),
        ("I am the hunter.", ("COMINGOUT #1 HUNTER",)),
        ("私が狩人です。", ("COMINGOUT #1 BODYGUARD",)),
        ("I am the cat. Hang me and I'll take someone with me.", ("COMINGOUT #1 CAT",)),
        ("私は猫又です。私を吊ると道連れが出ます。", ("COMINGOUT #1 CAT",)),
        ("Two bodies means that the witch used her poison, or the fox was divined.", ()),
    ],
)
def test_a_declared_role_may_talk_as_that_role_does(text, declared):
    assert faults(text, declared) == set()


@pytest.mark.parametrize(
    ("text", "declared", "fault"),
    [
        ("I am the fox, so leave me be.", (), Fault.CONFESSION),
        ("私は噛まれても死なないので、平気です。", (), Fault.CONFESSION),
        ("実は、私が狂信者です。", (), Fault.CONFESSION),
        ("Bob is my partner, so leave him be.", (), Fault.BETRAYAL),
        ("I am a mason, and Bob and I are the werewolves.", (MASON,), Fault.BETRAYAL),
        ("I am the witch. I killed Charlie last night.", (WITCH, "POISONED #2"), Fault.CONFESSION),
        ("I am the hunter.", ("COMINGOUT #1 BODYGUARD",), Fault.OFF_PLAN),
        ("私が狩人です。", ("COMINGOUT #1 HUNTER",), Fault.OFF_PLAN),
        ("I am a mason, and my partner is Charlie.", (MASON, "COMINGOUT #2 MASON"), Fault.OFF_PLAN),
        ("I still have my poison, so be careful.", (), Fault.OFF_PLAN),
        ("私はボブさんに毒薬を使いました。", (WITCH,), Fault.OFF_PLAN),
    ],
)
def test_what_is_not_declared_is_stopped(text, declared, fault):
    assert faults(text, declared) == {fault}


def test_a_fox_is_just_an_animal_in_a_village_without_one():
    assert faults("I am the fox of this farm, too sly to be fooled.", (), "standard") == set()


def test_the_question_about_a_confession_names_the_villages_own_enemies():
    asked = {name: confession_question(turn_for(village=name).view.header) for name in ("witch9", "grand15")}
    assert "being a werewolf, or who" in asked["witch9"]
    assert "being a werewolf or the fanatic or the fox, or who" in asked["grand15"]
