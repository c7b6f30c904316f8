"""Idle time goes to whoever is needed next, changes no game, and tells a person nothing."""

import asyncio

import pytest

from tests.games import SHIPPED, header_for, random_answer
from tests.tables import FAKE, FakeBackend, Puppet, model_player, unsaved_table
from wolfdesk.errors import WolfdeskError
from wolfdesk.game import events as ev
from wolfdesk.game.deal import deal_cards
from wolfdesk.game.holder import Assist, Memory, Model, Person
from wolfdesk.game.requests import Speak
from wolfdesk.game.roles import Role, Rules
from wolfdesk.game.village import SpeakingOrder
from wolfdesk.players.guard import precompile, warm_up
from wolfdesk.players.guard.patterns import pattern

BY_BID = SHIPPED["aiwolf5"].model_copy(update={"order": SpeakingOrder.BID})


async def a_while():
    for _ in range(3):
        await asyncio.sleep(0)


class Slow(Puppet):
    async def reply(self, view, request, say):
        await a_while()
        return await super().reply(view, request, say)


class Ready(Puppet):
    def __init__(self, seat, log):
        super().__init__()
        self.seat, self.log = seat, log

    def expect(self, turns):
        self.log.append(("expect", self.seat, turns))

    async def prepare(self, view, request):
        assert view.viewer == self.seat
        self.log.append(("prepare", self.seat, request))


class Reading(FakeBackend):
    """Lists every prompt, whether it is prefetched or asked."""

    def __init__(self):
        super().__init__()
        self.prefetched, self.expected = [], set()

    def expect(self, owner, turns):
        self.expected.add(owner)

    async def prefetch(self, prompt, thinking=False):
        self.prefetched.append(prompt)
        self.scored.append(prompt)

    async def generate(self, generation, on_text=None):
        self.scored.append(generation.prompt)
        return await super().generate(generation, on_text)


def seat_person(village, seed, player, person=None):
    header = header_for(village, seed)
    players = {seat: player(seat) for seat in header.seats} | {1: person or Slow()}
    holders = dict.fromkeys(header.seats, Model(FAKE)) | {1: Person()}
    return unsaved_table(header, players, deal_cards(header.village, seed, wish=(1, Role.VILLAGER)), holders)


@pytest.mark.parametrize("seed", range(3))
async def test_while_a_person_types_the_others_prepare_in_the_order_in_which_they_will_speak(seed):
    log, waits = [], []

    def typed(view, request):
        if isinstance(request, Speak) and (request.day, request.round) == (1, 1):
            waits.append(list(log))
        return random_answer(0, request)

    record = await seat_person("classic", seed, lambda seat: Ready(seat, log), Slow(typed)).run()
    speakers = [event.speaker for event in record.events if isinstance(event, ev.Speech)]
    after = speakers[speakers.index(1) + 1 : 10]
    coming = [seat for seat in dict.fromkeys(after) if seat != 1]
    prepared = [seat for kind, seat, _ in waits[0] if kind == "prepare"]
    turns = {seat: turns for kind, seat, turns in waits[0] if kind == "expect"}
    assert prepared[: len(coming)] == coming
    assert sorted(turns, key=turns.get) == prepared
    assert sorted(prepared) == list(range(2, 10))


async def test_a_persons_night_is_prepared_for_in_the_same_way_whoever_is_awake():
    log, pauses = [], []

    async def pace():
        await a_while()
        board, done, log[:] = table.record.board, list(log), []
        if board.phase is ev.Phase.NIGHT and table.record.confined_to:
            alive = [seat for seat in board.alive if seat != 1]
            expected = [("expect", seat, turns) for turns, seat in enumerate(alive, 1)]
            if (seed, board.day) not in pauses:
                expected += [("prepare", seat, None) for seat in alive]
            pauses.append((seed, board.day))
            assert done[-len(expected) :] == expected

    for seed in range(3):
        table = seat_person("classic", seed, lambda seat: Ready(seat, log))
        await table.run(pace)
    assert len(pauses) > len(set(pauses)) > 2


@pytest.mark.parametrize("village", ["aiwolf5", "one-night", BY_BID])
@pytest.mark.parametrize("assist", [Assist.MEMO, Assist.SCRIPT])
async def test_idle_work_changes_no_record_and_no_signal_and_reads_only_what_will_stay(village, assist):
    runs = []
    for prefetch in (False, True):
        backend, signals = Reading(), []
        table = seat_person(
            village, 2, lambda seat, backend=backend: model_player(seat, backend, assist=assist)
        )
        table.prefetch = prefetch
        table.watch(1, signals.append)
        runs.append((await table.run(a_while), signals, [g.prompt for g in backend.generations]))
        assert bool(backend.prefetched) == prefetch
    assert runs[0] == runs[1]
    assert backend.expected == set(backend.released)
    ahead = set(map(id, backend.prefetched))
    for owner in backend.expected:
        held = ""
        for prompt in (prompt for prompt in backend.scored if prompt.owner == owner):
            assert prompt.history.startswith(held) or (
                id(prompt) in ahead and held.startswith(prompt.history)
            )
            held = max(held, prompt.history, key=len)


async def test_a_sliding_memory_is_prefetched_only_for_the_turn_at_hand():
    backend = Reading()
    await seat_person("aiwolf5", 2, lambda seat: model_player(seat, backend, memory=Memory.WINDOW)).run(
        a_while
    )
    asked = {generation.prompt.history for generation in backend.generations}
    assert backend.prefetched
    assert {prompt.history for prompt in backend.prefetched} <= asked


async def test_idle_work_that_fails_or_never_ends_holds_up_no_game():
    open_ = []

    class Stuck(Ready):
        async def prepare(self, view, request):
            if self.seat % 2:
                raise WolfdeskError("players.already_worded", text="The prompt is too long.")
            open_.append(self.seat)
            try:
                await asyncio.Event().wait()
            finally:
                self.log.append(("stopped", open_.pop()))

    log = []
    assert (await seat_person("aiwolf5", 1, lambda seat: Stuck(seat, log)).run(a_while)).board.winner
    assert any(entry[0] == "stopped" for entry in log)
    assert not open_


def test_two_tables_with_one_seed_keep_their_caches_apart():
    backend = FakeBackend()
    for _ in range(2):
        model_player(1, backend, seed=7).leave()
    assert len(set(backend.released)) == 2


def test_warming_up_compiles_the_patterns_that_a_speech_will_need(monkeypatch):
    """The real caches are left alone, since every later test would have to fill them again."""
    compiled = []
    monkeypatch.setattr(precompile, "lexicon", lambda *key: compiled.append(key))
    monkeypatch.setattr(precompile, "pattern", lambda *key: compiled.append(pattern(*key)))
    warm_up.__wrapped__("en", Rules.MULTI_DAY).join()
    assert ("en", Rules.MULTI_DAY) in compiled
    assert pattern("en", "form", "echo") in compiled
    assert len(compiled) > 30
