"""Our team: one bot or one loaded model, from which each seat gets a player of its own."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from wolfdesk.errors import WolfdeskError
from wolfdesk.game.holder import Holder, ModelUsed
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import Header, Language
from wolfdesk.inference.pool import Loaded
from wolfdesk.lobby import Lobby, Setup
from wolfdesk.lobby.seating import holder_for, model_used, players_for, tested_checks
from wolfdesk.lobby.setup import line_up
from wolfdesk.players.guard import LineCheck
from wolfdesk.players.player import Player

_SPEECH_TOKENS = 70


@dataclass(frozen=True)
class ContestTeam:
    name: str
    holder: Holder
    loaded: Mapping[ModelUsed, Loaded] = field(default_factory=dict)
    language: Language | None = None
    """If None, the language of the server's profiles or names is used, or failing that `usual_language`."""
    usual_language: Language = "en"
    pause: float = 8.0
    """The most seconds that a seat waits for the others in a speak-anytime phase."""
    checks: Mapping[Language, Mapping[ModelUsed, LineCheck]] = field(default_factory=dict)

    @classmethod
    async def load(cls, name: str, setup: Setup, seats: int, lobby: Lobby) -> Self:
        lineup = line_up(setup, lobby.catalogue)
        loaded = dict(zip(lineup.entries, await lobby.pool.load(lineup.entries, seats), strict=True))
        used = {entry: _with_short_speeches(model_used(entry, model)) for entry, model in loaded.items()}
        models = {used[entry]: model for entry, model in loaded.items()}
        holder = holder_for(lineup.seats[1], setup, used)
        # Do this before the server's clock starts. A game in the other language does it at its first speech.
        language = lineup.header.language
        checks = {language: await tested_checks(language, [(1, holder)], models)}
        return cls(name, holder, models, setup.language, language, checks=checks)

    def player(self, header: Header, seat: Seat) -> Player:
        checks = self.checks.get(header.language)
        return players_for(header, {seat: self.holder}, self.loaded, None, checks, badges=False)[seat]


def _with_short_speeches(model: ModelUsed) -> ModelUsed:
    """The model with speeches short enough for a contest line, and thoughts of the usual length."""
    if model.speech_tokens <= _SPEECH_TOKENS:
        return model
    return replace(model, speech_tokens=_SPEECH_TOKENS, thought_tokens=model.tokens_for_thought)


def team_name(typed: str) -> str:
    name = typed.strip()
    if not re.fullmatch(r"[\w.-]{1,60}", name):
        raise WolfdeskError("aiwolf.bad_team_name")
    if name[-1].isdigit():
        raise WolfdeskError("aiwolf.team_ends_in_digit", name=name)
    return name
