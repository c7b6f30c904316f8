"""The bot as a player. It keeps no state: every act follows from its view, the request and its seed."""

from collections.abc import Callable
from dataclasses import replace

from wolfdesk.game.events import Phase
from wolfdesk.game.notes import Suspicion, Thought
from wolfdesk.game.requests import Choose, Request, Speak, Words
from wolfdesk.game.view import View
from wolfdesk.language.phrases import phrases
from wolfdesk.players.logic.multi_day import choices as multi_day
from wolfdesk.players.logic.multi_day.private_state import MultiDayPrivateState
from wolfdesk.players.logic.multi_day.speech import MultiDaySpeechBuilder
from wolfdesk.players.logic.multi_day.whisper import whisper
from wolfdesk.players.logic.one_night import choices as one_night
from wolfdesk.players.logic.one_night.private_state import OneNightPrivateState
from wolfdesk.players.logic.one_night.speech import OneNightSpeechBuilder
from wolfdesk.players.plan import Plan, PlannedChoice, readiness
from wolfdesk.players.player import Reply
from wolfdesk.players.suspicion import readout, suspects


class LogicBot:
    """The `logic` bot. Its `plan` and `choose` also decide for a model under `--assist script`."""

    def __init__(self, seed: int) -> None:
        self._seed = seed

    async def reply(self, view: View, request: Request, say: Callable[[str], None]) -> Reply:
        if isinstance(request, Choose):
            choice = self.choose(view, request)
            return Reply(choice.target, (Thought(request.seat, choice.thought),))
        plan = self.plan(view, request)
        text = phrases(view.header.language, "logic")["space"].join(plan.lines)
        said = (*plan.statements, *readiness(view, request, plan.ready))
        return Reply(Words(text, said), (Thought(request.seat, plan.thought),) * bool(text), declared=True)

    async def suspect(self, view: View, request: Request) -> Suspicion:
        private = self._private_state(view, request)
        chances = {seat: private.werewolf_chance(seat) for seat in suspects(view, request.seat)}
        return readout(view, request.seat, chances)

    def leave(self) -> None:
        pass

    def plan(self, view: View, request: Speak) -> Plan:
        private = self._private_state(view, request)
        if isinstance(private, OneNightPrivateState):
            plan = OneNightSpeechBuilder(private).plan()
        else:
            plan = whisper(private) if request.phase is Phase.NIGHT else MultiDaySpeechBuilder(private).plan()
        return replace(plan, ready=plan.ready and (private.must_decide or not request.day))

    def choose(self, view: View, request: Choose) -> PlannedChoice:
        private = self._private_state(view, request)
        if isinstance(private, OneNightPrivateState):
            target, thought = one_night.choice(private, request)
        else:
            target, thought = multi_day.choice(private, request)
        return PlannedChoice(private.voice.think([thought]), target)

    def _private_state(self, view: View, request: Request) -> MultiDayPrivateState | OneNightPrivateState:
        state = OneNightPrivateState if view.header.village.one_night else MultiDayPrivateState
        return state(self._seed, view, request)
