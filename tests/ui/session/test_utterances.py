"""What the session asks to have read aloud, and how that paces the game."""

import asyncio

import pytest

from tests.ui.desk import Actor, saved, seating
from wolfdesk.game import events as ev
from wolfdesk.game.events import ALL, PUBLIC
from wolfdesk.lobby import Setup
from wolfdesk.table import Shown, Speaking, Table
from wolfdesk.ui.session import playback
from wolfdesk.ui.session.game_session import GameSession, SessionState, SessionStatus
from wolfdesk.ui.session.shared_lobby import SharedLobby
from wolfdesk.ui.session.utterances import Silence, Utterance


class Listener:
    def __init__(self, actor):
        self.reports, self.answers, self._answering = [], False, []
        self.shared = SharedLobby(seating(actor))
        self.session = GameSession(self.shared, self._receive)

    def _receive(self, report):
        self.reports.append(report)
        if self.answers and isinstance(report, Utterance):
            self._answering.append(asyncio.create_task(self.session.end_utterance(report.number)))

    def of(self, kind):
        return [report for report in self.reports if isinstance(report, kind)]

    @property
    def texts(self):
        return [utterance.text for utterance in self.of(Utterance)]

    @property
    def speeches_shown(self):
        return sum(isinstance(shown.view.events[-1], ev.Speech) for shown in self.of(Shown))

    async def until(self, condition):
        async with asyncio.timeout(60):
            while not condition():  # noqa: ASYNC110 - any report may bring it about
                await asyncio.sleep(0.001)

    async def to_the_end(self):
        self.answers = True
        await self.until(lambda: any(each.state is SessionState.OVER for each in self.of(SessionStatus)))


@pytest.fixture
async def listen(monkeypatch):
    monkeypatch.setattr(playback, "_TICK", 0.001)
    listeners = []

    async def begun(actor=None, viewer=PUBLIC, village="aiwolf5", seed=3):
        listeners.append(listener := Listener(actor or Actor(line="One. Two.")))
        await listener.session.set_speed(10_000)
        await listener.session.set_read_aloud(True)
        await listener.session.watch(viewer)
        await listener.session.begin(Setup(village, model="random", seed=seed, rounds=1))
        return listener

    yield begun
    for listener in listeners:
        await listener.session.close()
        listener.shared.close()


async def test_the_text_and_the_next_event_wait_for_each_sentence_to_end(listen):
    listener = await listen()
    for count, typed in ((1, "One. "), (2, "One. Two.")):
        await listener.until(lambda typed=typed: [s.text for s in listener.of(Speaking)].count(typed) > 5)
        assert (len(listener.texts), listener.of(Speaking)[-1].text) == (count, typed)
        assert listener.speeches_shown == 0
        await listener.session.end_utterance(listener.of(Utterance)[-1].number)
    await listener.until(lambda: listener.speeches_shown == 1)


async def test_a_pause_stops_the_sentence_and_going_on_says_it_again_at_the_new_speed(listen):
    listener = await listen()
    await listener.until(lambda: listener.texts)
    await listener.session.end_utterance(1)
    await listener.until(lambda: len(listener.texts) == 2)
    await listener.session.pause()
    await listener.until(lambda: listener.of(Silence))
    await listener.session.set_speed(5000)
    await listener.session.toggle_pause()
    await listener.until(lambda: len(listener.texts) == 3)
    assert (listener.texts, listener.of(Utterance)[-1].speed) == (["One.", "Two.", "Two."], 5000)
    await listener.session.end_utterance(2)
    typed = len(listener.of(Speaking))
    await listener.until(lambda: len(listener.of(Speaking)) > typed + 3)
    assert listener.speeches_shown == 0, "The end of the stopped sentence was taken for its repeat's."


async def test_stopping_silences_the_voice_before_a_slow_model_has_stopped(listen, monkeypatch):
    run, model_stopped = Table.run, asyncio.Event()

    async def slow_to_stop(table, pace):
        try:
            await run(table, pace)
        finally:
            await model_stopped.wait()

    monkeypatch.setattr(Table, "run", slow_to_stop)
    listener = await listen()
    await listener.until(lambda: listener.texts)
    stopping = asyncio.create_task(listener.session.stop())
    try:
        await listener.until(lambda: listener.of(Silence))
        assert listener.of(Silence) == [Silence(overdue=False)]
    finally:
        model_stopped.set()
        await stopping


async def test_a_speech_is_neither_read_nor_typed_until_it_is_saved(listen):
    listener = await listen(actor := Actor(holds=lambda _: True))
    await listener.until(actor.gate.reached.is_set)
    for _ in range(50):
        await asyncio.sleep(0.001)
    assert listener.of(Speaking | Utterance) == []
    actor.gate.opened.set()
    await listener.until(lambda: listener.texts == ["Good morning."])


@pytest.mark.parametrize("viewer", [PUBLIC, ALL, *range(1, 10)])
async def test_all_the_talk_in_the_view_is_read_and_nothing_else(listen, viewer):
    listener = await listen(Actor(line="Hello"), viewer, "aiwolf9")
    await listener.to_the_end()
    view = listener.of(Shown)[-1].view
    talk = [event for event in view.events if isinstance(event, ev.Speech | ev.Whisper)]
    assert [(each.seat, each.text) for each in listener.of(Utterance)] == [(e.speaker, e.text) for e in talk]
    hears_wolves = viewer == ALL or view.board.roles.get(viewer) == "werewolf"
    assert ("HIDDEN-whisper" in listener.texts) is hears_wolves


async def test_a_day_sounds_the_same_whoever_holds_which_role(listen):
    async def first_day(seed):
        listener = await listen(seed=seed)
        await listener.to_the_end()
        said = {(u.characters, u.seat, u.language, u.text, u.speed) for u in listener.of(Utterance)}
        return said, next(game.board.roles for game, _ in saved() if game.header.seed == seed)

    (one, deal), (other, other_deal) = await first_day(3), await first_day(4)
    assert deal != other_deal
    assert one == other
