"""Helpers for the benchmarks that call a model's backend themselves."""

import asyncio
from collections.abc import Awaitable, Iterable, Sequence
from typing import TypeVar

from wolfdesk.inference.backend import Backend, Prompt, Scores

T = TypeVar("T")


class BackendWrapper:
    """Passes calls on to another backend. A subclass adds `generate`, and overrides what it measures."""

    def __init__(self, backend: Backend) -> None:
        self._backend, self.context = backend, backend.context

    async def score(self, prompt: Prompt, options: Sequence[str]) -> Scores:
        return await self._backend.score(prompt, options)

    def count(self, prompt: Prompt) -> int:
        return self._backend.count(prompt)

    def defuse(self, text: str) -> str:
        return self._backend.defuse(text)

    def release(self, owner: str) -> None:
        self._backend.release(owner)


async def together(calls: Iterable[Awaitable[T]]) -> tuple[T, ...]:
    """Awaits the calls concurrently, so that a backend can batch them. A failure cancels the rest."""
    tasks = [asyncio.ensure_future(call) for call in calls]
    try:
        return tuple(await asyncio.gather(*tasks))
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
