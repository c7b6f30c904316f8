"""Statements as AIWolf Protocol 3.6 text, with the words added that `statements.py` needs."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Final, Literal, TypeVar, assert_never

from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Role, Seat, Species
from wolfdesk.game.statements import ANY, Agent, Sentence, Statement

MAX_DEPTH = 50
Meaning = TypeVar("Meaning")

ROLES: Final[Mapping[str, Role | Literal["ANY"]]] = {
    **{"POSSESSED" if role is Role.MADMAN else role.name: role for role in Role},
    ANY: ANY,
}
SPECIES: Final[Mapping[str, Species | Literal["ANY"]]] = {**{kind.name: kind for kind in Species}, ANY: ANY}
WILL: Final = {
    "VOTE": Action.VOTE,
    "DIVINATION": Action.DIVINE,
    "GUARD": Action.GUARD,
    "ATTACK": Action.ATTACK,
}
DID: Final[Mapping[str, st.PastAction]] = {
    "VOTED": Action.VOTE,
    "GUARDED": Action.GUARD,
    "ATTACKED": Action.ATTACK,
    "CURED": Action.CURE,
    "POISONED": Action.POISON,
}
_BARE: Final = {
    kind.__name__.upper(): kind for kind in (st.Peace, st.FreeVote, st.Lead, st.VoteNow, st.Other)
}
_CONTROLS = {control.name: control for control in st.Control}
_TOKEN = re.compile(r"[()]|[^\s()]+")
_AGENT = re.compile(r"AGENT(?:\[(\d{1,4})\]|(\d{1,4}))")


class ProtocolError(WolfdeskError):
    """Text that the grammar does not allow."""


class TooDeepError(ProtocolError):
    """Text nested deeper than `MAX_DEPTH`. Unlike other invalid text, it never passes as plain speech."""


def agent(who: Agent) -> str:
    return ANY if who == ANY else f"Agent[{who:02}]"


def write(statement: Statement) -> str:
    """The canonical text, which leaves out any subject that the omission rules would restore."""
    return statement.value if isinstance(statement, st.Control) else _write(statement, None)


def parse(text: str, speaker: Seat | None = None) -> Statement:
    """Parses text in any case or width. A subject that could be omitted, `speaker` included, is None."""
    clean = unicodedata.normalize("NFKC", text).strip().upper()
    return _CONTROLS.get(clean) or _Parser(clean).whole(speaker)


def seats_named(statement: Statement) -> set[Seat]:
    return {int(seat) for seat in re.findall(r"Agent\[(\d+)\]", write(statement))}


def _write(sentence: Sentence, understood: Agent | None) -> str:
    if sentence.subject is None or sentence.subject == understood:
        return _body(sentence, understood)
    return f"{agent(sentence.subject)} {_body(sentence, sentence.subject)}"


def _body(sentence: Sentence, subject: Agent | None) -> str:
    def nested(*parts: Sentence, under: Agent | None = subject) -> str:
        return " ".join(f"({_write(part, under)})" for part in parts)

    match sentence:
        case st.Estimate(target, role):
            return f"ESTIMATE {agent(target)} {_word(ROLES, role)}"
        case st.ComingOut(target, role):
            return f"COMINGOUT {agent(target)} {_word(ROLES, role)}"
        case st.Retract(role):
            return f"RETRACT {_word(ROLES, role)}"
        case st.Saw(target, role):
            return f"SAW {agent(target)} {_word(ROLES, role)}"
        case st.SawInCentre(role):
            return f"CENTRE {_word(ROLES, role)}"
        case st.Stole(target, role):
            return f"STOLE {agent(target)} {_word(ROLES, role)}"
        case st.Peace() | st.FreeVote() | st.Lead() | st.VoteNow() | st.Other():
            return _word(_BARE, type(sentence))
        case st.Roller(target, role):
            return f"ROLLER {agent(target)} {_word(ROLES, role)}"
        case st.Will(action, target):
            return f"{_word(WILL, action)} {agent(target)}"
        case st.Did(action, target):
            return f"{_word(DID, action)} {agent(target)}"
        case st.Divined(target, species):
            return f"DIVINED {agent(target)} {_word(SPECIES, species)}"
        case st.Identified(target, species):
            return f"IDENTIFIED {agent(target)} {_word(SPECIES, species)}"
        case st.Stance(agrees, day, line, whisper):
            verb, channel = "AGREE" if agrees else "DISAGREE", "WHISPER" if whisper else "TALK"
            return f"{verb} {channel} day{day} ID:{line}"
        case st.Ask(target, content):
            return f"REQUEST {agent(target)} {nested(content, under=target)}"
        case st.Inquire(target, content):
            return f"INQUIRE {agent(target)} {nested(content, under=target)}"
        case st.Because(reason, conclusion):
            return f"BECAUSE {nested(reason, conclusion)}"
        case st.OnDay(day, content):
            return f"DAY {day} {nested(content)}"
        case st.Why(content):
            return f"WHY {nested(content)}"
        case st.Not(content):
            return f"NOT {nested(content)}"
        case st.Joined(connective, parts):
            return f"{connective} {nested(*parts)}"
        case _:
            assert_never(sentence)


def _word(words: Mapping[str, object], meaning: object) -> str:
    return next(word for word, meant in words.items() if meant == meaning)


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = (found[0] for found in _TOKEN.finditer(text))
        self._next = next(self._tokens, "")
        self._depth = 0

    def whole(self, speaker: Seat | None) -> Sentence:
        sentence = self._sentence(speaker)
        if self._next:
            raise self._expected(Message("language.end"))
        return sentence

    def _sentence(self, understood: Agent | None) -> Sentence:
        subject = self._agent() if self._next == ANY or self._next.startswith("AGENT") else understood
        said = None if subject == understood else subject
        verb = self._next
        if verb in WILL:
            return st.Will(self._one_of(WILL), self._agent(), subject=said)
        if verb in DID:
            return st.Did(self._one_of(DID), self._agent(), subject=said)
        if verb in _BARE:
            return self._one_of(_BARE)(subject=said)
        self._take()
        match verb:
            case "ESTIMATE":
                return st.Estimate(self._agent(), self._one_of(ROLES), subject=said)
            case "COMINGOUT":
                return st.ComingOut(self._agent(), self._one_of(ROLES), subject=said)
            case "RETRACT":
                return st.Retract(self._one_of(ROLES), subject=said)
            case "SAW":
                return st.Saw(self._agent(), self._one_of(ROLES), subject=said)
            case "STOLE":
                return st.Stole(self._agent(), self._one_of(ROLES), subject=said)
            case "CENTRE":
                return st.SawInCentre(self._one_of(ROLES), subject=said)
            case "ROLLER":
                return st.Roller(self._agent(), self._one_of(ROLES), subject=said)
            case "DIVINED":
                return st.Divined(self._agent(), self._one_of(SPECIES), subject=said)
            case "IDENTIFIED":
                return st.Identified(self._agent(), self._one_of(SPECIES), subject=said)
            case "AGREE" | "DISAGREE":
                whisper = self._one_of({"TALK": False, "WHISPER": True})
                day, line = self._number("day"), self._number("ID:")
                return st.Stance(verb == "AGREE", day, line, whisper, subject=said)
            case "REQUEST" if self._next == "(":
                return self._request_without_target(said)
            case "REQUEST" | "INQUIRE":
                appeal, target = st.Ask if verb == "REQUEST" else st.Inquire, self._agent()
                return appeal(target, self._nested(target), subject=said)
            case "BECAUSE":
                return st.Because(self._nested(subject), self._nested(subject), subject=said)
            case "DAY":
                return st.OnDay(self._number(""), self._nested(subject), subject=said)
            case "NOT" | "WHY":
                return (st.Not if verb == "NOT" else st.Why)(self._nested(subject), subject=said)
            case "AND" | "OR" | "XOR":
                parts = [self._nested(subject), self._nested(subject)]
                while verb != "XOR" and self._next == "(":
                    parts.append(self._nested(subject))
                return st.Joined(st.Connective(verb), tuple(parts), subject=said)
        raise self._expected(Message("language.verb"), verb)

    def _request_without_target(self, said: Agent | None) -> Sentence:
        """Parses a version 2 REQUEST, whose target is the subject inside the brackets, or else everybody."""
        self._open()
        target = self._agent() if self._next == ANY or self._next.startswith("AGENT") else ANY
        return st.Ask(target, self._close(self._sentence(target)), subject=said)

    def _nested(self, understood: Agent | None) -> Sentence:
        self._open()
        return self._close(self._sentence(understood))

    def _open(self) -> None:
        self._one_of({"(": None})
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise TooDeepError("language.too_deep", depth=MAX_DEPTH)

    def _close(self, sentence: Sentence) -> Sentence:
        self._one_of({")": None})
        self._depth -= 1
        return sentence

    def _agent(self) -> Agent:
        token = self._take()
        if token == ANY:
            return ANY
        if (found := _AGENT.fullmatch(token)) and (seat := int(found[1] or found[2])):
            return seat
        raise self._expected(Message("language.player"), token)

    def _number(self, prefix: str) -> int:
        token = self._take()
        if found := re.fullmatch(prefix.upper() + r"(\d{1,6})", token):
            return int(found[1])
        raise self._expected(Message("language.number", prefix=prefix), token)

    def _one_of(self, words: Mapping[str, Meaning]) -> Meaning:
        if self._next not in words:
            raise self._expected(_any_of(*words))
        return words[self._take()]

    def _take(self) -> str:
        token, self._next = self._next, next(self._tokens, "")
        return token

    def _expected(self, what: Message, token: str | None = None) -> ProtocolError:
        found = _clipped(self._next if token is None else token)
        key = "language.not_protocol" if found else "language.protocol_cut_short"
        return ProtocolError(key, text=_clipped(self._text), expected=what, found=found)


def _any_of(word: str, *others: str) -> Message:
    if others:
        return Message("language.either", word=word, others=_any_of(*others))
    return Message("language.word", word=word)


def _clipped(text: str) -> str:
    return text if len(text) <= 80 else text[:79] + "…"
