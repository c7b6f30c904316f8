import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from tests.games import header_for
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import ROLES, Action, Role, Rules, Species
from wolfdesk.game.view import View
from wolfdesk.language.protocol import parse, write
from wolfdesk.language.reader import heard, read, translate

NAMES = ["Alice", "Bob", "Charlie", "David"]


def cases(file, rules):
    for line in (Path(__file__).parent / file).read_text(encoding="utf-8").splitlines():
        if line.startswith("## "):
            rule = line[3:]
        elif case := re.fullmatch(r"(?:\[(\w+)\] )?(.*) =>(.*)", line):
            yield pytest.param(rules, *case.groups(), id=rule)


@pytest.mark.parametrize(
    ("rules", "claimed", "text", "asserted"),
    [
        *cases("speech.txt", Rules.MULTI_DAY),
        *cases("loose_talk.txt", Rules.MULTI_DAY),
        *cases("one_night.txt", Rules.ONE_NIGHT),
    ],
)
def test_speech_is_read(rules, claimed, text, asserted):
    expected = [write(parse(re.sub(r"(\d)", r"Agent\1", one))) for one in asserted.split(";") if one]
    assert [write(got) for got in read(text, 1, NAMES, claimed and Role(claimed), rules)] == expected, text


@pytest.mark.parametrize(
    ("rules", "claimed", "text", "asserted"), [*cases("more_roles.txt", Rules.MULTI_DAY)]
)
def test_speech_is_read_in_a_village_of_every_role(rules, claimed, text, asserted):
    expected = [write(parse(re.sub(r"(\d)", r"Agent\1", one))) for one in asserted.split(";") if one]
    got = read(text, 1, NAMES, claimed and Role(claimed), rules, ROLES[rules])
    assert list(map(write, got)) == expected, text


@pytest.mark.parametrize(
    ("text", "role"),
    [
        ("I am the fox.", None),
        ("私は猫です。", None),
        ("I poisoned Bob.", None),
        ("My fellow mason is Bob.", None),
        ("私は狂信者です。", Role.MADMAN),
        ("私はハンターです。", Role.BODYGUARD),
    ],
)
def test_a_role_that_the_village_lacks_is_a_plain_word_or_its_nearest_role(text, role):
    view = View(header_for("standard"), (ev.GameBegan(0),))
    assert heard(view, 1, text) == ((st.ComingOut(1, role),) if role else ())


@pytest.mark.parametrize(
    ("names", "text", "target"),
    [
        (["Me", "Ann", "Anna"], "I vote for ANNA.", 3),
        (["Me", "Eve", "Bob"], "Whatever, everyone. I vote for Mr. Bob-san.", 3),
        (["Me", "a.*(b", "[x]+"], "I vote for a.*(b", 2),
        (["Me", "ケン", "ケンジ"], "ｹﾝｼﾞくんに投票します。", 3),
        (["Me", "イブ", "ボブ"], "ライブに投票します。", None),
        (["Me", "イブ", "ボブ"], "I will vote for Bob.", 3),
        (["Me", "Eve", "Bob"], "Agent[09]に投票します。", None),
        (["Me", "Agent[03]", "Agent[02]"], "I vote for Agent[03].", 2),
        (["Me", "Eve", "Bob"], "I vote for \ua002.", None),
        (["Me", "Will", "May"], "i will vote will", 2),
        (["Me", "Will", "May"], "Will may be asleep, so I will vote for May.", 3),
        (["Me", "Hunter X", "Anna Lee"], "I vote for hunter x", 2),
        (["Me", "Hunter X", "Anna Lee"], "I vote for the hunter.", None),
        (["Me", "Hunter X", "Anna Lee"], "I vote for Anna.", 3),
        (["Me", "Anna Kay", "Anna Lee"], "I vote for Anna.", None),
        (["Me", "Anna", "Anna Lee"], "I vote for Anna.", 2),
        (["Me", "ボブ", "ボブ子"], "ボブ子に入れる", 3),
        (["Me", "ボブ", "山田 太郎"], "太郎くんに入れる", 3),
        (["Me", "かな", "たろう"], "今日はたろうかな", 3),
        (["Me", "かな", "ボブ"], "今日はボブかな", 3),
        (["Me", "かな", "ボブ"], "今日はかなに投票します", 2),
    ],
)
def test_a_name_is_found_whole_and_literally(names, text, target):
    assert read(text, 1, names) == ((st.Will(Action.VOTE, target),) if target else ())


