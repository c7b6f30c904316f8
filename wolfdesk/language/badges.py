"""Badges: short labels for a speech's statements, shown beside it in every front end and in prompts."""

from collections.abc import Iterable

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Role, Seat, Species
from wolfdesk.game.view import Header
from wolfdesk.language.narration import Narrator
from wolfdesk.language.phrases import phrases
from wolfdesk.language.protocol import WILL
from wolfdesk.reasoning.ledger import asserted

_DEEDS = {Action.GUARD: "guarded", Action.CURE: "cured", Action.POISON: "poisoned"}


class Badges:
    def __init__(self, header: Header) -> None:
        self._narrator = Narrator(header)
        self._seats = header.seats
        self._words = phrases(header.language, "game")["badge"]

    def on(self, event: ev.Event) -> list[str]:
        """An event's badges. Empty for anything but a speech or a whisper."""
        if not isinstance(event, ev.Speech | ev.Whisper):
            return []
        return self.of(event.statements, event.speaker, event.day)

    def of(self, statements: Iterable[st.Statement], speaker: Seat, day: int) -> list[str]:
        """A badge for each statement that the speaker asserts. Hearsay and either-or statements get none."""
        flat = asserted(statements, speaker, day)
        found = ((self._affirmed if holds else self._denied)(said, speaker) for said, holds in flat)
        return [badge for badge in found if badge]

    def _affirmed(self, said: st.Sentence, speaker: Seat) -> str | None:
        match said:
            case st.ComingOut(target, Role() as role) if target == speaker:
                return self._say("claim", role=role)
            case st.ComingOut(target, Role() as role) if role.knows_own_kind:
                return self._say("fellow", target, role)
            case st.Estimate(target, Role() as role) | st.ComingOut(target, Role() as role) if (
                target != speaker
            ):
                return self._say("suspect" if role is Role.WEREWOLF else "read", target, role)
            case st.Retract(Role() as role):
                return self._say("retract", role=role)
            case st.Divined(target, species) | st.Identified(target, species):
                found = self._words[species] if isinstance(species, Species) else "?"
                key = "divined" if isinstance(said, st.Divined) else "identified"
                return self._say(key, target, found=found)
            case st.Saw(target, card) | st.Stole(target, card):
                found = self._narrator.role(card) if isinstance(card, Role) else "?"
                return self._say("divined" if isinstance(said, st.Saw) else "stole", target, found=found)
            case st.SawInCentre(Role() as role):
                return self._say("centre", role=role)
            case st.Did(action, target) if action in _DEEDS:
                return self._say(_DEEDS[action], target)
            case st.Will(action, target) if action in WILL.values():
                return self._say(action, target)
            case st.Peace():
                return self._say("peace")
            case st.Ask(asked, wish):
                return self._request(asked, wish)
            case st.Lead():
                return self._say("lead")
            case st.VoteNow():
                return self._say("vote_now")
            case st.Inquire("ANY"):
                return self._say("ask_all")
            case st.Inquire(target, question):
                return self._say("why" if isinstance(question, st.Why) else "ask", target)
        return None

    def _request(self, asked: st.Agent, wish: st.Sentence) -> str | None:
        match wish:
            case st.Will(Action.ATTACK, target):
                return self._say("attack", target)
            case st.Will(Action.VOTE, target):
                return self._say("call", target)
            case st.Will(Action.DIVINE | Action.GUARD as action, target):
                return self._say(f"call_{action}", target)
            case st.Not(st.Will(Action.VOTE, target)):
                return self._say("oppose", target)
            case st.Peace():
                return self._say("call_peace")
            case st.Roller(int(first)):
                return self._say("roller_from", first)
            case st.Roller(_, role):
                return self._say("roller", role=role) if isinstance(role, Role) else self._say("any_roller")
            case st.Not(st.Roller()):
                return self._say("oppose_roller")
            case st.FreeVote():
                return self._say("free_vote")
            case st.Not(st.FreeVote()):
                return self._say("oppose_free_vote")
            case st.Lead():
                return self._say("call_lead", asked)
            case st.ComingOut(_, Role() as role):
                return self._say("call_claim", role=role)
        return None

    def _denied(self, said: st.Sentence, speaker: Seat) -> str | None:
        match said:
            case st.ComingOut(target, Role() as role) if target == speaker:
                return None if role is Role.WEREWOLF else self._say("deny", role=role)
            case st.Estimate(target, Role() as role) if target != speaker:
                return self._say("trust" if role is Role.WEREWOLF else "doubt", target, role)
            case st.Will(Action.VOTE, target):
                return self._say("no_vote", target)
            case st.Stole(st.ANY, st.ANY):
                return self._say("kept")
        return None

    def _say(
        self, key: str, target: st.Agent | None = None, role: Role | None = None, found: str = ""
    ) -> str | None:
        """A badge's text, or None if the act is about nobody in particular."""
        if target is not None and target not in self._seats:
            return None
        name = self._narrator.name(target) if isinstance(target, int) else ""
        return str(self._words[key]).format(name=name, role=role and self._narrator.role(role), found=found)
