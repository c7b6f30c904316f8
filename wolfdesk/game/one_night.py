"""The rules of One Night Werewolf, in the order of play."""

from collections.abc import Mapping

from wolfdesk.game import events as ev
from wolfdesk.game.events import PUBLIC, Phase
from wolfdesk.game.randomness import draw
from wolfdesk.game.requests import Choose
from wolfdesk.game.roles import Action, Instead, Role, Seat, Target, Winner
from wolfdesk.game.rulebook import Rule, Rulebook, most_named


class OneNight(Rulebook):
    def play(self) -> Rule[None]:
        yield from self.begin()
        yield ev.CentreLaid(0, self.centre)
        if self.village.announce:
            yield ev.CombinationAnnounced(0, tuple(sorted(self.roles.values(), key=list(Role).index)))
        yield from self.night()
        self.day = 1
        yield from self.talk()
        votes = yield from self.ballot()
        executed = yield from self.executions(votes)
        yield ev.GameEnded(1, self.winner(executed))

    def night(self) -> Rule[None]:
        """The seer and werewolves see the cards as dealt. The thief acts last, and nobody else is told."""
        yield ev.PhaseBegan(0, Phase.NIGHT)
        if pack := self.living(Role.WEREWOLF):
            yield ev.PackMet(0, pack)
        powers = ((Role.SEER, Action.DIVINE, Instead.CENTRE), (Role.THIEF, Action.SWAP, Instead.KEEP))
        requests = tuple(
            self.in_secret(seat, action, self.others(seat), instead)
            for role, action, instead in powers
            for seat in self.living(role)
        )
        targets = (yield requests) if requests else ()
        for request, target in zip(requests, targets, strict=True):
            yield (
                self.look(request.seat, target)
                if request.action is Action.DIVINE
                else self.swap(request.seat, target)
            )

    def look(self, seer: Seat, target: Target) -> ev.CardSeen | ev.CentreSeen:
        if isinstance(target, Instead):
            # The centre cards are face down, so the two that the seer sees are random.
            return ev.CentreSeen(0, seer, tuple(draw(self.seed, "centre", seer).sample(self.centre, 2)))
        return ev.CardSeen(0, seer, target, self.roles[target])

    def swap(self, thief: Seat, target: Target) -> ev.Swapped | ev.CardKept:
        if isinstance(target, Instead):
            return ev.CardKept(0, thief)
        self.roles[thief], self.roles[target] = self.roles[target], Role.THIEF
        return ev.Swapped(0, thief, target, self.roles[thief])

    def ballot(self) -> Rule[dict[Seat, Target]]:
        yield ev.PhaseBegan(1, Phase.VOTE)
        targets = yield tuple(
            Choose(voter, 1, Phase.VOTE, 1, PUBLIC, Action.VOTE, tuple(self.others(voter)), Instead.PEACE)
            for voter in self.alive
        )
        votes = dict(zip(self.alive, targets, strict=True))
        for voter, target in votes.items():
            yield ev.PeaceVote(1, voter) if target is Instead.PEACE else ev.Vote(1, voter, target)
        return votes

    def executions(self, votes: Mapping[Seat, Target]) -> Rule[list[Seat]]:
        named = [target for target in votes.values() if not isinstance(target, Instead)]
        leaders = most_named(named)
        most = named.count(leaders[0]) if leaders else 0
        if most < 2 or len(votes) - len(named) > most:
            yield ev.NobodyExecuted(1)
            return []
        hunters = [seat for seat in leaders if self.roles[seat] is Role.HUNTER]
        for seat in leaders:
            self.alive.remove(seat)
            yield ev.Executed(1, seat)
        for hunter in hunters:
            if not isinstance(victim := votes[hunter], Instead) and victim in self.alive:
                self.alive.remove(victim)
                yield ev.Shot(1, victim, hunter)
        return leaders

    def winner(self, executed: list[Seat]) -> Winner:
        if any(self.roles[seat] is Role.TANNER for seat in executed):
            return Winner.TANNER
        werewolves = [seat for seat, role in self.roles.items() if role is Role.WEREWOLF]
        if werewolves:
            return Winner.WEREWOLVES if all(seat in self.alive for seat in werewolves) else Winner.VILLAGE
        return Winner.NOBODY if executed else Winner.VILLAGE
