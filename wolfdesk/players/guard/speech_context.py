"""The facts that the guard has about one speech."""

import random
from dataclasses import dataclass

from wolfdesk.game.events import Phase
from wolfdesk.game.requests import Speak
from wolfdesk.game.roles import ROLES, Role
from wolfdesk.game.view import View
from wolfdesk.language.phrases import phrases
from wolfdesk.language.role_words import meant_by
from wolfdesk.players.plan import Plan


@dataclass(frozen=True)
class SpeechContext:
    view: View
    """The speaker's own view."""
    request: Speak
    plan: Plan
    instructions: str
    """The prompt's instruction text, which a speech must not copy. Excludes the talk and `plan.lines`."""
    speech_tokens: int
    """The length that the model is asked to keep within."""
    chance: random.Random
    scripted: bool = False
    """Whether the prompt holds `plan.lines`, which the model is only to reword."""
    badges: bool = True
    """Whether listeners see the declared statements as badges. A contest server passes on only the text."""

    @property
    def canned(self) -> str:
        """The plan's lines as one speech."""
        return str(phrases(self.view.header.language, "guard")["space"]).join(self.plan.lines)

    @property
    def roles(self) -> tuple[Role, ...]:
        """The roles that can be claimed here. In a village without a fox, "fox" is just a word."""
        village = self.view.header.village
        return tuple(
            role for role in ROLES[village.rules] if meant_by(role, village.dealt, village.rules) is role
        )

    @property
    def whispered(self) -> bool:
        """Whether only the werewolves hear the speech, so that nothing about the pack is secret."""
        return self.request.phase is Phase.NIGHT
