import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from wolfdesk.errors import WolfdeskError
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Role, Species
from wolfdesk.game.statements import ANY
from wolfdesk.language.cast import cast
from wolfdesk.language.phrasebook import Phrasebook
from wolfdesk.language.phrases import LANGUAGES
from wolfdesk.language.protocol import parse
from wolfdesk.language.reader import read

ME = 1
NUMBERED = [f"Agent[{seat:02}]" for seat in range(1, 6)]
AWKWARD = ["Ann", "Anna (2)", "Dr. Wolf?", "リン", "リンダ"]


def names_in(language):
    return [character.name for character in cast(5, language)]


def flat(target, other):
    """Everything that `read` gives."""
    for role in Role:
        yield from (st.ComingOut(ME, role), st.Not(st.ComingOut(ME, role)), st.Retract(role))
        yield from (st.Estimate(target, role), st.Not(st.Estimate(target, role)))
        yield from (
            st.Inquire(target, st.Estimate(ANY, role)),
            st.Inquire(target, st.ComingOut(target, role)),
        )
    for species in Species:
        yield from (st.Divined(target, species), st.Identified(target, species))
    for action in Action:
        yield from (st.Will(action, target), st.Ask(ANY, st.Will(action, target)))
        if action is not Action.DIVINE:
            yield st.Did(action, target)
    for question in (
        st.Will(Action.VOTE, ANY),
        st.Estimate(other, ANY),
        st.ComingOut(target, ANY),
        st.Divined(ANY, ANY),
        st.Identified(ANY, ANY),
    ):
        yield st.Inquire(target, question)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("names", [None, NUMBERED, AWKWARD])
@pytest.mark.parametrize("claimed", [None, Role.VILLAGER, Role.SEER, Role.MEDIUM])
def test_every_wording_of_a_flat_statement_reads_back_exactly(language, names, claimed):
    names = names or names_in(language)
    book = Phrasebook(language, names)
    misread = [
        (line, got)
        for statement in flat(2, 3)
        for line in book.wordings(statement, speaker=ME)
        if (got := read(line, ME, names, claimed)) != (statement,)
    ]
    assert misread == []


@settings(max_examples=400)
@given(
    some.sampled_from(LANGUAGES),
    some.lists(some.sampled_from([*flat(2, 3), *flat(3, 4)]), min_size=2, max_size=6, unique=True),
    some.sampled_from([None, *Role]),
    some.integers(),
)
def test_lines_said_in_any_order_do_not_colour_one_another(language, statements, claimed, seed):
    names, chance = names_in(language), random.Random(seed)
    lines = [Phrasebook(language, names).say(statement, chance, speaker=ME) for statement in statements]
    assert read((" " if language == "en" else "").join(lines), ME, names, claimed) == tuple(statements)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "text",
    [
        "COMINGOUT Agent1 SEER",
        "COMINGOUT Agent1 MEDIUM",
        "COMINGOUT Agent1 VILLAGER",
        "NOT (COMINGOUT Agent1 WEREWOLF)",
        "DIVINED Agent2 HUMAN",
        "IDENTIFIED Agent2 WEREWOLF",
        "ESTIMATE Agent2 WEREWOLF",
        "NOT (ESTIMATE Agent2 WEREWOLF)",
        "VOTE Agent2",
        "ATTACK Agent2",
        "REQUEST ANY (VOTE Agent2)",
        "INQUIRE Agent2 (VOTE ANY)",
        "INQUIRE Agent2 (ESTIMATE ANY WEREWOLF)",
    ],
)
def test_a_common_statement_has_at_least_eight_wordings(language, text):
    assert len(set(Phrasebook(language, NUMBERED).wordings(parse(text), speaker=ME))) >= 8


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "text",
    [
        "VOTE Agent1",
        "GUARD Agent1",
        "DIVINED Agent1 HUMAN",
        "ESTIMATE Agent1 SEER",
        "NOT (ESTIMATE Agent1 WEREWOLF)",
    ],
)
def test_speakers_do_not_call_themselves_by_name(language, text):
    names = names_in(language)
    (line,) = Phrasebook(language, names).wordings(parse(text), speaker=ME)
    assert names[0] not in line
    assert read(line, ME, names) == (parse(text),)


def test_a_japanese_name_takes_san_unless_it_is_a_number():
    vote = st.Will(Action.VOTE, 2)
    assert "ボブさんに投票します。" in Phrasebook("ja", names_in("ja")).wordings(vote)
    assert "Agent[02]に投票します。" in Phrasebook("ja", NUMBERED).wordings(vote)


def test_a_seat_that_nobody_holds_is_refused():
    with pytest.raises(WolfdeskError, match=r"no Agent\[09\] among 5"):
        Phrasebook("en", NUMBERED).wordings(st.Will(Action.VOTE, 9))
