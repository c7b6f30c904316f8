"""Reads the talk of a one-night game, where results are cards and a card may have been swapped."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from wolfdesk.game import statements as st
from wolfdesk.game.roles import ROLES, Action, Role, Rules, Seat, Species
from wolfdesk.game.statements import ANY, Sentence
from wolfdesk.language.reader.discourse import (
    SENTENCES_AWAITED,
    SPECIES_OF_KIND,
    Discourse,
    PendingResult,
    PublicFacts,
)
from wolfdesk.language.reader.lexicon import ROLE_OF_KIND, Cue
from wolfdesk.reasoning.one_night.night_claims import CENTRE_CARDS_SEEN


class OneNightDiscourse(Discourse):
    _RULES = Rules.ONE_NIGHT

    def __init__(
        self, speaker: Seat, claimed: Role | None, dealt: Collection[Role], game: PublicFacts | None
    ) -> None:
        super().__init__(speaker, claimed, dealt, game)
        self._earlier = game.reports if game else ()
        self._awaited: tuple[str, int] | None = None
        """("look" or "swap", its sentence number) for an action whose cards are not yet named."""

    def said(self) -> tuple[Sentence, ...]:
        return tuple(filter(_is_possible, super().said()))

    def _is_meant(self, cue: Cue) -> bool:
        """Also accepts a cue with no subject if it is about the claimed role or names an awaited card."""
        is_due = self._awaits("look") or self._awaits("swap") or (self._pending and self._pending.targets)
        is_answer = bool(cue.rule.means == "claim" and is_due)
        return super()._is_meant(cue) or cue.rule.about == self._claimed or is_answer

    def _meaning(self, cue: Cue) -> Iterator[Sentence]:
        card = None if cue.negated else ROLE_OF_KIND.get(cue.kind)
        match cue.rule.means:
            case "peace":
                yield st.Ask(ANY, st.Peace()) if cue.rule.about == "call" else st.Peace()
            case "keep":
                yield st.Not(st.Stole(ANY, ANY))
            case "swap":
                for target in set(self._targets(cue)) - {self._speaker}:
                    self._claimed, self._pending = Role.THIEF, None
                    self._awaited = None if card else ("swap", self._sentence)
                    yield st.Stole(target, card or ANY)
            case "look" | "centre":
                yield from self._centre(cue)
            case "cards" | "was" | "terse" | "claim" if self._awaits("look") and self._is_bare(cue):
                yield from self._seen_in_centre(cue.cards or (cue.kind,))
            case _ if card and self._names_the_loot(cue, card):
                yield from self._loot(card)
            case "cards" | "claim" if self._is_bare(cue) and self._pending and self._pending.targets:
                if len(cue.cards) <= 1:
                    verdict = replace(cue, rule=replace(cue.rule, means="was"))
                    yield from super()._meaning(verdict)
            case "dealt" | "holds":
                # A robbed player holds the thief card without having been dealt it, so this is no claim.
                if cue.rule.means == "dealt" or card is not Role.THIEF:
                    yield from self._about_own_role(cue)
            case _:
                if cue.rule.means in ("check", "hearsay", "retract"):
                    self._awaited = None
                yield from super()._meaning(cue)

    def _awaits(self, means: str) -> bool:
        awaited = self._awaited
        return bool(awaited and awaited[0] == means and self._sentence - awaited[1] < SENTENCES_AWAITED)

    def _is_bare(self, cue: Cue) -> bool:
        """Whether the cue names cards without saying whose they are."""
        if cue.negated or cue.kind not in ROLE_OF_KIND:
            return False
        return cue.tacit and cue.kind != Role.SEER if cue.rule.means == "claim" else cue.who in ("", "both")

    def _centre(self, cue: Cue) -> Iterator[Sentence]:
        is_deduced = cue.rule.whose == "claimed" and self._has_seen_other_than(None)
        if not self._awaits("look") and (is_deduced or self._source(cue) is not Role.SEER):
            return
        self._pending = PendingResult(Role.SEER, self._sentence, given=True)
        self._awaited = ("look", self._sentence)
        yield from self._seen_in_centre(cue.cards)

    def _seen_in_centre(self, kinds: tuple[str, ...]) -> Iterator[Sentence]:
        seen = sum(isinstance(statement, st.SawInCentre) for statement in self.statements)
        if seen + len(kinds) >= CENTRE_CARDS_SEEN and kinds:
            self._awaited = None
        yield from (st.SawInCentre(Role(kind)) for kind in kinds)

    def _theft(self) -> st.Stole | None:
        """The latest swap that the speaker has reported, unless they have since claimed another role."""
        swaps = [told for told in (*self._earlier, *self.statements) if isinstance(told, st.Stole)]
        return swaps[-1] if swaps and self._claimed is Role.THIEF else None

    def _names_the_loot(self, cue: Cue, card: Role) -> bool:
        is_divining = self._pending and self._pending.source is Role.SEER and not self._pending.given
        if self._claimed is not Role.THIEF or card is Role.THIEF or is_divining:
            return False
        theft, is_due = self._theft(), self._awaits("swap")
        match cue.rule.means:
            case "holds":
                return True
            case "claim":
                return is_due or bool(theft and theft.role is card)
            case "cards" | "terse" | "was" | "is" if theft:
                if not cue.who:
                    return is_due and len(cue.cards) <= 1
                return self._targets(cue) == [theft.target] and (is_due or cue.rule.means == "was")
        return False

    def _loot(self, card: Role) -> Iterator[Sentence]:
        theft, self._awaited = self._theft(), None
        if theft and theft.role == ANY and theft in self.statements:
            self.statements[self.statements.index(theft)] = replace(theft, role=card)
        elif not theft or theft.role is not card:
            yield st.Stole(theft.target if theft else ANY, card)

    def _verdict(self, cue: Cue, target: Seat) -> Iterator[Sentence]:
        card = None if cue.negated else ROLE_OF_KIND.get(cue.kind)
        if card and cue.kind not in SPECIES_OF_KIND and self._shows_a_card(cue, target):
            self._pending = PendingResult(Role.SEER, self._sentence, given=True)
            yield st.Saw(target, card)
            return
        for statement in super()._verdict(cue, target):
            match statement:
                case st.Divined(_, species) if card or species is Species.WEREWOLF:
                    yield st.Saw(target, card or Role.WEREWOLF)
                case _:
                    yield statement

    def _shows_a_card(self, cue: Cue, target: Seat) -> bool:
        """Whether a verdict is a seer's result. A seer sees one player, so later ones usually are not."""
        is_due = self._pending and not self._pending.given
        is_first = self._claimed is Role.SEER and not self._has_seen_other_than(target)
        is_result = cue.rule.means == "result" or is_due or is_first
        return bool(is_result) and self._source_of_verdict(cue, target) is Role.SEER

    def _has_seen_other_than(self, target: Seat | None) -> bool:
        """Whether the speaker has reported a look at anything but `target`. None is the centre."""
        results = st.Saw | st.Divined | st.SawInCentre
        told = (*self._earlier, *self.statements)
        return any(isinstance(one, results) and getattr(one, "target", None) != target for one in told)


def _is_possible(statement: Sentence) -> bool:
    """Whether a statement fits a one-night game, which has no medium, bodyguard or night to come."""
    match statement:
        case st.Not(content) | st.Ask(_, content) | st.Inquire(_, content) | st.Why(content):
            return _is_possible(content)
        case st.Joined(_, parts):
            return all(map(_is_possible, parts))
        case st.Will(action) | st.Did(action):
            return action is Action.VOTE
        case st.Identified():
            return False
    return getattr(statement, "role", ANY) in (ANY, *ROLES[Rules.ONE_NIGHT])
