"""A person who plays in the terminal."""

import asyncio
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TextIO

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.input.typeahead import clear_typeahead
from prompt_toolkit.output import create_output

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.game.requests import Choose, Request
from wolfdesk.game.statements import Sentence
from wolfdesk.game.view import View
from wolfdesk.library.safe_text import plain
from wolfdesk.players.person import PersonInterface
from wolfdesk.players.player import Reply

_CORRECTION = re.compile(r"(.*?)(?:^|\s)[/／][aａ][sｓ](?:\s+(.*))?", re.IGNORECASE | re.DOTALL)
_COMMAND = re.compile(r"/[a-z]+")


class LeftError(Exception):
    """The person quit, or their input ended."""


class KeyboardPlayer:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    async def reply(self, view: View, request: Request, say: Callable[[str], None]) -> Reply:
        desk, kept = PersonInterface(view, request.seat), ""
        options = desk.options(request) if isinstance(request, Choose) else ""
        if sys.stdin.isatty():
            self._forget_stray_keys()
        self.tell(desk.question(request), options)
        while True:
            if isinstance(request, Choose):
                typed = await self.ask("> ")
            else:
                offers = _Offers(
                    desk, request, [view.header.name(s) for s in view.board.alive if s != request.seat]
                )
                typed = await self.ask("> ", kept, offers, lambda text: _preview(desk, text))
            try:
                if _COMMAND.fullmatch(command := fold(typed)) and command != "/as":
                    self._obey(desk, command)
                elif isinstance(request, Choose):
                    return Reply(desk.target(request, typed))
                else:
                    text, correction = _parted(desk, typed)
                    reply = desk.speech(text, correction)
                    self.tell(_preview(desk, typed))
                    return reply
            except WolfdeskError as error:
                self.tell(str(error))
                kept = typed

    def leave(self) -> None:
        pass

    def tell(self, *lines: str) -> None:
        print(*map(plain, filter(None, lines)), sep="\n", file=self._stream, flush=True)

    async def ask(
        self,
        prompt: str,
        kept: str = "",
        offers: Completer | None = None,
        preview: Callable[[str], str] | None = None,
    ) -> str:
        if not sys.stdin.isatty():
            await asyncio.sleep(0)  # The other voters start before this blocks.
            return _piped_line()
        session = self._session
        session.completer = offers
        session.bottom_toolbar = preview and (lambda: plain(preview(session.default_buffer.text)))
        try:
            return await session.prompt_async(prompt, default=kept)
        except (EOFError, KeyboardInterrupt):
            raise LeftError from None

    @cached_property
    def _session(self) -> PromptSession[str]:
        return PromptSession(output=create_output(self._stream), complete_while_typing=False)

    def _forget_stray_keys(self) -> None:
        """An Enter that was pressed while the others spoke would pass this turn."""
        keys = self._session.input
        with keys.raw_mode():
            while keys.read_keys():
                pass
        clear_typeahead(keys)

    def _obey(self, desk: PersonInterface, command: str) -> None:
        match command:
            case "/quit":
                raise LeftError
            case "/hint":
                self.tell(*desk.hint())
            case "/role":
                self.tell(*desk.role_card())
            case _:
                self.tell(desk.say("help" if command == "/help" else "unknown_command"))


class _Offers(Completer):
    def __init__(self, desk: PersonInterface, request: Request, names: Sequence[str]) -> None:
        self._desk = desk
        self._request = request
        self._names = names

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        if address := re.search(r"[@＠](\w*)$", document.text_before_cursor):
            names = (name for name in self._names if fold(name).startswith(fold(address[1])))
            yield from (Completion(f"{name} ", -len(address[1])) for name in names)
        else:
            yield from (
                Completion(self._desk.wording(claim)) for claim in self._desk.quick_claims(self._request)
            )


def _piped_line() -> str:
    try:
        line = sys.stdin.readline()
    except UnicodeDecodeError as error:
        raise WolfdeskError("cli.input_not_utf8") from error
    if not line:
        raise LeftError
    return line.rstrip("\r\n")


def _parted(desk: PersonInterface, typed: str) -> tuple[str, tuple[Sentence, ...] | None]:
    """The words, and what they are to be recorded as claiming if the person says so."""
    if not (parts := _CORRECTION.fullmatch(typed)):
        return typed, None
    correction = desk.reading(parts[2] or "")
    if parts[2] and not correction:
        raise WolfdeskError("players.already_worded", text=desk.say("not_a_claim"))
    return parts[1], correction


def _preview(desk: PersonInterface, typed: str) -> str:
    try:
        text, correction = _parted(desk, typed)
        desk.speech(text)
    except WolfdeskError as error:
        return str(error)
    claims = desk.reading(text) if correction is None else correction
    return desk.say("read_as", claims=" ".join(map(desk.wording, claims)) or desk.say("no_claims"))
