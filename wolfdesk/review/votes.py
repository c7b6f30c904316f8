"""Each vote, beside what the voter's seat could have known when it was cast."""

from collections.abc import Iterator
from dataclasses import dataclass

from wolfdesk.game import events as ev
from wolfdesk.game.roles import Instead, Seat, Target
from wolfdesk.review.hindsight import Hindsight

_CLEAR_GAP = 0.2


@dataclass(frozen=True)
class ReviewedVote:
    """The chances are the voter's, of being a werewolf or a fox. For peace, of there being no werewolf."""

    index: int
    day: int
    runoff: bool
    voter: Seat
    target: Target
    chance: float
    likeliest: Target
    likeliest_chance: float
    is_villager: bool
    hit: bool

    @property
    def overlooked(self) -> bool:
        """Whether a village-side voter passed over a candidate who was clearly likelier."""
        return self.is_villager and self.likeliest_chance - self.chance >= _CLEAR_GAP


def reviewed_votes(game: Hindsight) -> Iterator[ReviewedVote]:
    for placed in game.ballots:
        for index, vote in placed.votes.items():
            # Votes are cast together, so none of them is evidence for another.
            chances = game.chances(vote.voter, placed.start).quarry
            target = target_of(vote)
            peace = [Instead.PEACE] * game.record.header.village.one_night
            options = (target, *(seat for seat in placed.candidates if seat != vote.voter), *peace)
            likeliest = max(options, key=chances.__getitem__)
            yield ReviewedVote(
                index,
                vote.day,
                placed.ballot.runoff,
                vote.voter,
                target,
                chances[target],
                likeliest,
                chances[likeliest],
                game.is_villager(vote.voter),
                game.is_quarry(target),
            )


def target_of(vote: ev.Vote | ev.PeaceVote) -> Target:
    return vote.target if isinstance(vote, ev.Vote) else Instead.PEACE
