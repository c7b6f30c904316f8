from dataclasses import replace

import pytest

from tests.games import SHIPPED, header_for
from tests.reasoning.scenes import Scene, any_village, moments, said, talkative
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Role, Species, Winner
from wolfdesk.language.deductions import DeductionWording
from wolfdesk.reasoning.contradictions import ContradictionKind, claimable, contradictions, objections
from wolfdesk.reasoning.ledger import Ledger

TWO_SEERS = SHIPPED["standard"].model_copy(
    update={"roles": {Role.WEREWOLF: 2, Role.SEER: 2, Role.VILLAGER: 5}}
)


def day_two(village="standard", language="en"):
    """Seat 8 was executed and seat 9 killed."""
    return Scene(village, language).night(8, 9)


CLASHES = {
    ContradictionKind.BLACK_VICTIM: lambda **k: day_two(**k).say(1, "DIVINED #2 WEREWOLF").night(7, 2),
    ContradictionKind.REVEALED_OTHERWISE: lambda **k: (
        Scene(**k).say(1, "DIVINED #2 HUMAN").add(ev.Executed(1, 2), ev.RoleRevealed(1, 2, Role.WEREWOLF))
    ),
    ContradictionKind.NO_REVENGE: lambda **k: Scene("grand15", **k).say(1, "COMINGOUT #1 CAT").night(1, 2),
    ContradictionKind.TOO_EARLY: lambda **k: Scene("classic", **k).say(1, "DIVINED #2 HUMAN"),
    ContradictionKind.BLACK_ORACLE: lambda **k: Scene(**k).say(1, "DIVINED #2 WEREWOLF"),
    ContradictionKind.IMPOSSIBLE_TARGET: lambda **k: day_two("classic", **k).say(1, "DIVINED #8 HUMAN"),
    ContradictionKind.TOO_MANY_RESULTS: lambda **k: (
        Scene(**k).say(1, "DIVINED #2 HUMAN").say(1, "DIVINED #3 HUMAN")
    ),
    ContradictionKind.TOO_MANY_WEREWOLVES: lambda **k: (
        Scene("aiwolf5", **k).say(1, "DIVINED #2 WEREWOLF").night(2, 5).say(1, "DIVINED #3 WEREWOLF")
    ),
    ContradictionKind.ABSENT_ROLE: lambda **k: Scene("aiwolf5", **k).say(1, "COMINGOUT #1 MEDIUM"),
    ContradictionKind.CHANGED_RESULT: lambda **k: (
        day_two(**k).say(1, "DIVINED #2 HUMAN").say(1, "DIVINED #2 WEREWOLF")
    ),
    ContradictionKind.CHANGED_ROLE: lambda **k: (
        Scene(**k).say(1, "COMINGOUT #1 SEER").say(1, "COMINGOUT #1 MEDIUM")
    ),
    ContradictionKind.RIVALS: lambda **k: Scene(**k).say(1, "COMINGOUT #1 SEER").say(2, "DIVINED #3 HUMAN"),
    ContradictionKind.SEER_AGAINST_MEDIUM: lambda **k: (
        Scene(**k).say(1, "DIVINED #8 HUMAN").night(8, 9).say(2, "IDENTIFIED #8 WEREWOLF")
    ),
    ContradictionKind.BROKEN_WORD: lambda **k: Scene(**k).say(1, "VOTE #2").ballot({1: 3}),
    ContradictionKind.COVER: lambda **k: (
        Scene(**k).say(1, "COMINGOUT #1 VILLAGER").say(1, "COMINGOUT #1 BODYGUARD")
    ),
}


def kinds(scene):
    return [clash.kind for clash in contradictions(Ledger(scene.view()))]


@pytest.mark.parametrize("kind", CLASHES)
def test_each_kind_is_found_alone_and_cites_what_its_seats_said_or_did(kind):
    view = CLASHES[kind]().view()
    (clash,) = contradictions(Ledger(view))
    assert clash.kind is kind
    cited = [view.events[line.event] for line in clash.lines]
    assert {event.speaker if isinstance(event, ev.Speech) else event.voter for event in cited} == set(
        clash.seats
    )


@pytest.mark.parametrize(
    ("scene", "expected"),
    [
        (Scene("aiwolf9").say(1, "DIVINED #2 WEREWOLF"), []),
        (Scene().say(1, "IDENTIFIED #2 HUMAN"), [ContradictionKind.TOO_EARLY]),
        (Scene().say(1, "DIVINED #1 HUMAN"), [ContradictionKind.IMPOSSIBLE_TARGET]),
        (day_two().say(1, "IDENTIFIED #9 HUMAN"), [ContradictionKind.IMPOSSIBLE_TARGET]),
        (day_two("classic").say(1, "DIVINED #9 HUMAN"), []),
        (day_two().say(1, "DIVINED #2 WEREWOLF", "DIVINED #8 HUMAN"), []),
        (
            day_two().say(1, "DIVINED #2 WEREWOLF", "DIVINED #3 WEREWOLF"),
            [ContradictionKind.IMPOSSIBLE_TARGET],
        ),
        (
            Scene().say(1, "DIVINED #2 HUMAN").night(8, 9).say(1, "DIVINED #8 HUMAN"),
            [ContradictionKind.IMPOSSIBLE_TARGET],
        ),
    ],
)
def test_each_result_needs_a_night_of_its_own_on_which_it_could_be_learned(scene, expected):
    assert kinds(scene) == expected


@pytest.mark.parametrize("order", [1, -1])
def test_a_retraction_in_the_same_speech_excuses_a_change(order):
    assert not kinds(
        Scene().say(1, "COMINGOUT #1 SEER").say(1, *["RETRACT SEER", "COMINGOUT #1 MEDIUM"][::order])
    )


