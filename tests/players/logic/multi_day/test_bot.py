"""Whole games. `benchmarks/logic_bot.py` plays the same games, a thousand at a time."""

import re
from collections import Counter
from functools import cache

import pytest

from tests.games import SHIPPED
from tests.players.logic.matches import match, match_with_slips
from tests.reasoning.scenes import any_village, nonsense
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.notes import Thought
from wolfdesk.game.requests import Choose
from wolfdesk.game.roles import POWERS, Action, Winner
from wolfdesk.game.view import View
from wolfdesk.language.phrases import LANGUAGES
from wolfdesk.language.role_words import meant_by
from wolfdesk.language.sentences import split
from wolfdesk.players.logic import LogicBot
from wolfdesk.reasoning.contradictions import ContradictionKind, contradictions, objections
from wolfdesk.reasoning.deductions import knowledge
from wolfdesk.reasoning.facts import OwnResult
from wolfdesk.reasoning.ledger import Ledger
from wolfdesk.reasoning.story import restated
from wolfdesk.reasoning.truth import true_reports

CLASSIC_GAMES = 24


@cache
def games():
    """Classic games, each other shipped village in both languages, and random villages of 3 to 15 seats."""
    others = [name for name in SHIPPED if name != "classic" for _ in LANGUAGES]
    invented = [any_village(size, size) for size in (*range(3, 11), 15)]
    villages = ["classic"] * CLASSIC_GAMES + others + invented
    return [match(village, seed, LANGUAGES[seed % 2]) for seed, village in enumerate(villages)]


def turns():
    return [turn for _, spoken in games() for turn in spoken]


def sentences(text):
    return {sentence.strip() for sentence in split(text + "\n")[0]} - {""}


def village_wins(sides, count):
    records = (match("classic", seed, sides=sides, read=False)[0] for seed in range(count))
    return sum(record.board.winner is Winner.VILLAGE for record in records)


def test_the_village_beats_random_werewolves():
    assert village_wins([Winner.VILLAGE], 15) >= 12


def test_the_werewolves_beat_a_random_village():
    assert village_wins([Winner.WEREWOLVES], 60) <= 5


def test_either_side_can_win_in_self_play():
    assert 12 <= village_wins([Winner.VILLAGE, Winner.WEREWOLVES], 40) <= 28


def test_the_reader_gets_what_was_planned_and_beyond_it_only_opinions():
    assert [turn.words.text for turn in turns() if not turn.is_read_as_planned] == []


def test_it_never_breaks_its_story_the_rules_or_its_word():
    for turn in turns():
        assert not objections(Ledger(turn.view), turn.request.seat, turn.words.statements)
    for record, _ in games():
        assert ContradictionKind.BROKEN_WORD not in {clash.kind for clash in contradictions(Ledger(record))}


def test_the_village_side_gives_only_true_powers_and_results():
    for record, _ in games():
        roles, ledger = record.board.roles, Ledger(record)
        honest = [seat for seat, role in roles.items() if role.side is Winner.VILLAGE]
        assert all(
            roles[seat] is role for role in POWERS for seat in ledger.claimants(role) if seat in honest
        )
        assert all(
            restated(r) in true_reports(record.seen_by(r.seat)) for r in ledger.results if r.seat in honest
        )


def test_a_false_result_leaves_a_possible_story_possible():
    faked = 0
    for turn in turns():
        seat, said = turn.request.seat, turn.plan.statements
        if turn.view.board.roles[seat].side is Winner.WEREWOLVES and turn.request.audience == "public":
            public = turn.view.seen_by("public")
            before = Ledger(public)
            after = before.after(seat, said)
            if after.results_of(seat) not in ((), before.results_of(seat)):
                worlds = knowledge(public).certain.supposing(seat, after.role_of(seat))
                old, new = (
                    [OwnResult(r.line, r.target, r.species) for r in b.results_of(seat)]
                    for b in (before, after)
                )
                assert worlds.given(*new) or not worlds.given(*old)
                faked += 1
    assert faked > 40


def test_it_confesses_only_late_and_seldom_without_the_votes():
    right = Counter()
    for record, spoken in games():
        for turn in spoken:
            roles, alive = record.board.roles, turn.view.board.alive
            said = turn.plan.statements
            exposes_a_fox = any(isinstance(s, st.Did) and s.action is Action.ATTACK for s in said)
            if not exposes_a_fox and any(
                isinstance(s, st.ComingOut) and s.role.side is Winner.WEREWOLVES for s in said
            ):
                right[2 * sum(roles[seat].side is Winner.WEREWOLVES for seat in alive) > len(alive)] += 1
    assert right[True] > 5 * right[False]


