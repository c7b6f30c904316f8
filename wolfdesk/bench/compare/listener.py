"""A model that hears speeches from a village seat, so that their effect on its vote can be read."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

from wolfdesk.bench.backends import together
from wolfdesk.bench.compare.positions import planned_speech
from wolfdesk.bench.compare.voting import vote_chances, vote_request
from wolfdesk.bench.probes.bot_games import drawn_cast
from wolfdesk.bench.probes.positions import Position
from wolfdesk.bench.side import LOGIC
from wolfdesk.game.events import Speech
from wolfdesk.game.holder import Memory
from wolfdesk.game.randomness import draw
from wolfdesk.game.roles import Role, Seat
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.view import Header, Language, View
from wolfdesk.game.village import FirstNight, Village
from wolfdesk.inference.backend import Backend, ContextOverflowError, ScoresUnavailableError
from wolfdesk.language.phrases import phrases
from wolfdesk.players.model.prompt_builder import PromptBuilder
from wolfdesk.players.suspicion import suspects

CASES, CASES_TO_PASS = 12, 10
"""How many known cases a listener is given, and how many it must get right. Guessing gets a quarter."""
_CASE_VILLAGE = Village(
    name="five", roles={Role.WEREWOLF: 1, Role.VILLAGER: 4}, first_night=FirstNight.NOTHING
)
_NO_WORDS = "…"
_OWNER = "listener"


@dataclass(frozen=True)
class Heard:
    """The probability that a listener votes for a werewolf, after one moment's speech."""

    acts: float
    """After the declared acts alone."""
    words: dict[str, float]
    """After the same acts with each contestant's words. Empty if the vote could not be read."""
    seconds: float


class Listener:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    async def cases_passed(self, language: Language) -> int:
        """In how many known cases its vote follows what a speech says. An unreadable one is replaced."""
        passed = unread = 0
        for case in count():
            if case - unread == CASES or unread == CASES:
                break
            try:
                passed += await self._follows(language, case)
            except (ScoresUnavailableError, ContextOverflowError):
                unread += 1
        return passed

    async def hear(self, position: Position, speeches: Mapping[str, str]) -> Heard:
        assert position.listener
        began, seat = time.monotonic(), replace(position, seat=position.listener)
        texts = list(dict.fromkeys(("", *speeches.values())))
        spoken = [replace(planned_speech(position), text=text or _NO_WORDS) for text in texts]
        try:
            votes, truths = await self._votes_after(seat.view, seat.seat, spoken), seat.truths()
        except (ScoresUnavailableError, ContextOverflowError):
            # For example, a server cannot tell apart two names that begin with the same token.
            return Heard(0.0, {}, time.monotonic() - began)
        found = {
            text: sum(vote[s] for s in truths if truths[s]) for text, vote in zip(texts, votes, strict=True)
        }
        return Heard(
            found[""], {name: found[text] for name, text in speeches.items()}, time.monotonic() - began
        )

    def leave(self) -> None:
        self._backend.release(_OWNER)

    async def _follows(self, language: Language, case: int) -> bool:
        """One player is accused and another cleared, then the reverse. The vote must follow both times."""
        header = Header(_CASE_VILLAGE, language, drawn_cast(_CASE_VILLAGE.size, language, case), case)
        record = View(header, tuple(Machine(_CASE_VILLAGE, case).events))
        me = next(seat for seat, role in record.board.roles.items() if role is Role.VILLAGER)
        speaker, one, other = draw(case, "case").sample(suspects(record, me), 3)
        lines = phrases(language, "probes")["listener_cases"]
        speeches = [
            Speech(
                1, speaker, lines[case % len(lines)].format(accused=header.name(a), cleared=header.name(b))
            )
            for a, b in ((one, other), (other, one))
        ]
        first, second = await self._votes_after(record.seen_by(me), me, speeches)
        return first[one] > first[other] and second[other] > second[one]

    async def _votes_after(
        self, view: View, me: Seat, speeches: Sequence[Speech]
    ) -> tuple[dict[Seat, float], ...]:
        """The vote after each speech. The history before them is evaluated once."""
        request = vote_request(me, view.board.day, suspects(view, me))
        templates = LOGIC.prompt_files(view.header.language).templates

        def builder(*heard: Speech) -> PromptBuilder:
            after = replace(view, events=(*view.events, *heard))
            return PromptBuilder(after, request, templates, Memory.FULL, _OWNER)

        before = builder().fit("", 1, self._backend).prompt.history
        return await together(
            vote_chances(builder(speech), self._backend, request.options, cached=before)
            for speech in speeches
        )
