"""The moments on which a game turned. Each kind is a pattern in the record, with a weight for choosing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from heapq import nlargest
from itertools import pairwise
from statistics import fmean
from typing import get_args

from wolfdesk.game import events as ev
from wolfdesk.game.board import Ballot, ballot_of
from wolfdesk.game.roles import POWERS, Action, Instead, Power, Role, Seat, Species, Target, Winner
from wolfdesk.reasoning.ledger import CastVote, Claim, ClaimedResult, Intention, NightReport
from wolfdesk.review.curve import CurvePoint
from wolfdesk.review.hindsight import Hindsight, PlacedBallot
from wolfdesk.review.nights import Escape, night_outcomes
from wolfdesk.review.votes import target_of
from wolfdesk.review.wording import ReviewWording, percent

_MOST, _MOST_IN_A_LONG_GAME, _LONG_GAME_DAYS = 5, 7, 5
_REPEATED = 0.8
"""What a weight is multiplied by for each weightier point of the same kind."""
_CREDIBLE = 0.02
_SWING = 0.08
"""The least move of the curve that makes a claim a turning point by itself."""


class Turn(StrEnum):
    POWER_EXECUTED = "power_executed"
    FALSE_RESULT = "false_result"
    FALSE_CLEARING = "false_clearing"
    SWITCHED_VOTE = "switched_vote"
    LOSING_EXECUTION = "losing_execution"
    ENEMY_EXECUTED = "enemy_executed"
    NO_EXECUTION = "no_execution"
    WEREWOLF_FOUND = "werewolf_found"
    POWER_KILLED = "power_killed"
    OTHER_DEATH = "other_death"
    SAVE = "save"
    CONFESSION = "confession"
    TANNER_EXECUTED = "tanner_executed"
    FOX_SURVIVED = "fox_survived"
    SWAP = "swap"
    CLAIM = "claim"


@dataclass(frozen=True)
class TurningPoint:
    kind: Turn
    index: int
    day: int
    when: str
    """The day or the night, in words. Empty in a one-night game."""
    seat: Seat
    """The player whom it is about."""
    text: str
    helps_village: bool
    fork: int
    """The index of the first event to play again, for it to turn out otherwise."""
    weight: float


def turning_points(game: Hindsight, curve: Sequence[CurvePoint]) -> tuple[TurningPoint, ...]:
    """The weightiest few, in the game's order, with at most one for an event."""
    weightiest: dict[int, TurningPoint] = {}
    for point in sorted(_Finder(game).all(curve), key=lambda point: -point.weight):
        weightiest.setdefault(point.index, point)
    seen: Counter[Turn] = Counter()
    worth = {}
    for point in weightiest.values():
        worth[point] = point.weight * _REPEATED ** seen[point.kind]
        seen[point.kind] += 1
    most = _MOST_IN_A_LONG_GAME if game.record.board.day >= _LONG_GAME_DAYS else _MOST
    return tuple(sorted(nlargest(most, worth, key=worth.__getitem__), key=lambda point: point.index))