def test_a_thief_who_names_its_new_card_later_claims_nothing_new():
    def told(*statements):
        speech = ev.Speech(day=1, speaker=1, text="…", statements=statements)
        return View(header_for("one-night"), (speech,))

    assert heard(told(st.Stole(2, Role.VILLAGER)), 1, "I am a villager.") == ()
    assert heard(told(st.Stole(2, Role.VILLAGER)), 1, "今は狩人です。") == (st.Stole(2, Role.HUNTER),)
    assert heard(told(st.Stole(2, st.ANY)), 1, "Bob was the seer.") == (st.Stole(2, Role.SEER),)
    assert heard(told(), 1, "I am a villager.") == (st.ComingOut(1, Role.VILLAGER),)


@pytest.mark.parametrize(("village", "role"), [("standard", Role.BODYGUARD), ("one-night", Role.HUNTER)])
@pytest.mark.parametrize("text", ["私は狩人です。", "I am the hunter."])
def test_the_village_says_what_a_hunter_is(village, role, text):
    assert heard(View(header_for(village), ()), 1, text) == (st.ComingOut(1, role),)


def after(*claims):
    speeches = (
        ev.Speech(day=1, speaker=seat, text="…", statements=(st.ComingOut(seat, role),))
        for seat, role in claims
    )
    return View(header_for(), tuple(speeches))


@pytest.mark.parametrize(
    ("claims", "text", "statements"),
    [
        ([(1, Role.MEDIUM)], "ボブは黒でした。", (st.Identified(2, Species.WEREWOLF),)),
        ([(1, Role.MEDIUM)], "ボブは黒です。", (st.Estimate(2, Role.WEREWOLF),)),
        ([(1, Role.SEER)], "ボブは黒でした。", (st.Divined(2, Species.WEREWOLF),)),
        ([(3, Role.SEER)], "ボブは黒でした。", ()),
        ([(3, Role.SEER)], "I divined Bob as a wolf.", (st.Divined(2, Species.WEREWOLF),)),
        ([(2, Role.MEDIUM)], "Bob is a fake.", (st.Not(st.Estimate(2, Role.MEDIUM)),)),
        ([(2, Role.MEDIUM)], "ボブに対抗します。", (st.ComingOut(1, Role.MEDIUM),)),
        ([], "Bob is a fake.", ()),
        ([(2, Role.MEDIUM)], "Bob is lying.", (st.Not(st.Estimate(2, Role.MEDIUM)),)),
        ([(2, Role.SEER)], "I think Bob is a liar.", (st.Not(st.Estimate(2, Role.SEER)),)),
        ([(2, Role.SEER)], "ボブは嘘をついている。", (st.Not(st.Estimate(2, Role.SEER)),)),
        ([(3, Role.SEER)], "Bob is lying. ボブは嘘をついている。", ()),
        ([(2, Role.SEER)], "Bob is lying low. Bob is not lying. I doubt Bob is lying. Is Bob lying?", ()),
        ([(2, Role.SEER), (3, Role.SEER)], "Bob or Charlie is lying. Charlie says Bob is lying.", ()),
        ([(2, Role.SEER), (3, Role.SEER)], "ボブかチャーリーが嘘をついている。", ()),
        ([(2, Role.SEER)], "ボブは嘘をついていない。ボブが嘘をついているなら困る。", ()),
        ([(2, Role.SEER)], "チャーリーはボブが嘘をついていると思っている。", ()),
        ([(1, Role.MEDIUM)], "本物は私です。", (st.ComingOut(1, Role.MEDIUM),)),
        ([], "本物は私です。", ()),
    ],
)
def test_what_is_heard_depends_on_what_has_been_claimed(claims, text, statements):
    assert heard(after(*claims), 1, text) == statements


PIECES = (
    "Bob,Alice,I ,you ,he , is , am ,not ,a ,wolf,seer,vote , so ,?,(,),@,\n,"
    "ボブ,中央,交換した,村人,でした,平和村,私,は,を,に,人狼,占い師,占った,だ,CO,撤回,、,。,「,」"
)


@settings(max_examples=300)
@given(some.lists(some.sampled_from(PIECES.split(",")) | some.text(max_size=2), max_size=14).map("".join))
def test_any_text_gives_only_statements_that_the_protocol_can_carry(text):
    for rules in Rules:
        for statement in (*read(text, 1, NAMES, rules=rules), *translate(text, 1, NAMES, rules)):
            assert parse(write(statement)) == statement
