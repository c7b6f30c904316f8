from dataclasses import replace
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as draw

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Role, Species
from wolfdesk.game.statements import ANY
from wolfdesk.language.protocol import MAX_DEPTH, ProtocolError, TooDeepError, parse, seats_named, write

VOTE = st.Will(Action.VOTE, 5)


@pytest.mark.parametrize(
    ("text", "statement"),
    [
        ("Over", st.Control.OVER),
        ("Skip", st.Control.SKIP),
        ("ESTIMATE Agent[02] POSSESSED", st.Estimate(2, Role.MADMAN)),
        ("Agent[03] COMINGOUT Agent[03] SEER", st.ComingOut(3, Role.SEER, subject=3)),
        ("RETRACT MEDIUM", st.Retract(Role.MEDIUM)),
        ("DIVINATION Agent[12]", st.Will(Action.DIVINE, 12)),
        ("ANY ATTACKED Agent[03]", st.Did(Action.ATTACK, 3, subject=ANY)),
        ("DIVINED Agent[01] WEREWOLF", st.Divined(1, Species.WEREWOLF)),
        ("IDENTIFIED ANY ANY", st.Identified(ANY, ANY)),
        ("DISAGREE WHISPER day2 ID:7", st.Stance(False, 2, 7, whisper=True)),
        ("REQUEST ANY (VOTE Agent[05])", st.Ask(ANY, VOTE)),
        ("INQUIRE Agent[02] (VOTE ANY)", st.Inquire(2, st.Will(Action.VOTE, ANY))),
        (
            "BECAUSE (DAY 1 (VOTE Agent[05])) (NOT (VOTE Agent[05]))",
            st.Because(st.OnDay(1, VOTE), st.Not(VOTE)),
        ),
        ("OR (VOTE Agent[05]) (VOTE Agent[05]) (VOTE Agent[05])", st.Joined(st.Connective.OR, (VOTE,) * 3)),
    ],
)
def test_text_and_statement_correspond(text, statement):
    assert parse(text) == statement
    assert write(statement) == text


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("OVER", "Over"),
        (" ｖｏｔｅ　Ａｇｅｎｔ１\r\n", "VOTE Agent[01]"),
        ("REQUEST(VOTE Agent[05])", "REQUEST ANY (VOTE Agent[05])"),
        ("REQUEST(Agent[02] VOTE Agent[05])", "REQUEST Agent[02] (VOTE Agent[05])"),
        ("Agent3 REQUEST Agent2 (Agent2 GUARD Agent4)", "Agent[03] REQUEST Agent[02] (GUARD Agent[04])"),
        ("Agent3 INQUIRE Agent2 (Agent3 VOTE ANY)", "Agent[03] INQUIRE Agent[02] (Agent[03] VOTE ANY)"),
        ("Agent1 AND(Agent1 VOTE ANY)(Agent2 VOTE ANY)", "Agent[01] AND (VOTE ANY) (Agent[02] VOTE ANY)"),
        ("REQUEST Agent2 (NOT (Agent2 VOTE ANY))", "REQUEST Agent[02] (NOT (VOTE ANY))"),
    ],
)
def test_every_spelling_has_one_canonical_text(text, canonical):
    assert parse(text) == parse(canonical)
    assert write(parse(text)) == canonical


def test_the_speaker_is_the_understood_subject():
    assert parse("Agent[02] VOTE Agent[05]", speaker=2) == VOTE


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "expected a verb"),
        ("LYNCH Agent[01]", 'found "LYNCH"'),
        ("VOTE Agent[00]", "counted from Agent"),
        ("VOTE Agent" + "9" * 5000, "expected a player"),
        ("DIVINED Agent[01] SEER", '"HUMAN" or "WEREWOLF"'),
        ("NOT (Over)", "expected a verb"),
        ("NOT (VOTE ANY", r'expected "\)", found nothing'),
        ("AND (VOTE ANY)", r'expected "\("'),
        ("XOR (VOTE ANY) (VOTE ANY) (VOTE ANY)", "the end of the sentence"),
        ("AGREE TALK 1 ID:2", "as in day1"),
    ],
)
def test_an_error_says_what_was_expected(text, complaint):
    with pytest.raises(ProtocolError, match=complaint):
        parse(text)


