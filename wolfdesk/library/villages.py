"""Village files: the shipped ones, and those that users write."""

import os
import re
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal

from wolfdesk.atomic_write import atomic_write
from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold, read_text, read_toml, validated
from wolfdesk.game.roles import ROLES, Role, Rules
from wolfdesk.game.village import AUTOMATIC_OPTIONS, Village
from wolfdesk.language.phrases import LANGUAGES, phrases
from wolfdesk.language.role_words import names_of, role_name, role_words
from wolfdesk.library.village_edits import edited
from wolfdesk.paths import ASSETS, home

_SHIPPED = ASSETS / "villages"
LONGEST_NAME = 40
_NAME = re.compile(rf"\w[^/\\:\n]{{0,{LONGEST_NAME - 1}}}")
NameFault = Literal["unnamed", "unfit", "taken"]
_NAME_ERRORS: dict[NameFault, str] = {
    "unnamed": "villages.unnamed",
    "unfit": "villages.name_unfit",
    "taken": "villages.name_taken",
}


@cache
def village_names() -> tuple[str, ...]:
    """The shipped villages, with `aiwolf5` before `aiwolf13`."""
    names = (path.stem for path in _SHIPPED.glob("*.toml"))
    return tuple(sorted(names, key=lambda name: re.sub(r"\d+", lambda number: number[0].zfill(3), name)))


def shipped_key(name: str) -> str:
    """A shipped village's path if a user's file has the same name. Otherwise `name`, unchanged."""
    return str(_SHIPPED / f"{name}.toml") if name in village_names() and _own_named(name) else name


def own_folder() -> Path:
    return home() / "villages"


def own_villages() -> dict[str, Path]:
    """The user's village files, keyed by name, or by path if the name is ambiguous."""
    paths = _own_files()
    name_counts = Counter(map(_keyword, (*village_names(), *(path.stem for path in paths))))
    return {path.stem if name_counts[_keyword(path.stem)] == 1 else str(path): path for path in paths}


def name_fault(name: str, replacing: Path | None = None) -> NameFault | None:
    """Why a village cannot be saved under this name, if it cannot. Names match in any case or width."""
    if not name.strip():
        return "unnamed"
    typed = fold(name)
    # A name that ends in ".toml" could be mistaken for a file's path.
    if not (_NAME.fullmatch(name.strip()) and typed.isprintable()) or typed.endswith(".toml"):
        return "unfit"
    others = (*village_names(), *(path.stem for path in _own_files() if path != replacing))
    return "taken" if _keyword(name) in map(_keyword, others) else None


def save_village(village: Village, replacing: Path | None = None) -> None:
    """Saves a village in the user's folder. Only `replacing` is overwritten, and it keeps its comments."""
    if fault := name_fault(village.name, replacing):
        raise WolfdeskError(_NAME_ERRORS[fault], most=LONGEST_NAME)
    path = own_folder() / f"{village.name.strip()}.toml"
    old = replacing if replacing and replacing.exists() else None
    text = _rewritten(old, village, renamed=old != path) if old else edited("", _document(village))
    try:
        own_folder().mkdir(parents=True, exist_ok=True)
        with atomic_write(Path(os.path.realpath(old or path))) as draft:
            draft.write_text(text, encoding="utf-8")
        if old:
            old.rename(path)
    except OSError as error:
        raise WolfdeskError("villages.cannot_write", path=path, error=error) from error


def _document(village: Village) -> dict[str, Any]:
    data = village.model_dump(mode="json", include={"rules", *village.options}, exclude_none=True)
    for key in AUTOMATIC_OPTIONS:
        if key not in village.model_fields_set:
            del data[key]
    return data | {"roles": {role.value: village.count(role) for role in Role if village.count(role)}}


def _rewritten(path: Path, village: Village, *, renamed: bool) -> str:
    """The file's text with only what differs changed. Keys and values stay as the user spelt them."""
    typed, wanted, before = read_toml(path), _document(village), load_village(str(path))
    same = {key for key, value in _document(before).items() if wanted.get(key) == value}
    spelt = {_key(key): key for key in typed}
    cards = {role_named(card, before.rules).value: card for card in typed[spelt["roles"]]}
    if before.rules is not village.rules:
        # 狩人 is another role under the other rules.
        cards = {role: card for role, card in cards.items() if role not in (Role.BODYGUARD, Role.HUNTER)}
        same.discard("always_dealt")
    counts = wanted.pop("roles")
    # A file that was written by hand may give a title other than its own name.
    data = {
        key: typed[key] for word, key in spelt.items() if word in same or (word == "name" and not renamed)
    }
    data |= {spelt.get(key, key): value for key, value in wanted.items() if key not in same}
    data[spelt["roles"]] = {cards.get(role, role): count for role, count in counts.items()}
    return edited(read_text(path), data)


