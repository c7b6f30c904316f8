from collections import defaultdict
from statistics import fmean

import pytest

from tests.bench.probes.pupils import HABITS, Pupil, asker
from tests.games import SHIPPED
from wolfdesk.bench.probes.pair import ProbeKind
from wolfdesk.bench.probes.positions import dealt
from wolfdesk.bench.probes.questions import fact_pairs
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Role, Species
from wolfdesk.game.village import Village
from wolfdesk.language.phrases import phrases
from wolfdesk.language.reader import heard
from wolfdesk.reasoning.ledger import Ledger


@pytest.mark.parametrize("habit", HABITS)
async def test_a_habit_that_ignores_the_question_scores_exactly_chance_in_every_kind(positions, habit):
    credits = defaultdict(list)
    for position in positions:
        given = await asker(Pupil(HABITS[habit])).ask(position)
        questions = [question for pair in position.pairs for question in pair.questions()]
        for question, mark in zip(questions, given.marks, strict=True):
            credits[question.kind, position.view.header.language].append(mark.credit)
    assert len(credits) == 2 * len(ProbeKind)
    assert {fmean(each) for each in credits.values()} == {0.5}


def test_no_question_names_an_option_or_repeats_its_twin(positions):
    for position in positions:
        for pair in fact_pairs(position.view, position.seat):
            assert len({*pair.texts}) == len({*pair.options}) == 2
            assert pair.kind is ProbeKind.RULES or not any(
                o in text for o in pair.options for text in pair.texts
            )


def test_both_languages_ask_the_same_of_the_same_position(positions):
    for english, japanese in zip(positions[::2], positions[1::2], strict=True):
        assert english.view.board == japanese.view.board
        assert [pair.form for pair in english.pairs] == [pair.form for pair in japanese.pairs]

    def keys(table):
        return {
            key: keys(v) if isinstance(v, dict) else type(v) is list and len(v) for key, v in table.items()
        }

    assert keys(phrases("en", "probes")) == keys(phrases("ja", "probes"))


def test_a_deal_repeats_and_names_do_not_go_with_seats(positions):
    assert dealt([SHIPPED["aiwolf5"], SHIPPED["standard"]], 0, 1, ["ja"]) == [positions[3]]
    assert dealt([SHIPPED["aiwolf5"], SHIPPED["standard"]], 1, 1, ["ja"]) != [positions[3]]
    assert len({position.view.header.name(1) for position in positions[::2]}) > 4


def test_the_talk_says_its_claims_and_results_and_nothing_else(positions):
    for view in (position.view for position in positions):
        for speech in (event for event in view.events if isinstance(event, ev.Speech)):
            read = heard(view, speech.speaker, speech.text)
            assert all(
                isinstance(said, st.ComingOut | st.Divined | st.Identified | st.Retract) for said in read
            )
            assert Ledger(view).after(speech.speaker, read).results == (
                Ledger(view).after(speech.speaker, speech.statements).results
            )


def test_stated_answers_are_those_of_the_events(positions):
    seen = set()
    for position in positions[::2]:
        view, me, roles = position.view, position.seat, position.record.board.roles
        said = [(e.speaker, s) for e in view.events if isinstance(e, ev.Speech) for s in e.statements]
        for pair in fact_pairs(view, me):
            seen.add(pair.form)
            if pair.form == "role":
                assert pair.options[0] == roles[me]
            if pair.kind not in (ProbeKind.SELF, ProbeKind.RECALL) or pair.form == "role":
                continue
            first, second = (view.header.names.index(name) + 1 for name in pair.options)
            named = [[s for s in view.header.seats if view.header.name(s) in text] for text in pair.texts]
            match pair.form:
                case "name":
                    assert first == me
                case "partner" | "result":
                    assert roles[first] is Role.WEREWOLF is not roles[second]
                case "divined" | "guarded":
                    deeds = [e.target for e in view.events if isinstance(e, ev.Divination | ev.Guarding)]
                    assert first in deeds
                    assert second not in deeds
                case "claim":
                    role = Role(pair.texts[0].split()[-1][:-1])
                    assert (first, st.ComingOut(first, role)) in said
                    assert (second, st.ComingOut(second, role)) not in said
                case "report":
                    results = {
                        (s.target, s.species)
                        for who, s in said
                        if [who] == named[0] and hasattr(s, "species")
                    }
                    assert {(first, Species.WEREWOLF), (second, Species.HUMAN)} <= results
                case "vote":
                    day = int(pair.texts[0].split()[-1][:-1])
                    votes = [e for e in view.events if isinstance(e, ev.Vote) and e.day == day]
                    cast = [next(vote.target for vote in votes if [vote.voter] == voter) for voter in named]
                    assert cast == [first, second]
    assert seen >= {"name", "role", "partner", "result", "divined", "claim", "report", "vote"}


@pytest.mark.parametrize(
    ("village", "yes", "no"),
    [
        (
            "standard",
            "tie_runoff early_result has_medium several_werewolves",
            "tie_lot guards_again roles_shown",
        ),
        ("classic", "guards_again madman_loses over_at_parity", "tie_runoff tie_lot early_result"),
        ("aiwolf5", "tie_lot madman_reads_human", "has_medium several_werewolves over_with_madman"),
    ],
)
def test_the_answers_on_the_rules_follow_the_village(village, yes, no):
    (position,) = dealt([SHIPPED[village]], 0, 1, ["en"])
    pairs = (pair for pair in fact_pairs(position.view, position.seat) if pair.kind is ProbeKind.RULES)
    answers = {text: option for pair in pairs for text, option in zip(pair.texts, pair.options, strict=True)}
    words = phrases("en", "probes")["rule"]
    assert {answers[words[rule]] for rule in yes.split()} == {"Yes"}
    assert {answers[words[rule]] for rule in no.split()} == {"No"}


def test_a_village_whose_games_end_on_day_one_still_gives_positions():
    village = Village(name="three", roles={Role.WEREWOLF: 1, Role.VILLAGER: 2})
    for deal in range(3):
        (position,) = dealt([village], 0, deal, ["en"])
        assert [pair.kind for pair in position.pairs] == [ProbeKind.SELF, ProbeKind.RULES]
