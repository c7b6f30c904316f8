"""Each role's words, from `assets/phrases/LANGUAGE/roles.toml`. The English file's header explains them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from wolfdesk.game.roles import ROLES, Role, Rules
from wolfdesk.game.view import Language
from wolfdesk.language.phrases import LANGUAGES, phrases


@dataclass(frozen=True, kw_only=True)
class RoleWords:
    name: str
    a_name: str
    plural: str
    pattern: str
    card: str
    aliases: Sequence[str] = ()
    if_absent: str | None = None
    claims: Sequence[str] = ()
    rule: str = ""
    night_power: str = ""


@cache
def role_words(language: Language, rules: Rules = Rules.MULTI_DAY) -> Mapping[Role, RoleWords]:
    """Every role's words under these rules, in the file's order. 狩人 is another role in one night."""
    found = {}
    for key, table in phrases(language, "roles").items():
        words = table | (table.get("one_night", {}) if rules is Rules.ONE_NIGHT else {})
        words.pop("one_night", None)
        found[Role(key)] = RoleWords(**dict.fromkeys(("a_name", "plural"), words["name"]) | words)
    return found


def role_name(role: Role, language: Language, rules: Rules = Rules.MULTI_DAY) -> str:
    return role_words(language, rules)[role].name


def names_of(role: Role) -> set[str]:
    """The role's name in each language and under each of the rules."""
    return {role_name(role, language, rules) for language in LANGUAGES for rules in Rules}


def meant_by(named: Role, dealt: Collection[Role], rules: Rules = Rules.MULTI_DAY) -> Role | None:
    """The role that a role's name means where these are dealt, or None if it is just a word there.

    "Hunter" is a common name for the bodyguard, and "fox" is no role in a village without one.
    """
    otherwise = role_words(LANGUAGES[0])[named].if_absent
    if named in dealt or otherwise is None or (rules is Rules.ONE_NIGHT and named in ROLES[rules]):
        return named
    return Role(otherwise) if otherwise else None


def assumed_roles(rules: Rules) -> tuple[Role, ...]:
    """The roles to assume for a line from no known village. Over several days, a hunter is the bodyguard."""
    return tuple(role for role in ROLES[rules] if role is not Role.HUNTER or rules is Rules.ONE_NIGHT)


def reserved_names(dealt: Collection[Role] = ()) -> list[str]:
    """The role names that no player may have where these roles are dealt."""
    return [name for role in Role if meant_by(role, dealt) for name in names_of(role)]