def delete_village(path: Path) -> None:
    """Deletes a village file. Games that were played in it keep their own copy of its rules."""
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise WolfdeskError("villages.cannot_delete", path=path, error=error) from error


def load_village(name_or_path: str) -> Village:
    """Reads a village by its name or path. Keys, roles and values may be in any case or width."""
    path = _locate(name_or_path)
    data = _respelled(read_toml(path), _key, path)
    rules = _rules(data.get("rules", Rules.MULTI_DAY), path)
    role = partial(_role, rules=rules, path=path)
    for key, value in data.items():
        match key, value:
            case "rules", _:
                data[key] = rules
            case "roles", dict():
                data[key] = {card: _value(count) for card, count in _respelled(value, role, path).items()}
            case "always_dealt", list() | str():
                data[key] = [role(str(card)) for card in ([value] if isinstance(value, str) else value)]
            case _ if key != "name":
                data[key] = _value(value)
    village = validated(Village, {"name": path.stem} | data, path)
    # `Village` cannot tell an option at its default, such as `centre = 2`, from one that is left out.
    if strays := [key for key in data if key not in village_keys(village)]:
        raise WolfdeskError("villages.stray_option", path=path, rules=rules, option=strays[0])
    return village


def village_keys(village: Village) -> tuple[str, ...]:
    """The keys that a village file may have under this village's rules."""
    return ("name", "rules", "roles", *village.options)


def role_named(typed: str, rules: Rules) -> Role:
    """The role that a name means. It depends on the rules: 狩人 is the bodyguard or the hunter."""
    meant = [role for role in Role if _keyword(typed) in _spellings(role)]
    for role in meant:
        if role in ROLES[rules]:
            return role
    roles = ", ".join(f"{role} ({role_name(role, 'ja', rules)})" for role in ROLES[rules])
    if other := next((each for role in meant for each in role.definition.rules), None):
        raise WolfdeskError("villages.role_needs_rules", rules=rules, typed=typed, other=other, roles=roles)
    raise WolfdeskError("villages.unknown_role", rules=rules, typed=typed, roles=roles)


@cache
def _spellings(role: Role) -> set[str]:
    aliases = (alias for language in LANGUAGES for alias in role_words(language)[role].aliases)
    return set(map(_keyword, (role, *names_of(role), *aliases)))


def _rules(typed: object, path: Path) -> Rules:
    for rules in Rules:
        if _value(typed) in [_keyword(phrases(language, "export")["value"][rules]) for language in LANGUAGES]:
            return rules
    raise WolfdeskError("villages.unknown_rules", path=path)


def _own_files() -> list[Path]:
    # On some disks, macOS leaves a hidden `._` file beside each file.
    paths = own_folder().glob("[!.]*.[tT][oO][mM][lL]")
    return sorted(paths, key=lambda path: (fold(path.name), path.name))


def _own_named(name: str) -> list[Path]:
    return [path for path in _own_files() if _keyword(path.stem) == _keyword(name)]


def _locate(name_or_path: str) -> Path:
    shipped = [
        _SHIPPED / f"{name}.toml" for name in village_names() if _keyword(name) == _keyword(name_or_path)
    ]
    meant = _own_named(name_or_path)
    if shipped and meant:
        raise WolfdeskError("villages.shipped_name", path=meant[0], name=shipped[0].stem)
    if len(meant) > 1:
        raise WolfdeskError("villages.same_name", path=meant[0], other=meant[1])
    if shipped or meant:
        return (shipped or meant)[0]
    path = Path(os.path.expanduser(name_or_path))  # noqa: PTH111 (pathlib's raises for an unknown user)
    if not os.path.isfile(path):  # noqa: PTH113 (pathlib's raises for a name that is too long)
        names = ", ".join((*village_names(), *own_villages()))
        raise WolfdeskError("villages.not_found", typed=name_or_path, names=names)
    return path


def _respelled(table: dict[str, Any], spell: Callable[[str], str], path: Path) -> dict[str, Any]:
    typed: dict[str, str] = {}
    for key in table:
        first = typed.setdefault(spell(key), key)
        if first != key:
            raise WolfdeskError("villages.key_twice", path=path, first=first, second=key)
    return {word: table[key] for word, key in typed.items()}


def _keyword(typed: str) -> str:
    return re.sub(r"[-‐−\s]", "_", fold(typed))


def _key(typed: str) -> str:
    return _keyword(typed).replace("center", "centre")


def _value(typed: object) -> object:
    if not isinstance(typed, str):
        return typed
    # As a keyword, "1-2" would become "1_2", which reads as twelve.
    return _keyword(typed) if fold(typed)[:1].isalpha() else fold(typed)


def _role(typed: str, rules: Rules, path: Path) -> Role:
    if _key(typed) in Village.model_fields:
        raise WolfdeskError("villages.option_among_roles", path=path, typed=typed)
    try:
        return role_named(typed, rules)
    except WolfdeskError as error:
        raise WolfdeskError("files.at", place=path, problem=error) from error
