from itertools import pairwise

import pytest

from tests.games import header_for, random_answer
from tests.tables import FAKE, FakeBackend, Puppet, memory_library, model_player, table_for, unsaved_table
from wolfdesk.errors import WolfdeskError
from wolfdesk.game import events as ev
from wolfdesk.game.deal import deal_cards
from wolfdesk.game.events import ALL, PUBLIC, Phase
from wolfdesk.game.holder import Assist, Bot, Model, Person
from wolfdesk.game.notes import Seated
from wolfdesk.game.requests import Speak
from wolfdesk.game.roles import Role
from wolfdesk.game.view import ConfinedError
from wolfdesk.table import Shown, Table


def seated(village, seed, players, person=True):
    header = header_for(village, seed)
    holders = dict.fromkeys(header.seats, Model(FAKE)) | ({1: Person()} if person else {})
    deal = deal_cards(header.village, seed, wish=(1, Role.VILLAGER))
    return unsaved_table(header, {seat: players(seat) for seat in header.seats}, deal, holders)


async def calls_a_night(village, seed, person, viewer):
    """The model calls between seat 1 seeing each night fall and seeing it end, for as long as it lives."""
    calls, dusk, nights = [], [], []

    class Counted(Puppet):
        async def reply(self, view, request, say):
            calls.append(2 if isinstance(request, Speak) else 1)
            return await super().reply(view, request, say)

    def clock(signal):
        if isinstance(signal, Shown) and 1 in (board := signal.view.board).alive and not board.winner:
            if board.phase is Phase.NIGHT:
                dusk[:] = dusk or [sum(calls)]
            elif dusk:
                nights.append(sum(calls) - dusk.pop())
            elif not calls and signal.view.header.village.one_night:
                nights.append(0)

    table = seated(village, seed, lambda seat: Counted(), person)
    table.watch(viewer, clock)
    await table.run()
    return nights


@pytest.mark.parametrize(
    ("village", "seeds", "full"), [("classic", 4, {8}), ("one-night", 12, {2}), ("witch9", 8, {12})]
)
@pytest.mark.parametrize(("person", "viewer"), [(True, 1), (False, PUBLIC), (False, 2)])
async def test_a_hidden_night_takes_as_many_calls_whoever_is_awake(village, seeds, full, person, viewer):
    assert {n for seed in range(seeds) for n in await calls_a_night(village, seed, person, viewer)} == full


async def test_a_night_that_is_watched_with_its_secrets_has_no_decoys():
    assert len({n for seed in range(4) for n in await calls_a_night("classic", seed, False, ALL)}) > 1


async def test_a_missing_whisper_is_stood_in_for_by_a_whisper_that_any_seat_can_give():
    decoys = {}

    def answer(view, request):
        if isinstance(request, Speak) and request.audience == (request.seat,):
            decoys[view.board.roles[request.seat], request.day] = view, request
        return random_answer(0, request)

    for seed in range(25):
        await seated("classic", seed, lambda seat: Puppet(answer)).run()
    assert len({role for role, _ in decoys}) > 3
    for assist in (Assist.COACH, Assist.SCRIPT):
        backend = FakeBackend(lambda _: "Hush.")
        for view, request in decoys.values():
            await model_player(request.seat, backend, assist=assist).reply(view, request, print)
        assert any(generation.schema is None for generation in backend.generations)


@pytest.mark.parametrize("village", ["aiwolf5", "one-night"])
@pytest.mark.parametrize("seed", range(3))
async def test_a_decoy_leaves_no_trace_and_costs_no_seat_its_cache(village, seed):
    records = []
    for person in (False, True):
        backends = {seat: FakeBackend() for seat in range(2, 6)}
        players = {
            seat: model_player(seat, backend, assist=Assist.MEMO) for seat, backend in backends.items()
        }
        records.append(await seated(village, seed, (players | {1: Puppet()}).get, person).run())
    for backend in backends.values():
        histories = [generation.prompt.history for generation in backend.generations]
        assert all(later.startswith(earlier) for earlier, later in pairwise(histories))
    assert records[0].events == records[1].events
    assert len({tuple(n for n in record.notes if not isinstance(n, Seated)) for record in records}) == 1


async def test_only_the_persons_view_and_the_public_one_open_until_they_are_out():
    table = seated("standard", 1, lambda seat: Puppet())
    for viewer in (ALL, 2):
        with pytest.raises(ConfinedError):
            table.watch(viewer, print)
    for viewer in (1, PUBLIC):
        table.watch(viewer, lambda signal: None)
    record, seen = await table.run(), []
    table.watch(ALL, seen.append)
    assert seen == [Shown(record)]


@pytest.mark.parametrize(("other", "named"), [(Model(FAKE), True), (Bot("logic"), False)])
async def test_a_failure_at_night_names_its_model_only_if_that_tells_the_person_nothing(other, named):
    def answer(view, request):
        if view.board.phase is Phase.NIGHT:
            raise WolfdeskError("players.already_worded", text="The server fake is down.")
        return random_answer(0, request)

    header = header_for("aiwolf9", 1)
    holders = dict.fromkeys(header.seats, Model(FAKE)) | {1: Person(), 2: other}
    with pytest.raises(WolfdeskError) as failure:
        await unsaved_table(header, dict.fromkeys(header.seats, Puppet(answer)), None, holders).run()
    assert ("fake" in str(failure.value)) is named


async def test_resuming_at_dawn_looks_the_same_whether_or_not_anybody_woke():
    def answer(view, request):
        if isinstance(request, Speak):
            raise WolfdeskError("players.already_worded", text="Stopped.")
        calls.append(request)
        return request.options[0]

    looks = []
    for second in (Role.SEER, Role.MADMAN):
        header, calls, shown = header_for("one-night", 1), [], []
        deal = deal_cards(
            header.village, 1, [second, Role.WEREWOLF, Role.HUNTER, Role.TANNER], (1, Role.VILLAGER)
        )
        holders = dict.fromkeys(header.seats, Model(FAKE)) | {1: Person()}
        players = dict.fromkeys(header.seats, Puppet(answer))
        with memory_library() as library:
            first = table_for(library, header, players, deal, holders)
            with pytest.raises(WolfdeskError):
                await first.run()
            calls.clear()
            again = Table(library, first.game, players)
            again.watch(1, shown.append)
            with pytest.raises(WolfdeskError):
                await again.run()
        looks.append((len(calls), shown))
    assert looks[0] == looks[1]


@pytest.mark.parametrize("seed", range(6))
async def test_nobody_but_a_witch_is_shown_the_nights_choices_before_its_end(seed):
    """Or the wait between the two would show that a witch is alive."""
    table, early = unsaved_table(header_for("witch12", seed), dict.fromkeys(range(1, 13), Puppet())), set()

    def watch(signal):
        if isinstance(signal, Shown) and isinstance(signal.view.events[-1], ev.NightAction):
            early.add(signal.view.board.roles[signal.view.viewer])

    for seat in range(1, 13):
        table.watch(seat, watch)
    await table.run()
    assert early == {Role.WITCH}
