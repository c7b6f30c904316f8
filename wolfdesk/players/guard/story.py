"""What a seat may claim: its plan, and the story that it has already told.

Nothing here knows any true role. If it did, a sentence that got through would be evidence of one.
"""

from collections.abc import Iterable

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Role, Seat, Species, Winner
from wolfdesk.players.guard.turn import Turn
from wolfdesk.reasoning.ledger import ledger


class Story:
    def __init__(self, turn: Turn) -> None:
        self._me = me = turn.request.seat
        self._whispered = turn.whispered
        self._plan = turn.plan.statements
        self._before = ledger(turn.view)
        self._after = self._before.after(me, self._plan)
        self.role = self._after.role_of(me)
        """The role that it stands as once the plan is said."""
        self.results = {result.target: result.species for result in self._after.results_of(me)}
        speeches = (e for e in turn.view.events if isinstance(e, ev.Speech) and e.speaker == me)
        self._told = {*self._plan, *(said for speech in speeches for said in speech.statements)}

    @property
    def guarded(self) -> set[Seat]:
        acts = (said for said in self._told if isinstance(said, st.Did | st.Will))
        return {act.target for act in acts if act.action is Action.GUARD and isinstance(act.target, int)}

    @property
    def accused(self) -> set[Seat]:
        """Whom it may flatly call a werewolf: those it accuses now, or has given as werewolves."""
        now = self._before.now
        planned = (t for by, t, line in self._after.accusations() if by == self._me and line == now)
        found = (seat for seat, species in self.results.items() if species is Species.WEREWOLF)
        shown = (seat for seat, role in self._before.revealed.items() if role is Role.WEREWOLF)
        return {*planned, *found, *shown}

    @property
    def exposed(self) -> set[Seat]:
        """The dead whom anybody has given as werewolves."""
        found = (result.target for result in self._before.results if result.species is Species.WEREWOLF)
        return set(found) & self._before.deaths.keys()

    def is_planned(self, statement: st.Sentence) -> bool:
        return any(_gist(statement) == _gist(planned) for planned in self._plan)

    def is_restated(self, statement: st.Sentence) -> bool:
        return isinstance(statement, st.ComingOut | st.Divined | st.Identified) and statement in self._told

    def missing(self, said: Iterable[st.Sentence]) -> list[st.Sentence]:
        """The planned claims, results, retractions and votes that these statements leave out."""
        gists = {_gist(statement) for statement in said}
        return [each for each in self._plan if _is_binding(each) and _gist(each) not in gists]

    def allows(self, statement: st.Sentence, earlier: Iterable[st.Sentence]) -> bool:
        if self.is_planned(statement):
            return True
        match _gist(statement):
            case st.Will(Action.ATTACK, int(target)) if self._whispered:
                return self._may_intend(Action.ATTACK, target, earlier)
            case _ if self._whispered:
                return True
            case st.ComingOut(self._me, role) | st.Estimate(self._me, role):
                return role is (self.role or Role.VILLAGER)
            case st.Not(st.ComingOut(self._me, role)):
                return role is not self.role
            case st.Not(denied):
                return not self.is_planned(denied)
            case st.Estimate(int(target), Role.WEREWOLF) | st.ComingOut(int(target), Role.WEREWOLF):
                return self.results.get(target) is not Species.HUMAN
            case st.Estimate(int(target), Role() as role) if role.side is Winner.VILLAGE:
                return self.results.get(target) is not Species.WEREWOLF
            case st.Divined(target, species) | st.Identified(target, species):
                role = Role.SEER if isinstance(statement, st.Divined) else Role.MEDIUM
                given = self.results.get(target) if isinstance(target, int) else None
                return self.role is role and given is not None and species in (given, st.ANY)
            case st.Retract(role):
                return statement in self._told and role is not self.role
            case st.Will(Action.VOTE, int(target)):
                return self._may_intend(Action.VOTE, target, earlier)
            case st.Will(Action.DIVINE, target):
                return self.role is Role.SEER and (
                    target == st.ANY or self._may_intend(Action.DIVINE, target, earlier)
                )
            case st.Did(Action.VOTE, int(target)):
                return any((vote.seat, vote.target) == (self._me, target) for vote in self._before.votes)
            case st.Will(Action.GUARD | Action.ATTACK) | st.Did(Action.GUARD | Action.ATTACK):
                return statement in self._told
        return True

    def _may_intend(self, action: Action, target: Seat, earlier: Iterable[st.Sentence]) -> bool:
        """With no such intention planned or declared, the first that it names stands."""
        wills = (_gist(said) for said in (*self._plan, *earlier))
        named = (will.target for will in wills if isinstance(will, st.Will) and will.action is action)
        chosen = next(named, self._before.intention(self._me, action))
        return target in self._before.alive and target != self._me and chosen in (None, st.ANY, target)


def _gist(statement: st.Sentence) -> st.Sentence:
    """To urge a vote or an attack is to take that side."""
    match statement:
        case st.Ask(_, st.Will(Action.VOTE | Action.ATTACK as action, target)):
            return st.Will(action, target)
    return statement


def _is_binding(statement: st.Sentence) -> bool:
    return isinstance(statement, st.ComingOut | st.Retract | st.Divined | st.Identified | st.Will | st.Did)
