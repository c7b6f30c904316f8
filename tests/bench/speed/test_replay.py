import asyncio

from wolfdesk.bench.speed.recording import RecordedTurn
from wolfdesk.bench.speed.replay import replay
from wolfdesk.inference.backend import Completion, Generation, Prompt, Sampling, Usage


def turn(seat, *cues):
    calls = (Generation(Prompt("rules", "past", cue, str(seat)), Sampling(), ord(cue), 5) for cue in cues)
    return RecordedTurn(seat, tuple(calls), spoken=len(cues) > 1)


STEPS = [(turn(3, "a"),), (turn(1, "b", "c"),), (turn(3, "d"),), (turn(1, "e"), turn(2, "f"), turn(3, "g"))]


async def sent(monkeypatch, **options):
    """Each request takes a second, and gives its first word as it ends."""
    calls, widths, running = [], [], set()
    monkeypatch.setattr("wolfdesk.bench.speed.replay.perf_counter", lambda: len(calls))

    async def generate(call, on_text):
        running.add(call.seed)
        await asyncio.sleep(0)
        widths.append(len(running))
        calls.append(call)
        on_text("word")
        running.remove(call.seed)
        return Completion("", False, Usage(generated=call.max_tokens))

    return await replay(STEPS, {1, 2}, generate, lambda: None, **options), calls, max(widths)


async def test_only_the_chosen_seats_are_sent_and_a_ballot_goes_together(monkeypatch):
    timing, calls, widest = await sent(monkeypatch)
    assert ([call.prompt.cue for call in calls], widest) == (list("bcef"), 2)
    assert timing.waits == (2,), "the wait for a speech includes its plan"


async def test_stubs_crowd_a_servers_cache_and_are_not_counted(monkeypatch):
    timing, calls, _ = await sent(monkeypatch, crowded=True)
    assert [call.max_tokens for call in calls] == [5, 5, 1, 5, 5]
    assert (timing.seconds, timing.usage.generated) == (4, 20)