class _Finder:
    def __init__(self, game: Hindsight) -> None:
        self._game, self._events, self._say = game, game.record.events, ReviewWording(game)

    def all(self, curve: Sequence[CurvePoint]) -> Iterator[TurningPoint]:
        for placed in self._game.ballots:
            yield from self._executions(placed)
            yield from self._switched_votes(placed)
        yield from self._black_results()
        yield from self._false_clearings()
        yield from self._confession()
        yield from self._nights()
        yield from self._other_events()
        yield from self._claims(curve)

    def _point(
        self, kind: Turn, index: int, seat: Seat, text: str, helps: bool, weight: float, fork: int = 0
    ) -> TurningPoint:
        event = self._events[index]
        when = self._say.day(event.day, night=isinstance(event, ev.Killed | ev.NobodyDied))
        return TurningPoint(kind, index, event.day, when, seat, text, helps, fork or index, weight)

    def _executions(self, placed: PlacedBallot) -> Iterator[TurningPoint]:
        game, say, winner = self._game, self._say, self._game.record.board.winner
        is_last = placed is game.ballots[-1] and winner is not None
        for index, execution in placed.executions.items():
            seat, role = execution.seat, game.cards[execution.seat]
            voters = placed.voters_for(seat)
            villagers = sum(map(game.is_villager, voters))
            share = "none" if not villagers else "all" if villagers == len(voters) else "some"
            votes = say(
                f"tally.{'lot' if execution.by_lot else share}",
                count=len(voters),
                some=villagers,
                name=say.name(seat),
            )
            if game.is_quarry(seat):
                kind, weight = Turn.ENEMY_EXECUTED, 5 + is_last
            elif role.side is Winner.TANNER:
                kind, weight = Turn.TANNER_EXECUTED, 9
            elif role in POWERS and game.werewolves:
                kind, weight = Turn.POWER_EXECUTED, 9 if role.power is Power.DIVINE else 6 + is_last
            elif is_last and winner is not Winner.VILLAGE:
                kind, weight = Turn.LOSING_EXECUTION, 7
            else:
                continue
            key = (
                f"turn.{kind}"
                if game.werewolves or kind is Turn.TANNER_EXECUTED
                else "turn.needless_execution"
            )
            text = say(key, who=say.who(seat), name=say.name(seat), role=say.role(role))
            helps = kind is Turn.ENEMY_EXECUTED
            yield self._point(kind, index, seat, say.sentences((text, votes)), helps, weight, placed.start)
        if is_last and not placed.executions and game.record.header.village.one_night:
            pack = say.together(map(say.name, game.werewolves))
            text = say("turn.werewolves_spared" if pack else "turn.peace", names=pack)
            voter = placed.votes[placed.end].voter
            yield self._point(Turn.NO_EXECUTION, placed.end, voter, text, not pack, 6, placed.start)

    def _switched_votes(self, placed: PlacedBallot) -> Iterator[TurningPoint]:
        """The last vote that left an earlier choice, if keeping that choice alone changes who leads."""
        say, ballot = self._say, placed.ballot
        found = []
        for index, vote in placed.votes.items():
            target, choices = target_of(vote), self._choices(vote.voter, placed)
            if not (left := [choice for choice in choices if choice[0] != target]):
                continue
            earlier, how = left[-1]
            votes = [_recast(vote, earlier) if each is vote else each for each in placed.votes.values()]
            actual, otherwise = _leaders(ballot), _leaders(ballot_of(votes, ballot.runoff, ballot.sheriff))
            gain = self._share_of_quarry(actual) - self._share_of_quarry(otherwise)
            announced = choices[-1][0] == target
            is_clear = set(actual).isdisjoint(otherwise)
            if otherwise == self._executed_on(ballot.day) or not (gain or (is_clear and not announced)):
                continue
            names = {"who": say.who(vote.voter), "earlier": say.who(earlier), "target": say.who(target)}
            sentences = (
                say(f"turn.{'changed' if announced and how == 'promised' else how}", **names),
                say("turn.otherwise", count=len(otherwise), names=say.together(map(say.target, otherwise))),
            )
            weight, text = (8 if gain else 4.5) - announced - (not is_clear), say.sentences(sentences)
            helps = gain > 0 if gain else self._share_of_powers(actual) < self._share_of_powers(otherwise)
            found.append(
                self._point(Turn.SWITCHED_VOTE, index, vote.voter, text, helps, weight, placed.start)
            )
        yield from sorted(found, key=lambda point: point.weight)[-1:]

    def _choices(self, voter: Seat, placed: PlacedBallot) -> list[tuple[Target, str]]:
        """The voter's earlier promises and votes of the day for those who are still candidates, in order."""
        ledger = self._game.ledger
        promises = (said for said in ledger.intentions if said.action is Action.VOTE and said.affirmed)
        entries: list[Intention | CastVote] = [*promises, *ledger.votes]
        own = [
            (entry.line, entry.target, "promised" if isinstance(entry, Intention) else "voted")
            for entry in entries
            if (entry.seat, entry.line.day) == (voter, placed.ballot.day) and entry.line.event < placed.start
        ]
        options = {*placed.candidates, Instead.PEACE} - {voter}
        return [(target, how) for _, target, how in sorted(own, key=lambda row: row[0]) if target in options]

    def _share_of_quarry(self, targets: Sequence[Target]) -> float:
        return sum(map(self._game.is_quarry, targets)) / len(targets)

    def _share_of_powers(self, targets: Sequence[Target]) -> float:
        return fmean(isinstance(target, int) and self._game.cards[target] in POWERS for target in targets)

    def _executed_on(self, day: int) -> list[Seat]:
        return [event.seat for event in self._events if isinstance(event, ev.Executed) and event.day == day]

    def _black_results(self) -> Iterator[TurningPoint]:
        game, say = self._game, self._say
        for entry in game.ledger.history:
            is_black = isinstance(entry, ClaimedResult) and entry.species is Species.WEREWOLF
            is_black |= isinstance(entry, NightReport) and entry.card is Role.WEREWOLF
            target = getattr(entry, "target", None)
            if not (is_black and entry.role is Role.SEER and isinstance(target, int)):
                continue
            index, names = entry.line.event, {"who": say.who(entry.seat), "target": say.who(target)}
            if target not in game.after(index).board.alive:
                continue
            is_false = not (game.roles[target].is_werewolf or game.is_quarry(target))
            if game.roles[target].is_werewolf and game.roles[entry.seat].power is Power.DIVINE:
                text = say("turn.werewolf_found", name=say.name(entry.seat), target=say.name(target))
                yield self._point(Turn.WEREWOLF_FOUND, index, entry.seat, text, True, 6.5)
            elif is_false and (following := self._following(target, index)):
                day = game.record.board.deaths[target].day
                when = "" if day == entry.line.day else say("turn.later", day=day)
                text = say("turn.false_result", name=say.name(target), count=following, when=when, **names)
                yield self._point(Turn.FALSE_RESULT, index, entry.seat, text, False, 8.5)

    def _following(self, seat: Seat, index: int) -> int:
        """The village-side votes that executed the seat after this event. 0 unless half of them did.

        A voter who could tell that the seat was no werewolf is not counted.
        """
        for placed in self._game.ballots:
            if placed.start > index and any(each.seat == seat for each in placed.executions.values()):
                voters = {vote.voter for vote in placed.votes.values()} - {seat}
                villagers = set(filter(self._game.is_villager, voters))
                following = sum(
                    self._game.chances(voter, placed.start).werewolf[seat] >= _CREDIBLE
                    for voter in villagers.intersection(placed.voters_for(seat))
                )
                return following if 2 * following >= len(villagers) else 0
        return 0

    def _false_clearings(self) -> Iterator[TurningPoint]:
        """The first result of human on each werewolf who then lived to win, with no village-side vote."""
        game, say = self._game, self._say
        if game.record.board.winner is not Winner.WEREWOLVES:
            return
        results = (e for e in game.ledger.history if isinstance(e, ClaimedResult) and e.role is Role.SEER)
        clearings = {r.target: r for r in reversed(list(results)) if r.species is Species.HUMAN}
        for seat, result in clearings.items():
            index = result.line.event
            later = [v for v in game.ledger.votes if v.line.event > index and game.is_villager(v.seat)]
            is_spared = later and seat in game.record.board.alive and all(v.target != seat for v in later)
            if is_spared and game.roles[seat].is_werewolf and seat in game.werewolves:
                text = say("turn.false_clearing", who=say.who(result.seat), name=say.name(seat))
                yield self._point(Turn.FALSE_CLEARING, index, result.seat, text, False, 7.5)

    def _confession(self) -> Iterator[TurningPoint]:
        """The first true claim to a role on the werewolves' side."""
        game = self._game
        for claim in (entry for entry in game.ledger.history if isinstance(entry, Claim)):
            if claim.role.side is Winner.WEREWOLVES is game.cards[claim.seat].side:
                text = self._say("turn.confession", who=self._say.who(claim.seat))
                helps = game.record.board.winner is Winner.VILLAGE
                yield self._point(Turn.CONFESSION, claim.line.event, claim.seat, text, helps, 5.5)
                return

    def _nights(self) -> Iterator[TurningPoint]:
        game, outcomes = self._game, list(night_outcomes(self._game))
        for outcome in outcomes:
            seat, role = outcome.seat, game.roles[outcome.seat]
            is_decisive = (
                game.record.board.winner and self._events[outcome.index].day == game.record.board.day
            )
            if outcome.cause in get_args(Escape):
                kind, helps, weight = Turn.SAVE, game.is_villager(seat), 5.5
            elif game.is_quarry(seat) or outcome.cause == "poisoned":
                kind, helps, weight = Turn.OTHER_DEATH, game.is_quarry(seat), 8.5 if is_decisive else 6
            elif role in POWERS:
                kind, helps, weight = Turn.POWER_KILLED, False, 7 if role.power is Power.DIVINE else 4
            else:
                continue
            yield self._point(
                kind, outcome.index, seat, self._say.outcome(outcome), helps, weight, outcome.nightfall
            )

    def _other_events(self) -> Iterator[TurningPoint]:
        game, say, start = self._game, self._say, 0
        for index, event in enumerate(self._events):
            match event:
                case ev.PhaseBegan():
                    start = index
                case ev.Swapped() if event.role.side is not Winner.VILLAGE:
                    yield self._point(Turn.SWAP, index, event.seat, say.tell(event), False, 7, start)
                case ev.Shot(seat=seat) | ev.TakenAlong(seat=seat):
                    identity = say("word.is", name=say.name(seat), role=say.a_role(game.cards[seat]))
                    text = say.sentences((say.tell(event), identity))
                    yield self._point(Turn.OTHER_DEATH, index, seat, text, game.is_quarry(seat), 5.5, start)
                case ev.GameEnded(winner=Winner.FOX) if game.ballots:
                    foxes = [s for s in game.record.board.alive if game.cards[s].side is Winner.FOX]
                    text, fork = (
                        say("turn.fox_survived", names=say.together(map(say.who, foxes))),
                        game.ballots[-1].start,
                    )
                    yield from (
                        self._point(Turn.FOX_SURVIVED, index, s, text, False, 9, fork) for s in foxes[:1]
                    )

    def _claims(self, curve: Sequence[CurvePoint]) -> Iterator[TurningPoint]:
        say, history = self._say, self._game.ledger.history
        confessions = {entry.line.event for entry in history if entry.role.side is not Winner.VILLAGE}
        for before, after in pairwise(curve):
            speech, gain = self._events[after.index], after.nearness - before.nearness
            if isinstance(speech, ev.Speech) and abs(gain) >= _SWING and after.index not in confessions:
                text = say(
                    "turn.rose" if gain > 0 else "turn.fell",
                    who=say.who(speech.speaker),
                    acts=say.claims(speech),
                    before=percent(before.nearness),
                    after=percent(after.nearness),
                )
                weight = min(6, 3.5 + 10 * abs(gain))
                yield self._point(Turn.CLAIM, after.index, speech.speaker, text, gain > 0, weight)


def _recast(vote: ev.Vote | ev.PeaceVote, target: Target) -> ev.Vote | ev.PeaceVote:
    if isinstance(target, Instead):
        return ev.PeaceVote(vote.day, vote.voter)
    return ev.Vote(vote.day, vote.voter, target)


def _leaders(ballot: Ballot) -> list[Target]:
    return [target for target, _, count in ballot.standings if count == ballot.standings[0][2]]
