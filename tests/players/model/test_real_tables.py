"""Whole games on a tiny real model, batched and one request at a time."""

import asyncio
from dataclasses import replace

import pytest

from tests.games import header_for
from tests.inference.pools import closing_quickly
from tests.tables import FAKE, shipped_prompt_files, unsaved_table
from wolfdesk.bench.backends import BackendWrapper
from wolfdesk.game.holder import Assist, Model
from wolfdesk.game.notes import Cost, Prompted
from wolfdesk.inference.checks.tiny_models import write_model
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.pool import ModelPool, Switches
from wolfdesk.players.logic import LogicBot
from wolfdesk.players.model import ModelPlayer

USED = replace(FAKE, speech_tokens=1)


async def test_games_at_once_with_idle_work_are_those_played_alone_and_find_the_rules_warm(tmp_path):
    pool = ModelPool()
    [loaded] = await pool.load([Entry(name="tiny", model=str(write_model(tmp_path / "tiny")))], seats=10)
    holder, backends = Model(USED, assist=Assist.SCRIPT), {USED: loaded.backend}
    village = header_for("one-night").village.model_copy(update={"rounds": 1})

    async def play(pace=None):
        header = header_for(village, 3)
        players = {
            seat: ModelPlayer(seat, seat, holder, backends, shipped_prompt_files("en"), {})
            for seat in header.seats
        }
        record = await unsaved_table(header, players).run(pace)
        evaluated = sum(note.evaluated for note in record.notes if isinstance(note, Cost))
        return (record.events, [note for note in record.notes if isinstance(note, Prompted)]), evaluated

    try:
        pool.switches = Switches(batching=False)
        alone, cold = await play()
        pool.switches = Switches()
        together = await asyncio.gather(play(), play(lambda: asyncio.sleep(0.05)))
    finally:
        pool.close()
    assert [game for game, _ in together] == [alone, alone]
    assert all(evaluated < cold for _, evaluated in together)


@pytest.mark.parametrize("language", ["ja", "en"])
async def test_a_game_in_bfloat16_as_on_a_gpu_ends_and_a_speech_reuses_its_plans_board(
    as_on_gpu, tmp_path, language
):
    folder, asked = write_model(tmp_path / "tiny", "gemma4", 4, dtype="bfloat16"), []

    class Recording(BackendWrapper):
        async def generate(self, generation, on_text=None):
            asked.append((generation.prompt, reply := await self._backend.generate(generation, on_text)))
            return reply

    with closing_quickly(ModelPool()) as pool:
        [loaded] = await pool.load([Entry(name="tiny", model=str(folder))], seats=1)
        header = header_for(header_for("aiwolf5").village.model_copy(update={"rounds": 2}), 3, language)
        holder, backends = Model(USED, guard=False), {USED: Recording(loaded.backend)}
        players = {seat: LogicBot(seat) for seat in header.seats}
        players[1] = ModelPlayer(1, 1, holder, backends, shipped_prompt_files(language), {})
        assert (await unsaved_table(header, players).run()).board.winner
    plans = [at for at, (prompt, _) in enumerate(asked) if prompt.bookmark]
    assert len(plans) >= 2
    for at in plans:
        plan = asked[at][0]
        speech, reply = next(
            each for each in asked[at + 1 :] if each[0].cue.startswith(plan.cue[: plan.bookmark])
        )
        assert reply.usage.prompt - reply.usage.evaluated == loaded.backend.chat.encode(plan).bookmark
        assert speech.history == plan.history
