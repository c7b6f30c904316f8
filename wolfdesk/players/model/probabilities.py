"""Suspicions and bids, read from a model's token probabilities on its cached history."""

import asyncio
from collections.abc import Sequence

import numpy as np

from wolfdesk.errors import WolfdeskError
from wolfdesk.game.events import MOST_URGE
from wolfdesk.game.notes import Suspicion
from wolfdesk.game.requests import Bid
from wolfdesk.game.roles import Seat
from wolfdesk.inference.backend import Backend, Prompt, ScoresUnavailableError
from wolfdesk.language.phrases import phrases
from wolfdesk.players.bidding import urge
from wolfdesk.players.model.prompt_builder import PromptBuilder
from wolfdesk.players.suspicion import readout, suspects

_ANSWER_TOKENS = 8


async def suspicion(builder: PromptBuilder, backend: Backend, me: Seat) -> Suspicion:
    """Asks a yes-or-no question per player. One question over all players would force a sum of 1."""
    view = builder.view
    words, others = phrases(view.header.language, "prompt"), suspects(view, me)
    yes, no = words["yes"], words["no"]
    cues = [builder.cue("suspect", target=view.header.name(seat), yes=yes, no=no) for seat in others]
    try:
        # All are built before any is sent, so that they reach the model as one batch.
        prompts = [builder.fit(cue, _ANSWER_TOKENS, backend).prompt for cue in cues]
    except WolfdeskError:
        return Suspicion(me, ())
    answers = await asyncio.gather(
        *(shares_of(backend, p, (yes, no)) for p in prompts), return_exceptions=True
    )
    chances = {}
    for seat, answer in zip(others, answers, strict=True):
        # Suspicions are optional, so an error here must not stop the game.
        if isinstance(answer, WolfdeskError):
            return Suspicion(me, ())
        if isinstance(answer, BaseException):
            raise answer
        chances[seat] = answer[0]
    return readout(view, me, chances)


async def bid(builder: PromptBuilder, backend: Backend, request: Bid) -> int:
    digits = [str(digit) for digit in range(MOST_URGE + 1)]
    prompt = builder.fit(builder.cue("bid"), _ANSWER_TOKENS, backend).prompt
    try:
        shares = await shares_of(backend, prompt, digits)
    except ScoresUnavailableError:
        return urge(builder.view, request)
    return round(sum(digit * share for digit, share in enumerate(shares)))


async def shares_of(backend: Backend, prompt: Prompt, options: Sequence[str]) -> list[float]:
    """The probability of each option as the reply, among these options only."""
    scores = await backend.score(prompt, options)
    logprobs = np.array(scores.logprobs)
    shares: list[float] = np.exp(logprobs - np.logaddexp.reduce(logprobs)).tolist()
    return shares
