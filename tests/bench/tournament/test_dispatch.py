import asyncio

from wolfdesk.bench.tournament import dispatch


async def test_an_executor_that_grows_is_kept_full_and_every_game_is_saved_once(monkeypatch):
    monkeypatch.setattr(dispatch, "_GLANCE", 0.001)
    saved, together = [], asyncio.Barrier(3)

    class Growing:
        width = 1

        async def play(self, job):
            self.width = 3
            await together.wait()
            return -job

    await asyncio.wait_for(dispatch.play_all(Growing(), iter(range(6)), lambda *both: saved.append(both)), 30)
    assert sorted(saved) == [(job, -job) for job in range(6)]
