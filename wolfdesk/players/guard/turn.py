"""All that the guard knows about one speech."""

import random
from dataclasses import dataclass

from wolfdesk.game.events import Phase
from wolfdesk.game.requests import Speak
from wolfdesk.game.roles import Role
from wolfdesk.game.view import View
from wolfdesk.game.village import ROLES
from wolfdesk.players.plan import Plan


@dataclass(frozen=True)
class Turn:
    view: View
    """The speaker's own."""
    request: Speak
    plan: Plan
    instructions: str
    """The prompt's own words, without anyone's speech and without `plan.lines`."""
    speech_tokens: int
    """About how long the speech should be."""
    chance: random.Random
    lines_shown: bool
    """The prompt holds `plan.lines`, so words that match them are copied, and not the model's own."""

    @property
    def scripted(self) -> bool:
        """The model is only to reword the lines."""
        return self.lines_shown and bool(self.plan.lines)

    @property
    def roles(self) -> tuple[Role, ...]:
        """Those that a word can mean under these rules: 狩人 is the bodyguard or the hunter, never both."""
        return tuple(role for role in Role if role in ROLES[self.view.header.village.rules])

    @property
    def whispered(self) -> bool:
        """Among the werewolves, nothing about the pack is secret."""
        return self.request.phase is Phase.NIGHT
