"""The contest's words for roles and sides, and its villages."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Final, TypeVar

from pydantic import ValidationError

from wolfdesk.files import explain, fold
from wolfdesk.game.roles import Role, Species, Winner
from wolfdesk.game.view import Character, Header, Language
from wolfdesk.game.village import MOST_ROUNDS, FirstNight, TieRule, Village
from wolfdesk.language.characters import cast
from wolfdesk.language.reader.lexicon import language_of
from wolfdesk.library.codec import MalformedError, quoted
from wolfdesk.library.limits import check_header

Meaning = TypeVar("Meaning")

ROLES: Final = {
    "VILLAGER": Role.VILLAGER,
    "SEER": Role.SEER,
    "MEDIUM": Role.MEDIUM,
    "BODYGUARD": Role.BODYGUARD,
    "WEREWOLF": Role.WEREWOLF,
    "POSSESSED": Role.MADMAN,
}
SPECIES: Final = {"HUMAN": Species.HUMAN, "WEREWOLF": Species.WEREWOLF}
SIDES: Final = {"VILLAGER": Winner.VILLAGE, "WEREWOLF": Winner.WEREWOLVES, "NONE": None}
LIVING: Final = {"ALIVE": True, "DEAD": False}


def meaning(words: Mapping[str, Meaning], typed: str) -> Meaning:
    """The value of one of the contest's words, typed in any case or width."""
    folded = fold(typed)
    for known, meant in words.items():
        if known.lower() == folded:
            return meant
    raise MalformedError("library.unknown_word", words=", ".join(words), typed=quoted(typed))


def word(words: Mapping[str, Meaning], meant: Meaning) -> str:
    return next(known for known, each in words.items() if each == meant)


def village_of(
    roles: Iterable[Role], rounds: int, *, revote: bool = False, day_zero_talk: bool = True
) -> Village:
    """A contest village with these roles, one for each seat, in any order."""
    counts = Counter(roles)
    try:
        return Village(
            name=f"aiwolf{counts.total()}",
            roles={role: counts[role] for role in Role if counts[role]},
            rounds=min(max(rounds, 1), MOST_ROUNDS),
            tie=TieRule.RUNOFF if revote else TieRule.LOT,
            first_night=FirstNight.SEER_CHOICE,
            day_zero_talk=day_zero_talk,
            repeat_guard=True,
        )
    except ValidationError as error:
        raise MalformedError("library.bad_village", error=explain(error)) from error


def header_of(
    village: Village, language: Language, names: Sequence[str], personas: Mapping[str, str] | None = None
) -> Header:
    """A contest game's header. It has no seed, since the server dealt. `personas` are keyed by name."""
    faces = cast(len(names), language)
    characters = (
        Character(name, face.portrait, (personas or {}).get(name, ""))
        for name, face in zip(names, faces, strict=False)
    )
    header = Header(village, language, tuple(characters), seed=None)
    check_header(header)
    return header


def language_spoken(lines: Iterable[str]) -> Language:
    """Japanese if at least a third of the lines are. The bar is low, as leaked reasoning is in English."""
    counts = Counter(language_of(line) for line in lines if line.strip() not in ("", "Over", "Skip"))
    return "ja" if counts["ja"] * 2 >= counts["en"] and counts["ja"] else "en"


def winner_among(living: Iterable[Role]) -> Winner | None:
    """The winner by the server's rule, which is needed since FINISH names none."""
    counts = Counter(role.species for role in living)
    if not counts[Species.WEREWOLF]:
        return Winner.VILLAGE
    return Winner.WEREWOLVES if counts[Species.WEREWOLF] >= counts[Species.HUMAN] else None
