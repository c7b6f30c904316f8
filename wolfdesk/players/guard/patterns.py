"""Compiles the regular expressions of `assets/phrases/LANGUAGE/guard.toml`, which ignore case.

Its table `words` holds parts that any pattern can use as `{name}`. `labels` open a section of a draft, `form`
finds faults of form, and `script` compares a rewording with its lines. `secrets` finds confessions and
claims, `unowned` those with no subject, and `doubts` those that are never certain. Outside `labels`, a
pattern sees one `Masked` sentence.

Put a new wording, and an innocent one like it, in `tests/players/guard/wordings.toml`.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache

from wolfdesk.game.roles import Role, Seat
from wolfdesk.game.view import Language
from wolfdesk.language.phrases import LANGUAGES, phrases
from wolfdesk.language.reader.name_finder import name_parts, ordinary_use
from wolfdesk.language.role_words import role_words
from wolfdesk.language.sentences import split

# NFKC normalisation turns these two into plain letters, so they never come from a draft's own text.
ME, OTHER = "Ⓜ", "Ⓝ"
_WORD = re.compile(r"\{([a-z_]+)\}")
QUOTATION = re.compile(r'「[^「」]*」|『[^『』]*』|“[^“”]*”|"[^"]*"')
_NEVER = "(?!)"
_SPARSE = ("secrets", "unowned", "doubts")
"""The tables in which a missing key is allowed, and matches nothing."""


@cache
def pattern(language: Language, table: str, key: str) -> re.Pattern[str]:
    """One regular expression that matches any of the patterns under this key."""
    book = phrases(language, "guard")
    options = book[table].get(key, ()) if table in _SPARSE else book[table][key]
    if table == "secrets" and key in list(Role) and not any("{myself}" in option for option in options):
        named = f"(?:{role_words(language)[Role(key)].pattern})"
        options = [*options, *(option.replace("{it}", named) for option in book[table]["any_role"])]
    source = "|".join(f"(?:{option})" for option in options) or _NEVER
    while _WORD.search(source):
        source = _WORD.sub(lambda word: f"(?:{book['words'][word[1]]})", source)
    return re.compile(source, re.IGNORECASE)


@cache
def label(key: str) -> re.Pattern[str]:
    """The label patterns of both languages, since a model labels its text in whichever it likes."""
    return re.compile("|".join(pattern(each, "labels", key).pattern for each in LANGUAGES), re.IGNORECASE)


def plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).replace("’", "'").split())


def letters(text: str) -> str:
    """The text's letters and digits, folded, for comparing two texts word for word."""
    return re.sub(r"[\W_]+", "", plain(text).casefold())


def sentences(text: str) -> list[str]:
    """Every sentence that has words in it, the last included even if it has no full stop."""
    return [sentence for sentence in split(f"{text}\n")[0] if letters(sentence)]


@dataclass(frozen=True)
class Masked:
    """An NFKC-normalised sentence with `ME` for the speaker's name and `OTHER` for each other player's."""

    text: str
    others: tuple[Seat, ...]

    def named_in(self, match: re.Match[str]) -> set[Seat]:
        return set(self.others[self.text.count(OTHER, 0, match.start()) :][: match[0].count(OTHER)])


class Names:
    """Masks the players' names in a sentence, as seen by one speaker. "Will" in "I will" is no name."""

    def __init__(self, names: tuple[str, ...], me: Seat) -> None:
        self._me = me
        self._any, self._meanings = _compiled(names)

    def sentences(self, text: str) -> list[Masked]:
        """The text's sentences, masked. The full stop in a name such as J. Smith ends none."""
        # Masking normalises the one-dot leader back to a full stop.
        joined = self._any.sub(lambda name: name[0].replace(".", "\u2024"), text)
        return list(map(self.mask, sentences(joined)))

    def mask(self, sentence: str) -> Masked:
        text, others = plain(sentence), []

        def sign(match: re.Match[str]) -> str:
            seat, as_word = self._meanings[(match.lastindex or 0) - 1]
            if as_word and as_word.match(text.lower(), match.start()):
                return match[0]
            if seat == self._me:
                return ME
            others.append(seat)
            return OTHER

        return Masked(self._any.sub(sign, text), tuple(others))


@lru_cache(maxsize=32)
def _compiled(names: tuple[str, ...]) -> tuple[re.Pattern[str], list[tuple[Seat, re.Pattern[str] | None]]]:
    """A pattern with a group for each name or word of one, and each group's seat and `ordinary_use`."""
    given = {plain(name).lower(): seat for seat, name in enumerate(names, 1)}
    seats = name_parts(given) | given
    ordered = sorted(seats, key=len, reverse=True)
    any_name = re.compile("|".join(f"({_whole(name)})" for name in ordered), re.IGNORECASE)
    return any_name, [(seats[name], ordinary_use(name)) for name in ordered]


def _whole(name: str) -> str:
    """A pattern for the name as a whole word: Eve is not in "even", nor イブ in ライブ."""
    script = "a-z" if name.isascii() else "ァ-ヶ"
    return f"(?<![{script}]){re.escape(name)}(?![{script}])"
