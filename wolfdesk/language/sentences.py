"""Where sentences end, in Japanese and English, in text that may still be growing."""

import re

_CLOSERS = "\"'”’」』）)】*"
_END = re.compile(
    rf"""(?:
        [。｡！？!?][。｡！？!?…]*+[{_CLOSERS}]*+
      | (?<![.．])[.．][{_CLOSERS}]*+(?=\s|\Z|(?<=．)\D|[぀-ヿ一-鿿])
      | \n
    )""",
    re.VERBOSE,
)
_ABBREVIATION = re.compile(r"(?:\b(?:mrs?|ms|dr|prof|vs|e\.g|i\.e|c\.o)|^\s*\d{1,2})\Z", re.IGNORECASE)
_QUOTATIVE = re.compile(r"と[言いの聞答話叫発主思]|って|なんて|と[、は]")
_SPACE = re.compile(r"\s*")
_MAX_QUOTE_CHARS = 120


def split(text: str) -> tuple[list[str], str]:
    """The finished sentences and the unfinished rest, which together are exactly `text`.

    A mark at the very end of the text finishes its sentence.
    More text can then lengthen that last sentence (`!` into `!?`), but changes no earlier one.
    """
    sentences: list[str] = []
    start = 0
    for mark in _END.finditer(text):
        if mark.start() < start or not _ends(text, start, mark):
            continue
        space = _SPACE.match(text, mark.end())
        end = space.end() if space else mark.end()
        sentences.append(text[start:end])
        start = end
    return sentences, text[start:]


def _ends(text: str, start: int, mark: re.Match[str]) -> bool:
    before = text[max(start, mark.start() - _MAX_QUOTE_CHARS) : mark.start()]
    if mark[0] == "\n":
        return bool(before.strip())
    if mark[0][0] in ".．" and _ABBREVIATION.search(before[-8:] if len(before) < 8 else " x" + before[-6:]):
        return False
    if mark[0][-1] in _CLOSERS:
        return not _QUOTATIVE.match(text, mark.end())
    # Punctuation inside a quotation does not end the sentence, unless the quotation starts the sentence.
    return not any(
        before.lstrip().rfind(left) > max(before.lstrip().rfind(right), 0) for left, right in ("「」", "『』")
    )
