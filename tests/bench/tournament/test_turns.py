import asyncio

from wolfdesk.bench.tournament import turns


async def test_an_executor_that_grows_is_kept_full_and_every_game_is_saved_once(monkeypatch):
    monkeypatch.setattr(turns, "_GLANCE", 0.001)
    saved, together = [], asyncio.Barrier(3)

    class Growing:
        width = 1

        async def play(self, job):
            self.width = 3
            await together.wait()
            return -job

    await asyncio.wait_for(turns.play_all(Growing(), iter(range(6)), lambda *both: saved.append(both)), 30)
    assert sorted(saved) == [(job, -job) for job in range(6)]
