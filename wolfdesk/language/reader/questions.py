"""Turns the cues of `questions.toml` into inquiries: whom a question is put to, and what it asks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Role, Seat
from wolfdesk.game.statements import ANY, Agent, Sentence
from wolfdesk.language.reader.lexicon import ROLE_OF_KIND, Cue, Lexicon
from wolfdesk.language.reader.name_finder import seats_in


@dataclass(frozen=True)
class QuestionReader:
    """Reads the questions of one sentence."""

    words: Lexicon
    speaker: Seat
    text: str
    earlier_text: str
    """The sentence before, tidied like `text`."""
    earlier_topic: Sequence[Seat]
    addressee: Seat | None
    last_speaker: Seat | None
    is_night: bool
    follows_question: bool
    targets: Callable[[Cue], list[Seat]]
    claim_of: Callable[[Seat], Role | None]

    def read(self, cue: Cue) -> Iterator[st.Inquire]:
        return self._reasons(cue) if cue.rule.means == "why" else self._questions(cue)

    def _questions(self, cue: Cue) -> Iterator[st.Inquire]:
        named = self.targets(cue) if cue.who else []
        if cue.who and not named:
            return
        if (cue.kind == "genuine" and not named) or cue.rule.about == "result":
            mentioned = map(self.words.kind, self.words.role.findall(f"{self.text};{self.earlier_text}"))
            cue = replace(cue, kind=next((k for k in mentioned if k in (Role.SEER, Role.MEDIUM)), cue.kind))
        for asked in self._asked(cue):
            if cue.rule.about == "identity" and asked == ANY and cue.kind in ROLE_OF_KIND:
                yield from (st.Inquire(seat, st.ComingOut(seat, Role(cue.kind))) for seat in named)
            else:
                yield from (
                    st.Inquire(asked, content) for content in _contents(cue, asked, named, self.claim_of)
                )

    def _reasons(self, cue: Cue) -> Iterator[st.Inquire]:
        """Asks why. The act in question follows the word "why", or precedes it, or was just mentioned."""
        is_bare = cue.rule.about == "bare"
        continues = is_bare and not self.words.asked.search(self.text)
        if continues and self.follows_question:
            return
        looks_back = continues and self.words.remark.search(self.earlier_text)
        texts = (self.text[cue.start :], self.text, self.earlier_text if looks_back else "")
        premise = next(filter(None, map(self.words.premise, texts)), None)
        named = self.targets(premise) if premise and premise.who else []
        if premise is None or (premise.who and not named):
            put_to = [asked for asked in self._asked(cue) if is_bare or asked != ANY]
            # A player who is only mentioned, or a judging word, belongs to an act that no premise has caught.
            is_alone = set(seats_in(self.text, self.speaker)) <= {*put_to, self.speaker}
            if is_alone and not self.words.judging.search(self.text):
                yield from (st.Inquire(asked, st.Why(st.Other())) for asked in put_to)
            return
        for asked in self._asked(replace(cue, who=premise.who)):
            for one in [[seat] for seat in named] or [[]]:
                acts = _contents(premise.in_phase(self.is_night), asked, one, self.claim_of)
                yield from (st.Inquire(asked, st.Why(act)) for act in acts)

    def _asked(self, cue: Cue) -> Sequence[Agent]:
        """Whom a question is put to. One that names nobody may be a reply to the last speaker."""
        excluded = (self.speaker, *seats_in(cue.who, self.speaker))
        named = seats_in("".join(self.words.asked.findall(self.text)), self.speaker)
        if others := [seat for seat in named if seat not in excluded]:
            return others[:1] if cue.rule.about == "other" else others
        if self.words.everyone.search(self.text):
            return [ANY]
        if self.addressee and self.addressee not in excluded:
            return [self.addressee]
        # A player who is named first, and is not what the question is about, is most likely the one asked.
        in_text = seats_in(self.text, self.speaker)
        if mentioned := set(in_text).difference(excluded):
            objects = seats_in("".join(self.words.acted_on.findall(self.text)), self.speaker)
            is_asked = mentioned == {in_text[0]} and in_text[0] not in objects and cue.rule.about != "other"
            return in_text[:1] if is_asked else []
        is_why = cue.rule.means == "why"
        topic = [seat for seat in self.earlier_topic if seat not in excluded]
        is_sequel = self.words.remark.search(self.earlier_text) if is_why else cue.rule.about == "role"
        if is_sequel and len(topic) == 1:
            return topic
        is_reply = is_why or self.words.you.search(self.text)
        return [self.last_speaker if self.last_speaker and is_reply else ANY]


def _contents(
    cue: Cue, asked: Agent, named: Sequence[Seat], claim_of: Callable[[Seat], Role | None]
) -> list[Sentence]:
    """What the cue asks of `asked`. `named` are the players that it is about, if any."""
    targets: Sequence[Agent] = named or [ANY]
    match cue.rule.about:
        case "vote" | "divine" | "guard" | "attack":
            return _choice([st.Will(Action(cue.rule.about), target) for target in targets])
        case "voted":
            return [st.Did(Action.VOTE, target) for target in targets]
        case "guarded":
            return [st.Did(Action.GUARD, target) for target in targets]
        case "estimate" | "identity":
            role = _role(cue, named, claim_of)
            return _choice([st.Estimate(target, role) for target in targets]) if role else []
        case "trust":
            return [st.Not(st.Estimate(target, Role.WEREWOLF)) for target in targets]
        case "opinion":
            return [st.Estimate(seat, ANY) for seat in named]
        case "role":
            return [st.ComingOut(asked, ROLE_OF_KIND.get(cue.kind, ANY))]
        case "result" if (cue.kind if asked == ANY else claim_of(asked)) == Role.MEDIUM:
            return [st.Identified(target, ANY) for target in targets]
        case "seer" | "result":
            return [st.Divined(target, ANY) for target in targets]
        case "medium":
            return [st.Identified(target, ANY) for target in targets]
    return [] if asked == ANY else [st.Other()]


def _choice(options: list[Sentence]) -> list[Sentence]:
    return [st.Joined(st.Connective.XOR, tuple(options))] if len(options) == 2 else options


def _role(cue: Cue, named: Sequence[Seat], claim_of: Callable[[Seat], Role | None]) -> Role | None:
    """The role in question. "Real" and "fake" are about the role claimed, or with no name the seer's."""
    if cue.kind not in ("genuine", "fake", "trusted"):
        return ROLE_OF_KIND.get(cue.kind, Role.WEREWOLF)
    if not named:
        return Role.SEER if cue.kind == "genuine" else None
    return next(filter(None, map(claim_of, named)), Role.WEREWOLF if cue.kind == "trusted" else None)
