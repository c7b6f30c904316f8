"""Gets a speech from a model: one draft, a second if need be, and then the phrasebook."""

import math
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TypeAlias

from wolfdesk.game.notes import Draft, Fault, Mend, Mended, Note
from wolfdesk.inference.backend import Completion
from wolfdesk.language.phrasebook import Phrasebook
from wolfdesk.language.phrases import phrases
from wolfdesk.players.guard.cutter import LONGEST_DRAFT, Cutter, first_sentence, tokens, within_quotation
from wolfdesk.players.guard.recital import Recital
from wolfdesk.players.guard.screening import Screening
from wolfdesk.players.guard.speech import Judge, Speech
from wolfdesk.players.guard.turn import Turn

Say: TypeAlias = Callable[[str], None]
Drafter: TypeAlias = Callable[
    [int, tuple[Fault, ...], Say, Callable[[str], bool], int], Awaitable[Completion]
]
"""Takes the attempt, the last draft's faults, `on_text`, `enough` and `max_tokens`."""

# Room to finish the sentence that crosses the speech's length, with a tokenizer worse than the estimate.
_HEADROOM = 40


async def deliver(turn: Turn, draft: Drafter, say: Say, enabled: bool = True) -> tuple[str, tuple[Note, ...]]:
    """The speech and its notes. `say` is given the whole speech so far, each time that it grows."""
    delivery = _Delivery(turn, _quoted(draft) if turn.scripted else draft, say)
    guarded = delivery.recited if turn.scripted else delivery.guarded
    text = await (guarded() if enabled else delivery.unguarded())
    return text, tuple(delivery.notes)


def _quoted(draft: Drafter) -> Drafter:
    """A rewording is asked for inside quotation marks, and ends where they close."""

    async def quoted(
        attempt: int, faults: tuple[Fault, ...], on_text: Say, enough: Callable[[str], bool], max_tokens: int
    ) -> Completion:
        def has_ended(text: str) -> bool:
            inside, closed = within_quotation(text)
            return closed or enough(inside)

        reply = await draft(
            attempt, faults, lambda text: on_text(within_quotation(text)[0]), has_ended, max_tokens
        )
        inside, closed = within_quotation(reply.text)
        return replace(reply, text=inside, cut_short=reply.cut_short and not closed)

    return quoted


