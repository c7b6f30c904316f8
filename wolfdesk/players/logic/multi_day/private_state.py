"""A seat's private knowledge, belief and play style in a multi-day game."""

from functools import cached_property

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.events import Phase
from wolfdesk.game.randomness import draw
from wolfdesk.game.requests import Request
from wolfdesk.game.roles import Seat, Species, Winner
from wolfdesk.game.view import View
from wolfdesk.players.logic.multi_day.belief import Belief, exposures
from wolfdesk.players.logic.multi_day.public_state import MultiDayPublicState
from wolfdesk.players.logic.multi_day.style import style_of
from wolfdesk.players.logic.state import PrivateState
from wolfdesk.reasoning.deal_table import Camp
from wolfdesk.reasoning.facts import facts
from wolfdesk.reasoning.truth import survivors, true_reports

_SURE_OF_MAJORITY = 0.8
_WORTH_JOINING = 0.25
_PROBABLY = 0.5


class MultiDayPrivateState(PrivateState[MultiDayPublicState]):
    def __init__(self, seed: int, view: View, request: Request) -> None:
        super().__init__(seed, view, request, MultiDayPublicState)
        self.hostile = self.role.side is Winner.WEREWOLVES
        self.bluffs = self.role.side is not Winner.VILLAGE
        self.style = style_of(seed, self.seat, self.role)
        self.pack = next((e.pack for e in self.view.events if isinstance(e, ev.PackMet | ev.PackSeen)), ())
        """The werewolves, dead ones included. Empty unless the seat knows them."""
        self._seed = seed

    @cached_property
    def belief(self) -> Belief:
        return self.public.believing(facts(self.view))

    def werewolf_chance(self, seat: Seat) -> float:
        return self.belief.werewolf[seat]

    @cached_property
    def whims(self) -> dict[Seat, float]:
        """A tie-breaker from 0 to 1 for each seat, fixed for the day so that speeches agree."""
        chance = draw(self._seed, "whims", self.request.day, self.request.phase is Phase.NIGHT, self.seat)
        return {seat: chance.random() for seat in self.ledger.seats}

    @cached_property
    def results(self) -> list[st.Divined | st.Identified]:
        """The seat's true results, in order."""
        return [said for said in true_reports(self.view) if isinstance(said, st.Divined | st.Identified)]

    @cached_property
    def fox(self) -> Seat | None:
        """A player who survived the pack's attack, and is probably a fox."""
        return next((seat for seat in survivors(self.view) if self.belief.fox[seat] > _PROBABLY), None)

    @cached_property
    def is_cornered(self) -> bool:
        """Whether the seat looks likely to be executed today."""
        if self.request.phase in (Phase.DEFENCE, Phase.LAST_WORDS):
            return True
        against = {seat: len(accusers) for seat, accusers in self.public.accusers.items()}
        # Mere suspicions may pass, but a player who has promised a vote may not speak again.
        urgent = self.must_decide or any(map(self.ledger.stated_vote, self.public.accusers[self.seat]))
        if self.on_open_floor and self.public.view.speeches_left > len(against) and not self.is_closing:
            # Each new accuser gives the seat another turn, so it can wait until the votes really gather.
            urgent = sum(self.ledger.stated_vote(seat) == self.seat for seat in against) > 1
        enough = max(2, len(against) // 4) if urgent else max(3, len(against) // 3)
        return against[self.seat] >= max(enough, *against.values())

    @property
    def is_called_black(self) -> bool:
        return bool(self.public.results_on(self.seat, Species.WEREWOLF))

    @cached_property
    def holds_majority(self) -> bool:
        """Whether the werewolves' side should drop its cover and outvote the village (a power play).

        Starting one takes near certainty. Joining a werewolf who has begun takes a fair chance of a tie.
        """
        alive, village = self.ledger.alive, self.ledger.village
        if not (self.hostile and self.request.day) or 2 * village.on_side(Winner.WEREWOLVES) < len(alive):
            return False
        exposing = [seat for seat, _ in exposures(self.ledger)]
        begun = any(
            seat in self.public.others and seat in (self.pack or alive) and seat not in exposing
            for seat in self.public.open_werewolves
        )
        side = self.belief.among(Camp.HOSTILE, alive)
        if begun:
            return self.belief.chance(2 * side >= len(alive)) >= _WORTH_JOINING
        return self.belief.chance(2 * side > len(alive)) >= _SURE_OF_MAJORITY
