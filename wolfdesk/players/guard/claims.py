"""Finds where a speech seems to claim a role or a result that its speaker has not declared.

Only the plan and the public record are consulted, never a true role.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Role, Winner
from wolfdesk.language.badges import Badges
from wolfdesk.language.narration import Narrator
from wolfdesk.language.phrases import phrases
from wolfdesk.players.guard.secrets import Secrets
from wolfdesk.players.guard.speech_context import SpeechContext
from wolfdesk.reasoning.ledger import Ledger
from wolfdesk.reasoning.story import told

_CHECKERS = (Role.SEER, Role.MEDIUM, Role.THIEF)
_POWERS = (*_CHECKERS, Role.BODYGUARD, Role.HUNTER)


@dataclass(frozen=True)
class Doubt:
    question: str
    """A question for the model. Yes means that the speech claims more than is declared."""
    certain: bool  # Whether the patterns alone are enough to reject the speech.


class ClaimFinder:
    def __init__(self, context: SpeechContext) -> None:
        self._context, self._me = context, context.request.seat
        book = Ledger(context.view).after(self._me, context.plan.statements)
        self._role = book.role_of(self._me)
        self._story = told(book, self._me)
        self._results = {result.target: result.species for result in book.results_of(self._me)}
        self._own_roles = {self._role or Role.VILLAGER}
        """The roles that the speaker may call its own. After a swap there are two."""
        for report in self._story:
            match report:
                case st.Saw(int(target), Role() as card) | st.Stole(int(target), Role() as card):
                    self._results[target] = card.species
                    self._own_roles |= {card} if isinstance(report, st.Stole) else set()
        if self._role and book.thefts_from(self._me):
            self._own_roles.add(Role.THIEF)

    @property
    def confessed(self) -> bool:
        """Whether the speaker has declared a role against the village, and so has no secret to give away."""
        return any(role.side is not Winner.VILLAGE for role in self._own_roles)

    def doubt(self, secrets: Secrets) -> Doubt | None:
        signs = list(self._signs(secrets))
        if not signs:
            return None
        header = self._context.view.header
        questions = phrases(header.language, "check")["question"]
        if self._role in (None, Role.VILLAGER):
            return Doubt(questions["power"], any(signs))
        story = Narrator(header).listed(Badges(header).of(self._story, self._me, self._context.request.day))
        return Doubt(questions["other"].format(story=story), any(signs))

    def _signs(self, secrets: Secrets) -> Iterator[bool]:
        """For each sign of an undeclared claim, whether it is certain."""
        for role in self._context.roles:
            if role in _POWERS and role not in self._own_roles:
                yield from (match.certain for match in secrets.matches(role))
        for match in secrets.matches("check"):
            if self._role not in _CHECKERS or not match.named <= self._results.keys():
                yield match.certain
        yield from (False for _ in secrets.matches("power"))
        beyond = Counter(secrets.statements) - Counter(self._story)
        yield from (secrets.is_plain for statement in beyond if self._is_undeclared(statement))

    def _is_undeclared(self, statement: st.Sentence) -> bool:
        """Whether a statement that is not exactly among the declared ones claims more than they do."""
        match statement:
            case st.ComingOut(self._me, Role() as role):
                return role not in self._own_roles
            case st.Retract(role):
                return role is self._role
            case st.Divined(int(target), species) | st.Identified(int(target), species):
                return target not in self._results or species not in (st.ANY, self._results[target])
            case st.Saw(int(target), st.ANY) | st.Stole(int(target), st.ANY):
                return target not in self._results
            case st.Stole(st.ANY, Role() as card):
                return card not in self._own_roles
            case st.Saw(int()) | st.SawInCentre(Role()) | st.Stole(int()) | st.Did(Action.GUARD, int()):
                return True
            case st.Not(st.Stole(st.ANY, st.ANY)):
                return True
            case st.Will(Action.GUARD):
                return self._role is not Role.BODYGUARD
            case st.Will(Action.DIVINE):
                return self._role is not Role.SEER
        return False
