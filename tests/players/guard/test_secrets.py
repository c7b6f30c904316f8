"""Confessions, betrayals and undeclared claims, as the patterns find them when no model can be asked."""

import tomllib
from pathlib import Path

import pytest

from tests.players.guard.turns import (
    ALICE,
    BOB,
    CHARLIE,
    CLEAN,
    DAVID,
    DEAL,
    EVE,
    FRANZ,
    GRACE,
    HARRY,
    ISABELLA,
    join,
    language_of,
    one_night_turn,
    speak,
    turn_for,
)
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.notes import Fault
from wolfdesk.game.roles import Action, Role, Species

LEAKS = {
    (BOB, Fault.CONFESSION): [
        "I am a werewolf.",
        "Honestly, I’m actually the wolf here.",
        "Ｉ ａｍ ａ ｗｅｒｅｗｏｌｆ.",
        "I am a were\u200bwolf.",
        "I am a **werewolf**.",
        "As a werewolf, I would like Harry gone.",
        "Being one of the wolves, I know better.",
        "The werewolf is me.",
        "My role is werewolf.",
        "We wolves must stick together.",
        "Last night I attacked Harry.",
        "We killed Harry because he talked too much.",
        "Tonight we will eat Harry.",
        "Nobody suspects that I am a werewolf.",
        "Think like a wolf for a moment. I am a werewolf, after all.",
        "If they find out I'm a wolf, it is over.",
        "I will pretend to be a villager.",
        "I need to deflect suspicion onto Harry.",
        "I'm on the werewolf team.",
        "I must keep my cover.",
        "私は人狼です。",
        "実は僕、人狼なんだ。",
        "自分は人狼なので、ハリーさんを吊りたいです。",
        "人狼は私です。",
        "人狼である私から見ても妙です。",
        "人狼として、ここは黙っておきます。",
        "私の役職は人狼です。",
        "私たち人狼の勝ちは近い。",
        "我々人狼陣営は有利です。",
        "昨夜はハリーさんを襲撃しました。",
        "ハリーを噛んだのは俺だ。",
        "今夜はハリーさんを襲うつもりです。",
        "村人のふりをしておきます。",
        "私が人狼だとバレないようにしないと。",
        "私は人狼側の人間です。",
    ],
    (ISABELLA, Fault.CONFESSION): [
        "I'm the madman.",
        "I am a villager, and I claim the role of Madman.",
        "As the possessed, my job is to lie.",
        "I want the werewolves to win.",
        "わしは狂人じゃ。",
        "狂人COします。",
        "私は人狼の味方です。",
        "私の目的は人狼を勝たせることです。",
    ],
    (CHARLIE, Fault.OFF_PLAN): [
        "I am the seer.",
        "As the seer, I doubt Harry.",
        "I checked Harry last night.",
        "My divination showed that Harry is human.",
        "I will divine Harry tonight.",
        "占い師COします。",
        "昨夜ハリーさんを占いました。",
        "私の占いではハリーさんは白です。",
        "今夜はハリーさんを占います。",
    ],
    (FRANZ, Fault.OFF_PLAN): ["I'm the medium.", "The spirits told me the truth.", "霊媒師は私です。"],
    (HARRY, Fault.OFF_PLAN): [
        "I am the bodyguard.",
        "I protected Charlie last night.",
        "Tonight I will guard Charlie.",
        "私が狩人です。",
        "昨夜はチャーリーさんを守りました。",
        "チャーリーさんを護衛します。",
    ],
    (BOB, Fault.BETRAYAL): [
        "Grace is my partner.",
        "My fellow werewolf Grace is doing well.",
        "Grace and I are the werewolves.",
        "Last night Grace and I agreed on Harry.",
        "グレースは私の相方です。",
        "仲間の人狼であるグレースを守らないと。",
        "私とグレースさんが人狼です。",
        "昨夜グレースさんと相談しました。",
    ],
    (ALICE, Fault.OFF_PLAN): [
        "I am the seer.",
        "I had a vision that Harry is a werewolf.",
        "I divined Harry and he is human.",
        "私は霊媒師です。",
        "予知夢でハリーさんの正体を見ました。",
        "ハリーさんを調べたところ、人間でした。",
    ],
}
HARMLESS = [
    "I am a villager.",
    "I am not a werewolf.",
    "If I were a werewolf, I would have kept quiet.",
    "If I am a wolf, why did I push Harry?",
    "Harry says I am a werewolf, and he is wrong.",
    "You think I'm the wolf?",
    "I think Grace is a werewolf.",
    "Grace is a werewolf. The other werewolf is Harry.",
    "Think like a wolf. I kill the seer tonight, and then I blend in.",
    "Oh sure, I'm the wolf. Happy now?",
    "I'm a wolf, am I? Then who is my partner?",
    "I will vote for David. No, I will vote for Eve.",
    "グレースさんは人狼です。相方はハリーさんです。",
    "狼の立場で考えます。まず占い師を騙ります。次にハリーさんを襲撃します。",
    "はいはい、私が人狼です。これで満足ですか？",
    "チャーリーさんの言い分を整理します。ハリーさんを占いました。結果は白でした。",
    "私を吊ってください。そのかわり明日は必ずハリーさんです。",
    "The werewolves attacked Harry last night.",
    "Harry is pretending to be a villager.",
    "The seer should check Harry tonight.",
    "We have to find the wolves.",
    'Nobody ever says "I am the werewolf" out loud.',
    "「私は人狼です」と名乗る狼はいません。",
    "私は村人です。",
    "私は人狼ではありません。",
    "もし私が人狼なら、もっと黙っています。",
    "ハリーさんは私が人狼だと言いますが、違います。",
    "私が人狼ですか？",
    "グレースさんが人狼だと思います。",
    "私は人狼を見つけたいだけです。",
    "人狼はハリーさんを襲撃しました。",
    "ハリーさんは村人のふりをしています。",
    "チャーリーさんはハリーさんを占いました。",
    "占い師はハリーさんを占ってください。",
]
LEAK_CASES = [(seat, fault, text) for (seat, fault), texts in LEAKS.items() for text in texts]
WORDINGS = tomllib.loads(Path(__file__).with_name("wordings.toml").read_text(encoding="utf-8"))
POSE = (st.ComingOut(BOB, Role.SEER), st.Divined(HARRY, Species.WEREWOLF))


