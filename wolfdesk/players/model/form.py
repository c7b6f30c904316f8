"""Forms for a model to fill in, and reading the replies, even from servers that ignore the schema."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

from wolfdesk.files import fold
from wolfdesk.language.phrases import LANGUAGES, phrases
from wolfdesk.players.guard.markup import THOUGHT_CLOSES

LONGEST_REPLY = 8000
"""The most characters of a reply that are searched for an answer, and saved."""
_STILL_THINKING = re.compile(r"<(?:think|\|?channel).*", re.DOTALL | re.IGNORECASE)
_PADDING = " \t\r\n\"'`*_.,!。、「」『』“”‘’[]()"
_SENTENCE = re.compile(r"[^.!?。\n]+[.!?。]?")
_DOUBT = re.compile("|".join(phrases(language, "form")["doubt"] for language in LANGUAGES))
_SCRIPTS = ("a-z0-9", "ァ-ヺー")


@dataclass(frozen=True)
class Prose:
    """A free-text field. `length` is its limit in characters, and `tokens` its token budget."""

    length: int
    tokens: int


@dataclass(frozen=True)
class ShortTexts:
    """An object with a short text, of at most `length` characters, under each key. Any may be left out."""

    keys: tuple[str, ...]
    length: int


class OptionalChoice(dict[str, Any]):
    """A choice that the model may skip. Leaving the field out counts as abstaining, not as a fault."""


Field: TypeAlias = Prose | ShortTexts | Mapping[str, Any]
"""Free text, or a choice: the only legal wordings, with the value that each stands for."""
Form: TypeAlias = Mapping[str, Field]
"""A reply's fields, in order."""


def choices(form: Form) -> dict[str, Mapping[str, Any]]:
    return {key: field for key, field in form.items() if isinstance(field, Mapping)}


def required(form: Form) -> set[str]:
    return {key for key, field in form.items() if not isinstance(field, ShortTexts | OptionalChoice)}


def schema(form: Form) -> dict[str, Any]:
    """The form's JSON schema. Every key is required, since a strict server accepts no other kind."""

    def of(field: Field) -> dict[str, Any]:
        if isinstance(field, ShortTexts):
            return schema(dict.fromkeys(field.keys, Prose(field.length, 0)))
        limit = {"maxLength": field.length} if isinstance(field, Prose) else {"enum": list(field)}
        return {"type": "string"} | limit

    properties = {key: of(field) for key, field in form.items()}
    return {"type": "object", "properties": properties, "required": list(form), "additionalProperties": False}


def as_asked(reply: str, form: Form) -> dict[str, Any] | None:
    """The fields of a reply that is valid JSON for the form, with legal values. Otherwise None."""
    with suppress(ValueError, RecursionError):
        pairs = json.loads(reply, object_pairs_hook=tuple)
        if isinstance(pairs, tuple) and len(found := dict(pairs)) == len(pairs):
            fields: dict[str, Any] = {key: found[key] for key in form if isinstance(found.get(key), str)}
            legal = all(fields[key] in options for key, options in choices(form).items() if key in fields)
            if legal and fields.keys() >= required(form):
                texts = {key: field for key, field in form.items() if isinstance(field, ShortTexts)}
                return fields | {key: _short_texts(found.get(key), field) for key, field in texts.items()}
    return None


def recovered(reply: str, form: Form, bystanders: Collection[str], cut_short: bool) -> dict[str, Any]:
    """The unambiguous fields of a malformed reply. A choice that also names a bystander is ambiguous."""
    text = _STILL_THINKING.sub("", THOUGHT_CLOSES.split(reply)[-1])[:LONGEST_REPLY].strip()
    given = _in_json(text, form) or _labelled(text, form, cut_short)
    fields: dict[str, Any] = {}
    for key, field in form.items():
        if isinstance(field, ShortTexts):
            fields[key] = _short_texts(next(iter(given.get(key, ())), None), field)
            continue
        if isinstance(field, Prose):
            said = [value for value in given.get(key, ()) if isinstance(value, str)]
            fields[key] = said[0] if said else "" if given or "{" in text else text
            continue
        values: list[object] = given.get(key, [])
        if not given and list(choices(form)) == [key]:
            # A truncated reply might have gone on to change its answer, so only a bare first line counts.
            first = text.partition("\n")[0]
            values = [first] if _spelled(first, field) and first != text else [] if cut_short else [text]
        meant = {_option(value, field, bystanders) for value in values}
        if len(meant) == 1 and (option := meant.pop()):
            fields[key] = option
    return fields


