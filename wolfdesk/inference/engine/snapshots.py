"""The KV states kept between requests: one for each owner, and a few for the latest shared texts.

A request runs on a copy of the longest kept state whose token ids begin its prompt. States are never trimmed,
so a rewritten history starts again from the shared text. Dropping a state costs only time.

An owner may also have a bookmark: a state part of the way into a cue, for the one request that repeats it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from wolfdesk.inference.backend import Usage
from wolfdesk.inference.engine.caches import CacheState
from wolfdesk.inference.engine.chat_template import Encoded
from wolfdesk.inference.engine.network import Network

_SHARED_KEPT = 4
_GROWTH_STEP = 256
"""A cache takes memory for this many tokens at a time."""


@dataclass(eq=False)
class Feed:
    """Tokens to evaluate on a state without computing logits. Passes take them from the front."""

    state: CacheState
    ids: list[int]
    leaves: int = 0
    """For a cue, the most tokens that may be left to the pass that gives logits. At least one is."""

    @property
    def unread(self) -> int:
        return len(self.ids) - bool(self.leaves) if len(self.ids) > self.leaves else 0


class Snapshots:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._owned: dict[str, CacheState] = {}
        self._shared: list[CacheState] = []
        self._bookmarks: dict[str, CacheState] = {}
        self._turns: dict[str, int] = {}
        self.ahead: dict[str, Usage] = {}
        """The idle work spent on each owner since its last request."""
        self.budget = 0
        """The bytes that kept states and those in use may take together."""

    @property
    def size(self) -> int:
        return sum(state.size for state in (*self._states(), *self._bookmarks.values()))

    @property
    def owners(self) -> int:
        return len(self._owned)

    def room_for(self, tokens: int) -> int:
        """The most bytes that a state of this length takes."""
        return self._network.state_size(tokens + _GROWTH_STEP)

    def growth(self, prompt: Encoded, owner: str) -> int:
        """The most bytes that `size` grows by when the owner's state reaches the end of this history."""
        own = self._owned.get(owner)
        if own and own.ids == prompt.ids[: prompt.history]:
            return 0
        shared = self.room_for(prompt.shared) if self.held(prompt) < prompt.shared else 0
        return shared + max(0, self.room_for(prompt.history) - (own.size if own else 0))

    def held(self, prompt: Encoded) -> int:
        """The number of the prompt's tokens that a kept state already covers."""
        found = self._longest(prompt.ids[: prompt.history])
        return len(found.ids) if found else 0

    def is_past(self, prompt: Encoded, owner: str) -> bool:
        """Whether the owner's state already extends beyond the end of this history."""
        ids = self._owned[owner].ids if owner in self._owned else []
        return len(ids) > prompt.history and ids[: prompt.history] == prompt.ids[: prompt.history]

    def advance(self, prompt: Encoded, owner: str) -> Feed | None:
        """The next tokens to evaluate, or None once the owner's state is at the end of the history.

        That state grows in place, so a feed that is only partly evaluated is not wasted.
        """
        state = self._longest(prompt.ids[: prompt.history], self._owned.get(owner))
        if state is None:
            state = self._network.start()
        elif state is not self._owned.get(owner):
            state = state.copy()
        self._owned.pop(owner, None)
        self._owned[owner] = state
        done = len(state.ids)
        if 0 < done == prompt.shared:
            same = next((each for each in self._shared if each.ids == state.ids), None) or state.copy()
            self._shared = [*(each for each in self._shared if each is not same), same][-_SHARED_KEPT:]
        stop = prompt.shared if done < prompt.shared else prompt.history
        if done >= stop:
            return None
        self._bookmarks.pop(owner, None)
        return Feed(state, prompt.ids[done:stop])

    def lend(self, prompt: Encoded, owner: str) -> CacheState:
        """A state that the caller may extend. Call it once `advance` has returned None."""
        state = self._owned[owner].copy() if prompt.history > prompt.shared else self._owned.pop(owner)
        ids = self._bookmarks[owner].ids if owner in self._bookmarks else []
        is_repeated = len(state.ids) < len(ids) < len(prompt.ids) and ids == prompt.ids[: len(ids)]
        return self._bookmarks.pop(owner) if is_repeated else state

    def bookmark(self, state: CacheState, owner: str) -> None:
        self._bookmarks[owner] = state.copy()

    def expect(self, owner: str, turns: int) -> None:
        self._turns[owner] = turns

    def release(self, owner: str) -> None:
        for table in (self._owned, self._bookmarks, self._turns, self.ahead):
            table.pop(owner, None)

    def release_unexpected(self) -> None:
        """Release the owners that no running game expects. The shared text stays for the next game."""
        for owner in {*self._owned, *self._bookmarks, *self.ahead} - self._turns.keys():
            self.release(owner)

    def clear(self) -> None:
        self._owned.clear()
        self._shared.clear()
        self._bookmarks.clear()
        self.ahead.clear()

    def evict(self, wanted: int, asking: str) -> None:
        """Drop other owners' states until `wanted` bytes are free, or none is left."""
        self._drop(self._needed_last(asking), wanted)

    def make_room(self, wanted: int, asking: str) -> None:
        """Like `evict`, but go on to drop the asking owner's state and then the shared ones."""
        self._drop([*self._needed_last(asking), asking], wanted)
        while self._shared and self.size + wanted > self.budget:
            del self._shared[0]

    def offer_room(self, wanted: int, asking: str) -> bool:
        """Free `wanted` bytes by dropping only owners needed after `asking`. If impossible, return False."""
        later = [owner for owner in self._needed_last(asking) if self._due(owner) > self._due(asking)]
        possible = self.size - sum(self._owned[owner].size for owner in later) + wanted <= self.budget
        if possible:
            self._drop(later, wanted)
        return possible

    def _drop(self, owners: Sequence[str], wanted: int) -> None:
        if self.size + wanted > self.budget:
            self._bookmarks.clear()
        for owner in owners:
            if self.size + wanted <= self.budget:
                return
            self._owned.pop(owner, None)

    def _needed_last(self, but: str) -> list[str]:
        # Owners take turns, so in a tie the most recently served one is the last to be needed again.
        return sorted((owner for owner in self._owned if owner != but), key=self._due)[::-1]

    def _due(self, owner: str) -> float:
        return self._turns.get(owner, math.inf)

    def _states(self) -> list[CacheState]:
        return [*self._shared, *self._owned.values()]

    def _longest(self, ids: Sequence[int], preferred: CacheState | None = None) -> CacheState | None:
        states = sorted(self._states(), key=lambda state: (len(state.ids), state is preferred), reverse=True)
        return next((state for state in states if state.ids == ids[: len(state.ids)]), None)
