"""Whole games on a tiny real model, batched and one request at a time."""

import asyncio
from dataclasses import replace

from tests.games import header_for
from tests.tables import FAKE, shipped_prompt_files, unsaved_table
from wolfdesk.game.holder import Assist, Model
from wolfdesk.game.notes import Cost, Prompted
from wolfdesk.inference.checks.tiny_models import write_model
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.pool import ModelPool, Switches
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
