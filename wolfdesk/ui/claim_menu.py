"""Everything that a person might claim, true or false, as a menu. It never marks which is true."""

from collections.abc import Callable

from PySide6.QtWidgets import QMenu, QWidget

from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Instead, Role, Species
from wolfdesk.ui.chair import Asked
from wolfdesk.ui.wording import Teller


class ClaimMenu(QMenu):
    def __init__(self, asked: Asked, chosen: Callable[[st.Sentence], None], parent: QWidget) -> None:
        super().__init__(parent)
        self._asked = asked
        self._chosen = chosen
        self._teller = Teller(asked.view.header)
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        if not self.isEmpty():
            return
        view, seat = self._asked.view, self._asked.request.seat
        claims = self._asked.desk.quick_claims()
        claims += [st.Not(st.Stole(st.ANY, st.ANY))] * bool(view.header.village.count(Role.THIEF))
        claims += [st.Will(Action.VOTE, other) for other in view.board.alive if other != seat]
        menus: dict[tuple[str, ...], QMenu] = {(): self}
        for claim in dict.fromkeys(claims):
            path = self._path(claim)
            for depth in range(1, len(path)):
                if path[:depth] not in menus:
                    menus[path[:depth]] = menus[path[: depth - 1]].addMenu(path[depth - 1])
            menus[path[:-1]].addAction(path[-1]).setData([claim])
        self.triggered.connect(lambda action: self._chosen(action.data()[0]))

    def _path(self, claim: st.Sentence) -> tuple[str, ...]:
        say, name, role = self._teller.say, self._teller.target, self._teller.role
        match claim:
            case st.ComingOut(role=Role() as claimed):
                return say("claim.role"), role(claimed)
            case st.Divined(int(seat), Species() as species):
                return say("claim.seer"), name(seat), self._teller.species(species)
            case st.Identified(int(seat), Species() as species):
                return say("claim.medium"), name(seat), self._teller.species(species)
            case st.Saw(int(seat), Role() as card):
                return say("claim.seer"), name(seat), role(card)
            case st.SawInCentre(Role() as card):
                return say("claim.seer"), name(Instead.CENTRE), role(card)
            case st.Stole(int(seat), Role() as card):
                return say("claim.thief"), name(seat), role(card)
            case st.Not(st.Stole()):
                return say("claim.thief"), name(Instead.KEEP)
            case st.Will(Action.VOTE, int(seat)):
                return say("claim.vote"), name(seat)
            case st.Peace():
                return say("claim.vote"), name(Instead.PEACE)
        return (self._asked.desk.wording(claim),)
