"""Limiting the requests open on a server, since one that waits in the server's queue could time out."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class Slots:
    def __init__(self, count: int = 1) -> None:
        self.count = count
        self.shared_tokens: int | None = None
        """The tokens that open requests may hold in all, once the slots are known to share one context."""
        self._open: list[int] = []
        self._queue = asyncio.Lock()
        self._freed = asyncio.Event()

    @asynccontextmanager
    async def take(self, tokens: int) -> AsyncIterator[None]:
        """Waits for a slot, in order of arrival. A request for more tokens than there are runs alone."""
        async with self._queue:
            while self._open and not self._has_room(tokens):
                self._freed.clear()
                await self._freed.wait()
            self._open.append(tokens)
        try:
            yield
        finally:
            self._open.remove(tokens)
            self._freed.set()

    def _has_room(self, tokens: int) -> bool:
        fits = self.shared_tokens is None or sum(self._open) + tokens <= self.shared_tokens
        return fits and len(self._open) < self.count
