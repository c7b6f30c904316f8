"""Finds where a speech seems to claim a role or a result that its speaker has not declared.

Only the plan and the public record are consulted, never a true role.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Power, Role, Winner
from wolfdesk.language.badges import Badges
from wolfdesk.language.narration import Narrator
from wolfdesk.language.phrases import phrases
from wolfdesk.players.guard.secrets import Secrets
from wolfdesk.players.guard.speech_context import SpeechContext
from wolfdesk.reasoning.ledger import Ledger
from wolfdesk.reasoning.story import told

_CHECKS = (Power.DIVINE, Power.READ_EXECUTED, Power.POTIONS)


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
            if role.side is Winner.VILLAGE and role is not Role.VILLAGER and not self._could_sound_like(role):
                # One word can name two roles, as 狩人 and "hunter" do.
                others = (
                    m for m in secrets.matches(role) if not any(secrets.names(r, m) for r in self._own_roles)
                )
                yield from (match.certain for match in others)
        checks = self._role and (self._role.power in _CHECKS or self._role is Role.THIEF)
        for match in secrets.matches("check"):
            if not checks or not match.named <= self._results.keys():
                yield match.certain
        yield from (False for _ in secrets.matches("power"))
        beyond = Counter(secrets.statements) - Counter(self._story)
        yield from (secrets.is_plain for statement in beyond if self._is_undeclared(statement))

    def _could_sound_like(self, role: Role) -> bool:
        """Whether talk of the declared role may match this one's patterns: a cure is a save, like a guard."""
        mine = self._role or Role.VILLAGER
        alike = (role.power, mine.power) == (Power.GUARD, Power.POTIONS) or (
            role.power and role.power is mine.power
        )
        return role in self._own_roles or bool(alike or (role.definition.revenge and mine.definition.revenge))

    def _is_undeclared(self, statement: st.Sentence) -> bool:
        """Whether a statement that is not exactly among the declared ones claims more than they do."""
        match statement:
            case st.ComingOut(self._me, Role() as role):
                return role not in self._own_roles
            case st.ComingOut(int(), Role() as role):
                return role.knows_own_kind
            case st.Retract(role):
                return role is self._role
            case st.Divined(int(target), species) | st.Identified(int(target), species):
                return target not in self._results or species not in (st.ANY, self._results[target])
            case st.Saw(int(target), st.ANY) | st.Stole(int(target), st.ANY):
                return target not in self._results
            case st.Stole(st.ANY, Role() as card):
                return card not in self._own_roles
            case st.Saw(int()) | st.SawInCentre(Role()) | st.Stole(int()):
                return True
            case st.Did(Action.GUARD | Action.CURE | Action.POISON, int()):
                return True
            case st.Not(st.Stole(st.ANY, st.ANY)):
                return True
            case st.Will(Action.GUARD):
                return not self._role or self._role.power is not Power.GUARD
            case st.Will(Action.DIVINE):
                return not self._role or self._role.power is not Power.DIVINE
        return False
