import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from tests.games import header_for
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Role, Species
from wolfdesk.game.view import View
from wolfdesk.language.protocol import parse, write
from wolfdesk.language.reader import heard, read, translate

NAMES = ["Alice", "Bob", "Charlie", "David"]


def cases():
    for line in (Path(__file__).parent / "speech.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("## "):
            rule = line[3:]
        elif case := re.fullmatch(r"(?:\[(\w+)\] )?(.*) =>(.*)", line):
            yield pytest.param(*case.groups(), id=rule)


@pytest.mark.parametrize(("claimed", "text", "asserted"), list(cases()))
def test_speech_is_read(claimed, text, asserted):
    expected = [write(parse(re.sub(r"(\d)", r"Agent\1", one))) for one in asserted.split(";") if one]
    assert [write(got) for got in read(text, 1, NAMES, claimed and Role(claimed))] == expected, text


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
    ],
)
def test_a_name_is_found_whole_and_literally(names, text, target):
    assert read(text, 1, names) == ((st.Will(Action.VOTE, target),) if target else ())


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
    ],
)
def test_what_is_heard_depends_on_what_has_been_claimed(claims, text, statements):
    assert heard(after(*claims), 1, text) == statements


PIECES = (
    "Bob,Alice,I ,you ,he , is , am ,not ,a ,wolf,seer,vote , so ,?,(,),@,\n,"
    "ボブ,私,は,を,に,人狼,占い師,占った,だ,CO,撤回,、,。,「,」"
)


@settings(max_examples=300)
@given(some.lists(some.sampled_from(PIECES.split(",")) | some.text(max_size=2), max_size=14).map("".join))
def test_any_text_gives_only_statements_that_the_protocol_can_carry(text):
    for statement in (*read(text, 1, NAMES), *translate(text, 1, NAMES)):
        assert parse(write(statement)) == statement
