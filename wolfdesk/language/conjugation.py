"""The plain form of a polite Japanese clause, by rule and from the tables in `ja/voices.toml`."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal, TypeAlias

from wolfdesk.language.phrases import phrases

Kind: TypeAlias = Literal["verb", "past", "noun", "reason", "request", "proposal", "guess"]
"""What a clause ends in. An adjective counts as a verb, and a reason is 〜んです."""

POLITE = "ませんでした|ましょう|ました|ません|ます|でしょう|でした|です|ください"
_ENDING = re.compile(f"(.*?)({POLITE})")
_ICHIDAN = re.compile(r"[えけげせぜてでねべめれじ]$|[てでがはもにとだ人員]い$")
_GODAN = re.compile(r"[きぎちびみり]$")
_SURU = re.compile(r"(?:[一-鿿]{2}|[ァ-ーA-Z]|[にをはがもとくりん]|お[一-鿿][いきしちえせ])し$")
_ROWS = {
    "い": ("う", "わ", "おう", "った"),
    "き": ("く", "か", "こう", "いた"),
    "ぎ": ("ぐ", "が", "ごう", "いだ"),
    "し": ("す", "さ", "そう", "した"),
    "ち": ("つ", "た", "とう", "った"),
    "に": ("ぬ", "な", "のう", "んだ"),
    "び": ("ぶ", "ば", "ぼう", "んだ"),
    "み": ("む", "ま", "もう", "んだ"),
    "り": ("る", "ら", "ろう", "った"),
}
"""For the last kana of a godan verb's stem: its dictionary, negative, volitional and past endings."""


@dataclass(frozen=True)
class Clause:
    kind: Kind
    polite: str
    plain: str
    stem: str
    """The clause without its です, でしょう or ください. For a verb, the same as `plain`."""


@dataclass(frozen=True)
class _Verb:
    present: str
    negative: str
    """The form that ない follows."""
    volitional: str
    past: str


def conjugated(polite: str) -> Clause | None:
    """The forms of a clause that ends in one of `POLITE`. None if they cannot be told for certain."""
    found = _ENDING.fullmatch(polite)
    if not found or is_set_phrase(polite):
        return None
    stem, ending = found.groups()
    match ending:
        case "です":
            return _copula(stem)
        case "でした":
            return Clause("past", polite, stem + "だった", stem + "だった")
        case "でしょう":
            return Clause("guess", polite, stem + "だろう", stem)
        case "ください":
            return Clause("request", polite, stem + "くれ", stem) if stem.endswith(("て", "で")) else None
    if not (verb := _verb(stem)):
        return None
    forms: dict[str, tuple[Kind, str]] = {
        "ます": ("verb", verb.present),
        "ません": ("verb", verb.negative + "ない"),
        "ました": ("past", verb.past),
        "ませんでした": ("past", verb.negative + "なかった"),
        "ましょう": ("proposal", verb.volitional),
    }
    kind, plain = forms[ending]
    return Clause(kind, polite, plain, plain)


def is_set_phrase(clause: str) -> bool:
    """Whether the clause ends in a greeting or an apology, which has no plain form."""
    return clause.endswith(tuple(phrases("ja", "voices")["grammar"]["set_phrases"]))


def _copula(stem: str) -> Clause | None:
    polite = stem + "です"
    if stem.endswith("かった"):
        return Clause("past", polite, stem, stem)
    if re.search(r"[いうくすたつだなむる][んの]$", stem):
        return Clause("reason", polite, stem + "だ", stem[:-1])
    word_class = _word_class(stem, _words_in_i()) if stem.endswith("い") else "nouns"
    if word_class == "adjectives":
        return Clause("verb", polite, stem, stem)
    return Clause("noun", polite, stem + "だ", stem) if word_class else None


def _verb(stem: str) -> _Verb | None:
    rules = (("ichidan", _ICHIDAN), ("godan", _GODAN), ("suru", _SURU))
    by_rule = next((name for name, rule in rules if rule.search(stem)), None)
    root = stem[:-1]
    match _word_class(stem, _verb_stems()) or by_rule:
        case "ichidan":
            return _Verb(stem + "る", stem, stem + "よう", stem + "た")
        case "suru":
            return _Verb(root + "する", stem, stem + "よう", stem + "た")
        case "aru":
            return _Verb(root + "る", stem[:-2], root + "ろう", root + "った")
        case "iku":
            return _Verb(root + "く", root + "か", root + "こう", root + "った")
        case "kuru":
            return _Verb(root + "くる", root + "こ", root + "こよう", stem + "た")
        case "godan":
            return _Verb(*(root + ending for ending in _ROWS[stem[-1]]))
    return None


def _word_class(text: str, classes: dict[str, str]) -> str | None:
    """The class of the longest listed word that ends the text."""
    return next((classes[text[start:]] for start in range(len(text)) if text[start:] in classes), None)


@cache
def _verb_stems() -> dict[str, str]:
    verbs = phrases("ja", "voices")["grammar"]["verbs"]
    return {stem: name for name, stems in verbs.items() for stem in stems.split()}


@cache
def _words_in_i() -> dict[str, str]:
    grammar = phrases("ja", "voices")["grammar"]
    return {word: name for name in ("adjectives", "nouns") for word in grammar[name].split()}
