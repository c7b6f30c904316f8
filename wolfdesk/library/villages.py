"""Village files: the shipped ones, and those that users write."""

import os
import re
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import Any

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold, read_toml, validated
from wolfdesk.game.roles import Role
from wolfdesk.game.village import ROLES, Rules, Village
from wolfdesk.language.phrases import LANGUAGES, phrases
from wolfdesk.paths import ASSETS

_SHIPPED = ASSETS / "villages"


def village_names() -> tuple[str, ...]:
    """The shipped villages, with `aiwolf5` before `aiwolf13`."""
    names = (path.stem for path in _SHIPPED.glob("*.toml"))
    return tuple(sorted(names, key=lambda name: re.sub(r"\d+", lambda number: number[0].zfill(3), name)))


def load_village(name_or_path: str) -> Village:
    path = _locate(name_or_path)
    data = _respelled(read_toml(path), _keyword, path)
    rules = Rules.ONE_NIGHT if _value(data.get("rules")) == Rules.ONE_NIGHT else Rules.MULTI_DAY
    for key, value in data.items():
        if key == "always_dealt" and isinstance(value, list):
            data[key] = [_role(str(role), rules, path) for role in value]
        elif key == "roles" and isinstance(value, dict):
            counts = _respelled(value, lambda role: _role(role, rules, path), path)
            data[key] = {role: _value(count) for role, count in counts.items()}
        elif key != "name":
            data[key] = _value(value)
    return validated(Village, {"name": path.stem} | data, path)


def _locate(name_or_path: str) -> Path:
    for name in village_names():
        if _keyword(name) == _keyword(name_or_path):
            return _SHIPPED / f"{name}.toml"
    path = Path(os.path.expanduser(name_or_path))  # noqa: PTH111 (pathlib's raises for an unknown user)
    if not os.path.isfile(path):  # noqa: PTH113 (pathlib's raises for a name that is too long)
        raise WolfdeskError(
            f"There is no village or file called {name_or_path!r}. "
            f"Give one of {', '.join(village_names())}, or the path of a TOML file."
        )
    return path


def _respelled(table: dict[str, Any], spell: Callable[[str], str], path: Path) -> dict[str, Any]:
    typed: dict[str, str] = {}
    for key in table:
        first = typed.setdefault(spell(key), key)
        if first != key:
            raise WolfdeskError(f"{path}: {first!r} and {key!r} mean the same. Keep only one of them.")
    return {word: table[key] for word, key in typed.items()}


def _keyword(typed: str) -> str:
    return re.sub(r"[-‐−\s]", "_", fold(typed))


def _value(typed: object) -> object:
    if not isinstance(typed, str):
        return typed
    # As a keyword, "1-2" would become "1_2", which reads as twelve.
    return _keyword(typed) if fold(typed)[:1].isalpha() else fold(typed)


def _role(typed: str, rules: Rules, path: Path) -> Role:
    if _keyword(typed) in Village.model_fields:
        raise WolfdeskError(f"{path}: {typed} is an option, not a role. Move its line above [roles].")
    try:
        return role_named(typed, rules)
    except WolfdeskError as error:
        raise WolfdeskError(f"{path}: {error}") from error


def role_named(typed: str, rules: Rules) -> Role:
    """The rules matter, since 狩人 is the bodyguard in one and the hunter in the other."""
    roles = [role for role in Role if role in ROLES[rules]]
    for language, role in product(LANGUAGES, roles):
        aliases = phrases(language, "export")["role_aliases"].get(role, ())
        if _keyword(typed) in map(_keyword, (phrases(language, "game")["role"][role], *aliases)):
            return role
    known = ", ".join(f"{role} ({phrases('ja', 'game')['role'][role]})" for role in roles)
    raise WolfdeskError(f"The {rules} rules have no role called {typed!r}. Their roles are {known}.")
