"""Finds the speech in a draft by taking junk off its two ends. Nothing is ever taken out of the middle."""

import re
from dataclasses import dataclass

from wolfdesk.game.notes import Fault
from wolfdesk.game.roles import Seat
from wolfdesk.players.guard import markup
from wolfdesk.players.guard.patterns import label, letters

LONGEST_DRAFT = 20_000
"""The most characters of a draft that are read. A longer draft counts as unfinished."""
_MAX_JUNK_RATIO = 2
"""A draft is rejected if the junk after its speech is more than this many times the speech's length."""
_MAX_TAG_CHARS = 48
"""Junk of up to this many characters may be an incomplete harmless tag, so generation continues."""
_MAX_LIST_LINES = 15
_QUOTES = {"「": "」", "『": "』", "“": "”", '"': '"', "‘": "’", "'": "'"}
_SENTENCE_START = re.compile(r"""(?:^|(?<=[。！？\n」])|(?<=[.!?"”] ))[ 　]*+(?=\S)""")
_LEAD = re.compile(r"""[-*#・"“「 ]*+""")
_ASIDE = re.compile(r"[(（][^()（）]{3,}+(?:[)）]|\Z)|\[[^\[\]]{3,}+\]|[*＊](?=\S)[^*＊\n]++[*＊]")
"""A stage direction or an inner voice. "(1)" and （笑） are too short to be either."""
_RULE = re.compile(r"[-=]{3,} *(?:\n|\Z)")
_TAG_BEFORE_QUOTE = re.compile(rf"""{markup.TAG} *[:：]? *(?=[「"“])""")


@dataclass(frozen=True)
class Trimmed:
    speech: str
    """Empty if the draft holds none."""
    faults: tuple[Fault, ...]
    """The kinds of junk that were taken off."""
    ended: bool = False
    """Whether junk follows the speech, so that a token limit cannot have cut the speech itself."""
    hopeless: bool = False
    """Whether there is so much junk that no further text could save the draft."""


