import asyncio
import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings

from tests.bench.scripted import Hearer, Scripted
from tests.games import ONE_NIGHT, SHIPPED, invented_villages, played, seeds
from tests.review.plots import (
    ANN,
    BEN,
    CAL,
    GUARD,
    MADMAN,
    MEDIUM,
    SEER,
    WOLF,
    by_bots,
    index_of,
    plotted,
    with_person,
)
from wolfdesk.errors import WolfdeskError
from wolfdesk.game import events as ev
from wolfdesk.game.notes import Thought
from wolfdesk.game.roles import Action, Role
from wolfdesk.library import importing
from wolfdesk.library.role_records import RoleRecord
from wolfdesk.library.store import Library
from wolfdesk.review.article import MOST_LINES, article_of
from wolfdesk.review.hindsight import Hindsight
from wolfdesk.review.influence import influence
from wolfdesk.review.review import as_json, review_of
from wolfdesk.review.sections import sections
from wolfdesk.review.wording import ReviewWording

SAMPLES = Path(__file__).parents[3] / "shared" / "aiwolf"
FOUND = {(1, Action.DIVINE): WOLF}


def lines(review, key):
    (section,) = (each for each in sections(review) if each.key == key)
    return [line.text for entry in section.entries for line in entry.lines]


def is_whole(game):
    review = review_of(game)
    assert all(0 <= point.nearness <= 1 for point in review.curve)
    assert len(review.votes) == sum(isinstance(event, ev.Vote | ev.PeaceVote) for event in game.events)
    assert all(game.events[point.index].day == point.day for point in review.turning_points)
    assert json.loads(json.dumps(as_json(review), allow_nan=False))["winner"] == game.board.winner
    assert sections(review)
    assert article_of(review).markdown(Path("a.md")).count("\n") <= MOST_LINES
    return review


@pytest.mark.parametrize("village", [*SHIPPED, *ONE_NIGHT])
def test_every_shipped_village_has_a_review_and_a_short_article(village):
    language = "ja" if len(village) % 2 else "en"
    assert is_whole(with_person(by_bots(village, language=language), 1)).turning_points


@settings(max_examples=12)
@given(invented_villages.filter(lambda village: village.size < 11), seeds)
def test_so_has_any_other_village_at_any_point(village, seed):
    game = played(village, seed)
    is_whole(game)
    is_whole(game.after(village.size + 1 + seed % (len(game.events) - village.size)))


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="needs the AIWolf samples")
def test_so_has_a_contests_game():
    for path in (SAMPLES / "logs" / "jsai2026_truck9-game1.log", *sorted(SAMPLES.glob("packets/*.json"))):
        review = is_whole(importing.read(path))
        assert ReviewWording(review.game)("lies.read") in sections(review)[1].note


def test_a_record_with_only_the_roles_is_reviewed_from_what_is_public():
    game = plotted({(1, MADMAN): ["DIVINED Agent[07] WEREWOLF"]}, {1: ANN})
    public = game.seen_by(ev.PUBLIC)
    shown = (ev.RoleRevealed(game.board.day, seat, role) for seat, role in game.board.roles.items())
    review = is_whole(replace(public, events=(*public.events[:-1], *shown, public.events[-1])))
    assert [lie.speech.speaker for lie in review.lies] == [MADMAN]
    assert {vote.chance for vote in review.votes if vote.voter == WOLF and vote.target == ANN} == {0}


def test_a_review_is_refused_while_a_person_lives_and_without_the_roles():
    game = with_person(plotted(votes={1: ANN}), ANN)
    death = index_of(game, ev.Executed)
    with pytest.raises(WolfdeskError, match="Grace is still playing"):
        review_of(game.after(death))
    assert review_of(game.after(death + 1)).votes
    with pytest.raises(WolfdeskError, match="does not have every role"):
        review_of(game.seen_by(ANN))
    harmless = (ev.RoleDealt(0, seat, Role.VILLAGER) for seat in game.header.seats)
    with pytest.raises(WolfdeskError, match="does not have every role"):
        review_of(replace(game, events=tuple(harmless), notes=()))


def test_each_lie_is_listed_once_with_the_truth_and_the_thought():
    fake = ["COMINGOUT Agent[04] SEER", "DIVINED Agent[05] HUMAN", "ESTIMATE Agent[01] WEREWOLF"]
    game = plotted({(1, MADMAN): fake, (2, MADMAN): fake})
    game = replace(
        game, notes=(Thought(MADMAN, "Muddy it.", anchor=index_of(game, ev.Speech, speaker=MADMAN)),)
    )
    assert lines(review_of(game), "lies") == [
        "Line 1 of 4.",
        "Lie: “Claims seer” “Seer's result: Eve → human”",
        "Truth: David is the madman. Eve is a werewolf.",
        "Thought: Muddy it.",
    ]


