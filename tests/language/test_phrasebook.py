import random
import re
from itertools import permutations, product

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as some

from wolfdesk.errors import WolfdeskError
from wolfdesk.game import statements as st
from wolfdesk.game.roles import ROLES, Action, Role, Rules, Species
from wolfdesk.game.statements import ANY
from wolfdesk.language.characters import cast
from wolfdesk.language.phrasebook import Phrasebook
from wolfdesk.language.phrases import LANGUAGES
from wolfdesk.language.protocol import WILL, parse, write
from wolfdesk.language.reader import read, translate
from wolfdesk.language.role_words import assumed_roles

ME = 1
NUMBERED = [f"Agent[{seat:02}]" for seat in range(1, 6)]
AWKWARD = ["Ann", "Anna (2)", "Dr. Wolf?", "リン", "リンダ"]
CHOSEN = {
    "en": [["Hunter X", "Will", "May", "Anna Lee", "Knight"]],
    "ja": [["ボブ", "たろう", "かな", "ボブ子", "太郎"], ["ます", "いま", "真", "おも", "村"]],
}


def names_in(language):
    return [character.name for character in cast(5, language)]


def roles_in(rules):
    return list(assumed_roles(rules))


def flat(target, other, rules):
    """Everything that `read` gives."""
    for role in roles_in(rules):
        yield from (st.ComingOut(ME, role), st.Not(st.ComingOut(ME, role)), st.Retract(role))
        yield from (st.Estimate(target, role), st.Not(st.Estimate(target, role)))
        yield from (
            st.Inquire(target, st.Estimate(ANY, role)),
            st.Inquire(target, st.ComingOut(target, role)),
        )
    if rules is Rules.ONE_NIGHT:
        for role in roles_in(rules):
            yield from (st.Saw(target, role), st.SawInCentre(role))
            if role is not Role.THIEF:
                yield st.Stole(target, role)
        yield from (st.Divined(target, Species.HUMAN), st.Not(st.Stole(ANY, ANY)))
        yield from (st.Peace(), st.Ask(ANY, st.Peace()))
    else:
        for species in Species:
            yield from (st.Divined(target, species), st.Identified(target, species))
        yield st.Inquire(target, st.Identified(ANY, ANY))
        yield from (
            st.ComingOut(target, Role.MASON),
            st.Did(Action.CURE, target),
            st.Did(Action.POISON, target),
        )
    for action in [Action.VOTE] if rules is Rules.ONE_NIGHT else WILL.values():
        yield from (st.Will(action, target), st.Ask(ANY, st.Will(action, target)))
        if action is not Action.DIVINE:
            yield st.Did(action, target)
    yield from (st.Not(st.Will(Action.VOTE, target)), st.Ask(ANY, st.Not(st.Will(Action.VOTE, target))))
    yield from (st.Ask(ANY, st.Roller(target, Role.SEER)), st.Ask(ANY, st.FreeVote()))
    yield from (st.Ask(target, st.Lead()), st.Lead(), st.VoteNow())
    for question in (
        st.Why(st.Other()),
        st.Will(Action.VOTE, ANY),
        st.Estimate(other, ANY),
        st.ComingOut(target, ANY),
        st.Divined(ANY, ANY),
    ):
        yield st.Inquire(target, question)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("rules", Rules)
def test_every_wording_of_a_flat_statement_reads_back_exactly(language, rules):
    for claimed in (
        None,
        *{*ROLES[rules]} & {Role.VILLAGER, Role.SEER, Role.MEDIUM, Role.THIEF, Role.MASON, Role.WITCH},
    ):
        assert misread(language, names_in(language), rules, claimed) == []


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("rules", Rules)
def test_no_name_derails_a_wording(language, rules):
    for names in (NUMBERED, AWKWARD, *CHOSEN[language]):
        assert misread(language, names, rules) == []