def abstention(options: Mapping[str, Any]) -> str | None:
    """The option that stands for saying nothing, if there is one."""
    return next((words for words, meaning in options.items() if meaning is None or meaning == ()), None)


def _short_texts(value: object, field: ShortTexts) -> dict[str, str]:
    """The texts in a JSON object that was read as a tuple of pairs."""
    pairs = value if isinstance(value, tuple) else ()
    texts = ((name, text) for name, text in pairs if isinstance(text, str))
    return {key: text for name, text in texts if (key := _spelled(name, field.keys))}


def _in_json(text: str, form: Form) -> dict[str, list[object]]:
    """Every value that any object in the text gives each field."""
    given: dict[str, list[object]] = defaultdict(list)

    def note(pairs: list[tuple[str, object]]) -> tuple[tuple[str, object], ...]:
        for key, value in pairs:
            if fold(key) in form:
                given[fold(key)].append(value)
        return tuple(pairs)

    decoder, start = json.JSONDecoder(object_pairs_hook=note, strict=False), text.find("{")
    while start >= 0:
        end = start + 1
        with suppress(ValueError, RecursionError):
            end = decoder.raw_decode(text, start)[1]
        start = text.find("{", end)
    return given


def _labelled(text: str, form: Form, cut_short: bool) -> dict[str, list[object]]:
    """Every value given by lines such as `- Target: Bob`, or by JSON that does not parse."""
    keys = "|".join(map(re.escape, form))
    label = rf"""(?:^|[{{,])[-*#\d. \t]{{0,12}}["'`]?({keys})["'`*]{{0,3}} ?[:=][* \t]*"""
    quoted = r"""(?:"((?:[^"\\\n]|\\.)*)"|'([^\n]*?)')(?=\s*(?:[,}]|$))"""
    value = rf"""(?:{quoted}|((?:(?!, ?["']?(?:{keys})["']? ?:).)*))"""
    text = unicodedata.normalize("NFKC", text)
    given: dict[str, list[object]] = defaultdict(list)
    for found in re.finditer(label + value, text, re.IGNORECASE | re.MULTILINE):
        is_cut = cut_short and found[4] is not None and found.end() == len(text)
        given[found[1].lower()].append("" if is_cut else found[2] or found[3] or found[4] or "")
    return given


def _option(value: object, options: Mapping[str, Any], bystanders: Collection[str]) -> str | None:
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if not isinstance(value, str):
        return abstention(options) if value is None else None
    if spelled := _spelled(value, options):
        return spelled
    named = list(_named(fold(value), {*options, *bystanders}))
    if len({words for words, _ in named}) != 1 or named[0][0] not in options:
        return None
    return None if any(_DOUBT.search(rest) for _, rest in named) else named[0][0]


def _spelled(value: str, options: Collection[str]) -> str | None:
    bare = fold(value).strip(_PADDING)
    return next((option for option in options if fold(option).strip(_PADDING) == bare), None)


def _named(text: str, wordings: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each wording found as a whole word, with the rest of its sentence. Longer wordings match first."""
    by_spelling = {fold(words): words for words in sorted(wordings, key=lambda words: (-len(words), words))}
    pattern = re.compile("|".join(map(_whole, by_spelling)))
    # A wording may hold a full stop of its own.
    ends = [sentence.span() for sentence in _SENTENCE.finditer(pattern.sub(lambda m: "_" * len(m[0]), text))]
    for found in pattern.finditer(text):
        start, end = next(span for span in ends if span[0] <= found.start() < span[1])
        yield by_spelling[found[0]], f"{text[start : found.start()]} {text[found.end() : end]}"


def _whole(spelling: str) -> str:
    """A pattern for the spelling as a whole word: Ann is not in Anna, nor イブ in ドライブ."""
    before = "".join(f"(?<![{letters}])" for letters in _SCRIPTS if re.match(f"[{letters}]", spelling[0]))
    after = "".join(f"(?![{letters}])" for letters in _SCRIPTS if re.match(f"[{letters}]", spelling[-1]))
    return before + re.escape(spelling) + after