@pytest.mark.parametrize(
    ("seat", "said", "is_lie"),
    [
        (SEER, "DIVINED Agent[05] WEREWOLF", False),
        (SEER, "DIVINED Agent[05] HUMAN", True),
        (SEER, "DIVINED Agent[06] WEREWOLF", True),
        (SEER, "COMINGOUT Agent[01] VILLAGER", True),
        (SEER, "NOT (COMINGOUT Agent[01] SEER)", True),
        (ANN, "NOT (COMINGOUT Agent[07] SEER)", False),
        (ANN, "Agent[04] DIVINED Agent[01] WEREWOLF", False),
        (ANN, "DIVINED Agent[05] WEREWOLF", True),
        (MEDIUM, "IDENTIFIED Agent[08] HUMAN", False),
        (GUARD, "GUARDED Agent[01]", False),
        (GUARD, "GUARDED Agent[02]", True),
        (WOLF, "ESTIMATE Agent[01] WEREWOLF", False),
    ],
)
def test_only_a_speakers_own_false_fact_is_a_lie(seat, said, is_lie):
    assert bool(review_of(plotted({(2, seat): [said]}, {1: BEN}, FOUND)).lies) == is_lie


@pytest.mark.parametrize("village", ["grand15", "witch12", "one-night"])
def test_a_bot_that_keeps_to_its_own_village_role_is_never_called_a_liar(village):
    for seed in range(2 if village != "one-night" else 20):
        review = review_of(by_bots(village, seed))
        game = review.game
        for seat in {lie.speech.speaker for lie in review.lies}:
            claimed = {entry.role for entry in game.ledger.history if entry.seat == seat}
            assert (
                claimed != {game.roles[seat]}
                or game.cards[seat] is not game.roles[seat]
                or not game.is_villager(seat)
            )


def test_a_vote_is_judged_by_what_its_own_seat_knew():
    votes = {(v.day, v.voter): v for v in review_of(plotted(votes={1: BEN, 2: MEDIUM}, nights=FOUND)).votes}
    seer, villager = votes[2, SEER], votes[2, ANN]
    assert (seer.overlooked, seer.likeliest, seer.likeliest_chance) == (True, WOLF, 1)
    assert not villager.overlooked
    assert not votes[2, MADMAN].overlooked
    assert votes[1, ANN].chance == pytest.approx(2 / 8)


def test_a_person_is_told_what_they_could_have_proved_and_missed():
    says = {(1, SEER): ["COMINGOUT Agent[01] SEER"], (2, SEER): ["DIVINED Agent[05] WEREWOLF"]}
    says |= {(1, MADMAN): ["COMINGOUT Agent[04] SEER"], (2, MADMAN): ["DIVINED Agent[07] WEREWOLF"]}

    def deduced(target):
        game = with_person(plotted(says, {1: BEN, 2: {ANN: target}}, FOUND | {(1, Action.ATTACK): CAL}), ANN)
        return [(each.missed, each.sentence) for each in review_of(game).provable if each.day == 2]

    assert any("David" in sentence and not missed for missed, sentence in deduced(WOLF))
    assert not any(missed for missed, _ in deduced(WOLF))


def test_a_vote_past_a_proven_werewolf_is_a_miss():
    says = {(1, SEER): ["COMINGOUT Agent[01] SEER"], (2, SEER): ["DIVINED Agent[05] WEREWOLF"]}
    says |= {(1, MADMAN): ["COMINGOUT Agent[04] SEER"], (2, MADMAN): ["DIVINED Agent[05] WEREWOLF"]}
    says |= {(1, WOLF): ["COMINGOUT Agent[05] SEER"], (1, 6): ["COMINGOUT Agent[06] SEER"]}
    for target, missed in ((MEDIUM, True), (WOLF, False)):
        game = with_person(plotted(says, {1: {None: BEN, ANN: WOLF}, 2: {ANN: target}}, FOUND), ANN)
        assert any(line.startswith("Missed:") for line in lines(review_of(game), "deductions")) == missed


def test_a_record_by_role_counts_only_finished_games_played_here_from_the_deal():
    won, lost = plotted(), plotted(votes={1: ANN, 2: BEN, 3: SEER})
    with Library() as library:
        first = library.create(with_person(won, SEER))
        library.create(with_person(lost, SEER))
        library.create(with_person(lost, WOLF))
        library.create(with_person(won, ANN), parent=first)
        library.create(with_person(won, BEN).after(30))
        library.create(won)
        library.add(with_person(plotted(seed=2), GUARD))
        library.delete([library.create(with_person(won, MEDIUM))])
        assert library.role_records() == (RoleRecord(Role.WEREWOLF, 1, 1), RoleRecord(Role.SEER, 1, 2))


def test_the_speeches_that_moved_their_listeners_are_found_with_their_direction():
    game, texts = plotted(), {SEER: "Eve is lying.", WOLF: "Alice is lying."}
    planted = {index_of(game, ev.Speech, speaker=seat): text for seat, text in texts.items()}
    events = (replace(e, text=planted[i]) if i in planted else e for i, e in enumerate(game.events))
    steps = []
    hindsight = Hindsight(replace(game, events=tuple(events)))
    found = asyncio.run(influence(hindsight, "hearer", Hearer(), lambda *step: steps.append(step)))
    assert [(each.speech.speaker, each.shift > 0) for each in found.speeches] == [(SEER, True), (WOLF, False)]
    assert [each.listeners for each in found.speeches] == [5, 6]
    assert steps[-1][0] == steps[-1][1] == len(steps) - 1


def test_a_model_that_does_not_follow_speech_is_refused_as_a_listener():
    with pytest.raises(WolfdeskError, match="only 0 of 12 known cases"):
        asyncio.run(influence(Hindsight(plotted()), "deaf", Scripted(), lambda *_: None))
