"""The states kept between requests. Any of them may be dropped at any time, at the cost of time alone."""

from collections.abc import Callable, Sequence

from wolfdesk.errors import WolfdeskError
from wolfdesk.inference.chat import Encoded
from wolfdesk.inference.machine import amount
from wolfdesk.inference.network import Network, State

_SHARED_KEPT = 4


class Snapshots:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._owned: dict[str, State] = {}
        self._shared: list[State] = []
        self.budget = 0
        """The bytes that kept states and the one in use may take together."""

    @property
    def size(self) -> int:
        return sum(state.size for state in self._states())

    def resume(self, prompt: Encoded, owner: str, reply: int, check: Callable[[], None]) -> tuple[State, int]:
        """A state of the caller's own, short of the prompt's end, and how many of its tokens were kept.

        It reaches the end of the history, and is kept there and at the end of the shared text.
        """
        working = self._network.state_size(len(prompt.ids) + reply)
        if working > self.budget:
            raise WolfdeskError(
                f"A prompt of {len(prompt.ids):,} tokens needs {amount(working)} of cache, and "
                f"{amount(self.budget)} of memory is left. Lower the model's context in models.toml."
            )
        found = self._longest(prompt.ids[:-1])
        state = found.copy() if found else self._network.start()
        kept = len(state.ids)
        self._shrink(self.budget - working, owner)
        if kept < prompt.shared:
            self._network.prefill(state, prompt.ids[kept : prompt.shared], check)
            self._shared = [*self._shared, state.copy()][-_SHARED_KEPT:]
        if len(state.ids) <= prompt.history:
            self._network.prefill(state, prompt.ids[len(state.ids) : prompt.history], check)
            self.release(owner)
            if prompt.history > prompt.shared:
                self._owned[owner] = state.copy()
        self._shrink(self.budget - working, owner)
        return state, kept

    def release(self, owner: str) -> None:
        self._owned.pop(owner, None)

    def clear(self) -> None:
        self._owned.clear()
        self._shared.clear()

    def _states(self) -> list[State]:
        return [*self._shared, *self._owned.values()]

    def _longest(self, ids: Sequence[int]) -> State | None:
        fitting = (state for state in self._states() if state.ids == ids[: len(state.ids)])
        return max(fitting, key=lambda state: len(state.ids), default=None)

    def _shrink(self, room: int, asking: str) -> None:
        # Owners take turns, so the one served last is needed latest. Dropping the oldest always misses.
        for owner in [*(other for other in reversed(self._owned) if other != asking), asking]:
            if self.size <= room:
                return
            self.release(owner)
        while self._shared and self.size > room:
            del self._shared[0]
