"""When a seat speaks in a speak-anytime phase."""

import random
import time
from collections import Counter
from dataclasses import replace

from wolfdesk.aiwolf.agent import OVER, SKIP, ReplyDeadline
from wolfdesk.aiwolf.live_packets import LiveInfo, LiveTalkSetting
from wolfdesk.game.roles import Role
from wolfdesk.library.aiwolf.packets import Talk


class SpeakTimer:
    """Lets a seat speak again once all the others have spoken, or after `pause` seconds at most."""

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
        self._max_talks = rules.max_count.per_agent
        self._phase = replace(start, limit=rules.duration / 1000) if rules.duration else start
        self._pause = min(pause, self._phase.limit / 4 / max(self._max_talks, 1))
        # A random start, since seats that all spoke at once would not have heard each other.
        self._due = start.opened + chance.random() * self._pause / 2
        living = (name for name, alive in info.status_map.items() if alive and name != info.agent)
        self._others = {name for name in living if not whisper or info.role_map.get(name) is Role.WEREWOLF}
        self._not_heard_from = set(self._others)
        self._talks = Counter[str]()
        self._over = False

    @property
    def wants_to_speak(self) -> bool:
        """Whether to send a line. With no talks or length left, even Over would be read as a vote."""
        length = self.info.remain_length
        spent = self.round > self._max_talks or (length is not None and length <= 0)
        echoed = self._talks[self.info.agent] >= self.round - 1
        in_time = self._phase.is_open and time.monotonic() < self._phase.cutoff
        return in_time and echoed and not (spent or self._over)

    @property
    def wait(self) -> float:
        return max(self._due - time.monotonic(), 0) if self._not_heard_from & self._others else 0

    def next_deadline(self) -> ReplyDeadline:
        """A deadline with an even share of the time left. It ends early, as a late talk cannot be undone."""
        now = time.monotonic()
        share = (self._phase.cutoff - now) / (self._max_talks - self.round + 1)
        return ReplyDeadline(now, share, self._phase.closed)

    def spoke(self, said: str) -> None:
        """Records that the seat has spoken. Skip means that nothing was sent."""
        self.round, self._over = self.round + (said != SKIP), said == OVER
        self._due, self._not_heard_from = time.monotonic() + self._pause, set(self._others)

    def hear(self, info: LiveInfo, talk: Talk | None) -> None:
        self.info = info
        if talk:
            self._talks[talk.agent] += 1
            self._not_heard_from.discard(talk.agent)
            if talk.text == OVER or self._talks[talk.agent] >= self._max_talks:
                self._others.discard(talk.agent)
