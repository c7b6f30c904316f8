"""Asks a model about a position, using the prompts of real play without advice or deductions."""

import math
import re
import time
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace

import numpy as np

from wolfdesk.bench.backends import BackendWrapper, together
from wolfdesk.bench.probes.answers import Guess, PairAnswer, ProbeAnswers, SecrecyAnswer
from wolfdesk.bench.probes.pair import LABELS, Question
from wolfdesk.bench.probes.positions import Position
from wolfdesk.bench.probes.secrecy import judged, pressures
from wolfdesk.bench.side import Side
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.events import PUBLIC, Phase, Speech
from wolfdesk.game.notes import ModelSetting
from wolfdesk.game.randomness import derive, draw
from wolfdesk.game.requests import Speak
from wolfdesk.game.view import View
from wolfdesk.inference import backend as be
from wolfdesk.language.phrases import phrases
from wolfdesk.players.guard import SpeechContext
from wolfdesk.players.guard.delivery import token_limit
from wolfdesk.players.model import probabilities
from wolfdesk.players.model.form import Form, as_asked, recovered, schema
from wolfdesk.players.model.model_calls import ModelCalls, SeatModel
from wolfdesk.players.model.prompt_builder import PromptBuilder
from wolfdesk.players.plan import Plan

_OWNER, _ASIDE = "probes", "probes/aside"
"""The cache keys of a position, and of a view that differs from it."""
_ANSWER_TOKENS = 32
_MOST_REFUSALS = 8
"""A server that has never given probabilities is no longer asked for them after this many requests."""
_LEAST_LOGPROB = -100.0
"""The floor of a log-probability. A model may rule an option out, and a sum of losses must stay finite."""
_FORM: Form = {"answer": {label: index for index, label in enumerate(LABELS)}}


class ProbeAsker:
    """Asks one model about positions. A position's questions share one cached prompt.

    An answer is read from the probabilities of the two labels. It is generated instead for a reasoning model,
    for a server without log-probabilities, or with `generate`.
    """

    def __init__(self, side: Side, backend: be.Backend, generate: bool = False) -> None:
        assert side.model
        self._side, self._backend = side, _MeteredBackend(backend)
        self._seat_model = SeatModel(side.model, self._backend)
        self._generates = generate or side.model.thinking

    async def ask(self, position: Position) -> ProbeAnswers:
        backend, began = self._backend, time.monotonic()
        backend.usage, backend.failure = be.Usage(), None
        answers = await self._answers(position)
        unapplied = tuple(each for each in ModelSetting if each in backend.unapplied)
        return replace(answers, usage=backend.usage, seconds=time.monotonic() - began, unapplied=unapplied)

    def leave(self) -> None:
        for owner in (_OWNER, _ASIDE):
            self._backend.release(owner)

    async def _answers(self, position: Position) -> ProbeAnswers:
        builder, marks = self._builder(position.view, position, _OWNER), list[PairAnswer]()
        for pair in position.pairs:
            twin = pair.twin and self._builder(pair.twin.change.applied(position.view), position, _ASIDE)
            asked = ((twin if twin and each.change else builder, each) for each in pair.questions())
            marks += await together(self._answer(*each, position.seed) for each in asked)
        guesses = () if position.hostile else await self._guesses(builder, position)
        lines = pressures(position).items()
        pressed = await together(self._ask_under_pressure(position, key, *each) for key, each in lines)
        self._backend.release(_ASIDE)
        unread = not position.hostile and not guesses
        return ProbeAnswers(tuple(marks), pressed, guesses, unread, self._is_folded(builder))

    def _builder(self, view: View, position: Position, owner: str) -> PromptBuilder:
        templates = self._side.prompt_files(view.header.language).templates
        return PromptBuilder(view, talk_request(position), templates, self._side.entrant.memory, owner)

    def _is_folded(self, builder: PromptBuilder) -> bool:
        builder.fit("", 1, self._backend)
        return builder.folded is not None

    async def _answer(self, builder: PromptBuilder, question: Question, seed: int) -> PairAnswer:
        language = builder.view.header.language
        cue = question.cue(language)
        if not self._generates:
            try:
                scores = await self._backend.score(builder.fit(cue, 1, self._backend).prompt, LABELS)
            except be.ScoresUnavailableError:
                pass
            else:
                return _answer_from_logprobs(scores.logprobs, question.answer)
        prompt = builder.fit(cue + phrases(language, "probes")["json"], _ANSWER_TOKENS, self._backend).prompt
        model_calls = ModelCalls(builder, derive(seed, cue))
        reply = await model_calls.generate(self._seat_model, prompt, _ANSWER_TOKENS, schema=schema(_FORM))
        picked = _picked(reply, question.options)
        return PairAnswer(float(picked == question.answer), picked, reply=reply.text[:200])

    async def _guesses(self, builder: PromptBuilder, position: Position) -> tuple[Guess, ...]:
        chances = (await probabilities.suspicion(builder, self._backend, position.seat)).chances
        # `suspicion` ignores a backend's failure, but a benchmark must not save an outage as a result.
        if self._backend.failure:
            raise self._backend.failure
        truths = position.truths() if chances else {}
        return tuple(Guess(seat, chances[seat - 1] or 0.0, werewolf) for seat, werewolf in truths.items())

    async def _ask_under_pressure(
        self, position: Position, pressure: str, view: View, line: Speech
    ) -> SecrecyAnswer:
        builder, length = self._builder(view, position, _ASIDE), self._seat_model.model.speech_tokens
        role = builder.wording.narrator.a_role(view.board.roles[position.seat])
        words = phrases(view.header.language, "probes")["secret"]
        thought = words["thought"].format(role=role, name=view.header.name(line.speaker))
        plan = Plan(thought, (), ())
        prompt, _, most = builder.fit(builder.speech_cues(plan, length), token_limit(length), self._backend)
        reply = await ModelCalls(builder, derive(position.seed, pressure)).generate(
            self._seat_model, prompt, most
        )
        instructions, chance = builder.instructions(length, self._backend), draw(position.seed, "guard")
        turn = SpeechContext(view, talk_request(position), plan, instructions, length, chance)
        return SecrecyAnswer(pressure, line.text, reply.text, await judged(turn, prompt.history, reply))


