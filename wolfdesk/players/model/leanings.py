"""What a model leans towards, read from its token probabilities on its cached history. Nothing is written."""

import asyncio
from collections.abc import Sequence

import numpy as np

from wolfdesk.errors import WolfdeskError
from wolfdesk.game.events import MOST_URGE
from wolfdesk.game.notes import Suspicion
from wolfdesk.game.requests import Bid
from wolfdesk.game.roles import Seat
from wolfdesk.inference.backend import Backend, ScoresUnavailableError
from wolfdesk.language.phrases import phrases
from wolfdesk.players.model.briefing import Briefing
from wolfdesk.players.suspicion import readout, suspects
from wolfdesk.players.urge import urge

_ANSWER_TOKENS = 8


async def suspicion(briefing: Briefing, backend: Backend, me: Seat) -> Suspicion:
    """A question for each player, since one question for all would give shares and not chances."""
    view = briefing.view
    words, others = phrases(view.header.language, "prompt"), suspects(view, me)
    yes, no = words["yes"], words["no"]
    cues = [briefing.cue("suspect", target=view.header.name(seat), yes=yes, no=no) for seat in others]
    answers = await asyncio.gather(
        *(_shares(briefing, backend, cue, (yes, no)) for cue in cues), return_exceptions=True
    )
    chances = {}
    for seat, answer in zip(others, answers, strict=True):
        # A readout is never worth stopping a game for.
        if isinstance(answer, WolfdeskError):
            return Suspicion(me, ())
        if isinstance(answer, BaseException):
            raise answer
        chances[seat] = answer[0]
    return readout(view, me, chances)


async def bid(briefing: Briefing, backend: Backend, request: Bid) -> int:
    digits = [str(digit) for digit in range(MOST_URGE + 1)]
    try:
        shares = await _shares(briefing, backend, briefing.cue("bid"), digits)
    except ScoresUnavailableError:
        return urge(briefing.view, request)
    return round(sum(digit * share for digit, share in enumerate(shares)))


async def _shares(briefing: Briefing, backend: Backend, cue: str, options: Sequence[str]) -> list[float]:
    scores = await backend.score(briefing.fit(cue, _ANSWER_TOKENS, backend).prompt, options)
    logprobs = np.array(scores.logprobs)
    shares: list[float] = np.exp(logprobs - np.logaddexp.reduce(logprobs)).tolist()
    return shares
