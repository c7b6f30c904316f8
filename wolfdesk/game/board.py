"""The state of play, computed from events. No rules are run, so imported games with other rules work too."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType

from wolfdesk.game import events as ev
from wolfdesk.game.events import Event, Phase
from wolfdesk.game.roles import Role, Seat, Winner


@dataclass(frozen=True)
class Ballot:
    day: int
    runoff: bool
    votes: tuple[ev.Vote, ...]
    peace: tuple[Seat, ...] = ()
    """The seats that voted for peace."""

    @property
    def tally(self) -> list[tuple[Seat, list[Seat]]]:
        """Each target with its voters, most votes first."""
        voters = defaultdict(list)
        for vote in self.votes:
            voters[vote.target].append(vote.voter)
        return sorted(voters.items(), key=lambda row: (-len(row[1]), row[0]))


@dataclass(frozen=True)
class Board:
    day: int
    phase: Phase | None
    round: int
    alive: tuple[Seat, ...]
    deaths: Mapping[Seat, ev.Death]
    dropped: Mapping[Seat, ev.DroppedOut]
    roles: Mapping[Seat, Role]
    """The roles as dealt, for the seats whose roles the events show."""
    centre: tuple[Role, ...]
    """The centre cards that the events show."""
    swap: ev.Swapped | None
    ballots: tuple[Ballot, ...]
    winner: Winner | None

    @property
    def present(self) -> tuple[Seat, ...]:
        """The living players who have not dropped out."""
        return tuple(seat for seat in self.alive if seat not in self.dropped)

    @property
    def cards(self) -> Mapping[Seat, Role]:
        """The roles after any swap that the events show. The final card decides the side."""
        if self.swap is None:
            return self.roles
        return {**self.roles, self.swap.seat: self.swap.role, self.swap.target: Role.THIEF}

    def has_won(self, seat: Seat) -> bool:
        """Whether the seat is among the winners. Only reliable on the board of the all-seeing view."""
        side = self.cards[seat].side
        if self.winner is Winner.VILLAGE and Role.WEREWOLF not in self.cards.values():
            return side is not Winner.TANNER
        return side is self.winner


def fold(size: int, events: Iterable[Event]) -> Board:
    day, phase, round_, winner = 0, None, 1, None
    deaths: dict[Seat, ev.Death] = {}
    dropped: dict[Seat, ev.DroppedOut] = {}
    centre: tuple[Role, ...] = ()
    swap = None
    roles: dict[Seat, Role] = {}
    ballots: dict[tuple[int, int, bool], list[ev.Vote | ev.PeaceVote]] = {}
    phase_count = 0
    for event in events:
        day = event.day
        match event:
            case ev.PhaseBegan():
                phase, round_, phase_count = event.phase, event.round, phase_count + 1
            case ev.Vote() | ev.PeaceVote():
                ballots.setdefault((phase_count, day, phase is Phase.RUNOFF), []).append(event)
            case ev.RoleDealt() | ev.RoleRevealed():
                roles[event.seat] = event.role
            case ev.PackMet():
                roles.update(dict.fromkeys(event.pack, Role.WEREWOLF))
            case ev.CardSeen():
                roles[event.target] = event.role
            case ev.Swapped():
                roles[event.target], swap = event.role, event
            case ev.CentreLaid() | ev.CentreSeen():
                centre = max(centre, event.cards, key=len)
            case ev.Executed() | ev.Killed() | ev.Shot():
                deaths.setdefault(event.seat, event)
            case ev.DroppedOut():
                dropped.setdefault(event.seat, event)
            case ev.GameEnded():
                winner = event.winner
    return Board(
        day=day,
        phase=phase,
        round=round_,
        alive=tuple(seat for seat in range(1, size + 1) if seat not in deaths),
        deaths=MappingProxyType(deaths),
        dropped=MappingProxyType(dropped),
        roles=MappingProxyType(roles),
        centre=centre,
        swap=swap,
        ballots=tuple(ballot_of(votes, runoff) for (_, _, runoff), votes in ballots.items()),
        winner=winner,
    )


def ballot_of(votes: Sequence[ev.Vote | ev.PeaceVote], runoff: bool) -> Ballot:
    against = tuple(vote for vote in votes if isinstance(vote, ev.Vote))
    return Ballot(votes[0].day, runoff, against, tuple(v.voter for v in votes if isinstance(v, ev.PeaceVote)))
