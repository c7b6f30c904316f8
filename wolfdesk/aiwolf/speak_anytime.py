"""When a seat speaks in a speak-anytime phase."""

import random
import time
from collections import Counter

from wolfdesk.aiwolf.agent import OVER, SKIP, ReplyDeadline
from wolfdesk.aiwolf.live_packets import LiveInfo, LiveTalkSetting
from wolfdesk.game.roles import Role
from wolfdesk.library.aiwolf.packets import Talk


class SpeakTimer:
    """It speaks again once the others have each had a say, or after a pause, so as to have news to answer."""

    def __init__(
        self,
        whisper: bool,
        rules: LiveTalkSetting,
        info: LiveInfo,
        start: ReplyDeadline,
        pause: float,
        chance: random.Random,
    ) -> None:
        self.whisper, self.info, self.round = whisper, info, 1
        self._most = rules.max_count.per_agent
        self._phase = ReplyDeadline(
            start.opened, rules.duration / 1000 if rules.duration else start.limit, start.shut
        )
        self._pause = min(pause, self._phase.limit / 4 / max(self._most, 1))
        # Seats that all began at once would none of them have heard another.
        self._due = start.opened + chance.random() * self._pause / 2
        living = (name for name, alive in info.status_map.items() if alive and name != info.agent)
        self._others = {name for name in living if not whisper or info.role_map.get(name) is Role.WEREWOLF}
        self._unanswered = set(self._others)
        self._talks = Counter[str]()
        self._over = False

    @property
    def wants_to_speak(self) -> bool:
        """Not even Over once its talks or length are spent: the server would read that as its next vote."""
        length = self.info.remain_length
        spent = self.round > self._most or (length is not None and length <= 0)
        echoed = self._talks[self.info.agent] >= self.round - 1
        in_time = self._phase.is_open and time.monotonic() < self._phase.deadline
        return in_time and echoed and not (spent or self._over)

    @property
    def wait(self) -> float:
        return max(self._due - time.monotonic(), 0) if self._unanswered & self._others else 0

    def window(self) -> ReplyDeadline:
        """A speech's share of the time left, which stops short of the phase's end: a talk is final."""
        now = time.monotonic()
        return ReplyDeadline(
            now, (self._phase.deadline - now) / (self._most - self.round + 1), self._phase.shut
        )

    def spoke(self, said: str) -> None:
        """A Skip here is a talk that never went out."""
        self.round, self._over = self.round + (said != SKIP), said == OVER
        self._due, self._unanswered = time.monotonic() + self._pause, set(self._others)

    def hear(self, info: LiveInfo, talk: Talk | None) -> None:
        self.info = info
        if talk:
            self._talks[talk.agent] += 1
            self._unanswered.discard(talk.agent)
            if talk.text == OVER or self._talks[talk.agent] >= self._most:
                self._others.discard(talk.agent)