def test_it_promises_a_vote_before_each_ballot():
    for record, _ in games():
        ledger = Ledger(record)
        promised = {(said.seat, said.line.day) for said in ledger.intentions if said.action is Action.VOTE}
        silent = {vote.seat for vote in ledger.votes if (vote.seat, vote.line.day) not in promised}
        assert all(record.board.roles[seat] in ("madman", "fanatic") for seat in silent)


def test_the_pack_attacks_as_one():
    for record, _ in games():
        votes = {(event.day, event.target) for event in record.events if isinstance(event, ev.AttackVote)}
        assert len(votes) == len({day for day, _ in votes})


def test_it_repeats_neither_the_previous_speaker_nor_its_own_last_speech():
    for turn in turns():
        kind = ev.Speech if turn.request.audience == "public" else ev.Whisper
        talk = [event for event in turn.view.events if isinstance(event, kind)]
        own = [said for said in talk if said.speaker == turn.request.seat]
        assert all(
            sentences(said.text).isdisjoint(sentences(turn.words.text)) for said in talk[-1:] + own[-1:]
        )


def test_a_speech_is_short_and_has_a_private_reason():
    lengths = Counter(len(sentences(turn.words.text)) for turn in turns())
    assert sum(lengths[length] for length in (1, 2, 3)) > 0.95 * lengths.total()
    assert all(turn.plan.thought for turn in turns())


def test_it_keeps_no_state():
    record, spoken = games()[0]
    assert all(
        LogicBot(record.header.seed).plan(turn.view, turn.request) == turn.plan for turn in spoken[::-1]
    )


async def test_a_reply_is_the_plan_in_words_with_its_thought():
    record, spoken = games()[0]
    turn = spoken[-1]
    reply = await LogicBot(record.header.seed).reply(turn.view, turn.request, lambda text: None)
    assert reply.answer.text == turn.words.text
    assert reply.notes == (Thought(turn.request.seat, turn.plan.thought),)


@pytest.mark.parametrize("seed", range(24))
def test_it_copes_with_nonsense_from_others_and_in_its_own_mouth(seed):
    village = any_village(seed, 4 + seed % 7) if seed % 3 else "standard"
    record, spoken = match_with_slips(village, seed, nonsense, share=0.35)
    assert record.board.winner
    for turn in spoken:
        # The reader has no word for a fox in a village without one, so no speech could have claimed it.
        dealt = record.header.village.dealt
        if any(meant_by(claim.role, dealt) is not claim.role for claim in Ledger(turn.view).claims):
            continue
        assert turn.is_read_as_planned, turn.words.text
        if turn.request.audience == "public":
            assert not objections(Ledger(turn.view), turn.request.seat, turn.words.statements)


def test_the_private_reason_for_a_vote_varies():
    record = next(record for record, _ in games() if record.header.village.name == "standard")
    reasons = set()
    for index, event in enumerate(record.events):
        if event == ev.PhaseBegan(event.day, ev.Phase.VOTE):
            view = View(record.header, record.events[: index + 1])
            for seat in view.board.alive:
                others = tuple(other for other in view.board.alive if other != seat)
                request = Choose(seat, event.day, ev.Phase.VOTE, 1, "public", Action.VOTE, others)
                choice = LogicBot(record.header.seed).choose(view, request)
                reasons.add(re.sub(r"\d", "", choice.thought.replace(record.header.name(choice.target), "")))
    assert len(reasons) > 4


@pytest.mark.parametrize("village", ["standard", "aiwolf5", "one-night", "one-night-box"])
def test_it_answers_a_throwaway_vote_in_the_middle_of_any_night(village):
    record, _ = match(village)
    for index, event in enumerate(record.events):
        if event == ev.PhaseBegan(event.day, ev.Phase.NIGHT):
            view = View(record.header, record.events[: index + 1])
            for seat in view.board.alive:
                others = tuple(other for other in view.board.alive if other != seat)
                request = Choose(seat, event.day, ev.Phase.VOTE, 0, (), Action.VOTE, others)
                assert LogicBot(1).choose(view.seen_by(seat), request).target in others
