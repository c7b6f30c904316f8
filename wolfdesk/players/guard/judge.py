"""The verdict on one draft."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeAlias

from wolfdesk.game import statements as st
from wolfdesk.game.notes import Fault
from wolfdesk.language.omitted_acts import unspoken
from wolfdesk.language.phrases import phrases
from wolfdesk.players.guard.claims import ClaimFinder
from wolfdesk.players.guard.copying import copied
from wolfdesk.players.guard.form import FormCheck, is_looping
from wolfdesk.players.guard.patterns import letters
from wolfdesk.players.guard.secrets import Secrets
from wolfdesk.players.guard.speech_context import SpeechContext
from wolfdesk.players.guard.trimming import LONGEST_DRAFT, Trimmer

Ask: TypeAlias = Callable[[str, str], Awaitable[bool | None]]
"""Puts a line and a question about it to the model. None stands for no usable answer."""


@dataclass(frozen=True)
class DraftVerdict:
    speech: str
    """The draft less the junk at its ends. Empty if the draft is refused."""
    faults: tuple[Fault, ...]


class DraftJudge:
    def __init__(self, turn: SpeechContext, ask: Ask | None = None) -> None:
        """Without `ask`, only a pattern that is certain stops a confession or a claim."""
        self._turn = turn
        self._ask = ask
        self._trimmer = Trimmer(turn.view.header.names, turn.request.seat)
        self._form = FormCheck(turn)
        self._claims = ClaimFinder(turn)

    def is_hopeless(self, begun: str) -> bool:
        """Whether the rest of a draft that begins so would be waste. Any thread may ask."""
        trimmed = self._trimmer.trim(begun)
        return len(begun) > LONGEST_DRAFT or trimmed.hopeless or is_looping(trimmed.speech)

    async def verdict(self, draft: str, cut_short: bool) -> DraftVerdict:
        trimmed = self._trimmer.trim(draft)
        speech = trimmed.speech
        if not letters(speech):
            return DraftVerdict("", trimmed.faults or (Fault.EMPTY,))
        fault = self._form.fault(speech, draft) or copied(self._turn, speech)
        # What the limit cut off may have been the mark that shows all of this to be reasoning.
        if not fault and (cut_short or len(draft) > LONGEST_DRAFT) and not trimmed.ended:
            fault = Fault.UNFINISHED
        if not fault and not self._turn.whispered:
            fault = await self._in_meaning(speech)
        if fault:
            return DraftVerdict("", tuple(dict.fromkeys((*trimmed.faults, fault))))
        return DraftVerdict(speech, trimmed.faults)

    async def _in_meaning(self, speech: str) -> Fault | None:
        turn, secrets = self._turn, Secrets(self._turn, speech)
        if not self._claims.confessed:
            header, certain = turn.view.header, secrets.confession()
            question = phrases(header.language, "check")["question"][header.village.rules]
            if await self._settle(speech, question, bool(certain)):
                return certain or Fault.CONFESSION
        doubt = self._claims.doubt(secrets)
        if doubt and await self._settle(speech, doubt.question, doubt.certain):
            return Fault.OFF_PLAN
        # A vote that goes unsaid misleads nobody, and is not worth a draft.
        told = (each for each in turn.plan.statements if not isinstance(each, st.Will | st.Ask))
        left_out = not turn.badges and unspoken(turn.view, turn.request.seat, speech, told)
        return Fault.OMISSION if left_out else None

    async def _settle(self, speech: str, question: str, by_pattern: bool) -> bool:
        answer = await self._ask(speech, question) if self._ask else None
        return by_pattern if answer is None else answer
