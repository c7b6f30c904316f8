"""A person who plays in the terminal."""

import asyncio
import re
import select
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
from wolfdesk.game.events import PUBLIC
from wolfdesk.game.requests import Choose, Request, Speak
from wolfdesk.game.statements import Sentence, VoteNow
from wolfdesk.game.view import View
from wolfdesk.library.safe_text import plain
from wolfdesk.players.person import PersonInterface
from wolfdesk.players.plan import is_on_open_floor
from wolfdesk.players.player import Reply

_CORRECTION = re.compile(r"(.*?)(?:^|\s)[/／][aａ][sｓ](?:\s+(.*))?", re.IGNORECASE | re.DOTALL)
_COMMAND = re.compile(r"/[a-z]+")


class LeftError(Exception):
    """The person quit, or their input ended."""


class KeyboardPlayer:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._was_whispering = False
        """Whether keys typed ahead may be meant for the werewolves alone."""

    def wants_floor(self, request: Request) -> bool:
        """Whether Enter was pressed at a terminal while the others spoke."""
        if not sys.stdin.isatty():
            return False
        self._drop_stale_whisper(request)
        return bool(select.select([sys.stdin], [], [], 0)[0])

    def _drop_stale_whisper(self, request: Request) -> None:
        if self._was_whispering and request.audience == PUBLIC:
            self._keys_typed_ahead()
        self._was_whispering = request.audience != PUBLIC

    async def reply(self, view: View, request: Request, say: Callable[[str], None]) -> Reply:
        person, default_text = PersonInterface(view, request.seat), ""
        options = person.options(request) if isinstance(request, Choose) else ""
        is_open = isinstance(request, Speak) and is_on_open_floor(view, request)
        if sys.stdin.isatty():
            self._drop_stale_whisper(request)
            typed_ahead = self._keys_typed_ahead()
            default_text = typed_ahead if is_open else ""
        self.tell(person.question(request), options)
        while True:
            if isinstance(request, Choose):
                typed = await self.ask("> ")
            else:
                others = [view.header.name(seat) for seat in view.board.alive if seat != request.seat]
                completer = _Completions(person, request, others)
                typed = await self.ask("> ", default_text, completer, lambda text: _preview(person, text))
            try:
                if (command := fold(typed)) == "/vote" and is_open and request.audience == PUBLIC:
                    return person.speech(person.wording(VoteNow()), [VoteNow()])
                if _COMMAND.fullmatch(command) and command != "/as":
                    self._run_command(person, command)
                elif isinstance(request, Choose):
                    return Reply(person.target(request, typed))
                else:
                    text, correction = _split_correction(person, typed)
                    reply = person.speech(text, correction)
                    self.tell(_preview(person, typed))
                    return reply
            except WolfdeskError as error:
                self.tell(str(error))
                default_text = typed

    def leave(self) -> None:
        pass

    def tell(self, *lines: str) -> None:
        print(*map(plain, filter(None, lines)), sep="\n", file=self._stream, flush=True)

    async def ask(
        self,
        prompt: str,
        default_text: str = "",
        completer: Completer | None = None,
        preview: Callable[[str], str] | None = None,
    ) -> str:
        if not sys.stdin.isatty():
            await asyncio.sleep(0)  # Let the other voters start before reading blocks the loop.
            return _piped_line()
        session = self._session
        session.completer = completer
        session.bottom_toolbar = preview and (lambda: plain(preview(session.default_buffer.text)))
        try:
            return await session.prompt_async(prompt, default=default_text)
        except (EOFError, KeyboardInterrupt):
            raise LeftError from None

    @cached_property
    def _session(self) -> PromptSession[str]:
        return PromptSession(output=create_output(self._stream), complete_while_typing=False)

    def _keys_typed_ahead(self) -> str:
        """Takes the text typed while the others spoke, since an Enter in it would end this turn unseen."""
        keys, text = self._session.input, ""
        with keys.raw_mode():
            while pressed := keys.read_keys():
                text += "".join(key.data if key.data.isprintable() else " " for key in pressed)
        clear_typeahead(keys)
        return text.strip()

    def _run_command(self, person: PersonInterface, command: str) -> None:
        match command:
            case "/quit":
                raise LeftError
            case "/hint":
                self.tell(*person.hint())
            case "/role":
                self.tell(*person.role_card())
            case _:
                self.tell(person.say("help" if command == "/help" else "unknown_command"))


class _Completions(Completer):
    def __init__(self, person: PersonInterface, request: Request, names: Sequence[str]) -> None:
        self._person = person
        self._request = request
        self._names = names

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        if address := re.search(r"[@＠](\w*)$", document.text_before_cursor):
            names = (name for name in self._names if fold(name).startswith(fold(address[1])))
            yield from (Completion(f"{name} ", -len(address[1])) for name in names)
        else:
            claims = self._person.quick_claims(self._request)
            yield from (Completion(self._person.wording(claim)) for claim in claims)


def _piped_line() -> str:
    try:
        line = sys.stdin.readline()
    except UnicodeDecodeError as error:
        raise WolfdeskError("cli.input_not_utf8") from error
    if not line:
        raise LeftError
    return line.rstrip("\r\n")


def _split_correction(person: PersonInterface, typed: str) -> tuple[str, tuple[Sentence, ...] | None]:
    """The words, and the claims given after `/as`. None if there is no `/as`."""
    if not (parts := _CORRECTION.fullmatch(typed)):
        return typed, None
    correction = person.reading(parts[2] or "")
    if parts[2] and not correction:
        raise WolfdeskError("players.already_worded", text=person.say("not_a_claim"))
    return parts[1], correction


def _preview(person: PersonInterface, typed: str) -> str:
    try:
        text, correction = _split_correction(person, typed)
        person.speech(text)
    except WolfdeskError as error:
        return str(error)
    claims = person.reading(text) if correction is None else correction
    return person.say("read_as", claims=" ".join(map(person.wording, claims)) or person.say("no_claims"))
