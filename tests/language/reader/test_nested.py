import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from tests.language.test_phrasebook import ME, NUMBERED, flat, names_in, roles_in
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Rules, Species
from wolfdesk.game.statements import ANY
from wolfdesk.language.phrasebook import Phrasebook
from wolfdesk.language.phrases import LANGUAGES
from wolfdesk.language.protocol import DID, MAX_DEPTH, WILL, parse, write
from wolfdesk.language.reader import translate

AGENTS = some.sampled_from([1, 2, 3, ANY])
SUBJECTS = some.sampled_from([None, None, None, 1, 2, ANY])
SPECIES = some.sampled_from([*Species, ANY])
NUMBERS = some.integers(0, 12)


def leaves(rules):
    roles = some.sampled_from([*roles_in(rules), ANY])
    shapes = [
        (st.Estimate, AGENTS, roles),
        (st.ComingOut, AGENTS, roles),
        (st.Retract, roles),
        (st.Roller, AGENTS, roles),
        *((plain,) for plain in (st.FreeVote, st.Lead, st.VoteNow, st.Other)),
        (st.Stance, some.booleans(), NUMBERS, NUMBERS, some.booleans()),
    ]
    if rules is Rules.ONE_NIGHT:
        vote = some.just(Action.VOTE)
        shapes += [(st.Will, vote, AGENTS), (st.Did, vote, AGENTS), (st.Peace,)]
        shapes += [(st.Saw, AGENTS, roles), (st.SawInCentre, roles), (st.Stole, AGENTS, roles)]
        shapes += [(st.Divined, AGENTS, some.sampled_from([Species.HUMAN, ANY]))]
    else:
        shapes += [(st.Will, some.sampled_from([*WILL.values()]), AGENTS)]
        shapes += [(st.Did, some.sampled_from([*DID.values()]), AGENTS)]
        shapes += [(st.Divined, AGENTS, SPECIES), (st.Identified, AGENTS, SPECIES)]
    return some.one_of(*(some.builds(*shape, subject=SUBJECTS) for shape in shapes))


def operators(inner):
    series = some.sampled_from([st.Connective.AND, st.Connective.OR])
    return some.one_of(
        some.builds(st.Ask, AGENTS, inner, subject=SUBJECTS),
        some.builds(st.Inquire, AGENTS, inner, subject=SUBJECTS),
        some.builds(st.Because, inner, inner, subject=SUBJECTS),
        some.builds(st.OnDay, NUMBERS, inner, subject=SUBJECTS),
        some.builds(st.Not, inner, subject=SUBJECTS),
        some.builds(st.Why, inner, subject=SUBJECTS),
        some.builds(
            st.Joined, series, some.lists(inner, min_size=2, max_size=3).map(tuple), subject=SUBJECTS
        ),
        some.builds(st.Joined, some.just(st.Connective.XOR), some.tuples(inner, inner), subject=SUBJECTS),
    )


def statements(rules):
    nested = some.recursive(leaves(rules), operators, max_leaves=5)
    return some.tuples(some.just(rules), some.sampled_from(st.Control) | nested)


@settings(max_examples=600)
@given(some.one_of(*map(statements, Rules)), some.sampled_from(LANGUAGES))
def test_the_whole_grammar_survives_both_text_and_speech(case, language):
    rules, statement = case
    canonical = parse(write(statement), ME)
    assert parse(write(canonical)) == canonical
    speech = Phrasebook(language, names_in(language)).say(canonical, random.Random(0), speaker=ME)
    assert [write(got) for got in translate(speech, ME, names_in(language), rules)] == [write(canonical)], (
        speech
    )


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("rules", Rules)
def test_the_fuller_reading_agrees_on_every_flat_wording(language, rules):
    phrasebook = Phrasebook(language, NUMBERED)
    misread = [
        (line, got)
        for statement in flat(2, 3, rules)
        for line in phrasebook.wordings(statement, speaker=ME)
        if (got := translate(line, ME, NUMBERED, rules)) != (statement,)
    ]
    assert misread == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_deepest_statement_comes_back(language):
    deepest = parse("DAY 1 (" * MAX_DEPTH + "VOTE Agent2" + ")" * MAX_DEPTH)
    (speech,) = Phrasebook(language, NUMBERED).wordings(deepest, speaker=ME)
    assert translate(speech, ME, NUMBERED) == (deepest,)


@pytest.mark.parametrize(
    ("speech", "text"),
    [
        ("Bob voted for Eve.", "Agent2 VOTED Agent5"),
        ("Bob thinks I'm a wolf.", "Agent2 ESTIMATE Agent1 WEREWOLF"),
        ("Charlie claimed seer.", "Agent3 COMINGOUT Agent3 SEER"),
        ("Someone attacked David!", "ANY ATTACKED Agent4"),
        ("I won't vote for Bob.", "NOT (VOTE Agent2)"),
        ("Bob, could you protect me?", "REQUEST Agent2 (GUARD Agent1)"),
        ("Eve, don't vote for Bob.", "REQUEST Agent5 (NOT (VOTE Agent2))"),
        ("Bob, who did you guard?", "INQUIRE Agent2 (GUARDED ANY)"),
        (
            "I'll vote Bob because Eve found Bob to be a wolf.",
            "BECAUSE (Agent5 DIVINED Agent2 WEREWOLF) (VOTE Agent2)",
        ),
        (
            "Bob is a werewolf, so let's hang him.",
            "BECAUSE (ESTIMATE Agent2 WEREWOLF) (REQUEST ANY (VOTE Agent2))",
        ),
        ("Either Bob or Eve is a werewolf.", "XOR (ESTIMATE Agent2 WEREWOLF) (ESTIMATE Agent5 WEREWOLF)"),
        ("Bob voted for me on day 2.", "DAY 2 (Agent2 VOTED Agent1)"),
        ("ボブがイブを噛んだ", "Agent2 ATTACKED Agent5"),
        ("ボブさんはイブさんを黒と判定したよ。", "Agent2 DIVINED Agent5 WEREWOLF"),
        ("チャーリーは占い師COした。", "Agent3 COMINGOUT Agent3 SEER"),
        ("ボブ、僕を守って！", "REQUEST Agent2 (GUARD Agent1)"),
        ("僕はボブに対して、イブを占ってほしいって頼むよ！", "REQUEST Agent2 (DIVINATION Agent5)"),
        ("ボブには投票しません。", "NOT (VOTE Agent2)"),
        ("ボブは人狼だから投票しよう。", "BECAUSE (ESTIMATE Agent2 WEREWOLF) (REQUEST ANY (VOTE Agent2))"),
        ("イブが私に投票したので、イブに投票します。", "BECAUSE (Agent5 VOTED Agent1) (VOTE Agent5)"),
        ("ボブかイブが人狼だと思う。", "OR (ESTIMATE Agent2 WEREWOLF) (ESTIMATE Agent5 WEREWOLF)"),
        ("2日目、ボブはイブに投票した。", "DAY 2 (Agent2 VOTED Agent5)"),
    ],
)
def test_plain_speech_is_read_with_its_structure(speech, text):
    assert [write(got) for got in translate(speech, ME, names_in("en"))] == [write(parse(text))]


@pytest.mark.parametrize(
    "speech",
    ["Bob voted for Eve?", "If Bob voted for Eve, so be it.", "You voted for Eve.", "(" * 3000 + ")" * 3000],
)
def test_what_fits_no_statement_gives_none(speech):
    assert translate(speech, ME, names_in("en")) == ()
