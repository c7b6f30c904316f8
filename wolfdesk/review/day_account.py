"""A day and its night in a few sentences, with every role shown."""

from collections.abc import Iterator
from itertools import groupby
from typing import TypeAlias

from wolfdesk.game import events as ev
from wolfdesk.game.roles import Instead, Role, Seat, Species
from wolfdesk.reasoning.ledger import Claim, ClaimedResult, NightReport, Retraction
from wolfdesk.review.hindsight import Hindsight, PlacedBallot
from wolfdesk.review.nights import night_outcomes
from wolfdesk.review.wording import ReviewWording

_Said: TypeAlias = Claim | ClaimedResult | NightReport | Retraction
_TOLD_AS_THEY_ARE = (
    ev.CardSeen
    | ev.CentreSeen
    | ev.Swapped
    | ev.CardKept
    | ev.CentreLaid
    | ev.HeirNamed
    | ev.HeldFire
    | ev.NobodyExecuted
)


class DayAccount:
    def __init__(self, game: Hindsight, day: int) -> None:
        self._game, self._day, self._say = game, day, ReviewWording(game)
        events = [(index, event) for index, event in enumerate(game.record.events) if event.day == day]
        dusks = (i for i, e in events if isinstance(e, ev.PhaseBegan) and e.phase is ev.Phase.NIGHT)
        dusk = next(dusks, len(game.record.events))
        self._daytime = [event for index, event in events if index < dusk]
        self._night = [event for index, event in events if index >= dusk]
        self.ballots = [placed for placed in game.ballots if placed.ballot.day == day]

    def talk(self) -> str:
        """The claims and then the results, told afresh from each change of a claim."""
        parts: list[list[_Said]] = [[]]
        for entry in (entry for entry in self._game.ledger.history if entry.line.day == self._day):
            if isinstance(entry, Retraction) or (isinstance(entry, Claim) and entry.replaces):
                parts.append([])
            parts[-1].append(entry)
        return self._say.sentences(map(self._part_of_talk, parts))

    def _part_of_talk(self, history: list[_Said]) -> str:
        say, sentences = self._say, []
        is_one_night = self._game.record.header.village.one_night
        claims = [entry for entry in history if isinstance(entry, Claim | Retraction)]
        claims = [claim for claim in claims if is_one_night or claim.role is not Role.VILLAGER]
        claims.sort(key=lambda claim: [each.role for each in history].index(claim.role))
        for (kind, role), alike in groupby(claims, lambda entry: (type(entry), entry.role)):
            seats = [entry.seat for entry in alike]
            key = "retraction" if kind is Retraction else "confession" if role.is_werewolf else "claim"
            names = say.together(self._claimants(seats, role))
            sentences.append(say(f"account.{key}", names=names, role=say.a_role(role), count=len(seats)))
        if is_one_night:
            reports = [entry for entry in history if isinstance(entry, NightReport)]
            return say.sentences((*sentences, *self._reports(reports)))
        results = [entry for entry in history if isinstance(entry, ClaimedResult)]
        for kind_of_result in (Role.SEER, Role.MEDIUM):
            if given := [self._result(result) for result in results if result.role is kind_of_result]:
                sentences.append(say(f"account.{kind_of_result}", results=say("word.clause").join(given)))
        return say.sentences(sentences)

    def vote(self) -> str:
        tallies = (sentence for placed in self.ballots for sentence in self._ballot(placed))
        before = [event for event in self._daytime if isinstance(event, ev.SheriffElected)]
        after = [event for event in self._daytime if event not in before]
        return self._say.sentences((*self._told(list(before)), *tallies, *self._told(after)))

    def night(self) -> str:
        """What was done, and then what came of it. A guard or a cure that saves is told only as that."""
        say, events = self._say, self._game.record.events
        outcomes = [each for each in night_outcomes(self._game) if events[each.index].day == self._day]
        saves = {(each.by, each.seat) for each in outcomes if each.cause == "guarded"}
        guards = (e for e in self._night if isinstance(e, ev.Guarding) and (e.seat, e.target) not in saves)
        dawn = next((n for n, e in enumerate(self._night) if isinstance(e, ev.Killed)), len(self._night))
        quiet = (
            say.tell(event) for event in self._night if isinstance(event, ev.NobodyDied) and not outcomes
        )
        told = say.sentences(
            (
                *self._told(self._night[:dawn]),
                *map(say.tell, guards),
                *map(say.outcome, outcomes),
                *quiet,
                *self._told(self._night[dawn:]),
            )
        )
        return say("account.night", text=told) if told and self._day else told

    def _claimants(self, seats: list[Seat], role: Role) -> Iterator[str]:
        """A false claimant has the real role beside the name. Next to one, a true claimant is marked too."""
        say, false = self._say, [seat for seat in seats if self._game.roles[seat] is not role]
        for seat in seats:
            plain = say("account.genuine", name=say.name(seat)) if false else say.name(seat)
            yield say.who(seat) if seat in false else plain

    def _result(self, result: ClaimedResult) -> str:
        key = "account.black" if result.species is Species.WEREWOLF else "account.white"
        return self._say(key, name=self._say.name(result.seat), target=self._say.name(result.target))

    def _reports(self, reports: list[NightReport]) -> Iterator[str]:
        say = self._say
        for (seat, role, target), alike in groupby(reports, lambda r: (r.seat, r.role, r.target)):
            copies = {report.card: report.account.copies for report in alike if report.card}
            cards = [say.role(card) for card in copies]
            key = target if isinstance(target, Instead) else "stole" if role is Role.THIEF else "saw"
            key = "twins" if 2 in copies.values() else key
            if target and (cards or target is Instead.KEEP):
                fields = {"target": say.target(target), "cards": say.together(cards)}
                yield say(f"account.{key}", name=say.name(seat), **fields)

    def _ballot(self, placed: PlacedBallot) -> Iterator[str]:
        say, ballot = self._say, placed.ballot
        counts = [say("account.votes", name=say.target(t), votes=f"{n:g}") for t, _, n in ballot.standings]
        key = "unanimous" if len(counts) == 1 else "runoff" if ballot.runoff else "ballot"
        yield say(f"account.{key}", tally=say.listed(counts))
        for execution in placed.executions.values():
            key = "account.executed_by_lot" if execution.by_lot else "account.executed"
            role = say.a_role(self._game.cards[execution.seat])
            yield say(key, name=say.name(execution.seat), role=role)

    def _told(self, events: list[ev.Event]) -> Iterator[str]:
        say, cards = self._say, self._game.cards
        if dropped := [event.seat for event in events if isinstance(event, ev.DroppedOut)]:
            yield say("account.dropped_out", names=say.together(map(say.name, dropped)))
        for event in events:
            match event:
                case ev.Divination():
                    key = "account.oracle" if event.granted else "account.divination"
                    found = say.species(event.species)
                    yield say(key, name=say.name(event.seat), target=say.name(event.target), found=found)
                case ev.SheriffElected():
                    yield from (say.tell(event), say("account.sheriff"))
                case ev.Shot() | ev.TakenAlong():
                    yield say.tell(event)
                    yield say("word.is", name=say.name(event.seat), role=say.a_role(cards[event.seat]))
                case _ if isinstance(event, _TOLD_AS_THEY_ARE):
                    yield say.tell(event)
