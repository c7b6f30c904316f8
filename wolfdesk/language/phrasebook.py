"""Statements into speech, from `assets/phrases/*/phrasebook.toml`.

The reader must read every wording back as its statement, and the tests check that it does. A wording used by
both rule families must not mention another day or night.
"""

import random
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, TypeAlias, TypeVar

from wolfdesk.errors import WolfdeskError
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Role, Rules, Seat, Species
from wolfdesk.game.statements import ANY, Agent, Sentence, Statement
from wolfdesk.game.view import Header, Language
from wolfdesk.language import protocol
from wolfdesk.language.phrases import phrases
from wolfdesk.language.role_words import role_words

CardPair: TypeAlias = tuple[st.SawInCentre, st.SawInCentre]
Said = TypeVar("Said", bound=Statement)

_NUMBERED = re.compile(r"\d\]?$")


def paired(statements: Iterable[Said]) -> list[Said | CardPair]:
    """The statements, with two centre cards in a row joined, since they are said in one line."""
    lines: list[Said | CardPair] = []
    for statement in statements:
        match lines[-1:], statement:
            case [st.SawInCentre(Role(), subject=None) as one], st.SawInCentre(Role(), subject=None) as other:
                lines[-1] = (one, other)
            case _:
                lines.append(statement)
    return lines


class Phrasebook:
    def __init__(self, language: Language, names: Sequence[str], rules: Rules = Rules.MULTI_DAY) -> None:
        self._language = language
        self._names = names
        self._rules = rules

    @classmethod
    def of(cls, header: Header) -> Self:
        return cls(header.language, header.names, header.village.rules)

    def say(self, statement: Statement, chance: random.Random, *, speaker: Seat | None = None) -> str:
        """A random wording. If `speaker` is None, the target of a `ComingOut` is taken as the speaker."""
        return chance.choice(self.wordings(statement, speaker=speaker))

    def say_all(
        self, statements: Sequence[Statement], chance: random.Random, *, speaker: Seat | None = None
    ) -> list[str]:
        """One line per statement, except that two centre cards in a row share a line."""
        return [chance.choice(self.wordings(said, speaker=speaker)) for said in paired(statements)]

    def wordings(self, statement: Statement | CardPair, *, speaker: Seat | None = None) -> list[str]:
        """Every wording of a statement. A flat one has several, and a nested one is built from its parts."""
        match statement:
            case st.ComingOut(int(target), subject=None) if speaker is None:
                speaker = target
        return _SpeakerWording(self._language, self._names, self._rules, speaker or 0).wordings(statement)


@dataclass(frozen=True)
class _Clause:
    text: str
    compound: bool = False
    """Whether it needs brackets inside another clause."""


