import pytest

from tests.reasoning.scenes import Scene, said
from tests.reasoning.test_contradictions import CLASHES as MULTI_DAY_CLASHES
from wolfdesk.game import events as ev
from wolfdesk.game.roles import Instead, Role
from wolfdesk.reasoning.contradictions import ContradictionKind, contradictions, objections
from wolfdesk.reasoning.ledger import Ledger

NO_SEER = (Role.VILLAGER, Role.VILLAGER, Role.WEREWOLF, Role.HUNTER, Role.THIEF)


def table(*speeches, language="en"):
    """Each speech is a seat and its statements."""
    scene = Scene("one-night", language)
    for speech in speeches:
        scene.say(*speech)
    return scene


# Each with its kind, and the seat that it proves a liar.
CLASHES = [
    (ContradictionKind.CHANGED_REPORT, 1, [(1, "SAW #2 HUNTER"), (1, "SAW #2 TANNER")]),
    (ContradictionKind.CHANGED_REPORT, 1, [(1, "DIVINED #2 HUMAN"), (1, "SAW #2 WEREWOLF")]),
    (ContradictionKind.CHANGED_ROLE, 1, [(1, "SAW #2 HUNTER"), (1, "STOLE #2 HUNTER")]),
    (ContradictionKind.SECOND_ACT, 1, [(1, "SAW #2 HUNTER", "SAW #3 TANNER")]),
    (ContradictionKind.SECOND_ACT, 1, [(1, "SAW #2 HUNTER"), (1, "CENTRE TANNER")]),
    (ContradictionKind.SECOND_ACT, 1, [(1, "STOLE #2 HUNTER"), (1, "STOLE #3 TANNER")]),
    (ContradictionKind.SECOND_ACT, 1, [(1, "NOT (STOLE ANY ANY)"), (1, "STOLE ANY ANY")]),
    (ContradictionKind.IMPOSSIBLE_TARGET, 1, [(1, "STOLE #1 HUNTER")]),
    (ContradictionKind.THIRD_CARD, 1, [(1, "CENTRE HUNTER", "CENTRE TANNER"), (1, "CENTRE POSSESSED")]),
    (ContradictionKind.ABSENT_ROLE, 1, [(1, "COMINGOUT #1 MEDIUM")]),
    (ContradictionKind.MISSING_CARD, 1, [(1, "SAW #2 MEDIUM")]),
    (ContradictionKind.MISSING_CARD, 1, [(1, "CENTRE SEER")]),
    (ContradictionKind.MISSING_CARD, 1, [(1, "STOLE #2 THIEF")]),
    (ContradictionKind.MISSING_CARD, 1, [(1, "CENTRE VILLAGER", "CENTRE VILLAGER")]),
    (ContradictionKind.RIVALS, None, [(seat, f"COMINGOUT #{seat} VILLAGER") for seat in (1, 2, 3)]),
    (ContradictionKind.RIVALS, None, [(1, "COMINGOUT #1 THIEF"), (2, "NOT (STOLE ANY ANY)")]),
    (ContradictionKind.DISPUTED, None, [(1, "SAW #2 WEREWOLF"), (2, "COMINGOUT #2 HUNTER")]),
    (ContradictionKind.REPORTS_DIFFER, None, [(1, "SAW #3 WEREWOLF"), (2, "STOLE #3 HUNTER")]),
    (ContradictionKind.OVERDRAWN, None, [(1, "CENTRE HUNTER"), (2, "COMINGOUT #2 HUNTER")]),
    (ContradictionKind.OVERDRAWN, None, [(1, "SAW #3 HUNTER"), (2, "STOLE #4 HUNTER")]),
    (ContradictionKind.COVER, None, [(1, "COMINGOUT #1 VILLAGER"), (1, "SAW #2 HUNTER")]),
]


@pytest.mark.parametrize(("kind", "liar", "speeches"), CLASHES)
def test_each_clash_is_found_alone_and_only_a_lie_is_objected_to(kind, liar, speeches):
    (clash,) = contradictions(Ledger(table(*speeches).view()))
    assert (clash.kind, clash.liar) == (kind, liar)
    seat, *last = speeches[-1]
    assert bool(objections(Ledger(table(*speeches[:-1]).view()), seat, said(*last))) == bool(liar)


def test_every_kind_has_a_case_in_one_family():
    assert {kind for kind, _, _ in CLASHES} | set(MULTI_DAY_CLASHES) == set(ContradictionKind)


@pytest.mark.parametrize(
    ("speeches", "role", "reports"),
    [
        ([(1, "SAW #2 HUNTER")] * 2, Role.SEER, ["SAW #2 HUNTER"]),
        ([(1, "CENTRE TANNER", "CENTRE POSSESSED")] * 2, Role.SEER, ["CENTRE TANNER", "CENTRE POSSESSED"]),
        ([(1, "CENTRE TANNER")] * 2, Role.SEER, ["CENTRE TANNER"]),
        ([(1, "STOLE #2 ANY"), (1, "STOLE #2 SEER"), (1, "STOLE ANY ANY")], Role.THIEF, ["STOLE #2 SEER"]),
        ([(1, "SAW #2 HUNTER", "DIVINED #2 HUMAN")], Role.SEER, ["SAW #2 HUNTER"]),
        ([(1, "SAW #2 HUNTER"), (1, "RETRACT SEER", "STOLE #3 SEER")], Role.THIEF, ["STOLE #3 SEER"]),
        ([(1, "STOLE #2 SEER", "COMINGOUT #1 SEER")], Role.THIEF, ["STOLE #2 SEER"]),
        ([(1, "COMINGOUT #1 SEER", "STOLE #2 SEER")], Role.THIEF, ["STOLE #2 SEER"]),
        ([(1, "COMINGOUT #1 HUNTER"), (2, "STOLE #1 HUNTER"), (1, "COMINGOUT #1 THIEF")], Role.HUNTER, []),
    ],
)
def test_repeating_refining_retracting_or_naming_a_new_card_is_no_clash(speeches, role, reports):
    ledger = Ledger(table(*speeches).view())
    assert (ledger.role_of(1), ledger.reports_of(1), contradictions(ledger)) == (role, said(*reports), ())


def test_one_speech_can_report_two_like_centre_cards():
    twice = ("CENTRE WEREWOLF", "CENTRE WEREWOLF")
    ledger = Ledger(Scene("one-night-box").say(1, *twice).say(1, *twice).view())
    assert (ledger.reports_of(1), contradictions(ledger)) == (said(*twice), ())


def test_an_announced_combination_says_which_cards_are_where():
    ledger = Ledger(table().add(ev.CombinationAnnounced(0, NO_SEER)).view())
    assert objections(ledger, 1, said("COMINGOUT #1 SEER"))
    assert objections(ledger, 1, said("STOLE #2 TANNER"))
    assert not objections(ledger, 1, said("STOLE #2 HUNTER"))


@pytest.mark.parametrize(
    ("words", "vote", "broken"),
    [
        (["PEACE"], ev.Vote(1, 1, 2), True),
        (["VOTE #2"], ev.PeaceVote(1, 1), True),
        (["NOT (PEACE)"], ev.PeaceVote(1, 1), True),
        (["VOTE #2", "PEACE"], ev.PeaceVote(1, 1), False),
    ],
)
def test_peace_is_a_vote_like_any_other(words, vote, broken):
    ledger = Ledger(table(*((1, word) for word in words)).add(vote).view())
    assert (ledger.stated_vote(1) is Instead.PEACE) == (words[-1] == "PEACE")
    assert [clash.kind for clash in contradictions(ledger)] == [ContradictionKind.BROKEN_WORD] * broken