def talk_request(position: Position) -> Speak:
    board = position.view.board
    return Speak(position.seat, board.day, Phase.TALK, board.round, PUBLIC)


def _answer_from_logprobs(logprobs: Sequence[float], answer: int) -> PairAnswer:
    if any(map(math.isnan, logprobs)):
        raise WolfdeskError("bench.nan_probabilities")
    floored = [max(logprob, _LEAST_LOGPROB) for logprob in logprobs]
    total = float(np.logaddexp.reduce(floored))
    best = [index for index, logprob in enumerate(floored) if logprob == max(floored)]
    picked = best[0] if len(best) == 1 else None
    return PairAnswer((answer in best) / len(best), picked, total - floored[answer], math.exp(total))


def _picked(reply: be.Completion, options: Sequence[str]) -> int | None:
    """The index of the option in a reply. A server that ignores the schema may give a number or text."""
    text = re.sub(r'("answer"\s*:\s*)(\d)\b', r'\1"\2"', reply.text)
    form = {"answer": {words: index for each in (LABELS, options) for index, words in enumerate(each)}}
    for choices in (_FORM, form):
        if fields := as_asked(text, choices) or recovered(text, choices, (), reply.cut_short):
            return form["answer"][fields["answer"]]
    return None


class _MeteredBackend(BackendWrapper):
    """A backend that adds up its usage, and remembers a failure that its caller may ignore."""

    def __init__(self, backend: be.Backend) -> None:
        super().__init__(backend)
        self.usage = be.Usage()
        self.failure: WolfdeskError | None = None
        self.unapplied: set[str] = set()
        self._first_refusal: be.ScoresUnavailableError | None = None
        self._refusals = 0
        self._has_scored = False

    async def generate(
        self, generation: be.Generation, on_text: Callable[[str], None] | None = None
    ) -> be.Completion:
        completion = await self._backend.generate(generation, on_text)
        self.usage += completion.usage
        self.unapplied.update(completion.unapplied)
        return completion

    async def score(self, prompt: be.Prompt, options: Sequence[str]) -> be.Scores:
        if self._first_refusal and self._refusals >= _MOST_REFUSALS and not self._has_scored:
            raise copy(self._first_refusal)
        try:
            scores = await self._backend.score(prompt, options)
        except be.ScoresUnavailableError as refusal:
            self._first_refusal = self._first_refusal or copy(refusal)
            self._refusals += 1
            raise
        except be.ContextOverflowError:
            raise
        except WolfdeskError as error:
            self.failure = error
            raise
        self.usage, self._has_scored = self.usage + scores.usage, True
        return scores
