"""A model's private decisions, each asked as a form whose fields hold only legal values."""

import random
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from wolfdesk.game import statements as st
from wolfdesk.game.events import Phase
from wolfdesk.game.requests import Choose, Speak
from wolfdesk.game.roles import POWERS, Action, Instead, Power, Role, Seat, Species, Target, Winner
from wolfdesk.language.phrasebook import Phrasebook
from wolfdesk.language.phrases import phrases
from wolfdesk.players.model.board import last_reads
from wolfdesk.players.model.claim_options import coached_claims, free_claims, is_honest
from wolfdesk.players.model.form import OptionalChoice, Prose, ShortTexts
from wolfdesk.players.model.model_calls import ModelCalls, SeatModel
from wolfdesk.players.model.result_options import by_label, possible_results, real_results, without_halves
from wolfdesk.players.plan import Plan, PlannedChoice
from wolfdesk.reasoning.ledger import Ledger

_OVERRUN = 1.25
"""A thought may be this many times its requested length, so that its conclusion is not cut off."""
_WHOM_DO_YOU_SUSPECT = st.Estimate(st.ANY, Role.WEREWOLF)
_TONIGHT: dict[Power | None, Action] = {Power.DIVINE: Action.DIVINE, Power.GUARD: Action.GUARD}


class Planner:
    def __init__(self, model_calls: ModelCalls, seat_model: SeatModel, me: Seat, coached: bool) -> None:
        """A `coached` model gets a shorter form, with only the options that are good play."""
        self._model_calls = model_calls
        self._seat_model = seat_model
        self._me = me
        self._coached = coached
        self._view = model_calls.builder.view
        self._claims = model_calls.builder.claims
        self._wording = model_calls.builder.wording
        self._narrator = self._wording.narrator
        self._others = self._named(seat for seat in self._view.board.present if seat != me)
        dealt = self._claims.village.dealt
        self._enemies = [role for role in dealt if role.side is not Winner.VILLAGE and not role.is_werewolf]
        """The roles besides the werewolves that a player can be accused of."""
        tokens = seat_model.model.tokens_for_thought
        self._length = self._wording.length(tokens)
        self._thought = Prose(self._wording.characters(round(tokens * _OVERRUN)), round(1.5 * tokens))

    async def choose(self, request: Choose) -> PlannedChoice:
        form = {"reason": self._thought, "target": self._named(request.targets)}
        reply = await self._fill("choose", form, board=True, action=str(request.action), length=self._length)
        return PlannedChoice(reply["reason"], reply["target"])

    async def wants_another_turn(self) -> bool:
        """A short question with no board and no thought, so that staying quiet costs little."""
        return bool((await self._fill("offer", {"speak": self._yes_or_no}))["speak"])

    @property
    def _yes_or_no(self) -> dict[str, bool]:
        words = phrases(self._view.header.language, "prompt")
        return {words["yes"]: True, words["no"]: False}

    async def plan(self, request: Speak, chance: random.Random) -> Plan:
        night = request.phase is Phase.NIGHT
        acts = self._whisper_form(request) if night else self._speech_form(request)
        form, enemies = (
            {"thought": self._thought} | acts,
            {str(r): self._narrator.role(r) for r in self._enemies},
        )
        reply = await self._fill("plan", form, board=True, length=self._length, enemies=enemies)
        statements: list[st.Sentence] = list(reply.get("claim", ()))
        if not night:
            statements += await self._results(reply["thought"], statements)
        statements += self._acts(reply, self._claims.after(self._me, statements))
        book = Phrasebook.of(self._view.header)
        lines = book.say_all(statements, chance, speaker=self._me)
        reads = () if night else self._reads(reply["reads"])
        return Plan(reply["thought"], tuple(statements), tuple(lines), reads, not reply.get("more"))

    def _whisper_form(self, request: Speak) -> dict[str, Any]:
        prey = self._named(seat for seat in self._view.board.present if seat not in request.audience)
        return {"attack": prey} if request.day >= self._claims.village.first_attack_night else {}

    def _speech_form(self, request: Speak) -> dict[str, Any]:
        village, talking = self._claims.village, request.phase is Phase.TALK
        is_open = talking and village.has_open_floor
        anyone = {self._wording.nobody: None} | self._others
        votes = anyone | self._named([Instead.PEACE] * village.one_night)
        claims, free = self._claim_options(), not self._coached
        voting = bool(request.day) and request.phase is not Phase.LAST_WORDS
        acts_tonight = not village.one_night and any(role.power in _TONIGHT for role in village.dealt)
        fields: list[tuple[str, Any, object]] = [
            ("reads", ShortTexts(tuple(self._others), self._wording.read_length), True),
            ("claim", claims, len(claims) > 1),
            ("suspect", anyone, True),
            ("trust", OptionalChoice(anyone), free),
            *((str(role), OptionalChoice(anyone), free) for role in self._enemies),
            ("ask", anyone, talking),
            ("about", OptionalChoice(self._questions()), is_open),
            ("vote", votes, talking and voting),
            ("call", OptionalChoice(votes), free and voting),
            ("tonight", OptionalChoice(anyone), free and talking and acts_tonight),
            (
                "procedure",
                OptionalChoice(self._procedures()),
                free and is_open and voting and not village.one_night,
            ),
            ("more", self._yes_or_no, is_open and request.round <= village.rounds),
        ]
        return {key: field for key, field, asked in fields if asked}

    def _questions(self) -> dict[str, st.Sentence]:
        questions: dict[str, st.Sentence] = {
            "suspect": _WHOM_DO_YOU_SUSPECT,
            "why": st.Why(st.Other()),
            "vote": st.Will(Action.VOTE, st.ANY),
            "other": st.Other(),
        }
        return {self._wording.say("about", key): question for key, question in questions.items()}

    def _procedures(self) -> dict[str, st.Sentence | None]:
        """The plans that the seat can put forward, under their badges."""
        claims = self._claims
        contested = [role for role in POWERS if len(claims.claimants(role)) > claims.most_dealt(role)]
        rollers = (st.Ask(st.ANY, st.Roller(st.ANY, role)) for role in contested)
        plans: list[st.Sentence] = [st.Lead(), st.Ask(st.ANY, st.FreeVote()), *rollers]
        return {self._wording.say("about", "no_plan"): None} | {
            self._wording.points(self._me, [p])[0]: p for p in plans
        }

    def _claim_options(self) -> dict[str, tuple[st.Sentence, ...]]:
        """The claims on offer. A change or a confession is spelled out, so it is not chosen by accident."""
        standing = self._claims.role_of(self._me)
        old = self._narrator.role(standing) if standing else None
        options: dict[str, tuple[st.Sentence, ...]] = {self._wording.say("claim", "silent"): ()}
        next_claims = coached_claims if self._coached else free_claims
        for role in next_claims(self._view, self._claims, self._me):
            kind = "first" if not standing else "change" if role else "retract"
            label = self._wording.say("claim", kind, old=old, role=role and self._narrator.role(role))
            if role and role.side is not Winner.VILLAGE:
                label = self._wording.say("claim", "hostile", claim=label)
            retraction = (st.Retract(standing),) if standing else ()
            options[label] = (*retraction, st.ComingOut(self._me, role)) if role else retraction
        return options

    async def _results(self, thought: str, said: list[st.Sentence]) -> list[st.Sentence]:
        """Asks for results one night at a time.

        A true claimant is asked as many times as a liar, so that response time does not reveal which it is.
        """
        given: list[st.Sentence] = []
        while role := (claims := self._claims.after(self._me, [*said, *given])).role_of(self._me):
            honest = is_honest(self._view, self._me, role)
            possible = possible_results(claims, self._me, role)
            results = real_results(self._view, claims, self._me) if honest else possible
            results = without_halves(results) if self._coached else results
            options = by_label(results, claims, self._me, self._wording)
            if not (options or possible):
                break
            if not (options and self._coached):
                options[self._wording.say("claim", "hold")] = ()
            reply = await self._fill(
                "report" if honest else "invent",
                {"result": options},
                story=self._narrator.a_role(role),
                thought=self._wording.quote(thought),
                points=self._wording.points(self._me, given),
            )
            if not reply["result"]:
                break
            given += reply["result"]
        return given

    def _acts(self, reply: Mapping[str, Any], claims: Ledger) -> Iterator[st.Sentence]:
        """The plan's other statements. `claims` includes the claim and the results that this speech gives."""
        cleared = [r.target for r in claims.results_of(self._me) if r.species is Species.HUMAN]
        if (seat := reply.get("suspect")) and not (self._coached and seat in cleared):
            yield st.Estimate(seat, Role.WEREWOLF)
        if seat := reply.get("trust"):
            theirs = claims.role_of(seat) or Role.VILLAGER
            human = st.Not(st.Estimate(seat, Role.WEREWOLF))
            yield human if theirs is Role.VILLAGER else st.Estimate(seat, theirs)
        yield from (st.Estimate(reply[role], role) for role in self._enemies if reply.get(role))
        if seat := reply.get("ask"):
            yield st.Inquire(seat, reply.get("about") or _WHOM_DO_YOU_SUSPECT)
        if plan := reply.get("procedure"):
            yield plan
        if target := reply.get("vote"):
            yield _vote(target)
        if target := reply.get("call"):
            yield st.Ask(st.ANY, _vote(target))
        if (seat := reply.get("tonight")) and (role := claims.role_of(self._me)) and role.power in _TONIGHT:
            yield st.Will(_TONIGHT[role.power], seat)
        if seat := reply.get("attack"):
            yield st.Will(Action.ATTACK, seat)

    def _reads(self, changed: Mapping[str, str]) -> tuple[str, ...]:
        standing = zip(self._view.header.names, last_reads(self._view, self._me), strict=True)
        reads = tuple(changed.get(name) or old for name, old in standing)
        return reads if any(reads) else ()

    def _named(self, targets: Iterable[Target]) -> dict[str, Target]:
        return {self._narrator.target(target): target for target in targets}

    async def _fill(self, template: str, form: dict[str, Any], /, **variables: Any) -> dict[str, Any]:
        return await self._model_calls.fill(self._seat_model, template, form, **variables)


def _vote(target: Target) -> st.Sentence:
    return st.Will(Action.VOTE, target) if isinstance(target, int) else st.Peace()
