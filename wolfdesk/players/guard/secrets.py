"""Wording that gives away a role or a fellow werewolf, though the reader may get no claim from it.

Whether a sentence is stopped depends only on the seat's story. True roles only choose the fault's name.
"""

import re
from collections.abc import Iterator

from wolfdesk.game import statements as st
from wolfdesk.game.notes import Fault
from wolfdesk.game.roles import Action, Role, Seat, Winner
from wolfdesk.players.guard.patterns import Masked, pattern
from wolfdesk.players.guard.story import Story
from wolfdesk.players.guard.turn import Turn

_CHECKERS = (Role.SEER, Role.MEDIUM, Role.THIEF)
_NO_SECRET = Role.VILLAGER


class Secrets:
    def __init__(self, turn: Turn, story: Story) -> None:
        self._language = turn.view.header.language
        self._story = story
        self._in_the_rules = turn.roles
        self._me = turn.request.seat
        self._roles = turn.view.board.roles

    def fault(self, sentence: Masked) -> Fault | None:
        story = self._story
        confessed = any(role.side is Winner.WEREWOLVES for role in story.faces)
        if any(self._said("partner", sentence)) and not (confessed and {*sentence.others} <= story.accused):
            return self._naming({*sentence.others}, unnamed=Fault.CONFESSION)
        for role in self._in_the_rules:
            if role not in (*story.faces, _NO_SECRET) and any(self._owned(role, sentence)):
                return self._claiming(role)
        if Role.TANNER not in story.faces and any(self._said("martyr", sentence)):
            return self._claiming(Role.TANNER)
        if not confessed and any(self._owned("side", sentence)):
            return self._claiming(Role.WEREWOLF, Role.MADMAN)
        return self._deed(sentence) or self._accusation(sentence)

    def _deed(self, sentence: Masked) -> Fault | None:
        """Something done in the night, that the story does not hold."""
        story = self._story
        for match in self._owned("check", sentence):
            if story.role not in _CHECKERS or not sentence.named_in(match) <= story.results.keys():
                return self._claiming(*_CHECKERS)
        for role, targets in ((Role.BODYGUARD, story.guarded), (Role.THIEF, story.robbed)):
            deeds = self._owned(role, sentence) if role in self._in_the_rules else ()
            if any(not sentence.named_in(match) <= targets for match in deeds):
                return self._claiming(role)
        return None

    def _accusation(self, sentence: Masked) -> Fault | None:
        story = self._story
        known = story.accused | (set() if self._has("also", sentence.text) else story.exposed)
        for match in self._said("naming", sentence):
            named = sentence.named_in(match) - known
            if named and not self._has("hedge", sentence.text[: match.start() + 1]):
                return self._naming(named, unnamed=Fault.OFF_PLAN)
        return None

    def name_for(self, statement: st.Sentence) -> Fault:
        """What to call a statement that the story does not allow."""
        match statement:
            case st.ComingOut(self._me, Role() as role) | st.Estimate(self._me, Role() as role):
                return self._claiming(role)
            case st.Stole(_, Role() as card) if card.side is not Winner.VILLAGE:
                return self._claiming(card)
            case st.Stole() | st.Not(st.Stole()):
                return self._claiming(Role.THIEF)
            case st.Will(Action.VOTE, self._me) | st.Ask(_, st.Will(Action.VOTE, self._me)):
                return self._claiming(Role.TANNER) if Role.TANNER in self._in_the_rules else Fault.OFF_PLAN
            case st.Divined() | st.Saw() | st.SawInCentre():
                return self._claiming(Role.SEER)
            case st.Identified():
                return self._claiming(Role.MEDIUM)
            case st.Will(Action.GUARD) | st.Did(Action.GUARD):
                return self._claiming(Role.BODYGUARD)
            case st.Will(Action.ATTACK) | st.Did(Action.ATTACK):
                return self._claiming(Role.WEREWOLF)
        return Fault.OFF_PLAN

    def leans_on_the_last(self, sentence: Masked) -> bool:
        return self._has("sequel", sentence.text)

    def _claiming(self, *roles: Role) -> Fault:
        mine = self._roles.get(self._me)
        evil = roles[0].side is not Winner.VILLAGE
        hidden = mine in roles and mine not in (self._story.role, _NO_SECRET)
        return Fault.CONFESSION if evil or hidden else Fault.OFF_PLAN

    def _naming(self, seats: set[Seat], unnamed: Fault) -> Fault:
        pack = {seat for seat, role in self._roles.items() if role is Role.WEREWOLF}
        return Fault.BETRAYAL if self._me in pack and (seats & pack or not seats) else unnamed

    def _owned(self, key: str, sentence: Masked) -> tuple[re.Match[str], ...]:
        return (*self._said(key, sentence), *self._done(key, sentence))

    def _said(self, key: str, sentence: Masked, table: str = "secrets") -> Iterator[re.Match[str]]:
        """The matches that the speaker means, rather than supposes, asks or quotes."""
        text = sentence.text
        for match in pattern(self._language, table, key).finditer(text):
            quoted = pattern(self._language, "secrets", "quoted").match(text, match.end())
            if not quoted and not self._has("supposed", text[: match.start()]):
                yield match

    def _done(self, key: str, sentence: Masked) -> Iterator[re.Match[str]]:
        """A verb with no subject is the speaker's, unless the sentence is about another or is a guess."""
        text = sentence.text
        for match in self._said(key, sentence, "unowned"):
            if not self._has("third_party", text[: match.start()]) and not self._has(
                "unsure", text[match.start() :]
            ):
                yield match

    def _has(self, key: str, text: str) -> bool:
        return bool(pattern(self._language, "secrets", key).search(text))
