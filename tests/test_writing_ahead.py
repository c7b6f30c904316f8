"""The next speech is written while the last is being read, and nothing shows that it is."""

import asyncio
from itertools import count

import pytest

from tests.games import SHIPPED, header_for, random_answer
from tests.tables import FAKE, FakeBackend, Puppet, memory_library, model_player, table_for
from wolfdesk.errors import WolfdeskError
from wolfdesk.game import events as ev
from wolfdesk.game.events import PUBLIC, Phase
from wolfdesk.game.holder import Model, Person
from wolfdesk.game.roles import Role
from wolfdesk.game.village import SpeakingOrder
from wolfdesk.table import Speaking

V, W = Role.VILLAGER, Role.WEREWOLF
DEAL = (V, V, V, W, W, Role.SEER, Role.MEDIUM, Role.BODYGUARD, Role.MADMAN)
CLASSIC = SHIPPED["classic"]


@pytest.fixture
def library():
    with memory_library() as library:
        yield library


def seated(library, backend, village=CLASSIC, deal=DEAL, person=False):
    header = header_for(village, 3)
    players = {seat: model_player(seat, backend) for seat in header.seats} | ({1: Puppet()} if person else {})
    holders = dict.fromkeys(header.seats, Model(FAKE)) | ({1: Person()} if person else {})
    return table_for(library, header, players, deal, holders)


async def reading():
    for _ in range(20):
        await asyncio.sleep(0)


def drafts(backend):
    return sum(generation.schema is None for generation in backend.generations)


def spoken(record):
    return sum(isinstance(event, ev.Speech | ev.Whisper) for event in record.events)


@pytest.mark.parametrize("order", [SpeakingOrder.SHUFFLED, SpeakingOrder.BID])
async def test_every_speech_is_written_and_checked_in_the_pause_before_it_and_not_heard_or_saved_until_after(
    library, order
):
    backend, signals, written = FakeBackend(lambda _: "Hear me.", judge=lambda cue: False), [], []
    table = seated(library, backend, CLASSIC.model_copy(update={"order": order, "rounds": 1}))
    table.watch(ev.ALL, signals.append)

    async def pace():
        before = len(signals), table.record
        await reading()
        written.append(drafts(backend) - spoken(table.record))
        assert (len(signals), library.load(table.game)) == before
        assert not isinstance(signals[-1], Speaking)

    record = await table.run(pace)
    assert sum(written) == spoken(record) > 9


async def test_a_speech_written_ahead_is_dropped_when_a_person_speaks_first(library):
    class Eager(Puppet):
        wants = False

        def wants_floor(self, request):
            wanted, self.wants = self.wants, self.wants and self.wants - 1
            return bool(wanted)

    numbers, person = count(1), Eager(lambda view, request: random_answer(0, request))
    backend = FakeBackend(lambda _: f"Draft number {next(numbers)}.")
    header = header_for(CLASSIC.model_copy(update={"order": SpeakingOrder.OPEN}), 3)
    players = {seat: model_player(seat, backend) for seat in header.seats} | {1: person}
    table = table_for(
        library, header, players, DEAL, dict.fromkeys(header.seats, Model(FAKE)) | {1: Person()}
    )

    async def pace():
        await reading()
        if spoken(table.record) == 2:
            raise StopAsyncIteration
        person.wants = 2 * (drafts(backend) == 1 and not spoken(table.record))

    with pytest.raises(StopAsyncIteration):
        await table.run(pace)
    first, second = (event for event in table.record.events if isinstance(event, ev.Speech))
    assert (first.speaker, second.text) == (1, "Draft number 2.")


async def test_no_whisper_is_written_ahead_while_a_person_plays(library):
    backend = FakeBackend(lambda _: "Hear me.")
    table, in_pauses = seated(library, backend, person=True), []

    def theirs(record):
        return sum(isinstance(event, ev.Speech) and event.speaker == 1 for event in record.events)

    async def pace():
        await reading()
        if table.record.confined_to and table.record.board.phase is Phase.NIGHT:
            in_pauses.append(drafts(backend) - spoken(table.record) + theirs(table.record))

    await table.run(pace)
    assert len(in_pauses) > 2
    assert not any(in_pauses)


async def test_a_failure_waits_for_the_pause_to_end(library):
    def fail(generation):
        raise WolfdeskError("players.already_worded", text="The server is down.")

    paused = []

    async def pace():
        await reading()
        paused.append(True)

    with pytest.raises(WolfdeskError, match="down"):
        await seated(library, FakeBackend(fail)).run(pace)
    assert paused


async def test_a_stop_in_the_pause_saves_nothing_and_leaves_no_work_running(library):
    backend = FakeBackend(lambda _: "Hear me.")
    table = seated(library, backend)
    opening, tasks = library.load(table.game), asyncio.all_tasks()
    running = asyncio.create_task(table.run(asyncio.Event().wait))
    await reading()
    assert drafts(backend) == 1
    running.cancel()
    await asyncio.wait([running])
    assert (library.load(table.game), asyncio.all_tasks()) == (opening, tasks)


async def first_day(library, deal, ahead):
    """All that a bystander gets, and each check, until the first ballot. Every first draft confesses."""
    numbers = count()

    def speak(generation):
        return f"Point {next(numbers)}." if "last draft" in generation.prompt.cue else "We ate well."

    def prefer(key, options):
        return {"claim": "claim medium", "suspect": options and options[-1]}.get(key, options and options[0])

    backend, seen = FakeBackend(speak, prefer=prefer, judge=lambda cue: "ate well" in cue), []
    table = seated(library, backend, deal=deal)
    table.prefetch = ahead
    table.watch(
        PUBLIC, lambda signal: table.record.board.ballots or seen.append((signal, len(backend.checks)))
    )

    async def pace():
        if table.record.board.ballots:
            raise InterruptedError
        await reading()

    with pytest.raises(InterruptedError):
        await table.run(pace)
    return seen, [check.prompt for check in backend.checks[: seen[-1][1]]]


async def test_twin_games_declare_check_and_write_ahead_alike_whoever_the_werewolves_are(library):
    seen, checks = await first_day(library, DEAL, ahead=True)
    assert (seen, checks) == await first_day(library, DEAL[::-1], ahead=True)
    assert [signal for signal, _ in seen] == [
        signal for signal, _ in (await first_day(library, DEAL, False))[0]
    ]
    assert [signal.text for signal, _ in seen if isinstance(signal, Speaking)] == [
        f"Point {n}." for n in range(18)
    ]
