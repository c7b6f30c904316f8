"""Replaces each player's name in a text with a placeholder letter, so that patterns need no names."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from wolfdesk.files import fold
from wolfdesk.game.roles import Rules, Seat
from wolfdesk.language.phrases import LANGUAGES, phrases
from wolfdesk.language.role_words import role_words

# Yi syllables count as word characters, and neither language uses them. The first stands for the speaker.
_FIRST_CODE_POINT = 0xA000
SELF, OTHER, NAME = "\ua000", "[\ua001-\ua3ff]", "[\ua000-\ua3ff]"
MOST_PLAYERS = 999
_LETTER = re.compile(NAME)
_PART_OF_NAME = re.compile(r"(?<![^ ・])[^\W\d_]{2,}(?![^ ・])")
_SAME_WORD = re.compile(r"[a-zà-ÿ\d]{2}|(?:[ァ-ヶ]|(?<![ぁ-ん])ー)ー*[ァ-ヶ]")


def seats_in(marked: str, speaker: Seat) -> list[Seat]:
    return [ord(letter) - _FIRST_CODE_POINT or speaker for letter in _LETTER.findall(marked)]


class NameFinder:
    """Matches a player's name, its spelling in the other language, any word of it, and `Agent[NN]`."""

    def __init__(self, names: Sequence[str]) -> None:
        casts = [phrases(language, "game")["names"] for language in LANGUAGES]
        spellings = [{fold(cast[key]) for cast in casts} for key in casts[0]]
        given = {fold(name): seat for seat, name in enumerate(names, 1) if fold(name)}
        self._seats = {
            form.format(seat): seat
            for seat in range(1, len(names) + 1)
            for form in ("agent[{:02}]", "agent[{}]", "agent{:02}", "agent{}")
        }
        self._seats |= name_parts(given)
        for name, seat in given.items():
            self._seats |= {alias: seat for aliases in spellings if name in aliases for alias in aliases}
        self._seats |= given
        self._name = re.compile(
            "|".join(map(re.escape, sorted(self._seats, key=len, reverse=True))) or "(?!)"
        )
        self._as_word = {name: pattern for name in self._seats if (pattern := ordinary_use(name))}
        honorifics = "|".join(phrases(language, "lexicon")["honorific"] for language in LANGUAGES)
        self._honorific = re.compile(f"({NAME})(?:{honorifics})")
        self._name_or_term = re.compile(f"{self._name.pattern}|{phrases('ja', 'lexicon')['run_on']}")

    def seat(self, name: str) -> Seat | None:
        return self._seats.get(fold(name))

    def named(self, text: str) -> set[Seat]:
        return set(seats_in(self.mark(text, 0), 0))

    def mark(self, text: str, speaker: Seat) -> str:
        """The text with case and width folded, and a placeholder for each name and its honorific."""
        text = _LETTER.sub("_", fold(text))

        spans = [found.span() for found in self._name_or_term.finditer(text)]
        joins = {start for start, _ in spans} & {end for _, end in spans}

        def letter(found: re.Match[str]) -> str:
            start, end = found.span()
            if any(_is_inside_word(text, place) and place not in joins for place in (start, end)):
                return found[0]
            if (as_word := self._as_word.get(found[0])) and as_word.match(text, start):
                return found[0]
            seat = self._seats[found[0]]
            return SELF if seat == speaker else chr(_FIRST_CODE_POINT + seat)

        return self._honorific.sub(r"\1", self._name.sub(letter, text))


def name_parts(given: Mapping[str, Seat]) -> dict[str, Seat]:
    """The words of names that identify a seat: Anna for Anna Lee, but no shared word or game term."""
    owners: dict[str, set[Seat]] = {}
    for name, seat in given.items():
        for part in _PART_OF_NAME.findall(name):
            owners.setdefault(part, set()).add(seat)
    return {
        part: min(seats)
        for part, seats in owners.items()
        if len(seats) == 1 and part not in given and not _is_term(part)
    }


def _is_term(word: str) -> bool:
    terms = [
        words.pattern for each in LANGUAGES for rules in Rules for words in role_words(each, rules).values()
    ]
    for table in (phrases(language, topic) for language in LANGUAGES for topic in ("lexicon", "one_night")):
        terms += (*table.get("kinds", {}).values(), table.get("no_name", "(?!)"))
    return any(re.fullmatch(term, word) for term in terms)


def ordinary_use(name: str) -> re.Pattern[str] | None:
    """A pattern, anchored at the name's start, for uses of a name like Will or かな as an ordinary word."""
    contexts = [
        homonym["word"].replace("{it}", re.escape(name))
        for language in LANGUAGES
        for homonym in phrases(language, "lexicon")["homonyms"]
        if re.fullmatch(homonym["names"], name)
    ]
    return re.compile("|".join(contexts)) if contexts else None


def _is_inside_word(text: str, place: int) -> bool:
    """Whether this index is inside a word, like the start of "eve" in "never" or of イブ in ライブ."""
    return place > 0 and _SAME_WORD.match(text, place - 1) is not None


@lru_cache(maxsize=32)
def name_finder(names: tuple[str, ...]) -> NameFinder:
    return NameFinder(names)
