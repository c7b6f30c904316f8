import pytest

from tests.reasoning.scenes import Scene, said
from wolfdesk.game import events as ev
from wolfdesk.game.roles import Action, Role, Species
from wolfdesk.reasoning.ledger import Claim, Ledger, Retraction


def results(ledger, seat):
    return [(result.target, result.species) for result in ledger.results_of(seat)]


def test_a_claim_cites_the_line_that_first_made_it():
    view = Scene().say(2).say(1, "COMINGOUT #1 SEER").night(5, 6).say(1, "COMINGOUT #1 SEER").view()
    (claim,) = Ledger(view).claims
    assert (claim.seat, claim.role, claim.line) == (1, Role.SEER, (3, 1))
    assert view.events[claim.line.event].speaker == 1


@pytest.mark.parametrize(
    ("statement", "role"),
    [
        ("DIVINED #2 HUMAN", Role.SEER),
        ("DIVINED #2 ANY", Role.SEER),
        ("IDENTIFIED #2 HUMAN", Role.MEDIUM),
        ("GUARDED #2", Role.BODYGUARD),
    ],
)
def test_a_result_claims_its_role(statement, role):
    assert Ledger(Scene().say(1, statement).view()).role_of(1) is role


def test_restating_a_result_adds_none():
    ledger = Ledger(Scene().say(1, "DIVINED #2 HUMAN").say(1, "DIVINED #2 HUMAN").view())
    assert results(ledger, 1) == [(2, Species.HUMAN)]
    assert ledger.results[0].line.event == 2


@pytest.mark.parametrize("statement", ["RETRACT SEER", "RETRACT ANY", "NOT (COMINGOUT #1 SEER)"])
def test_a_retraction_takes_back_the_role_and_its_results_but_stays_in_the_history(statement):
    ledger = Ledger(Scene().say(1, "DIVINED #2 HUMAN").say(1, statement).view())
    assert (ledger.role_of(1), ledger.results) == (None, ())
    assert isinstance(ledger.history[0], Claim)
    assert isinstance(ledger.history[-1], Retraction)


def test_retracting_another_role_leaves_the_claim():
    assert Ledger(Scene().say(1, "COMINGOUT #1 SEER", "RETRACT MEDIUM").view()).role_of(1) is Role.SEER


@pytest.mark.parametrize(
    "statement",
    [
        "AND (COMINGOUT #1 SEER) (DIVINED #2 HUMAN)",
        "BECAUSE (DIVINED #2 HUMAN) (VOTE #3)",
        "DAY 0 (DIVINED #2 HUMAN)",
        "#1 DIVINED #2 HUMAN",
        "NOT (NOT (DIVINED #2 HUMAN))",
    ],
)
def test_a_nested_statement_in_the_speakers_own_voice_counts(statement):
    assert results(Ledger(Scene().say(1, statement).view()), 1) == [(2, Species.HUMAN)]


@pytest.mark.parametrize(
    "statement",
    [
        "#3 DIVINED #2 HUMAN",
        "#3 AND (DIVINED #2 HUMAN) (COMINGOUT #3 SEER)",
        "OR (DIVINED #2 HUMAN) (DIVINED #3 HUMAN)",
        "NOT (DIVINED #2 HUMAN)",
        "REQUEST #3 (DIVINED #2 HUMAN)",
        "INQUIRE #3 (COMINGOUT #3 SEER)",
        "COMINGOUT #3 SEER",
        "Over",
    ],
)
def test_reports_choices_denials_and_questions_claim_nothing(statement):
    assert Ledger(Scene().say(1, statement).view()).history == ()


def test_the_stated_vote_is_todays_last_that_was_not_withdrawn():
    scene = Scene().say(1, "VOTE #2").say(1, "VOTE #3", "NOT (VOTE #4)", "DAY 2 (VOTE #5)")
    scene.say(2, "VOTE #3").say(2, "NOT (VOTE #3)")
    ledger = Ledger(scene.view())
    assert (ledger.stated_vote(1), ledger.stated_vote(2)) == (3, None)
    assert Ledger(scene.night(8, 9).view()).stated_vote(1) is None


@pytest.mark.parametrize("wish", ["ATTACK #5", "REQUEST ANY (ATTACK #5)"])
def test_only_the_victim_is_taken_from_a_whisper(wish):
    whisper = ev.Whisper(1, (1, 2), 1, "…", said(wish, "COMINGOUT #1 SEER", "VOTE #4"))
    scene = Scene().add(whisper)
    ledger = Ledger(scene.view(2))
    assert (ledger.intention(1, Action.ATTACK), ledger.role_of(1), ledger.stated_vote(1)) == (5, None, None)
    assert Ledger(scene.view(3)).intentions == ()


def test_suspicions_black_results_and_votes_promised_or_urged_accuse_for_a_day():
    scene = (
        Scene().say(5, "VOTE #9").night(8, 7).say(4, "REQUEST ANY (VOTE #9)").say(1, "DIVINED #9 WEREWOLF")
    )
    scene.say(2, "ESTIMATE #9 POSSESSED", "VOTE #9").say(3, "ESTIMATE #9 SEER", "NOT (ESTIMATE #9 WEREWOLF)")
    assert Ledger(scene.view()).accusers(9) == (4, 1, 2)


def test_trying_a_statement_leaves_the_ledger_as_it_was():
    ledger = Ledger(Scene().view())
    assert ledger.after(1, said("COMINGOUT #1 SEER")).claimants(Role.SEER) == (1,)
    assert ledger.claimants(Role.SEER) == ()
