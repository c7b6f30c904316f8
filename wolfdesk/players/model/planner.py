"""A model's private decisions, each asked as a form whose fields hold only legal values."""

import random
from collections.abc import Iterable, Sequence
from typing import Any

from wolfdesk.game import statements as st
from wolfdesk.game.events import Phase
from wolfdesk.game.requests import Choose, Speak
from wolfdesk.game.roles import Action, Instead, Role, Seat, Species, Target
from wolfdesk.language.phrasebook import Phrasebook
from wolfdesk.players.model import story
from wolfdesk.players.model.consultation import Consultation, Mind, Prose
from wolfdesk.players.model.invention import Options, invent
from wolfdesk.players.plan import Choice, Plan


class Planner:
    def __init__(self, consultation: Consultation, mind: Mind, me: Seat) -> None:
        self._consultation = consultation
        self._mind = mind
        self._me = me
        self._view = consultation.briefing.view
        self._claims = consultation.briefing.claims
        self._wording = consultation.briefing.wording
        self._narrator = self._wording.narrator

    async def choose(self, request: Choose) -> Choice:
        form = {"reason": Prose(self._wording.reason_length), "target": self._named(request.targets)}
        reply = await self._fill("choose", form, action=str(request.action))
        return Choice(reply["reason"], reply["target"])

    async def plan(self, request: Speak, chance: random.Random) -> Plan:
        night = request.phase is Phase.NIGHT
        thought, statements = await (self._whisper(request) if night else self._speech(request))
        book = Phrasebook(self._view.header.language, self._view.header.names)
        return Plan(thought, tuple(statements), tuple(book.say_all(statements, chance, speaker=self._me)))

    async def _whisper(self, request: Speak) -> tuple[str, list[st.Sentence]]:
        form: dict[str, Any] = {"thought": Prose(self._wording.thought_length)}
        if request.day:
            form["attack"] = self._named(s for s in self._view.board.alive if s not in request.audience)
        reply = await self._fill("plan", form)
        return reply["thought"], [st.Will(Action.ATTACK, reply["attack"])] if request.day else []

    async def _speech(self, request: Speak) -> tuple[str, list[st.Sentence]]:
        others = {self._wording.nobody: None} | self._named(s for s in self._claims.alive if s != self._me)
        form: dict[str, Any] = {"thought": Prose(self._wording.thought_length)}
        if len(claims := self._claim_options()) > 1:
            form["claim"] = claims
        form["suspect"] = others
        if request.phase is Phase.TALK:
            form["ask"] = others
            if request.day:
                form["vote"] = others | self._named([Instead.PEACE] * self._claims.village.one_night)
        reply = await self._fill("plan", form)
        statements: list[st.Sentence] = list(reply.get("claim", ()))
        statements += await self._results(reply["thought"], statements)
        given = self._claims.after(self._me, statements).results_of(self._me)
        if reply["suspect"] not in (None, *(r.target for r in given if r.species is Species.HUMAN)):
            statements.append(st.Estimate(reply["suspect"], Role.WEREWOLF))
        if reply.get("ask"):
            statements.append(st.Inquire(reply["ask"], st.Estimate(st.ANY, Role.WEREWOLF)))
        if vote := reply.get("vote"):
            statements.append(st.Peace() if vote is Instead.PEACE else st.Will(Action.VOTE, vote))
        return reply["thought"], statements

    def _claim_options(self) -> dict[str, tuple[st.Sentence, ...]]:
        """A change of story is spelled out as a retraction, so it cannot be chosen by accident."""
        standing = self._claims.role_of(self._me)
        old = self._narrator.role(standing) if standing else None
        options: dict[str, tuple[st.Sentence, ...]] = {self._wording.say("claim", "silent"): ()}
        for role in story.next_claims(self._view, self._claims, self._me):
            kind = "first" if not standing else "change" if role else "retract"
            label = self._wording.say("claim", kind, old=old, role=role and self._narrator.role(role))
            retraction = (st.Retract(standing),) if standing else ()
            options[label] = (*retraction, st.ComingOut(self._me, role)) if role else retraction
        return options

    async def _results(self, thought: str, said: list[st.Sentence]) -> list[st.Sentence]:
        """Real results are facts, so they are never asked of the model."""
        claims = self._claims.after(self._me, said)
        role = claims.role_of(self._me)
        if role is None:
            return []
        if story.is_honest(self._view, self._me, role):
            return story.untold(self._view, claims, self._me)

        async def pick(options: Options, so_far: Sequence[st.Sentence]) -> Sequence[st.Sentence]:
            reply = await self._fill(
                "invent",
                {"result": options},
                story=self._narrator.a_role(role),
                thought=self._wording.quote(thought),
                points=self._wording.points(so_far),
            )
            return list(reply["result"])

        return await invent(claims, self._me, role, self._wording, pick)

    def _named(self, targets: Iterable[Target]) -> dict[str, Target]:
        return {self._narrator.target(target): target for target in targets}

    async def _fill(self, template: str, form: dict[str, Any], /, **variables: object) -> dict[str, Any]:
        return await self._consultation.fill(self._mind, template, form, **variables)
