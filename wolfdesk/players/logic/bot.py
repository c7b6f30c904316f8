"""The bot's answers to the table. All that it does follows from its view, the request and its seed."""

from collections.abc import Callable

from wolfdesk.game.events import Phase
from wolfdesk.game.notes import Suspicion, Thought
from wolfdesk.game.requests import Choose, Request, Speak, Words
from wolfdesk.game.roles import Action, Role, Seat
from wolfdesk.game.view import View
from wolfdesk.language.phrases import phrases
from wolfdesk.players.logic import one_night, targets
from wolfdesk.players.logic.mind import Mind
from wolfdesk.players.logic.one_night.mind import Mind as OneNightMind
from wolfdesk.players.logic.speech import Speech
from wolfdesk.players.logic.voice import Remark, Voice
from wolfdesk.players.logic.whisper import proposal, whisper
from wolfdesk.players.plan import Choice, Plan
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
        werewolf = Mind(self._seed, view, request).belief.werewolf
        return readout(view, request.seat, {seat: werewolf[seat] for seat in others})

    def leave(self) -> None:
        pass

    def plan(self, view: View, request: Speak) -> Plan:
        if view.header.village.one_night:
            return one_night.plan(self._seed, view, request)
        mind = Mind(self._seed, view, request)
        voice = Voice(mind.view, request, mind.chance)
        return whisper(mind, voice) if request.phase is Phase.NIGHT else Speech(mind, voice).plan()

    def choose(self, view: View, request: Choose) -> Choice:
        if view.header.village.one_night:
            return one_night.choose(self._seed, view, request)
        mind = Mind(self._seed, view, request)
        target, thought = _choice(mind, request)
        return Choice(Voice(mind.view, request, mind.chance).think([thought]), target)


def _choice(mind: Mind, request: Choose) -> tuple[Seat, Remark]:
    if request.action is Action.ATTACK:
        if proposed := proposal(mind, request.options):
            return proposed.target, Remark("follow_pack", target=proposed.target)
        target, motive = targets.attack(mind, request.options)
        return target, Remark(f"attack_{motive}", target=target)
    promised = mind.book.intention(mind.seat, request.action)
    options = [seat for seat in request.options if seat == promised] or request.options
    if request.action is Action.VOTE:
        return targets.vote(mind, mind.outlook, options)
    return (targets.divine if request.action is Action.DIVINE else targets.guard)(mind, options)
