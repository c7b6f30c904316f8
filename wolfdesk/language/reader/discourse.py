"""Turns cues into statements, tracking context within a speech: who "he" is, and which result is expected."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Power, Role, Rules, Seat, Species, Winner
from wolfdesk.game.statements import ANY, Agent, Sentence
from wolfdesk.language.reader.lexicon import ROLE_OF_KIND, Cue, Lexicon
from wolfdesk.language.reader.name_finder import seats_in
from wolfdesk.language.reader.procedure import completed, proposal
from wolfdesk.language.reader.questions import QuestionReader
from wolfdesk.language.role_words import meant_by
from wolfdesk.reasoning.one_night.night_claims import CENTRE_CARDS_SEEN

SPECIES_OF_KIND = dict.fromkeys(("human", "white", "villager"), Species.HUMAN) | dict.fromkeys(
    ("werewolf", "black"), Species.WEREWOLF
)
_INFORMED = (Role.SEER, Role.MEDIUM)
_DOUBTED = ("fake", "false", "genuine", Role.SEER, Role.MEDIUM)
_POWER_OF = {Action.DIVINE: Power.DIVINE, Action.GUARD: Power.GUARD}
SENTENCES_AWAITED = 3
"""How many sentences an announced result stays pending, unless the speech moves on to another player."""
LONGEST_UNREAD = 80
"""In characters. A longer sentence is not completed by the next."""
Said = TypeVar("Said", bound=st.Statement)


def once_each(statements: Iterable[Said]) -> tuple[Said, ...]:
    """The statements without repeats. Two identical centre cards are both kept, since a seer sees two."""
    kept: list[Said] = []
    known: set[Said] = set()
    cards = 0
    for statement in statements:
        is_card = isinstance(statement, st.SawInCentre)
        if statement not in known or (is_card and cards < CENTRE_CARDS_SEEN):
            kept.append(statement)
            known.add(statement)
            cards += is_card
    return tuple(kept)


@dataclass(frozen=True)
class PendingResult:
    """An announced result. The next verdict ("Bob is human") is read as that result, not as an opinion."""

    source: Role | None
    """None if the results are somebody else's."""
    sentence: int
    targets: tuple[Seat, ...] = ()
    given: bool = False
    """One verdict has been given already, and more may follow."""


@dataclass(frozen=True)
class PublicFacts:
    """The state of the game, as everybody who hears the speech knows it."""

    standing: Mapping[Seat, Role]
    alive: Collection[Seat]
    reports: tuple[Sentence, ...] = ()
    """The speaker's earlier reports of a one-night game's night."""
    is_night: bool = False
    last_speaker: Seat | None = None


