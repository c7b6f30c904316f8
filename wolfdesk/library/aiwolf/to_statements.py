"""The statements in a contest's talk, whether that is protocol or plain speech."""

import re
from contextlib import suppress

from wolfdesk.game.events import Death, PhaseBegan, Speech
from wolfdesk.game.roles import Seat
from wolfdesk.game.statements import Statement
from wolfdesk.game.view import Header, View
from wolfdesk.language import protocol
from wolfdesk.language.reader.speech import heard
from wolfdesk.library.aiwolf.numbering import renumbered
from wolfdesk.library.codec import MalformedError
from wolfdesk.reasoning.ledger import ledger

_PROTOCOL = re.compile(r"\s*(?:Agent\[?\d+\]?\s+)?[A-Z]{2,}\b")
"""The start of a line in the protocol. Only capitals count, since "Peace" and "over" are English too."""


class StatementReader:
    """Reads lines as protocol or else as speech. For speed, it keeps only what the reader needs."""

    def __init__(self, header: Header) -> None:
        self._header = header
        self._deaths: tuple[Death, ...] = ()
        self._claims: tuple[Speech, ...] = ()
        self._phase: tuple[PhaseBegan, ...] = ()
        self._last: tuple[Speech, ...] = ()

    def statements(self, speaker: Seat, text: str) -> tuple[Statement, ...]:
        text = renumbered(text, self._header.names)
        if _PROTOCOL.match(text):
            with suppress(protocol.ProtocolError):
                return self._formal(speaker, text)
        events = (*self._claims, *self._deaths, *self._phase, *self._last)
        return heard(View(self._header, events), speaker, text)

    def note_phase(self, began: PhaseBegan) -> None:
        if began.round == 1:
            self._phase, self._last = (began,), ()

    def note_speech(self, speech: Speech) -> None:
        if speech.text:
            self._last = (Speech(speech.day, speech.speaker, speech.text),)
        if speech.statements:
            speeches = (*self._claims, speech)
            book = ledger(View(self._header, speeches))
            standing = {claim.line for claim in book.claims} | {result.line for result in book.results}
            self._claims = tuple(speeches[line.event] for line in sorted(standing))

    def note_death(self, death: Death) -> None:
        if all(death.seat != earlier.seat for earlier in self._deaths):
            self._deaths += (death,)

    def _formal(self, speaker: Seat, text: str) -> tuple[Statement, ...]:
        try:
            statement = protocol.parse(text, speaker)
        except protocol.TooDeepError as error:
            raise MalformedError("library.invalid", problem=error.message) from error
        return (statement,) if protocol.seats_named(statement) <= set(self._header.seats) else ()
