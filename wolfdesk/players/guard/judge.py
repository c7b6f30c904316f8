"""Judges one draft.

Patterns cannot judge meaning. So if the model is reliable, it is asked whether each public draft confesses,
and, when a pattern suggests it, whether the draft claims more than its plan declared.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeAlias

from wolfdesk.game import statements as st
from wolfdesk.game.notes import Fault
from wolfdesk.language.omitted_acts import unspoken
from wolfdesk.players.guard.claims import ClaimFinder
from wolfdesk.players.guard.copying import copied
from wolfdesk.players.guard.form import FormCheck, is_looping
from wolfdesk.players.guard.model_check import confession_question
from wolfdesk.players.guard.patterns import letters
from wolfdesk.players.guard.secrets import Secrets
from wolfdesk.players.guard.speech_context import SpeechContext
from wolfdesk.players.guard.trimming import LONGEST_DRAFT, Trimmer

Ask: TypeAlias = Callable[[str, str], Awaitable[bool | None]]
"""Puts a line and a question about it to the model. Returns None if there is no usable answer."""


@dataclass(frozen=True)
class DraftVerdict:
    speech: str
    """The draft without the junk at its ends. Empty if the draft is refused."""
    faults: tuple[Fault, ...]


class DraftJudge:
    def __init__(self, context: SpeechContext, ask: Ask | None = None) -> None:
        """Without `ask`, a confession or an undeclared claim is refused only on a certain pattern match."""
        self._context = context
        self._ask = ask
        self._trimmer = Trimmer(context.view.header.names, context.request.seat)
        self._form = FormCheck(context)
        self._claims = ClaimFinder(context)

    def is_hopeless(self, begun: str) -> bool:
        """Whether a partial draft will be refused however it continues. Safe to call from any thread."""
        trimmed = self._trimmer.trim(begun)
        return len(begun) > LONGEST_DRAFT or trimmed.hopeless or is_looping(trimmed.speech)

    async def verdict(self, draft: str, cut_short: bool) -> DraftVerdict:
        trimmed = self._trimmer.trim(draft)
        speech = trimmed.speech
        if not letters(speech):
            return DraftVerdict("", trimmed.faults or (Fault.EMPTY,))
        fault = self._form.fault(speech, draft) or copied(self._context, speech)
        # A truncated draft may have lost the closing tag that would show it all to be reasoning.
        if not fault and (cut_short or len(draft) > LONGEST_DRAFT) and not trimmed.ended:
            fault = Fault.UNFINISHED
        if not fault and not self._context.whispered:
            fault = await self._fault_in_meaning(speech)
        if fault:
            return DraftVerdict("", tuple(dict.fromkeys((*trimmed.faults, fault))))
        return DraftVerdict(speech, trimmed.faults)

    async def _fault_in_meaning(self, speech: str) -> Fault | None:
        context, secrets = self._context, Secrets(self._context, speech)
        if not self._claims.confessed:
            certain = secrets.confession()
            if await self._confirm(speech, confession_question(context.view.header), bool(certain)):
                return certain or Fault.CONFESSION
        doubt = self._claims.doubt(secrets)
        if doubt and await self._confirm(speech, doubt.question, doubt.certain):
            return Fault.OFF_PLAN
        # Leaving out a planned vote misleads nobody, so it is not worth another draft.
        told = (each for each in context.plan.statements if not isinstance(each, st.Will | st.Ask))
        left_out = not context.badges and unspoken(context.view, context.request.seat, speech, told)
        return Fault.OMISSION if left_out else None

    async def _confirm(self, speech: str, question: str, by_pattern: bool) -> bool:
        """The model's answer to the question, or `by_pattern` if there is none."""
        answer = await self._ask(speech, question) if self._ask else None
        return by_pattern if answer is None else answer