def test_nesting_is_limited():
    deepest = "NOT (" * MAX_DEPTH + "VOTE ANY" + ")" * MAX_DEPTH
    assert write(parse(deepest)) == deepest
    with pytest.raises(TooDeepError, match="50 levels"):
        parse("NOT (" * 100_000)


def test_the_seats_named_include_subjects_and_nested_ones():
    assert seats_named(parse("Agent3 REQUEST ANY (DAY 4 (Agent1 VOTE Agent12))")) == {1, 3, 12}


AGENTS = draw.sampled_from([ANY, 1, 2, 3, 15, 100])
CARDS = draw.sampled_from([*Role, ANY])
KINDS = draw.sampled_from([*Species, ANY])
NUMBERS = draw.integers(0, 999_999)
FLAT = {
    st.Estimate: (AGENTS, CARDS),
    st.ComingOut: (AGENTS, CARDS),
    st.Retract: (CARDS,),
    st.Saw: (AGENTS, CARDS),
    st.SawInCentre: (CARDS,),
    st.Stole: (AGENTS, CARDS),
    **dict.fromkeys((st.Peace, st.FreeVote, st.Lead, st.VoteNow, st.Other), ()),
    st.Roller: (AGENTS, CARDS),
    st.Will: (draw.sampled_from([Action.VOTE, Action.DIVINE, Action.GUARD, Action.ATTACK]), AGENTS),
    st.Did: (draw.sampled_from([Action.VOTE, Action.GUARD, Action.ATTACK]), AGENTS),
    st.Divined: (AGENTS, KINDS),
    st.Identified: (AGENTS, KINDS),
    st.Stance: (draw.booleans(), NUMBERS, NUMBERS, draw.booleans()),
}
OPERATORS = (st.Ask, st.Inquire, st.Why, st.Because, st.OnDay, st.Not, st.Joined)


@draw.composite
def sentences(draw_, understood=None, depth=4):
    """In canonical form: a subject is given only where the omission rules would not restore it."""
    kind = draw_(draw.sampled_from([*FLAT, *OPERATORS * (3 if depth else 0)]))
    subject = draw_(draw.just(understood) | AGENTS)
    inner = sentences(subject, depth - 1)
    if kind in FLAT:
        sentence = kind(*map(draw_, FLAT[kind]))
    elif kind in (st.Ask, st.Inquire):
        target = draw_(AGENTS)
        sentence = kind(target, draw_(sentences(target, depth - 1)))
    elif kind is st.Joined:
        connective = draw_(draw.sampled_from(st.Connective))
        parts = draw.lists(inner, min_size=2, max_size=2 if connective is st.Connective.XOR else 3)
        sentence = kind(connective, tuple(draw_(parts)))
    else:
        fields = {st.Because: (inner, inner), st.OnDay: (NUMBERS, inner), st.Not: (inner,), st.Why: (inner,)}
        sentence = kind(*map(draw_, fields[kind]))
    return replace(sentence, subject=None if subject == understood else subject)


def test_every_kind_of_sentence_is_drawn():
    assert {*FLAT, *OPERATORS} == set(get_args(st.Sentence))


@settings(max_examples=250)
@given(sentences() | draw.sampled_from(st.Control))
def test_printing_and_parsing_undo_each_other(statement):
    text = write(statement)
    assert parse(text) == statement
    assert write(parse(text)) == text


@settings(max_examples=250)
@given(sentences(depth=2), draw.randoms(), draw.text(max_size=6))
def test_damaged_text_is_a_statement_or_a_short_clear_error(sentence, chance, noise):
    tokens = write(sentence).replace("(", "( ").replace(")", " )").split()
    place = chance.randrange(len(tokens))
    strays = [noise, "", "(", ")", "ANY", "Agent[٣]", "Agent[²]", "day", "ID:-1", "9" * 5000, *tokens]
    tokens[place : place + chance.randrange(2)] = [chance.choice(strays)]
    try:
        statement = parse(" ".join(tokens))
    except ProtocolError as error:
        message = str(error)
    else:
        assert parse(write(statement)) == statement
        return
    assert "expected" in message
    assert len(message) < 400
