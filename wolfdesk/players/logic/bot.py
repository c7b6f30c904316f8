"""The bot's answers to the table. All that it does follows from its view, the request and its seed."""

from collections.abc import Callable

from wolfdesk.game.events import Phase
from wolfdesk.game.notes import Suspicion, Thought
from wolfdesk.game.requests import Choose, Request, Speak, Words
from wolfdesk.game.roles import Action, Role, Seat
from wolfdesk.game.view import View
from wolfdesk.language.phrases import phrases
from wolfdesk.players.logic import one_night, targets
from wolfdesk.players.logic.one_night.private_state import OneNightPrivateState as OneNightMind
from wolfdesk.players.logic.private_state import PrivateState
from wolfdesk.players.logic.speech import SpeechBuilder
from wolfdesk.players.logic.voice import Remark, Voice
from wolfdesk.players.logic.whisper import proposal, whisper
from wolfdesk.players.plan import Plan, PlannedChoice
from wolfdesk.players.player import Reply
from wolfdesk.players.suspicion import readout, suspects


class LogicBot:
    def __init__(self, seed: int) -> None:
        self._seed = seed

    async def reply(self, view: View, request: Request, say: Callable[[str], None]) -> Reply:
        if isinstance(request, Choose):
            choice = self.choose(view, request)
            return Reply(choice.target, (Thought(request.seat, choice.thought),))
        plan = self.plan(view, request)
        text = phrases(view.header.language, "logic")["space"].join(plan.lines)
        return Reply(Words(text, plan.statements), (Thought(request.seat, plan.thought),), declared=True)

    async def suspect(self, view: View, request: Request) -> Suspicion:
        others = suspects(view, request.seat)
        if view.header.village.one_night:
            final = OneNightMind(self._seed, view, request).odds.final
            return readout(view, request.seat, {seat: final[seat][Role.WEREWOLF] for seat in others})
        werewolf = PrivateState(self._seed, view, request).belief.werewolf
        return readout(view, request.seat, {seat: werewolf[seat] for seat in others})

    def leave(self) -> None:
        pass

    def plan(self, view: View, request: Speak) -> Plan:
        if view.header.village.one_night:
            return one_night.plan(self._seed, view, request)
        state = PrivateState(self._seed, view, request)
        voice = Voice(state.view, request, state.chance)
        return whisper(state, voice) if request.phase is Phase.NIGHT else SpeechBuilder(state, voice).plan()

    def choose(self, view: View, request: Choose) -> PlannedChoice:
        if view.header.village.one_night:
            return one_night.choose(self._seed, view, request)
        state = PrivateState(self._seed, view, request)
        target, thought = _choice(state, request)
        return PlannedChoice(Voice(state.view, request, state.chance).think([thought]), target)


def _choice(state: PrivateState, request: Choose) -> tuple[Seat, Remark]:
    if request.action is Action.ATTACK:
        if proposed := proposal(state, request.options):
            return proposed.target, Remark("follow_pack", target=proposed.target)
        target, motive = targets.attack(state, request.options)
        return target, Remark(f"attack_{motive}", target=target)
    promised = state.book.intention(state.seat, request.action)
    options = [seat for seat in request.options if seat == promised] or request.options
    if request.action is Action.VOTE:
        return targets.vote(state, state.public, options)
    return (targets.divine if request.action is Action.DIVINE else targets.guard)(state, options)