class _Delivery:
    def __init__(self, turn: Turn, draft: Drafter, say: Say) -> None:
        self._turn = turn
        self._draft = draft
        self._say = say
        self._seat = turn.request.seat
        self._judge = Judge(turn)
        self._budget = max(turn.speech_tokens, tokens(" ".join(turn.plan.lines)))
        self._max_tokens = round(1.5 * self._budget) + _HEADROOM
        self._shown = ""
        self.notes: list[Note] = []

    async def guarded(self) -> str:
        speech, faults = await self._attempt(1, Speech(), ())
        if self._is_wanting(speech):
            speech, _ = await self._attempt(2, speech, faults)
        if self._is_wanting(speech):
            speech = self._fall_back(speech)
            self._say(speech.text)
            self.notes.append(Mended(self._seat, Mend.PHRASEBOOK))
        elif self._judge.is_copied(speech):
            self.notes.append(Mended(self._seat, Mend.PHRASEBOOK))
        elif faults:
            self.notes.append(Mended(self._seat, Mend.REPAIRED))
        return speech.text

    async def recited(self) -> str:
        """There is no second draft: the lines themselves are at hand, and a tiny model's time is dear."""
        recital = Recital(self._turn, self._judge)
        reply = await self._draft(
            1,
            (),
            lambda text: self._show(recital.follow(text).ready.text),
            lambda text: recital.follow(text).over,
            self._max_tokens,
        )
        progress = recital.follow(reply.text, final=True, cut_short=reply.cut_short)
        speech = recital.completed(progress)
        self._keep(
            reply, progress.faults or ([] if progress.speech.text else [Fault.EMPTY]), progress.speech, 1
        )
        self._show(speech.text)
        if self._judge.is_copied(speech) or not {*speech.sentences} <= {*progress.speech.sentences}:
            self.notes.append(Mended(self._seat, Mend.PHRASEBOOK))
        elif progress.faults or speech != progress.speech:
            self.notes.append(Mended(self._seat, Mend.REPAIRED))
        return self._shown

    async def unguarded(self) -> str:
        reply = await self._draft(
            1,
            (),
            lambda text: self._show(self._as_it_came(text, final=False)[0]),
            lambda text: self._as_it_came(text, final=False)[1],
            self._max_tokens,
        )
        text, full = self._as_it_came(reply.text, final=True)
        cut_short = reply.cut_short and not full
        self._show(text if full or (cut_short and text) else reply.text[:LONGEST_DRAFT].strip())
        count = Screening(self._judge, lambda: self._cutter(math.inf), Speech(), lambda _: None)
        count.finish(reply.text if cut_short else self._shown, cut_short)
        if self._turn.scripted:
            strayed = Recital(self._turn, self._judge).follow(self._shown, final=True).faults
            count.faults += [fault for fault in strayed if fault is Fault.OFF_PLAN]
        self._keep(reply, count.faults, count.speech, 1)
        if self._judge.is_copied(count.speech):
            self.notes.append(Mended(self._seat, Mend.PHRASEBOOK))
        return self._shown

    def _show(self, text: str) -> None:
        if text != self._shown and text.startswith(self._shown):
            self._shown = text
            self._say(text)

    async def _attempt(
        self, attempt: int, speech: Speech, faults: tuple[Fault, ...]
    ) -> tuple[Speech, tuple[Fault, ...]]:
        screening = Screening(self._judge, lambda: self._cutter(self._budget), speech, self._say)

        def enough(text: str) -> bool:
            # This runs on another thread, so it cuts the text afresh and only reads the flag.
            cutter = self._cutter(self._budget)
            cutter.feed(text)
            return cutter.over or screening.complete

        reply = await self._draft(attempt, faults, screening.feed, enough, self._max_tokens)
        screening.finish(reply.text, reply.cut_short)
        added = Speech(screening.speech.sentences[len(speech.sentences) :])
        self._keep(reply, screening.faults, added, attempt)
        return screening.speech, tuple(screening.faults)

    def _fall_back(self, speech: Speech) -> Speech:
        turn, header = self._turn, self._turn.view.header
        if speech.text:
            book = Phrasebook(header.language, header.names)
            missing = self._judge.story.missing(speech.statements)
            lines = tuple(book.say(statement, turn.chance, speaker=self._seat) for statement in missing)
        else:
            small_talk = phrases(header.language, "small_talk")["night" if turn.whispered else "day"]
            lines = turn.plan.lines or (turn.chance.choice(small_talk),)
        for line in lines:
            speech = self._judge.extend(speech, line)
        return speech

    def _as_it_came(self, text: str, final: bool) -> tuple[str, bool]:
        """The finished sentences up to the speech's length, and whether they reach it."""
        text, taken = text[:LONGEST_DRAFT], ""
        while tokens(taken) < self._budget and (sentence := first_sentence(text[len(taken) :], final)):
            taken += sentence
        return taken.strip(), tokens(taken) >= self._budget

    def _is_wanting(self, speech: Speech) -> bool:
        return not speech.text or bool(self._judge.story.missing(speech.statements))

    def _cutter(self, budget: float) -> Cutter:
        return Cutter(self._turn.view.header.names, self._seat, budget)

    def _keep(self, reply: Completion, faults: list[Fault], shown: Speech, attempt: int) -> None:
        faults = list(dict.fromkeys((*faults, *self._judge.blemishes(shown))))
        if faults:
            self.notes.append(Draft(self._seat, reply.text[:LONGEST_DRAFT], tuple(faults), attempt))
