"""Which names a player may have. A name is in every prompt and speech, and must read as nothing else."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from functools import cache

from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.files import fold
from wolfdesk.game.roles import Role, Rules
from wolfdesk.language.characters import spellings
from wolfdesk.language.phrases import LANGUAGES, phrases
from wolfdesk.language.role_words import reserved_names, role_words

LONGEST_NAME = 20
_HIDDEN_CATEGORIES = ("Cc", "Cf", "Cs", "Zl", "Zp")
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0"
_MARK = re.compile(r"[^\w .'’・-]|__|[\ua000-\ua3ff]")
"""Anything that could be a tag, a quotation or emphasis, and the reader's placeholders for names."""
_SEAT_NUMBER = re.compile(r"agent\d+")


def checked_name(typed: str, dealt: Collection[Role] = ()) -> str:
    """The name in its usual width, with single spaces. A role's name is refused if it could be dealt."""
    typed = typed.strip()
    if any(unicodedata.category(c) in _HIDDEN_CATEGORIES or c in _BLANK_LETTERS for c in typed):
        raise WolfdeskError("names.hidden")
    name = " ".join(unicodedata.normalize("NFKC", typed).split())
    if not name:
        raise WolfdeskError("names.empty")
    if len(name) > LONGEST_NAME:
        raise WolfdeskError("names.too_long", length=len(name), most=LONGEST_NAME)
    if mark := _MARK.search(name):
        raise WolfdeskError("names.mark", mark=mark[0])
    if not name[0].isalpha():
        raise WolfdeskError("names.first")
    if _bare(name) in map(fold, reserved_names(dealt)):
        raise WolfdeskError("names.role", name=name)
    if fold(name) in _terms() or _SEAT_NUMBER.fullmatch(fold(name)):
        raise WolfdeskError("names.term", name=name)
    return name


def checked_cast_name(typed: str) -> str:
    """`checked_name` for a character, who sits in any village and so may have no word for any role."""
    name = checked_name(typed, tuple(Role))
    if _any_role().fullmatch(_bare(name)):
        raise WolfdeskError("names.role", name=name)
    # The guard takes a line that opens with "Narrator:" or the like for somebody else's.
    labels = (label for language in LANGUAGES for label in phrases(language, "guard")["labels"]["master"])
    if re.fullmatch("|".join(labels), name, re.IGNORECASE):
        raise WolfdeskError("names.term", name=name)
    return name


def clash(name: str, others: Sequence[str]) -> Message | None:
    """Why a name could be taken for one of the others, in any case, width or language, or with さん."""
    mine = spellings(_bare(name))
    other = next((other for other in others if mine & spellings(_bare(other))), None)
    return None if other is None else Message("names.taken", name=name, other=other)


@cache
def _bare(name: str) -> str:
    """The name folded, and without an honorific."""
    honorifics = "|".join(phrases(language, "lexicon")["honorific"] for language in LANGUAGES)
    return re.sub(f"(?<=.)(?:{honorifics})$", "", fold(name))


@cache
def _terms() -> frozenset[str]:
    games = [phrases(language, "game") for language in LANGUAGES]
    return frozenset(fold(term) for game in games for term in (*game["instead"].values(), *game["not_names"]))


@cache
def _any_role() -> re.Pattern[str]:
    words = (
        each for language in LANGUAGES for rules in Rules for each in role_words(language, rules).values()
    )
    return re.compile("|".join(f"(?:{each.pattern})" for each in words))