def misread(language, names, rules, claimed=None):
    phrasebook = Phrasebook(language, names, rules)
    return [
        (line, got)
        for statement in flat(2, 3, rules)
        for line in phrasebook.wordings(statement, speaker=ME)
        if (got := read(line, ME, names, claimed, rules)) != (statement,)
    ]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("role", [Role.HUNTER, Role.BODYGUARD])
def test_a_hunter_and_a_bodyguard_are_told_apart_in_a_village_with_both(language, role):
    for statement in (st.ComingOut(ME, role), st.Retract(role), st.Estimate(2, role)):
        for line in Phrasebook(language, NUMBERED).wordings(statement, speaker=ME):
            assert read(line, ME, NUMBERED, dealt=ROLES[Rules.MULTI_DAY]) == (statement,), line


@pytest.mark.parametrize("language", LANGUAGES)
def test_two_centre_cards_read_back_as_two_even_if_alike(language):
    phrasebook, chance = Phrasebook(language, NUMBERED), random.Random(0)
    for one, other in product(roles_in(Rules.ONE_NIGHT), repeat=2):
        if one is other and one not in (Role.VILLAGER, Role.WEREWOLF, Role.MADMAN):
            continue
        cards = (st.SawInCentre(one), st.SawInCentre(other))
        (together,) = phrasebook.say_all(cards, chance)
        apart = " ".join(phrasebook.say(card, chance) for card in cards)
        for line in (together, apart, *phrasebook.wordings(cards)):
            assert read(line, ME, NUMBERED, rules=Rules.ONE_NIGHT) == cards, line


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_wording_is_heard_as_a_statement_that_the_rules_lack(language):
    phrasebook = Phrasebook(language, NUMBERED)
    foreign = {
        Rules.MULTI_DAY: "SAW|CENTRE|STOLE|PEACE|HUNTER|THIEF|TANNER",
        Rules.ONE_NIGHT: "MEDIUM|IDENTIFIED|GUARD|ATTACK|MASON|CAT|WITCH|FANATIC|FOX|CURED|POISONED",
    }
    for rules, other in permutations(Rules):
        for statement in set(flat(2, 3, other)) - set(flat(2, 3, rules)):
            for line in phrasebook.wordings(statement, speaker=ME):
                got = (*read(line, ME, NUMBERED, rules=rules), *translate(line, ME, NUMBERED, rules))
                assert not re.search(foreign[rules], " ".join(map(write, got))), line


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_one_night_wording_speaks_of_no_other_day_or_night(language):
    phrasebook = Phrasebook(language, NUMBERED)
    lines = [line for said in flat(2, 3, Rules.ONE_NIGHT) for line in phrasebook.wordings(said, speaker=ME)]
    assert [line for line in lines if re.search("(?i)day|tonight|今日|今夜|明日|縄", line)] == []


def runs(rules):
    statements = some.sampled_from([*flat(2, 3, rules), *flat(3, 4, rules)])
    claims = some.sampled_from([None, *roles_in(rules)])
    return some.tuples(some.just(rules), some.lists(statements, min_size=2, max_size=6, unique=True), claims)


@settings(max_examples=500)
@given(some.sampled_from(LANGUAGES), some.one_of(*map(runs, Rules)), some.integers())
def test_lines_said_in_any_order_do_not_colour_one_another(language, run, seed):
    rules, statements, claimed = run
    # After "I stole a villager", "I am a villager" rightly claims nothing new.
    assume(not any(isinstance(s, st.Stole) and st.ComingOut(ME, s.role) in statements for s in statements))
    names, chance = names_in(language), random.Random(seed)
    lines = [Phrasebook(language, names).say(statement, chance, speaker=ME) for statement in statements]
    assert read((" " if language == "en" else "").join(lines), ME, names, claimed, rules) == tuple(statements)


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
        "COMINGOUT Agent1 THIEF",
        "COMINGOUT Agent1 HUNTER",
        "SAW Agent2 VILLAGER",
        "CENTRE WEREWOLF",
        "STOLE Agent2 VILLAGER",
        "NOT (STOLE ANY ANY)",
        "PEACE",
        "REQUEST ANY (PEACE)",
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