class Trimmer:
    def __init__(self, names: tuple[str, ...], me: Seat) -> None:
        mine = re.escape(names[me - 1])
        others = "|".join(re.escape(name) for seat, name in enumerate(names, 1) if seat != me)
        own = rf"{_speaker(mine)}|{mine} *(?=「|{_TAG_BEFORE_QUOTE.pattern})"
        self._own_label = re.compile(rf"{own}|{label('speech').pattern}", re.IGNORECASE)
        self._master = re.compile(_speaker(label("master").pattern), re.IGNORECASE)
        self._other = re.compile(rf"(?:{_speaker(others)})(?P<line>\s*.*)\s*", re.IGNORECASE)
        self._other_quoted = re.compile(rf"(?:{others})(?:【[^】]*】)?「[^」]*(?:」 *(?:\n|\Z)|\Z)")

    def trim(self, draft: str) -> Trimmed:
        faults: list[Fault] = []
        text = markup.without_emphasis(markup.scrub(draft[:LONGEST_DRAFT]))
        text = self._after_labels(_after_reasoning(text, faults).strip(), faults)
        end, fault = self._junk_begins(text)
        speech, junk = _unquoted(text[:end].strip()), text[end:]
        faults += [fault] if fault else []
        if fault is Fault.REASONING:
            # Words after a closing mark are the other half of a speech that the reasoning interrupted.
            resumed = letters("".join(markup.THOUGHT_CLOSES.split(junk)[1:]))
            return Trimmed("" if resumed else speech, tuple(dict.fromkeys(faults)), ended=True)
        outweighed = len(letters(junk)) > _MAX_JUNK_RATIO * len(letters(speech))
        hopeless = outweighed and len(junk) > _MAX_TAG_CHARS
        return Trimmed("" if outweighed else speech, tuple(dict.fromkeys(faults)), bool(fault), hopeless)

    def _after_labels(self, text: str, faults: list[Fault]) -> str:
        """The text after its leading labels. Any but the speaker's name or "Speech:" is added to `faults`."""
        for _ in range(8):
            quoted = len(text) - len(text.lstrip('"“「'))
            if own := self._own_label.match(text, quoted) or _TAG_BEFORE_QUOTE.match(text):
                text = text[:quoted] + text[own.end() :].lstrip()
            elif junk := markup.TURN_OPENS.match(text):
                text = text[junk.end() :].lstrip()
                faults.append(Fault.MARKUP)
            elif junk := label("preamble").match(text) or _ASIDE.match(text):
                if self._section(text, 0):
                    break
                text = text[junk.end() :].lstrip()
                faults.append(Fault.COMMENTARY)
            elif label("reasoning").match(text) and (start := self._labelled_speech(text)):
                text = text[start:]
                faults.append(Fault.REASONING)
            else:
                break
        return text

    def _labelled_speech(self, text: str) -> int | None:
        lines = (newline.end() for newline in re.finditer("\n", text))
        return next((start for start in lines if self._own_label.match(text, start)), None)

    def _junk_begins(self, text: str) -> tuple[int, Fault | None]:
        """The index at which trailing junk begins, and its fault. (len(text), None) if there is none."""
        marks = ((markup.THOUGHT_OPENS, Fault.REASONING), (markup.TOKEN_OR_DATA, Fault.MARKUP))
        found = [(match.start(), fault) for mark, fault in marks if (match := mark.search(text))]
        first: tuple[int, Fault | None] = min(found, key=lambda each: each[0], default=(len(text), None))
        for start in _SENTENCE_START.finditer(text, 0, first[0]):
            aside = _ASIDE.match(text, start.end())
            if aside and not text[aside.end() : first[0]].strip(" \n。."):
                return start.start(), Fault.COMMENTARY
            if fault := self._section(text, start.end()):
                return start.start(), fault
        return first

    def _section(self, text: str, at: int) -> Fault | None:
        """The fault of the junk section whose label is at index `at`, or None if there is no such label."""
        lead = _LEAD.match(text, at)
        assert lead
        start, opens_line = lead.end(), not text[:at].rstrip(" 　")[-1:].strip("\n")
        inner = start + text.startswith(("(", "（"), start)
        for key in (Fault.REASONING, Fault.COMMENTARY, Fault.ECHO):
            if label(key).match(text, inner):
                return key
        if opens_line and at and _RULE.match(text, at):
            return Fault.COMMENTARY
        if self._master.match(text, start) or (opens_line and self._is_anothers_line(text, at)):
            return Fault.OTHER_VOICE
        return None

    def _is_anothers_line(self, text: str, at: int) -> bool:
        """Whether this line or a later one in its list is dialogue ("Harry: I doubt it"), not a summary."""
        if self._other_quoted.match(text, at):
            return True
        for _ in range(_MAX_LIST_LINES):
            if not (other := self._other.match(text, at)):
                break
            if label("spoken").search(other["line"]):
                return True
            at = other.end()
        return False


def has_aside(speech: str) -> bool:
    """Whether a stage direction or an inner voice stands between two sentences."""
    return any(_ASIDE.match(speech, start.end()) for start in _SENTENCE_START.finditer(speech))


def _speaker(names: str) -> str:
    name = f"(?:{names})(?:{label('honorific').pattern})?"
    role = r" ?[(（][^()（）\n]{1,20}[)）]"
    before_colon = rf"{name}(?:{role})?(?: ?{markup.TAG})?(?:の発言| says)? *[:：]"
    return rf"{before_colon}|{name}(?:{role})? *\n|[\[【<]{name}[\]】>] *[:：]?"


def _after_reasoning(text: str, faults: list[Fault]) -> str:
    """The text after any leading reasoning. The opening tag is optional, since some templates supply it."""
    *reasoning, rest = markup.THOUGHT_CLOSES.split(text)
    opening = markup.THOUGHT_OPENS.search(text)
    if not reasoning or (opening and letters(markup.TURN_OPENS.sub("", text[: opening.start()]))):
        return text
    # Other templates put an empty block before every reply.
    if letters(markup.THOUGHT_OPENS.sub("", "".join(reasoning))):
        faults.append(Fault.REASONING)
    return rest


def _unquoted(speech: str) -> str:
    """Takes off quotation marks that are round the whole speech, or an opening one that is never closed."""
    opener = speech[:1]
    if not (closer := _QUOTES.get(opener)):
        return speech
    inner = speech[1:].removesuffix(closer)
    marks = re.sub(r"(?<=\w)['’](?=\w)", "", inner)
    if opener == closer:
        opens_another = bool(re.match(f"[^{closer}]* {closer}", marks))
        whole = closer not in marks or (speech.endswith(closer) and opens_another)
    else:
        whole = closer not in re.sub(f"{opener}[^{opener}{closer}]*{closer}", "", marks)
    return inner.strip() if whole else speech