def test_a_village_with_two_seers_has_room_for_two_claims():
    scene = Scene(TWO_SEERS).say(1, "COMINGOUT #1 SEER").say(2, "COMINGOUT #2 SEER")
    assert kinds(scene) == []
    assert kinds(scene.say(3, "COMINGOUT #3 SEER")) == [ContradictionKind.RIVALS]


@pytest.mark.parametrize(
    ("scene", "broken"),
    [
        (Scene().say(1, "VOTE #2").ballot({1: 2}).ballot({1: 3}, among=(3, 4)), 0),
        (Scene().say(1, "VOTE #2").ballot({1: 2}).ballot({1: 3}, among=(2, 3)), 1),
        (Scene().say(1, "VOTE #2").ballot({1: 3}).ballot({1: 3}, among=(2, 3)), 1),
        (Scene().say(1, "VOTE #2").say(1, "VOTE #3").ballot({1: 3}), 0),
        (Scene().say(1, "VOTE #2", "VOTE #3").ballot({1: 2}), 0),
        (Scene().say(1, "VOTE #2").say(1, "NOT (VOTE #2)").ballot({1: 3}), 0),
        (Scene().say(1, "NOT (VOTE #2)").ballot({1: 2}), 1),
        (Scene().say(1, "VOTE #2").night(8, 9).ballot({1: 3}), 0),
        (day_two().say(1, "VOTE #9").ballot({1: 3}), 0),
    ],
)
def test_a_word_is_broken_once_and_only_where_it_could_be_kept(scene, broken):
    assert kinds(scene) == [ContradictionKind.BROKEN_WORD] * broken


def test_objections_are_to_ones_own_new_falsehoods_only():
    scene = Scene().say(1, "DIVINED #1 HUMAN").say(2, "COMINGOUT #2 VILLAGER")
    ledger = Ledger(scene.view())
    assert objections(ledger, 1, said("VOTE #2")) == ()
    assert objections(ledger, 2, said("DIVINED #3 HUMAN")) == ()
    assert [clash.kind for clash in objections(ledger, 1, said("COMINGOUT #1 MEDIUM"))] == [
        ContradictionKind.CHANGED_ROLE
    ]


def test_what_is_claimable_follows_the_nights_that_have_passed():
    assert claimable(Ledger(Scene("classic").view()), 1, Role.SEER) == ()
    assert claimable(Ledger(Scene().view()), 1, Role.SEER) == tuple((s, Species.HUMAN) for s in range(2, 10))
    assert claimable(Ledger(day_two().view()), 1, Role.MEDIUM) == ((8, Species.HUMAN), (8, Species.WEREWOLF))


@pytest.mark.parametrize("seed", range(6))
def test_a_new_result_is_claimable_exactly_when_nothing_objects(seed):
    for moment in moments(talkative("standard", seed)):
        ledger = Ledger(moment)
        for seat in ledger.claimants(Role.SEER):
            given = {result.target for result in ledger.results_of(seat)}
            new = [(target, species) for target in ledger.seats if target not in given for species in Species]
            fine = tuple(result for result in new if not objections(ledger, seat, [st.Divined(*result)]))
            assert claimable(ledger, seat, Role.SEER) == fine


@pytest.mark.parametrize("seed", range(30))
def test_one_who_tells_the_truth_is_never_shown_to_lie(seed):
    record = talkative(any_village(seed), seed)
    liars = {clash.liar for clash in contradictions(Ledger(record))} - {None}
    assert all(record.board.roles[seat].side is not Winner.VILLAGE for seat in liars)


@pytest.mark.parametrize(
    ("village", "role", "executed", "killed", "is_false"),
    [
        ("grand15", "CAT", 1, 9, True),
        ("grand15", "CAT", 9, 1, True),
        ("grand15", "CAT", 9, (1, 2), False),
        ("witch12", "HUNTER", 1, 9, True),
        ("witch12", "HUNTER", 9, 1, False),
    ],
)
def test_a_death_that_sets_nothing_off_disproves_a_cat_or_hunter(village, role, executed, killed, is_false):
    view = Scene(village).say(1, f"COMINGOUT #1 {role}").night(executed, killed).view()
    assert [clash.liar for clash in contradictions(Ledger(view))] == [1] * is_false


def test_a_claimed_cat_is_not_doubted_until_its_execution_has_run_its_course():
    scene = Scene("grand15").say(1, "COMINGOUT #1 CAT").add(ev.Executed(1, 1))
    assert not contradictions(Ledger(scene.view()))
    assert not contradictions(
        Ledger(scene.add(ev.TakenAlong(1, 2, 1), ev.PhaseBegan(1, ev.Phase.NIGHT)).view())
    )


@pytest.mark.parametrize(
    ("village", "statements", "kinds"),
    [
        ("grand15", ("COMINGOUT #1 MASON", "COMINGOUT #2 MASON"), []),
        ("grand15", ("COMINGOUT #1 MASON", "COMINGOUT #2 MASON", "ESTIMATE #3 MASON"), ["too_many_results"]),
        ("witch9", ("CURED #2", "POISONED #8"), []),
        ("witch9", ("CURED #2", "CURED #3"), ["too_many_results"]),
        ("witch9", ("CURED #1",), ["impossible_target"]),
        ("witch9", ("DIVINED #8 WEREWOLF",), []),
    ],
)
def test_a_mason_and_a_witch_are_held_to_their_rules(village, statements, kinds):
    view = Scene(village).night(9, 8).say(1, *statements).view()
    found = contradictions(Ledger(view))
    assert [clash.kind for clash in found] == kinds
    for language in ("en", "ja"):
        worded = replace(view, header=header_for(village, language=language))
        assert all(worded.header.name(1) in DeductionWording(worded).contradiction(clash) for clash in found)
