"""The facts that the guard has about one speech."""

import random
from dataclasses import dataclass

from wolfdesk.game.events import Phase
from wolfdesk.game.requests import Speak
from wolfdesk.game.roles import Role
from wolfdesk.game.view import View
from wolfdesk.game.village import ROLES
from wolfdesk.language.phrases import phrases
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
        """The roles of this family of rules. 狩人 means the bodyguard or the hunter, never both."""
        return tuple(role for role in Role if role in ROLES[self.view.header.village.rules])

    @property
    def whispered(self) -> bool:
        """Whether only the werewolves hear the speech, so that nothing about the pack is secret."""
        return self.request.phase is Phase.NIGHT
