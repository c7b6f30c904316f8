"""What a seat may claim: its plan, and the story that it has already told.

Nothing here knows any true role. If it did, a sentence that got through would be evidence of one.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Instead, Role, Seat, Species, Target, Winner
from wolfdesk.players.guard.turn import Turn
from wolfdesk.reasoning.ledger import ledger


class Story:
    def __init__(self, turn: Turn) -> None:
        self._me = me = turn.request.seat
        self._whispered = turn.whispered
        self._pleading = turn.request.phase in (ev.Phase.DEFENCE, ev.Phase.LAST_WORDS)
        """Its own vote is cast, so it may urge another than the one that it promised."""
        self._plan = turn.plan.statements
        self._before = ledger(turn.view)
        self._after = self._before.after(me, self._plan)
        self.role = self._after.role_of(me)
        """The role that it stands as once the plan is said."""
        self._reports = self._after.reports_of(me)
        self._recounted = {part for report in self._reports for part in _parts(report)}
        self.results = {result.target: result.species for result in self._after.results_of(me)}
        """Whom it has checked or robbed, and what it found."""
        self.faces = {self.role} if self.role else set()
        """Every role that it may call its own: after a swap there are two."""
        for report in self._reports:
            match report:
                case st.Saw(int(target), Role() as card) | st.Stole(int(target), Role() as card):
                    self.results[target] = card.species
                    self.faces |= {card} if isinstance(report, st.Stole) else set()
        self._robbers = {theft.seat for theft in self._before.thefts_from(me)}
        if self.role and self._robbers:
            self.faces.add(Role.THIEF)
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
        return {*planned, *found, *shown, *(self._robbers if self.role is Role.WEREWOLF else ())}

    @property
    def robbed(self) -> set[st.Agent]:
        return {report.target for report in self._reports if isinstance(report, st.Stole)}

    @property
    def exposed(self) -> set[Seat]:
        """The dead whom anybody has given as werewolves."""
        found = (result.target for result in self._before.results if result.species is Species.WEREWOLF)
        return set(found) & self._before.deaths.keys()

    def is_planned(self, statement: st.Sentence) -> bool:
        return any(_gist(statement) == _gist(planned) for planned in self._plan)

    def is_part_of_the_plan(self, statement: st.Sentence) -> bool:
        """Also half of a planned result ("I checked Harry"), and the role that the result rests on."""
        if any(statement == st.ComingOut(self._me, role) for role in self.faces):
            return True
        return any(_gist(statement) in _parts(_gist(planned)) for planned in self._plan)

    def carries(self, said: Iterable[st.Sentence], planned: st.Sentence) -> bool:
        return any(_gist(planned) == _gist(statement) for statement in said)

    def is_restated(self, statement: st.Sentence) -> bool:
        claim = isinstance(statement, st.ComingOut | st.Divined | st.Identified)
        return (claim and statement in self._told) or statement in self._reports

    def missing(self, said: Iterable[st.Sentence]) -> list[st.Sentence]:
        """The planned claims, results, reports, retractions and votes that these statements leave out."""
        gists, missing = Counter(map(_gist, said)), []
        for each in filter(_is_binding, self._plan):
            if not gists[_gist(each)]:
                missing.append(each)
            elif isinstance(each, st.SawInCentre):
                gists[each] -= 1
        return missing

    def allows(self, statement: st.Sentence, earlier: Sequence[st.Sentence]) -> bool:
        if isinstance(statement, st.SawInCentre) and statement in earlier and statement.role != st.ANY:
            # To name a centre card twice is to have seen two of them.
            return earlier.count(statement) < self._reports.count(statement)
        if self.is_planned(statement) or statement in self._recounted:
            return True
        match _gist(statement):
            case st.Will(Action.ATTACK, int(target)) if self._whispered:
                return self._may_intend(Action.ATTACK, target, earlier)
            case _ if self._whispered:
                return True
            case st.ComingOut(self._me, role) | st.Estimate(self._me, role):
                swapped = role in self.faces and self._keeps_its_claim(statement, earlier)
                return swapped or role is (self.role or Role.VILLAGER)
            case st.Not(st.ComingOut(self._me, role)):
                swapped = len(self.faces) > 1 and self._keeps_its_claim(statement, earlier)
                return swapped or role is not self.role
            case st.Saw() | st.SawInCentre() | st.Stole() | st.Not(st.Stole(st.ANY, st.ANY)):
                return False
            case st.Not(denied):
                return not self.is_planned(denied) and denied not in self._recounted
            case st.Estimate(int(target)) | st.ComingOut(int(target)) if self._may_have_swapped(target):
                return True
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
            case st.Peace():
                return self._may_intend(Action.VOTE, Instead.PEACE, earlier)
            case st.Will(Action.SWAP):
                return False
            case st.Will(Action.DIVINE, target):
                return self.role is Role.SEER and (
                    target == st.ANY or self._may_intend(Action.DIVINE, target, earlier)
                )
            case st.Did(Action.VOTE, int(target)):
                return any((vote.seat, vote.target) == (self._me, target) for vote in self._before.votes)
            case st.Will(Action.GUARD | Action.ATTACK) | st.Did(Action.GUARD | Action.ATTACK):
                return statement in self._told
        return True

    def _keeps_its_claim(self, statement: st.Sentence, earlier: Iterable[st.Sentence]) -> bool:
        """The card that a swap brought is taken for a new claim, unless the swap has been told of first."""
        return self._before.after(self._me, (*earlier, statement)).role_of(self._me) is self.role

    def _may_have_swapped(self, seat: Seat) -> bool:
        thefts = (report for report in self._after.reports if isinstance(report.said, st.Stole))
        return any(seat in (theft.seat, theft.target) for theft in thefts)

    def _may_intend(self, action: Action, target: Target, earlier: Iterable[st.Sentence]) -> bool:
        """With no such intention planned or declared, the first that it names stands."""
        named = filter(None, (_intended(action, said) for said in (*self._plan, *earlier)))
        chosen = next(named, None if self._pleading else self._before.intention(self._me, action))
        legal = target is Instead.PEACE or (target in self._before.alive and target != self._me)
        return legal and chosen in (None, st.ANY, target)


def _intended(action: Action, statement: st.Sentence) -> st.Agent | Instead | None:
    match _gist(statement):
        case st.Will(done, target) if done is action:
            return target
        case st.Peace() if action is Action.VOTE:
            return Instead.PEACE
    return None


def _gist(statement: st.Sentence) -> st.Sentence:
    """To urge a vote or an attack is to take that side."""
    match statement:
        case st.Ask(_, st.Will(Action.VOTE | Action.ATTACK as action, target)):
            return st.Will(action, target)
        case st.Ask(_, st.Peace()):
            return st.Peace()
    return statement


def _parts(statement: st.Sentence) -> list[st.Sentence]:
    """A report, and what it tells in fewer words."""
    match statement:
        case st.Divined() | st.Identified():
            return [statement, replace(statement, species=st.ANY)]
        case st.Saw(target, role):
            divined = st.Divined(target, role.species if isinstance(role, Role) else st.ANY)
            return [statement, st.Saw(target, st.ANY), *_parts(divined)]
        case st.Stole(_, role):
            return [
                statement,
                replace(statement, role=st.ANY),
                st.Stole(st.ANY, role),
                st.Stole(st.ANY, st.ANY),
            ]
        case st.SawInCentre():
            return [statement, st.SawInCentre(st.ANY)]
    return [statement]


def _is_binding(statement: st.Sentence) -> bool:
    report = statement == st.KEPT or isinstance(statement, st.Saw | st.SawInCentre | st.Stole)
    claim = isinstance(statement, st.ComingOut | st.Retract | st.Divined | st.Identified | st.Did)
    return report or claim or isinstance(statement, st.Will | st.Peace)
