"""Everything that a person might claim, true or false, as a menu. It never marks which is true."""

from collections.abc import Callable

from PySide6.QtWidgets import QMenu, QWidget

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Instead, Role, Species
from wolfdesk.language.badges import Badges
from wolfdesk.ui.session.window_player import TurnRequest
from wolfdesk.ui.wording import GameWording

_QUESTIONS: dict[st.Sentence, str] = {
    st.Why(st.Other()): "why",
    st.Will(Action.VOTE, st.ANY): "their_vote",
    st.Estimate(st.ANY, Role.WEREWOLF): "their_suspect",
}


class ClaimMenu(QMenu):
    def __init__(self, asked: TurnRequest, chosen: Callable[[st.Sentence], None], parent: QWidget) -> None:
        super().__init__(parent)
        self._asked = asked
        self._chosen = chosen
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        if not self.isEmpty():
            return
        menus: dict[tuple[str, ...], QMenu] = {(): self}
        for claim in self._asked.person.quick_claims(self._asked.request):
            path = menu_path(claim, self._asked)
            for depth in range(1, len(path)):
                if path[:depth] not in menus:
                    menus[path[:depth]] = menus[path[: depth - 1]].addMenu(path[depth - 1])
            menus[path[:-1]].addAction(path[-1]).setData([claim])
        self.triggered.connect(lambda action: self._chosen(action.data()[0]))


def menu_path(claim: st.Sentence, asked: TurnRequest) -> tuple[str, ...]:
    """A claim's menu path, which is also its short label. One in no submenu gets its badge or its words."""
    wording = GameWording(asked.view.header)
    say, name, role = wording.say, wording.target, wording.role
    match claim:
        case _ if claim.subject not in (None, asked.request.seat):
            pass
        case st.ComingOut(asked.request.seat, Role() as claimed):
            return say("claim.role"), role(claimed)
        case st.ComingOut(int(seat), Role() as shared) if shared.knows_own_kind:
            return say("claim.fellow", role=role(shared)), name(seat)
        case st.Did(Action.CURE | Action.POISON as potion, int(seat)):
            return say(f"claim.{potion}"), name(seat)
        case st.Divined(int(seat), Species() as species):
            return say("claim.seer"), name(seat), wording.species(species)
        case st.Identified(int(seat), Species() as species):
            return say("claim.medium"), name(seat), wording.species(species)
        case st.Saw(int(seat), Role() as card):
            return say("claim.seer"), name(seat), role(card)
        case st.SawInCentre(Role() as card):
            return say("claim.seer"), name(Instead.CENTRE), role(card)
        case st.Stole(int(seat), Role() as card):
            return say("claim.thief"), name(seat), role(card)
        case st.Not(st.Stole(st.ANY, st.ANY, subject=None)):
            return say("claim.thief"), name(Instead.KEEP)
        case st.Will(Action.VOTE | Action.ATTACK as action, int(seat)):
            return say(f"claim.{action}"), name(seat)
        case st.Peace():
            return say("claim.vote"), name(Instead.PEACE)
        case st.Inquire(int(seat), question) if key := _QUESTIONS.get(question):
            return say("claim.ask"), say(f"claim.{key}"), name(seat)
        case st.Ask("ANY", st.Will(Action.VOTE | Action.DIVINE as action, int(seat))):
            return say("claim.plan"), say(f"claim.call_{action}"), name(seat)
        case st.Ask(int(seat), st.Lead()):
            return say("claim.plan"), say("claim.lead"), name(seat)
        case st.Ask("ANY", st.FreeVote()):
            return say("claim.plan"), say("claim.free_vote")
    badges = Badges(asked.view.header).of([claim], asked.request.seat, asked.request.day)
    return (badges[0] if badges else asked.person.wording(claim),)
