"""Jinja prompt templates. Their variables come only from a seat's view, so a template cannot leak secrets."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from jinja2 import meta
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from wolfdesk.errors import ForeignMessage, Message, WolfdeskError
from wolfdesk.files import MEGABYTE, read_text
from wolfdesk.game.roles import Role
from wolfdesk.game.view import Header
from wolfdesk.language.role_words import role_words
from wolfdesk.players.model.wording import PromptWording

_GAME = {"players", "village", "count", "always_dealt", "setting", "roles", "plain_nights"}
_SEAT = _GAME | {"me", "role", "role_name", "a_role", "side", "persona"}
_TURN = _SEAT | {"day", "phase", "night", "moment", "alive", "story", "promises", "nobody"}
# The rules may not depend on the seat, nor the brief on the turn, or the cache would be lost.
VARIABLES: Mapping[str, set[str]] = {
    "rules": _GAME,
    "one-night-rules": _GAME,
    "brief": _SEAT,
    "board": _TURN
    | {"round", "rounds", "sheriff", "waiting", "claims", "greys", "executions", "votes", "reads", "asides"},
    "plan": _TURN | {"fields", "length", "enemies"},
    "report": _TURN | {"fields", "thought", "points"},
    "invent": _TURN | {"fields", "thought", "points"},
    "speak": _TURN | {"thought", "points", "badges", "length", "faults", "draft"},
    "choose": _TURN | {"fields", "action", "length"},
    "suspect": _TURN | {"target", "yes", "no"},
    "bid": _TURN,
    "offer": _TURN | {"fields"},
    "reword": _TURN | {"lines"},
    "explain": _TURN | {"action", "target", "thought"},
}
_MAX_CHARS = MEGABYTE
"""The most characters in a filled template, which is more than any context holds."""


class _Sandbox(ImmutableSandboxedEnvironment):
    """A sandbox that also rejects `*` and `**` with huge results, before they use up memory or time."""

    intercepted_binops = frozenset({"*", "**"})

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        for repeated, times in ((left, right), (right, left)):
            repeats = isinstance(repeated, str | list | tuple) and isinstance(times, int)
            if repeats and len(repeated) * times > _MAX_CHARS:
                raise MemoryError
        if operator == "**" and isinstance(left, int) and left.bit_length() * right > _MAX_CHARS:
            raise MemoryError
        return super().call_binop(context, operator, left, right)


_JINJA = _Sandbox(trim_blocks=True, undefined=jinja2.StrictUndefined)


def game_variables(header: Header) -> dict[str, object]:
    """The variables that are the same for every seat and turn."""
    village, wording = header.village, PromptWording(header)
    basics = {"village": village.model_dump(mode="json"), "count": {str(r): village.count(r) for r in Role}}
    roles = [
        wording.say(
            "line", "role", name=words.name.capitalize(), count=count, rule=_rule(words.rule).render(basics)
        )
        for role, words in role_words(header.language, village.rules).items()
        if (count := village.count(role)) and not village.one_night
    ]
    return basics | {
        "players": wording.narrator.names(header.seats),
        "always_dealt": wording.narrator.cards(village.always_dealt),
        "setting": header.setting,
        "roles": roles,
        "plain_nights": village.has_plain_nights,
    }


@cache
def _rule(source: str) -> jinja2.Template:
    return _JINJA.from_string(source)


class Templates:
    def __init__(self, files: Mapping[str, Path]) -> None:
        self._files = files
        self._templates = {name: _compile(path, VARIABLES[name]) for name, path in files.items()}

    def render(self, name: str, /, **variables: object) -> str:
        """The filled template. It ends in one newline, so that the parts of a prompt join at a line's end."""
        text = io.StringIO()
        with _blamed_on(self._files[name]):
            for piece in self._templates[name].generate(variables):
                text.write(piece)
                if text.tell() > _MAX_CHARS:
                    raise MemoryError
        return text.getvalue().rstrip() + "\n"


def _compile(path: Path, known: set[str]) -> jinja2.Template:
    with _blamed_on(path):
        tree = _JINJA.parse(read_text(path))
        if unknown := ", ".join(sorted(meta.find_undeclared_variables(tree) - known)):
            allowed = ", ".join(sorted(known))
            raise WolfdeskError("players.template_variables", path=path, unknown=unknown, known=allowed)
        return _JINJA.from_string(tree)


@contextmanager
def _blamed_on(path: Path) -> Iterator[None]:
    """Turns any exception raised by a template into a `WolfdeskError` that names its file."""
    try:
        yield
    except WolfdeskError:
        raise
    except jinja2.TemplateSyntaxError as error:
        problem = ForeignMessage(str(error.message), text=error.message)
        raise WolfdeskError("players.not_jinja", path=path, line=error.lineno, problem=problem) from error
    except Exception as error:
        causes = {
            MemoryError: Message("players.template_too_large"),
            RecursionError: Message("players.template_recursion"),
            KeyError: Message("players.template_undefined", name=error),
        }
        cause = causes.get(type(error), ForeignMessage(str(error), text=str(error)))
        raise WolfdeskError("players.template_failed", path=path, cause=cause) from error
