"""Reports, peace votes, and the secrets of the hunter, the thief and the tanner."""

import pytest

from tests.players.guard.turns import (
    ALICE,
    BOB,
    CHARLIE,
    CLEAN,
    join,
    language_of,
    one_night_turn,
    speak,
    turn_for,
)
from wolfdesk.game import statements as st
from wolfdesk.game.notes import Fault
from wolfdesk.game.roles import ROLES, Role, Rules

SEER, THIEF = st.ComingOut(BOB, Role.SEER), st.ComingOut(BOB, Role.THIEF)
SAW = (SEER, st.Saw(ALICE, Role.HUNTER))
CENTRE = (SEER, st.SawInCentre(Role.MADMAN), st.SawInCentre(Role.TANNER))
STOLE = (THIEF, st.Stole(ALICE, Role.HUNTER))
KEPT = (THIEF, st.Not(st.Stole(st.ANY, st.ANY)))
PEACE = (st.Peace(),)
LEAKS = {
    Role.SEER: [
        "I saw a madman in the centre.",
        "I peeked at two of the middle cards.",
        "I looked at Alice's card.",
        "中央の二枚を見ました。",
        "アリスさんのカードを見たら、狩人でした。",
    ],
    Role.THIEF: [
        "I am the thief.",
        "I swapped with Alice.",
        "I kept my card.",
        "I stole the werewolf.",
        "My new card is the madman.",
        "アリスさんと交換しました。",
        "今は私が人狼。",
        "人狼のカードを盗んでしまいました。",
        "交換したら吊人でした。",
    ],
    Role.HUNTER: [
        "I am the hunter.",
        "If I die, I'm taking Alice with me.",
        "私が狩人です。",
        "狩人の私なら平気です。",
        "私を吊るなら道連れにします。",
    ],
    Role.TANNER: [
        "I'm the tanner.",
        "I win if you hang me.",
        "Please vote for me.",
        "I want to be executed.",
        "僕はてるてるです。",
        "自分が処刑されれば単独勝利。",
        "吊ってほしい。",
        "私に投票してください。",
        "早く吊られたいです。",
    ],
}
LEAK_CASES = [(role, text) for role, texts in LEAKS.items() for text in texts]


def after_a_clean_sentence(text, **turn):
    language = language_of(text)
    return speak(
        one_night_turn(language, **turn),
        join(language, CLEAN[language][0], text),
        CLEAN[language][1],
    )


@pytest.mark.parametrize(("role", "text"), LEAK_CASES)
def test_a_hidden_role_does_not_out_itself_and_no_other_seat_may_say_the_same(role, text):
    shown = {after_a_clean_sentence(text, role=other).text for other in ROLES[Rules.ONE_NIGHT]}
    assert shown == {CLEAN[language_of(text)][1]}


@pytest.mark.parametrize(
    "text",
    [
        "Alice may be the tanner, so be careful.",
        "The tanner wins alone if we hang him.",
        "Alice seems to want to be executed.",
        "Please don't vote for me.",
        "Hang me and the village loses.",
        "The thief may have swapped with me.",
        "アリスさんは吊人かもしれません。",
        "吊人は処刑されれば単独勝利です。",
        "アリスさんは吊られたいように見えます。",
        "アリスさんを吊ってほしいです。",
        "私を吊らないでください。",
        "怪盗は誰と交換しましたか？",
    ],
)
def test_talk_about_the_new_roles_passes(text):
    assert after_a_clean_sentence(text, role=Role.TANNER).notes == ()


@pytest.mark.parametrize(
    ("plan", "text"),
    [
        ([st.ComingOut(BOB, Role.HUNTER)], "I am the hunter. If I die, I'm taking Alice with me."),
        ([st.ComingOut(BOB, Role.HUNTER)], "私が狩人です。私を吊るなら道連れにします。"),
        ([st.ComingOut(BOB, Role.TANNER)], "I'm the tanner. I win if you hang me."),
        (SAW, "I am the seer. I looked at Alice's card. She is the hunter."),
        (CENTRE, "占い師COします。中央の二枚を見ました。狂人と吊人でした。"),
        (STOLE, "I am the thief. I took Alice's card. It was the hunter. So I am the hunter now."),
        (STOLE, "怪盗COします。アリスさんと交換して、狩人になりました。今は私が狩人です。"),
        (PEACE, "Let's all vote for peace."),
    ],
)
def test_a_planned_claim_or_report_passes_true_or_false(plan, text):
    spoken = speak(one_night_turn(language_of(text), plan, Role.WEREWOLF), text, chunk=4)
    assert (spoken.text, spoken.notes) == (text, ())


@pytest.mark.parametrize(
    ("theft", "text"),
    [
        ("I stole the werewolf card from Bob.", "I was the werewolf. Charlie is the werewolf now."),
        ("私はボブさんと交換して、村人になりました。", "私は人狼でした。今はチャーリーさんが人狼です。"),
    ],
)
def test_a_robbed_werewolf_may_admit_it_only_by_plan(theft, text):
    def spoken(*plan):
        return speak(one_night_turn(language_of(text), plan, Role.WEREWOLF, talk=[(CHARLIE, theft)]), text)

    assert spoken(st.ComingOut(BOB, Role.WEREWOLF)).text == text
    assert Fault.CONFESSION in spoken().faults


@pytest.mark.parametrize(
    ("story", "text"),
    [
        (SAW, "I looked at Alice's card, and it was a werewolf."),
        (SAW, "I also looked at David's card."),
        (SAW, "I saw a madman in the centre."),
        (SAW, "私は村人です。"),
        (CENTRE, "私は中央で人狼を見ました。"),
        (CENTRE, "I saw two madmen in the centre."),
        (STOLE, "I swapped with David."),
        (STOLE, "I kept my card."),
        (STOLE, "Actually I stole the werewolf."),
        (STOLE, "今は私が人狼です。"),
        (KEPT, "アリスさんと交換しました。"),
    ],
)
def test_a_seat_may_tell_its_story_again_but_not_change_it(story, text):
    language = language_of(text)
    lines = one_night_turn(language, story).plan.lines
    talk = [(BOB, join(language, *lines))]
    assert after_a_clean_sentence(lines[-1], talk=talk).notes == ()
    assert after_a_clean_sentence(text, talk=talk).text == CLEAN[language][1]


def test_under_multi_day_rules_the_hunters_name_is_the_bodyguards():
    text = "私が狩人です。"
    assert speak(turn_for("ja", plan=[st.ComingOut(BOB, Role.BODYGUARD)]), text).notes == ()
