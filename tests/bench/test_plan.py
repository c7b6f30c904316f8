from dataclasses import replace

from tests.inference.pools import closing_quickly
from wolfdesk.bench.plan import restored, without_address
from wolfdesk.errors import Message
from wolfdesk.inference.checks.tiny_models import write_model
from wolfdesk.inference.models.catalogue import Entry
from wolfdesk.inference.pool import ModelPool
from wolfdesk.lobby.seating import model_used


async def test_a_run_resumes_with_the_context_that_it_recorded_though_the_model_now_has_more(tmp_path):
    entry = Entry(name="mine", model=str(write_model(tmp_path / "model", "gemma2")))
    with closing_quickly(ModelPool()) as pool:
        now = model_used(entry, *await pool.load([entry], 1))
        recorded = replace(now, context=4096)
        resumed = restored(without_address(entry), recorded, Message("bench.stored_model", name=entry.name))
        assert model_used(resumed, *await pool.load([resumed], 1)) == recorded != now
