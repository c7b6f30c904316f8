"""Reads a model's vote from its token probabilities."""

import math
from collections.abc import Sequence
from dataclasses import replace

from wolfdesk.errors import WolfdeskError
from wolfdesk.game.events import PUBLIC, Phase
from wolfdesk.game.requests import Choose
from wolfdesk.game.roles import Action, Seat
from wolfdesk.inference.backend import Backend
from wolfdesk.language.phrases import phrases
from wolfdesk.players.model.probabilities import shares_of
from wolfdesk.players.model.prompt_builder import PromptBuilder

_NAME_TOKENS = 16


def vote_request(seat: Seat, day: int, candidates: Sequence[Seat]) -> Choose:
    return Choose(seat, day, Phase.VOTE, 1, PUBLIC, Action.VOTE, tuple(candidates))


async def vote_chances(
    builder: PromptBuilder, backend: Backend, candidates: Sequence[Seat], lead: str = "", cached: str = ""
) -> dict[Seat, float]:
    """The probability of naming each candidate. `lead` goes before the question, if there is room.

    Any history past `cached` is sent as part of the cue, so that the request forks the state kept for
    `cached` and leaves it there for the next.
    """
    header = builder.view.header
    names = builder.wording.narrator.names(candidates)
    cue = phrases(header.language, "probes")["vote"].format(names=names)
    prompt = builder.fit([lead + cue, cue], _NAME_TOKENS, backend).prompt
    if cached and prompt.history.startswith(cached):
        prompt = replace(prompt, history=cached, cue=prompt.history.removeprefix(cached) + prompt.cue)
    chances = await shares_of(backend, prompt, [header.name(seat) for seat in candidates])
    if any(map(math.isnan, chances)):
        raise WolfdeskError("bench.nan_probabilities")
    return dict(zip(candidates, chances, strict=True))
