"""The state of play, computed from events. No rules are run, so imported games with other rules work too."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType

from wolfdesk.game import events as ev
from wolfdesk.game.events import Event, Phase
from wolfdesk.game.roles import Instead, Role, Seat, Target, Winner


@dataclass(frozen=True)
class Ballot:
    day: int
    runoff: bool
    votes: tuple[ev.Vote, ...]
    peace: tuple[Seat, ...] = ()
    """The seats that voted for peace."""
    sheriff: Seat | None = None

    def count(self, voters: Sequence[Seat]) -> float:
        """The votes that these voters have between them. The sheriff has one and a half."""
        return len(voters) + 0.5 * (self.sheriff in voters)

    @property
    def tally(self) -> list[tuple[Seat, list[Seat]]]:
        """Each target with its voters, most votes first."""
        voters = defaultdict(list)
        for vote in self.votes:
            voters[vote.target].append(vote.voter)
        return sorted(voters.items(), key=lambda row: (-self.count(row[1]), row[0]))

    @property
    def standings(self) -> list[tuple[Target, Sequence[Seat], float]]:
        """Each target, peace included, with its voters and votes. Peace sorts last in a tie, as it loses."""
        rows: list[tuple[Target, Sequence[Seat]]] = [*self.tally, (Instead.PEACE, self.peace)]
        counted = ((target, voters, self.count(voters)) for target, voters in rows if voters)
        return sorted(counted, key=lambda row: -row[2])

    @property
    def leaders(self) -> list[Seat]:
        """The players with the most votes, in seat order."""
        tally = self.tally
        return [seat for seat, voters in tally if self.count(voters) == self.count(tally[0][1])]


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
    sheriff: Seat | None
    aiming: Seat | None
    """A dead hunter who has yet to shoot."""

    def may_still_act(self, seat: Seat | None) -> bool:
        """Whether the seat is alive, or has a shot or an heir to choose, in a game that is not over."""
        return seat is not None and not self.winner and seat in (*self.alive, self.aiming, self.sheriff)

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
        if self.winner is Winner.VILLAGE and not any(card.is_werewolf for card in self.cards.values()):
            return side is not Winner.TANNER
        return side is self.winner


def fold(size: int, events: Iterable[Event]) -> Board:
    day, phase, round_, winner = 0, None, 1, None
    deaths: dict[Seat, ev.Death] = {}
    dropped: dict[Seat, ev.DroppedOut] = {}
    centre: tuple[Role, ...] = ()
    swap = sheriff = aiming = None
    roles: dict[Seat, Role] = {}
    ballots: dict[tuple[int, int, bool, Seat | None], list[ev.Vote | ev.PeaceVote]] = {}
    phase_count = 0
    for event in events:
        day = event.day
        match event:
            case ev.PhaseBegan():
                phase, round_, phase_count = event.phase, event.round, phase_count + 1
            case ev.Vote() | ev.PeaceVote():
                ballots.setdefault((phase_count, day, phase is Phase.RUNOFF, sheriff), []).append(event)
            case ev.RoleDealt() | ev.RoleRevealed():
                roles[event.seat] = event.role
            case ev.PackMet() | ev.PackSeen():
                roles |= {seat: Role.WEREWOLF for seat in event.pack if seat not in roles}
            case ev.AlliesMet():
                roles |= dict.fromkeys(event.seats, event.role)
            case ev.TookAim():
                roles[event.seat], aiming = event.role, event.seat
            case ev.HeldFire():
                aiming = None
            case ev.SheriffElected():
                sheriff = event.seat
            case ev.HeirNamed():
                sheriff = event.target
            case ev.CardSeen():
                roles[event.target] = event.role
            case ev.Swapped():
                roles[event.target], swap = event.role, event
            case ev.CentreLaid() | ev.CentreSeen():
                centre = max(centre, event.cards, key=len)
            case ev.Executed() | ev.Killed() | ev.Shot() | ev.TakenAlong():
                deaths.setdefault(event.seat, event)
                aiming = None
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
        ballots=tuple(ballot_of(votes, *key[2:]) for key, votes in ballots.items()),
        winner=winner,
        sheriff=sheriff,
        aiming=aiming,
    )


def ballot_of(votes: Sequence[ev.Vote | ev.PeaceVote], runoff: bool, sheriff: Seat | None) -> Ballot:
    against = tuple(vote for vote in votes if isinstance(vote, ev.Vote))
    peace = tuple(vote.voter for vote in votes if isinstance(vote, ev.PeaceVote))
    return Ballot(votes[0].day, runoff, against, peace, sheriff)
