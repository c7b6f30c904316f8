import math
from dataclasses import replace
from itertools import pairwise

import pytest

from tests.games import SHIPPED, header_for
from tests.tables import FakeBackend, model_player, play, unsaved_table
from wolfdesk.game import events as ev
from wolfdesk.game.events import PUBLIC
from wolfdesk.game.holder import Assist
from wolfdesk.game.notes import Suspicion
from wolfdesk.game.roles import Role
from wolfdesk.game.village import SpeakingOrder
from wolfdesk.inference.backend import Scores, ScoresUnavailableError, Usage
from wolfdesk.players.logic import LogicBot

HEADER = header_for("aiwolf5", 4)
BY_BID = header_for(SHIPPED["aiwolf5"].model_copy(update={"order": SpeakingOrder.BID}), 4)


class Wary(FakeBackend):
    """Thinks Bob a werewolf at 3 to 1, and anybody else at 1 to 9."""

    async def score(self, prompt, options):
        odds = (0.3, 0.1) if "Bob" in prompt.cue else (0.01, 0.09)
        return Scores(tuple(map(math.log, odds)), Usage())


class Opaque(FakeBackend):
    async def score(self, prompt, options):
        raise ScoresUnavailableError("players.already_worded", text="No log-probabilities.")


def models(header, backend, **settings):
    return {seat: model_player(seat, backend, **settings) for seat in header.seats}


def bots(header):
    return {seat: LogicBot(seat) for seat in header.seats}


async def with_readouts(header, players):
    table = unsaved_table(header, players)
    table.readouts = True
    record = await table.run()
    return record, [note for note in record.notes if isinstance(note, Suspicion)]


@pytest.mark.parametrize("assist", [Assist.COACH, Assist.SCRIPT])
async def test_readouts_change_no_prompt_and_no_event(assist):
    plain, read = FakeBackend(), FakeBackend()
    without = await play(HEADER, models(HEADER, plain, assist=assist))
    record, readouts = await with_readouts(HEADER, models(HEADER, read, assist=assist))
    assert readouts
    assert not plain.scored
    assert replace(record, notes=tuple(note for note in record.notes if note not in readouts)) == without
    assert [(g.prompt.text, g.seed) for g in read.generations] == [
        (g.prompt.text, g.seed) for g in plain.generations
    ]


async def test_a_readout_is_the_share_of_yes_for_each_other_living_player():
    record, readouts = await with_readouts(HEADER, models(HEADER, Wary()))
    for note in readouts:
        gone = {note.seat} | {e.seat for e in record.events[: note.anchor] if isinstance(e, ev.Death)}
        assert note.chances == tuple(None if s in gone else 0.75 if s == 2 else 0.1 for s in HEADER.seats)
    assert not any(isinstance(note, Suspicion) for note in record.seen_by(PUBLIC).notes)
    assert {note.seat for note in record.seen_by(3).notes if isinstance(note, Suspicion)} == {3}


async def test_a_model_without_probabilities_is_unavailable_and_still_bids():
    record, readouts = await with_readouts(BY_BID, models(BY_BID, Opaque()))
    assert {note.chances for note in readouts} == {()}
    assert any(isinstance(event, ev.BidMade) for event in record.events)


async def test_bids_and_readouts_run_on_the_history_that_only_grows():
    class Listening(FakeBackend):
        async def generate(self, generation, on_text=None):
            self.scored.append(generation.prompt)
            return await super().generate(generation, on_text)

    backend = Listening()
    await with_readouts(BY_BID, models(BY_BID, backend, assist=Assist.COACH))
    for owner in {prompt.owner for prompt in backend.scored}:
        histories = [prompt.history for prompt in backend.scored if prompt.owner == owner]
        assert all(later.startswith(earlier) for earlier, later in pairwise(histories))


async def test_a_bots_chances_add_up_to_the_one_werewolf_and_clear_whom_it_divined_human():
    record, readouts = await with_readouts(HEADER, bots(HEADER))
    roles = record.board.roles
    for note in readouts:
        hidden = 0 if roles[note.seat] is Role.WEREWOLF else 1
        assert sum(filter(None, note.chances)) == pytest.approx(hidden, abs=0.01)
    seen = [
        (note.chances[event.target - 1], roles[event.target] is Role.WEREWOLF)
        for note in readouts
        for event in record.events[: note.anchor]
        if isinstance(event, ev.Divination)
        and event.seat == note.seat
        and note.chances[event.target - 1] is not None
    ]
    assert seen
    assert all(chance == werewolf for chance, werewolf in seen)


async def test_one_night_bots_give_readouts_too():
    header = header_for("one-night-box")
    _, readouts = await with_readouts(header, bots(header))
    assert {note.seat for note in readouts} == set(header.seats)
    assert all(0 <= chance <= 1 for note in readouts for chance in note.chances if chance is not None)