class Discourse:
    """Reads one speech, a sentence at a time. The claimed role decides if "Bob is human" is a result."""

    _RULES = Rules.MULTI_DAY

    def __init__(
        self, speaker: Seat, claimed: Role | None, dealt: Collection[Role], game: PublicFacts | None
    ) -> None:
        self.statements: list[Sentence] = []
        self._dealt = dealt
        self._speaker, self._claimed, self._game = speaker, claimed, game
        self._sentence = 0
        self._pending: PendingResult | None = None
        self._addressee: Seat | None = None
        self._accused: Seat | None = None
        self._cleared: set[Seat] = set()
        """The players just reported human. A complaint that names nobody is not about them."""
        self._discussed: set[Seat] = set()
        """The other players in the latest sentence that named any, as far as it has been read."""
        self._subjects: set[Seat] = set()
        """The discussed players that the sentence is about."""
        self._is_night = bool(game and game.is_night)
        self._earlier_text = ""
        self._unread = ""
        """The last sentence, if it said nothing alone. A bare "I'm against it" may complete it."""
        self._may_have_claimed = False
        """Whether an unread sentence named a seer or medium but no player. A verdict may then be a result."""
        self._hints: dict[Sentence, Seat] = {}
        """Opinions only hinted at, and of whom. A plainer opinion of the same player replaces one."""
        self._first: Seat | None = None
        """The player with whom a roller should start."""
        self._bidden: list[Seat] = []
        """The players to whom this sentence's requests are put."""
        self._joins = False
        """Whether this sentence asks others to vote with the speaker."""

    def hear(self, sentence: str, words: Lexicon, called: str) -> None:
        """`called` is the placeholder of a player who is named after the sentence to answer it, or empty."""
        self._sentence += 1
        if self._pending and self._sentence - self._pending.sentence > SENTENCES_AWAITED:
            self._pending = None
        calls = words.address.findall(sentence) or words.address.findall(words.tidy(sentence))
        if addressed := set(seats_in(called or "".join(calls), self._speaker)):
            self._addressee = min(addressed) if len(addressed) == 1 else None
        sentence, said_before = words.tidy(sentence), len(self.statements)
        if called:
            sentence = called + words.comma + sentence
        if self._unread and words.sequel.search(sentence):
            sentence = self._unread.rstrip("?") + words.comma + sentence
        earlier_topic = self._topic()
        self._bidden = seats_in("".join(words.bidden.findall(sentence)), self._speaker)
        self._joins = bool(words.with_me.search(sentence))
        cues = (cue.in_phase(self._is_night) for cue in words.cues(sentence))
        for cue in filter(None, map(self._in_this_village, cues)):
            self._discuss(sentence[: cue.start], words)
            if cue.rule.means in ("ask", "why"):
                self.statements += self._question_reader(sentence, words, earlier_topic).read(cue)
            elif self._is_meant(cue):
                self.statements += list(self._meaning(cue))
            elif cue.rule.means == "claim" and self._pending and self._pending.targets:
                # A role with no subject then describes the player who was just checked.
                verdict = replace(cue, who="", rule=replace(cue.rule, means="terse", about=""))
                self.statements += list(self._meaning(verdict))
        self._discuss(sentence, words)
        self._earlier_text = sentence
        is_unread = len(self.statements) == said_before and len(sentence) < LONGEST_UNREAD
        self._unread = sentence if is_unread else ""
        self._may_have_claimed = bool(words.unread_claim.search(self._unread))
        if self._pending and self._pending.sentence < self._sentence and seats_in(sentence, self._speaker):
            self._pending = None

    def said(self) -> tuple[Sentence, ...]:
        standing = self._game.standing if self._game else {}
        vague = self._superseded()
        requests = (s.content for s in self.statements if isinstance(s, st.Ask))
        if self._first and any(isinstance(request, st.Roller) for request in requests):
            # "Bob first" is part of the roller, and no call of its own.
            vague.add(st.Ask(ANY, st.Will(Action.VOTE, self._first)))
        return once_each(completed(s, self._first, standing) for s in self.statements if s not in vague)

    def _superseded(self) -> set[Sentence]:
        """The vague questions and hinted suspicions that the speech also puts more exactly."""
        asked = {
            s.target
            for s in self.statements
            if isinstance(s, st.Inquire | st.Ask) and s.content != st.Other()
        }
        vague: set[Sentence] = {st.Inquire(seat, st.Other()) for seat in asked}
        whys = {
            s.target
            for s in self.statements
            if isinstance(s, st.Inquire) and isinstance(s.content, st.Why) and s.content != st.Why(st.Other())
        }
        vague |= {st.Inquire(seat, st.Why(st.Other())) for seat in ((*whys, ANY) if whys else ())}
        plain = (s.content if isinstance(s, st.Not) else s for s in self.statements if s not in self._hints)
        judged = {s.target for s in plain if isinstance(s, st.Estimate | st.Divined | st.Identified)}
        return vague | {hint for hint, target in self._hints.items() if target in judged}

    def _question_reader(self, sentence: str, words: Lexicon, earlier_topic: list[Seat]) -> QuestionReader:
        return QuestionReader(
            words=words,
            speaker=self._speaker,
            text=sentence,
            earlier_text=self._earlier_text,
            earlier_topic=earlier_topic,
            addressee=self._addressee,
            last_speaker=self._game.last_speaker if self._game else None,
            is_night=self._is_night,
            follows_question=any(isinstance(said, st.Inquire) for said in self.statements[-1:]),
            targets=self._targets,
            claim_of=self._role_claimed_by,
        )

    def _in_this_village(self, cue: Cue) -> Cue | None:
        """The cue with the role that its word means here. None if it is about no role of this village."""
        named = ROLE_OF_KIND.get(cue.kind)
        meant = named and meant_by(named, self._dealt, self._RULES)
        return cue if meant is named else replace(cue, kind=meant.value) if meant else None

    def _is_meant(self, cue: Cue) -> bool:
        others = self._discussed - set(seats_in(cue.who, self._speaker) if cue.rule.means == "did" else ())
        return not (cue.tacit and others)

    def _discuss(self, text: str, words: Lexicon) -> None:
        """Updates who is under discussion. "Bob's word" adds Bob, but keeps the earlier topic."""
        if set(seats_in(words.possessor.sub("", text), self._speaker)) - {self._speaker}:
            self._discussed = set()
            self._subjects = set(seats_in("".join(words.subject.findall(text)[-1:]), self._speaker))
        self._discussed |= set(seats_in(text, self._speaker)) - {self._speaker}

    def _topic(self, besides: Collection[Seat] = ()) -> list[Seat]:
        """The players that a sentence with no subject could mean. Callers ignore an ambiguous answer."""
        discussed = self._discussed.difference(besides)
        return list(discussed & self._subjects or discussed)

    def _third_persons(self) -> list[Seat]:
        """The players that "he" can mean: the one just accused, or else those whom the talk is about."""
        others = self._discussed - {self._addressee}
        if not others and self._accused not in (None, self._addressee):
            return list(filter(None, [self._accused]))
        return list(others & {self._accused} or others & self._subjects or others)

    def _meaning(self, cue: Cue) -> Iterator[Sentence]:
        match cue.rule.means:
            case "claim" | "counter" | "slide" | "retract":
                yield from self._about_own_role(cue)
            case "fellow":
                role = ROLE_OF_KIND.get(cue.kind, self._claimed)
                if role and role.knows_own_kind:
                    self._claimed = role
                    yield from (
                        st.ComingOut(seat, role) for seat in self._targets(cue) if seat != self._speaker
                    )
            case "check" | "source" | "hearsay":
                self._announce(cue)
            case "result" | "was" | "is" | "terse" | "think":
                for target in self._targets(cue):
                    yield from self._verdict(cue, target)
            case "will" | "did" | "call":
                for target in self._targets(cue) if cue.who else filter(None, [self._accused]):
                    yield from self._act(cue, target)
            case "liar":
                for target in set(self._targets(cue)) - {self._speaker}:
                    self._accused = target
                    if self._game and (role := self._game.standing.get(target)):
                        yield st.Not(st.Estimate(target, role))
            case "blame":
                topic = self._topic(besides=self._cleared)
                self._accused = topic[0] if len(topic) == 1 else None
            case "plan" if cue.rule.about == "rally":
                match self.statements[-1:]:
                    case [st.Will(Action.VOTE) as pledge]:
                        self.statements[-1] = st.Ask(ANY, pledge)
            case "plan" if cue.rule.about == "first":
                self._first = next(iter(self._targets(cue)), None)
            case "plan":
                implied = [self._addressee] if self._addressee else self._topic()
                named = self._targets(cue) if cue.who else implied if cue.rule.about == "lead" else []
                yield from filter(None, [proposal(cue, self._speaker, named)])

    def _targets(self, cue: Cue) -> list[Seat]:
        checked = list(self._pending.targets) if self._pending else []
        match cue.who:
            case "me":
                return [self._speaker]
            case "you":
                candidates = [self._addressee] if self._addressee else []
            case "he":
                candidates = checked or self._third_persons()
            case "topic":
                spared = () if cue.negated else self._cleared
                candidates = [self._accused] if self._accused else self._topic(besides=spared)
            case "both":
                return checked or (sorted(self._discussed) if len(self._discussed) == 2 else [])
            case "" if cue.rule.about == "topic":
                candidates = self._topic()
            case "":
                candidates = checked
            case names:
                return seats_in(names, self._speaker)
        return candidates if len(candidates) == 1 else []

    def _about_own_role(self, cue: Cue) -> Iterator[Sentence]:
        role = ROLE_OF_KIND.get(cue.kind)
        if cue.rule.means == "retract":
            if role or self._claimed or not any(isinstance(said, st.Retract) for said in self.statements):
                yield st.Retract(role or self._claimed or ANY)
            self._claimed = None if role in (None, self._claimed) else self._claimed
            self._pending = None
            return
        if cue.rule.means == "counter":
            role = next((self._role_claimed_by(rival) for rival in self._targets(cue)), None)
        if cue.kind == "genuine":
            role = self._role_claimed_by(self._speaker) if self._game else self._claimed or Role.SEER
        if cue.kind in ("human", "white"):
            yield st.Not(st.ComingOut(self._speaker, Role.WEREWOLF))
        if role is None:
            return
        if cue.negated:
            yield st.Not(st.ComingOut(self._speaker, role))
            return
        if cue.rule.means == "slide" and self._claimed not in (None, role):
            yield st.Retract(self._claimed or ANY)
        yield st.ComingOut(self._speaker, role)
        self._claimed = role
        if role in _INFORMED and not (self._pending and self._pending.targets):
            self._pending = PendingResult(role, self._sentence)

    def _announce(self, cue: Cue) -> None:
        if cue.rule.means == "hearsay":
            self._pending = PendingResult(None, self._sentence)
            return
        if cue.rule.means == "source" and self._pending and self._pending.targets and not cue.rule.about:
            source = self._pending.source
        else:
            source = self._source(cue)
        self._pending = PendingResult(source, self._sentence, tuple(self._targets(cue)))

    def _source(self, cue: Cue) -> Role | None:
        """The role whose ability gave a result, or None if the speaker is repeating another's result."""
        own = cue.rule.whose == "own"
        if named := ROLE_OF_KIND.get(cue.rule.about):
            presumed = self._claimed is None and cue.rule.whose != "claimed"
            return named if own or presumed or self._claimed is named else None
        if self._pending and (self._pending.source or not own):
            return self._pending.source
        if self._claimed in _INFORMED:
            return self._claimed
        return Role.SEER if own or (self._claimed is None and cue.rule.whose != "claimed") else None

    def _verdict(self, cue: Cue, target: Seat) -> Iterator[Sentence]:
        species = SPECIES_OF_KIND.get(cue.kind)
        if cue.negated:
            species = Species.HUMAN if species is Species.WEREWOLF else None
        source = self._source_of_verdict(cue, target) if species else None
        if species and source:
            yield (st.Divined if source is Role.SEER else st.Identified)(target, species)
            self._pending = PendingResult(source, self._sentence, given=True)
            self._accused = target if species is Species.WEREWOLF else None
            if species is Species.HUMAN:
                self._cleared.add(target)
        elif cue.rule.means == "think" or (self._is_own_view(cue) and not self._is_hearsay()):
            yield from self._opinion(cue, target)

    def _is_own_view(self, cue: Cue) -> bool:
        """Whether a bare verdict is an opinion. "Bob: white" repeats a result, but "Bob: villager" cannot."""
        if self._may_have_claimed and cue.kind in SPECIES_OF_KIND:
            return False
        is_guess = cue.kind in ROLE_OF_KIND and bool(cue.who) and self._claimed is Role.VILLAGER
        return cue.rule.means == "is" or (cue.rule.means == "terse" and is_guess)

    def _is_hearsay(self) -> bool:
        return self._pending is not None and self._pending == PendingResult(None, self._sentence)

    def _source_of_verdict(self, cue: Cue, target: Seat) -> Role | None:
        report = self._pending
        if target == self._speaker and cue.rule.means != "result" and not (report and report.targets):
            return None  # "I was human" passes on a result, unless the speaker has just "checked myself".
        if cue.rule.about == "ambiguous" and self._gives_results(target):
            return None  # "Bob's result was white" may be what Bob reported.
        is_plain = cue.rule.means == "is" or (cue.rule.means == "terse" and not report)
        if is_plain and self._is_deduced(cue, target):
            return None
        match cue.rule.means:
            case "result" | "was":
                return self._source(cue)
            case "is" | "terse" if report and target in (report.targets or [target]):
                # "Bob is no werewolf" is an opinion, unless Bob has just been checked.
                return report.source if report.targets or not cue.negated else None
            case "is" | "terse" if cue.kind in ("white", "black", "human") and self._claimed in _INFORMED:
                # These terms are used for results, whereas "Bob is a werewolf" may be only a deduction.
                return None if cue.negated else self._claimed
        return None

    def _gives_results(self, seat: Seat) -> bool:
        return bool(self._game and seat in self._game.alive and self._game.standing.get(seat) in _INFORMED)

    def _is_deduced(self, cue: Cue, target: Seat) -> bool:
        """Whether a verdict in its own sentence is more likely a deduction than a result."""
        report = self._pending
        if report and (report.targets or report.sentence == self._sentence):
            return False
        if self._claimed is Role.MEDIUM and self._game and target in self._game.alive:
            return True
        return report is not None and report.given and cue.kind in ROLE_OF_KIND

    def _opinion(self, cue: Cue, target: Seat) -> Iterator[Sentence]:
        role, holds = ROLE_OF_KIND.get(cue.kind), not cue.negated
        match cue.kind:
            case "odd" | "fine":
                role, holds = Role.WEREWOLF, holds == (cue.kind == "odd")
                hint = st.Estimate(target, role) if holds else st.Not(st.Estimate(target, role))
                self._hints |= {} if hint in self.statements else {hint: target}
            case "trusted" if self._game and target in self._game.standing:
                role = self._role_claimed_by(target)
            case "false" if self._game and target not in self._game.standing:
                role = Role.WEREWOLF
            case "false":
                role, holds = self._role_claimed_by(target), not holds
            case "black" | "suspect":
                role = Role.WEREWOLF
            case "white" | "human" | "trusted":
                role, holds = Role.WEREWOLF, not holds
            case "genuine" | "fake":
                role, holds = self._role_claimed_by(target), holds == (cue.kind == "genuine")
        if role is None or (target == self._speaker and cue.kind not in ROLE_OF_KIND):
            return
        is_hostile = role.side in (Winner.WEREWOLVES, Winner.FOX) if holds else cue.kind in _DOUBTED
        self._accused = target if is_hostile else None
        yield st.Estimate(target, role) if holds else st.Not(st.Estimate(target, role))

    def _role_claimed_by(self, seat: Seat) -> Role | None:
        """The seat's claimed role. With no game context, assumes seer, or medium if the speaker claims it."""
        if self._game:
            return self._game.standing.get(seat)
        return Role.MEDIUM if self._claimed is Role.MEDIUM else Role.SEER

    def _last_action(self) -> Action | None:
        """The action that the speech last told of, whose verb "and Bob today" leaves out."""
        match self.statements[-1:]:
            case [st.Did(action)] if action in (Action.VOTE, Action.GUARD):
                return action
            case [st.Divined()]:
                return Action.DIVINE
        return None

    def _act(self, cue: Cue, target: Seat) -> Iterator[Sentence]:
        if not (action := self._last_action() if cue.rule.about == "same" else Action(cue.rule.about)):
            return
        needed = _POWER_OF.get(action) if cue.rule.whose == "claimed" else None
        if needed and not (self._claimed and self._claimed.power is needed):
            return
        if action is Action.VOTE and not cue.negated:
            self._accused = target
        intention = st.Not(st.Will(action, target)) if cue.negated else st.Will(action, target)
        if cue.rule.means == "will":
            yield intention
        elif cue.rule.means == "call":
            named = seats_in(cue.asked, self._speaker) or self._bidden
            bidden: list[Agent] = [seat for seat in named if seat not in (target, self._speaker)]
            yield from (st.Ask(seat, intention) for seat in bidden or [ANY])
            if self._joins and action is Action.VOTE and not cue.negated:
                yield intention
        elif action is Action.CURE or action is Action.POISON:
            witches = [role for role in self._dealt if role.power is Power.POTIONS]
            if witches and (self._claimed in witches or cue.rule.whose != "claimed"):
                self._claimed = self._claimed if self._claimed in witches else witches[0]
                yield st.Did(action, target)
        elif action is Action.VOTE or action is Action.GUARD or action is Action.ATTACK:
            yield st.Did(action, target)