class _SpeakerWording:
    def __init__(self, language: Language, names: Sequence[str], rules: Rules, speaker: Seat) -> None:
        self._words = phrases(language, "phrasebook")
        self._species = phrases(language, "game")["species"]
        self._roles = role_words(language, rules)
        self._names = names
        self._me = speaker

    def wordings(self, statement: Statement | CardPair) -> list[str]:
        if isinstance(statement, tuple):
            return self._pair(Role(statement[0].role), Role(statement[1].role))
        if isinstance(statement, st.Control):
            return list(self._words["control"][statement.name])
        if statement.subject in (None, self._me) and (lines := self._flat(statement)):
            return lines
        sentence = self._words["sentence"]
        line = self._addressed(statement) or sentence.format(self._clause(statement, self._me).text)
        for old, new in self._words["polish"]:
            line = re.sub(old, new, line)
        return [line if line.startswith(tuple(self._names)) else line[0].upper() + line[1:]]

    def _pair(self, one: Role, other: Role) -> list[str]:
        if one is other:
            return self._lines("centre_alike", role=one, roles=self._roles[one].plural)
        return self._lines("centre_pair", role=one, other=self._roles[other].a_name)

    def _flat(self, statement: Sentence) -> list[str]:
        """The ready-made wordings of a common statement. Empty for any other statement."""
        match statement:
            case st.ComingOut(self._me, Role() as role):
                return [*self._lines("claim", role=role), *self._roles[role].claims]
            case st.ComingOut(int(target), Role() as role) if role.knows_own_kind:
                return self._lines("fellow", target, role)
            case st.Not(st.ComingOut(self._me, Role() as role, subject=None)):
                return self._lines("deny", role=role)
            case st.Retract(Role() as role):
                return self._lines("retract", role=role)
            case st.Estimate(int(target), Role() as role):
                return self._lines("estimate", target, role)
            case st.Not(st.Estimate(int(target), Role() as role, subject=None)):
                return self._lines("doubt", target, role)
            case st.Divined(int(target), Species() as species):
                return self._lines("divined", target, species=species)
            case st.Identified(int(target), Species() as species):
                return self._lines("identified", target, species=species)
            case st.Saw(int(target), Role() as role):
                return self._lines("saw", target, role)
            case st.SawInCentre(Role() as role):
                return self._lines("centre", role=role)
            case st.Stole(int(target), Role() as role) if role is not Role.THIEF:
                return self._lines("stole", target, role)
            case st.Stole(int(target), "ANY"):
                return self._lines("swapped", target)
            case st.Not(st.Stole("ANY", "ANY", subject=None)):
                return self._lines("kept")
            case st.Peace():
                return self._lines("peace")
            case st.Ask("ANY", st.Peace(subject=None)):
                return self._lines("call_peace")
            case st.Will(action, int(target)):
                return self._lines(f"will_{action}", target)
            case st.Did(action, int(target)):
                return self._lines(f"did_{action}", target)
            case st.Ask("ANY", st.Will(action, int(target), subject=None)):
                return self._lines(f"call_{action}", target)
            case st.Not(st.Will(Action.VOTE, int(target), subject=None)):
                return self._lines("no_vote", target)
            case st.Ask("ANY", st.Not(st.Will(Action.VOTE, int(target), subject=None), subject=None)):
                return self._lines("oppose_vote", target)
            case st.Ask("ANY", st.Roller(int(first), Role() as role, subject=None)):
                return self._lines("call_roller", first, role)
            case st.Ask("ANY", st.FreeVote(subject=None)):
                return self._lines("call_free_vote")
            case st.Ask(int(asked), st.Lead(subject=None)):
                return self._lines("call_lead", asked)
            case st.Lead():
                return self._lines("lead")
            case st.VoteNow():
                return self._lines("vote_now")
            case st.Inquire(int(asked), question) if question.subject is None:
                return self._question(asked, question)
        return []

    def _question(self, asked: Seat, question: Sentence) -> list[str]:
        match question:
            case st.Will(Action.VOTE, "ANY"):
                return self._lines("ask_vote", asked)
            case st.Estimate("ANY", Role() as role):
                return self._lines("ask_suspect", asked, role)
            case st.Estimate(int(other), "ANY") if other not in (asked, self._me):
                return self._lines("ask_opinion", asked, other=self._name(other))
            case st.ComingOut(target, Role() as role) if target == asked:
                return self._lines("ask_whether", asked, role)
            case st.ComingOut(target) if target == asked:
                return self._lines("ask_role", asked)
            case st.Divined("ANY", "ANY"):
                return self._lines("ask_seer", asked)
            case st.Identified("ANY", "ANY"):
                return self._lines("ask_medium", asked)
            case st.Why(st.Other(), subject=None):
                return self._lines("ask_why", asked)
        return []

    def _lines(
        self,
        key: str,
        target: Seat | None = None,
        role: Role | None = None,
        species: Species | None = None,
        **fields: str,
    ) -> list[str]:
        if target == self._me:
            return []
        if target:
            fields["name"] = self._name(target)
        if role:
            fields |= {"role": self._roles[role].name, "a_role": self._roles[role].a_name}
        if species:
            fields |= {"species": self._species[species], "colour": self._words["colour"][species]}
        flat = self._words["flat"]
        return [line.format(**fields) for line in flat[key] + flat.get(f"{key}_{role or species}", [])]

    def _addressed(self, statement: Sentence) -> str | None:
        """The speaker's own request or question, addressed directly to its target. Otherwise None."""
        if not isinstance(statement, st.Ask | st.Inquire) or statement.subject not in (None, self._me):
            return None
        asked, content = statement.target, statement.content
        if asked == self._me:
            return None
        if isinstance(statement, st.Inquire):
            frame, forms = "inquire", ["who", "what", "asks"]
        elif isinstance(content, st.Not) and content.subject is None:
            frame, forms, content = "request", ["forbids"], content.content
        else:
            frame, forms = "request", ["bids"]
        if frame == "request" and content.subject not in (None, asked):
            return None
        inner = next(filter(None, (self._leaf(form, content, asked, you=asked) for form in forms)), None)
        return inner and str(self._words["addressed"][frame].format(inner, of=self._audience(asked)))

    def _clause(self, sentence: Sentence, understood: Agent) -> _Clause:
        by = understood if sentence.subject is None else sentence.subject
        if text := self._leaf("says", sentence, understood):
            return _Clause(text)
        if isinstance(sentence, st.Ask | st.Inquire):
            return self._reported(sentence, by)
        if by != understood:
            inner = self._operand(replace(sentence, subject=None), by)
            return self._operator("according", inner, by=self._person(by))
        match sentence:
            case st.Not(content):
                denial = self._leaf("denies", content, by)
                return _Clause(denial) if denial else self._operator("not", self._operand(content, by))
            case st.Why(content):
                return self._operator("why", self._operand(content, by))
            case st.OnDay(day, content):
                dated = self._operator("day", self._operand(content, by), day=day)
                return _Clause(dated.text, compound=not self._leaf("says", content, by))
            case st.Because(reason, conclusion):
                return self._operator("because", self._operand(reason, by), self._operand(conclusion, by))
        assert isinstance(sentence, st.Joined)
        joiner = self._words["operator"][sentence.connective.lower()]
        text, *others = (self._operand(part, by) for part in sentence.parts)
        for other in others:
            text = joiner.format(text, other)
        return _Clause(text, compound=True)

    def _reported(self, sentence: st.Ask | st.Inquire, by: Agent) -> _Clause:
        asked, content = sentence.target, sentence.content
        people = {"by": self._person(by), "of": self._audience(asked)}
        is_bidding = isinstance(sentence, st.Ask) and content.subject in (None, asked)
        if is_bidding and (bidding := self._leaf("bids", content, asked)):
            return _Clause(self._operator("bid", bidding, **people).text)
        key = "request" if isinstance(sentence, st.Ask) else "inquire"
        return self._operator(key, self._operand(content, asked), **people)

    def _operand(self, sentence: Sentence, understood: Agent) -> str:
        clause = self._clause(sentence, understood)
        opening, closing = self._words["brackets"]
        return f"{opening}{clause.text}{closing}" if clause.compound else clause.text

    def _operator(self, key: str, *operands: str, **fields: object) -> _Clause:
        return _Clause(self._words["operator"][key].format(*operands, **fields), compound=True)

    def _leaf(self, form: str, sentence: Sentence, understood: Agent, you: Agent | None = None) -> str | None:
        """Renders an operator-free sentence in a grammatical form. None if its verb lacks that form."""
        if isinstance(sentence, st.Ask | st.Inquire | st.Why | st.Because | st.OnDay | st.Not | st.Joined):
            return None
        by = understood if sentence.subject is None else sentence.subject
        verb = protocol.write(replace(sentence, subject=None)).split()[0]
        fields: dict[str, Any] = {"by": self._person(by, you), **vars(sentence)}
        target, role, species = (fields.get(name) for name in ("target", "role", "species"))
        if (form == "who" and target != ANY) or (form == "what" and ANY not in (role, species)):
            return None
        if verb == "COMINGOUT" and target == by:
            verb = "CLAIM"
        if target is not None:
            person = self._person(target, you)
            fields["of"] = {**person, "object": person["reflexive"]} if target == by else person
        fields["role"] = self._roles[role].a_name if isinstance(role, Role) else self._words["any"]["role"]
        fields["species"] = self._species.get(species, self._words["any"]["species"])
        fields["channel"] = self._words["channel"]["WHISPER" if fields.get("whisper") else "TALK"]
        template = self._words[form].get(verb)
        return template and str(template.format(**fields))

    def _person(self, who: Agent, you: Agent | None = None) -> Mapping[str, str]:
        people: Mapping[str, Mapping[str, str]] = self._words["person"]
        if who == ANY:
            return people["you" if you == ANY else "someone"]
        if who in (self._me, you):
            return people["me" if who == self._me else "you"]
        return {case: word.format(self._name(who)) for case, word in people["named"].items()}

    def _audience(self, who: Agent) -> Mapping[str, str]:
        return self._words["person"]["everyone"] if who == ANY else self._person(who)

    def _name(self, seat: Seat) -> str:
        if not 1 <= seat <= len(self._names):
            raise WolfdeskError("language.no_such_seat", seat=protocol.agent(seat), count=len(self._names))
        name = self._names[seat - 1]
        return name if _NUMBERED.search(name) else name + str(self._words["honorific"])
