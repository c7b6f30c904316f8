"""Prompt templates, in Jinja. They are given only words drawn from a seat's view, so none can leak."""

from collections.abc import Mapping
from pathlib import Path

import jinja2
from jinja2 import meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import read_text

_GAME = {"players", "village", "count", "always_dealt", "setting"}
_SEAT = _GAME | {"me", "role", "role_name", "a_role", "side", "persona"}
_TURN = _SEAT | {"day", "phase", "night", "moment", "alive", "story", "promises", "nobody"}
# The rules may not depend on the seat, nor the brief on the turn, or the cache would be lost.
VARIABLES: Mapping[str, set[str]] = {
    "rules": _GAME,
    "one-night-rules": _GAME,
    "brief": _SEAT,
    "board": _TURN
    | {"round", "rounds", "waiting", "claims", "greys", "executions", "votes", "reads", "asides"},
    "plan": _TURN | {"fields", "length"},
    "report": _TURN | {"fields", "thought", "points"},
    "invent": _TURN | {"fields", "thought", "points"},
    "speak": _TURN | {"thought", "points", "badges", "length", "faults", "draft"},
    "choose": _TURN | {"fields", "action", "length"},
    "suspect": _TURN | {"target", "yes", "no"},
    "bid": _TURN,
    "reword": _TURN | {"lines"},
    "explain": _TURN | {"action", "target", "thought"},
}
_JINJA = ImmutableSandboxedEnvironment(trim_blocks=True, undefined=jinja2.StrictUndefined)


class Templates:
    def __init__(self, files: Mapping[str, Path]) -> None:
        self._files = files
        self._templates = {name: _compile(path, VARIABLES[name]) for name, path in files.items()}

    def render(self, name: str, /, **variables: object) -> str:
        """Always ends in one newline, so that the parts of a prompt join at a line's end."""
        try:
            return self._templates[name].render(variables).rstrip() + "\n"
        except (jinja2.TemplateError, ArithmeticError, TypeError, ValueError) as error:
            raise WolfdeskError(f"{self._files[name]} cannot be filled in: {error}. Mend it.") from error


def _compile(path: Path, known: set[str]) -> jinja2.Template:
    try:
        tree = _JINJA.parse(read_text(path))
        if unknown := sorted(meta.find_undeclared_variables(tree) - known):
            raise WolfdeskError(f"{path} uses {', '.join(unknown)}. It may use {', '.join(sorted(known))}.")
        return _JINJA.from_string(tree)
    except jinja2.TemplateSyntaxError as error:
        raise WolfdeskError(f"{path}, line {error.lineno}, is not valid Jinja: {error.message}") from error
