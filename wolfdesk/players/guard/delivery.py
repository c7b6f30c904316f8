"""Gets a speech from a model.

A draft that passes is spoken as written, less any junk at its ends. Otherwise the model is shown the draft
and its fault, and writes again. If no draft passes, the plan's canned lines are spoken alone, or small talk.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

from wolfdesk.game.notes import Draft, Fault, Mend, Mended, Note
from wolfdesk.inference.backend import Completion
from wolfdesk.language.phrases import phrases
from wolfdesk.language.sentences import split
from wolfdesk.players.guard.judge import Ask, DraftJudge, DraftVerdict
from wolfdesk.players.guard.script import Script, within_quotation
from wolfdesk.players.guard.speech_context import SpeechContext
from wolfdesk.players.guard.trimming import LONGEST_DRAFT

DRAFTS = 3


@dataclass(frozen=True)
class Refusal:
    """A draft that was refused, for the model to see as it writes the next."""

    draft: str
    faults: tuple[Fault, ...]


Drafter: TypeAlias = Callable[[Refusal | None, Callable[[str], bool], int], Awaitable[Completion]]
"""Writes a draft, given the last refusal, a predicate that stops generation early, and a token limit."""


def token_limit(speech_tokens: int) -> int:
    """A draft's token limit. It is well above the requested length, since a truncated draft is rejected."""
    return 2 * speech_tokens + 32


async def deliver(
    context: SpeechContext, draft: Drafter, ask: Ask | None = None, enabled: bool = True
) -> tuple[str, tuple[Note, ...]]:
    """The speech and its notes. If not `enabled`, the first draft is spoken whatever its faults."""
    seat, judge = context.request.seat, DraftJudge(context, ask)
    script = Script(context) if context.scripted else None
    notes: list[Note] = []
    refusal = None
    # A scripted model gets one attempt, since the script's own lines are a good fallback.
    for attempt in range(1, 2 if script else DRAFTS + 1):
        if script:
            reply = await _rewording(context, script, draft, enabled)
        else:
            enough = judge.is_hopeless if enabled else lambda _: False
            reply = await draft(refusal, enough, token_limit(context.speech_tokens))
        verdict = await judge.verdict(reply.text, reply.cut_short)
        if script and verdict.speech and not script.is_reworded(verdict.speech):
            verdict = DraftVerdict("", (*verdict.faults, Fault.STRAYED))
        if verdict.faults:
            notes.append(Draft(seat, reply.text[:LONGEST_DRAFT], verdict.faults, attempt))
        if verdict.speech or not enabled:
            speech = verdict.speech if enabled else _unguarded(reply)
            if script and script.is_copied(speech):
                return speech, (*notes, Mended(seat, Mend.PHRASEBOOK))
            return speech, (*notes, Mended(seat, Mend.REPAIRED)) if notes and enabled else tuple(notes)
        refusal = Refusal(reply.text, verdict.faults)
    small_talk = phrases(context.view.header.language, "small_talk")["night" if context.whispered else "day"]
    return context.canned or context.chance.choice(small_talk), (*notes, Mended(seat, Mend.PHRASEBOOK))


async def _rewording(context: SpeechContext, script: Script, draft: Drafter, enabled: bool) -> Completion:
    def enough(text: str) -> bool:
        inside, closed = within_quotation(text)
        return closed or (enabled and script.strays(inside))

    # The bot's lines can be longer than the model's own speeches.
    reply = await draft(
        None, enough, token_limit(max(context.speech_tokens, len(context.canned.encode()) // 4))
    )
    inside, closed = within_quotation(reply.text)
    return replace(reply, text=inside, cut_short=reply.cut_short and not closed)


def _unguarded(reply: Completion) -> str:
    """The draft unchanged, except that a truncated one is cut back to its last whole sentence."""
    text = reply.text[:LONGEST_DRAFT]
    finished = "".join(split(text)[0])
    return (finished if reply.cut_short and finished else text).strip()
