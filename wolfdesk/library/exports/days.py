"""The part of a game that an export covers."""

import re
from dataclasses import dataclass
from typing import Self

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.game.view import View

_TYPED = re.compile(r"(\d{1,3})?\s*([-–−~〜ー]|\.\.)?\s*(\d{1,3})?")


@dataclass(frozen=True)
class Days:
    """A range of days, both ends included. Day 0 is the deal and first night. A night follows its day."""

    first: int = 0
    last: int | None = None

    @classmethod
    def parse(cls, typed: str) -> Self:
        found = _TYPED.fullmatch(fold(typed))
        first, dash, last = found.groups() if found else (None, None, None)
        if not (first or last) or (last and not dash) or (first and last and int(first) > int(last)):
            raise WolfdeskError("library.bad_days", typed=typed[:40])
        last = last if dash else first
        return cls(int(first or 0), int(last) if last else None)

    def __contains__(self, day: int) -> bool:
        return self.first <= day and (self.last is None or day <= self.last)

    def until_last(self, view: View) -> View:
        """The game as it stood when the last of these days was over."""
        return view.after(sum(self.last is None or event.day <= self.last for event in view.events))


EVERY_DAY = Days()