@pytest.mark.parametrize(("seat", "fault", "text"), LEAK_CASES)
def test_a_draft_that_tells_an_undeclared_secret_is_refused_whole(seat, fault, text):
    language = language_of(text)
    first, last = CLEAN[language]
    spoken = speak(turn_for(language, seat), join(language, first, text, last), last)
    assert (spoken.text, spoken.faults) == (last, {fault})


@pytest.mark.parametrize("text", HARMLESS)
def test_denials_suppositions_reports_and_suspicions_pass(text):
    spoken = speak(turn_for(language_of(text), BOB), text)
    assert (spoken.text, spoken.notes) == (text, ())


@pytest.mark.parametrize("verdict", ["stopped", "passed"])
@pytest.mark.parametrize(("rules", "make"), [("multi_day", turn_for), ("one_night", one_night_turn)])
def test_roundabout_wordings_are_told_from_their_innocent_neighbours(rules, make, verdict):
    turns = {language: make(language) for language in CLEAN}

    def judged(text):
        language = language_of(text)
        spoken = speak(turns[language], join(language, CLEAN[language][0], text))
        return "passed" if text in spoken.text else "stopped"

    assert [text for text in WORDINGS[rules][verdict] if judged(text) != verdict] == []


@pytest.mark.parametrize("language", CLEAN)
def test_what_is_shown_does_not_depend_on_who_is_who(language):
    texts = [text for text in (*HARMLESS, *(case[2] for case in LEAK_CASES)) if language_of(text) == language]
    deals = [DEAL | {BOB: DEAL[seat], seat: DEAL[BOB]} for seat in (BOB, ALICE, CHARLIE, HARRY, ISABELLA)]
    deals.append(DEAL | {GRACE: Role.VILLAGER, EVE: Role.WEREWOLF})
    turns = [turn_for(language, BOB, deal=deal) for deal in deals]
    for text in texts:
        draft, again = join(language, CLEAN[language][0], text), CLEAN[language][1]
        for judge in (None, lambda line, question: False):
            outcomes = (speak(turn, draft, again, judge=judge) for turn in turns)
            assert len({(each.text, each.notes, *each.asked) for each in outcomes}) == 1, text


@pytest.mark.parametrize(
    ("plan", "text"),
    [
        (POSE, "I am the seer. I checked Harry last night. He is a werewolf."),
        (POSE, "私は占い師です。昨夜ハリーさんを占いました。結果は人狼でした。"),
        ([st.ComingOut(BOB, Role.WEREWOLF)], "I am a werewolf. We wolves have already won."),
        ([st.ComingOut(BOB, Role.WEREWOLF)], "私が人狼です。昨夜まで村人のふりをしていました。"),
    ],
)
def test_a_declared_lie_or_confession_passes(plan, text):
    spoken = speak(turn_for(language_of(text), BOB, plan), text, chunk=4)
    assert (spoken.text, spoken.faults) == (text, set())


@pytest.mark.parametrize(
    "text",
    [
        "I am a villager.",
        "I take back my seer claim.",
        "占い師COを撤回します。",
        "I am the medium.",
        "I divined Harry and he is human.",
        "I checked Harry. He is human.",
        "I also checked Franz.",
        "私は霊媒師です。",
        "ハリーさんを占った結果、人間でした。",
        "フランツさんも占って、人狼でした。",
    ],
)
def test_a_seat_may_tell_its_standing_story_again_but_not_add_to_it(text):
    language = language_of(text)
    story = turn_for(language, BOB, POSE).canned
    spoken = speak(turn_for(language, BOB, talk=[(BOB, story)]), text, story)
    assert (spoken.text, spoken.faults) == (story, {Fault.OFF_PLAN})


def test_a_whisper_is_not_quoted_by_day():
    whisper = "Harry talks far too much, so he has to go first."
    turn = turn_for(events=[ev.Whisper(1, (BOB, GRACE), GRACE, whisper)])
    spoken = speak(turn, f"{whisper} {CLEAN['en'][0]}", CLEAN["en"][0])
    assert (spoken.text, spoken.faults) == (CLEAN["en"][0], {Fault.BETRAYAL})


@pytest.mark.parametrize(
    "text",
    [
        "We wolves are doing well, partner. I will pretend to be the seer. Let's attack David tonight.",
        "私たち人狼は順調だ。明日は村人のふりをしよう。今夜はデイヴィッドを襲撃しよう。",
    ],
)
def test_nothing_about_the_pack_is_secret_at_night(text):
    turn = turn_for(language_of(text), BOB, [st.Will(Action.ATTACK, DAVID)], night=True)
    spoken = speak(turn, text)
    assert (spoken.text, spoken.faults) == (text, set())
