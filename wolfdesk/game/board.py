"""The state of the table, folded from events. It runs no rules, so it also takes games that break ours."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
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
    deaths: Mapping[Seat, ev.Executed | ev.Killed]
    roles: Mapping[Seat, Role]
    """Only those that the events show."""
    ballots: tuple[Ballot, ...]
    winner: Winner | None


def fold(size: int, events: Iterable[Event]) -> Board:
    day, phase, round_, winner = 0, None, 1, None
    deaths: dict[Seat, ev.Executed | ev.Killed] = {}
    roles: dict[Seat, Role] = {}
    ballots: dict[tuple[int, int, bool], list[ev.Vote]] = {}
    phases = 0
    for event in events:
        day = event.day
        match event:
            case ev.PhaseBegan():
                phase, round_, phases = event.phase, event.round, phases + 1
            case ev.Vote():
                ballots.setdefault((phases, day, phase is Phase.RUNOFF), []).append(event)
            case ev.RoleDealt() | ev.RoleRevealed():
                roles[event.seat] = event.role
            case ev.PackMet():
                roles.update(dict.fromkeys(event.pack, Role.WEREWOLF))
            case ev.Executed() | ev.Killed():
                deaths.setdefault(event.seat, event)
            case ev.GameEnded():
                winner = event.winner
    return Board(
        day=day,
        phase=phase,
        round=round_,
        alive=tuple(seat for seat in range(1, size + 1) if seat not in deaths),
        deaths=MappingProxyType(deaths),
        roles=MappingProxyType(roles),
        ballots=tuple(Ballot(when, runoff, tuple(votes)) for (_, when, runoff), votes in ballots.items()),
        winner=winner,
    )
