from dataclasses import replace

import pytest

from tests.games import header_for
from wolfdesk.game import events as ev
from wolfdesk.game.events import Phase
from wolfdesk.game.requests import Bid
from wolfdesk.game.roles import Action, Role, Species
from wolfdesk.game.statements import ComingOut, Divined, Will
from wolfdesk.game.view import View
from wolfdesk.players.bidding import urge

CLAIMED_YESTERDAY = ev.Speech(1, 1, "", (ComingOut(1, Role.SEER),))
SPOKE = ev.Speech(2, 1, "")


@pytest.mark.parametrize("role", [Role.SEER, Role.WEREWOLF])
@pytest.mark.parametrize(
    ("talk", "expected"),
    [
        ([], 1),
        ([SPOKE], 0),
        ([CLAIMED_YESTERDAY], 3),
        ([CLAIMED_YESTERDAY, SPOKE], 0),
        ([SPOKE, ev.Speech(2, 2, "", (Will(Action.VOTE, 1),))], 2),
        ([ev.Speech(2, 2, "", (Will(Action.VOTE, 1),)), SPOKE], 0),
        ([SPOKE, ev.Speech(2, 2, "", (Divined(1, Species.WEREWOLF),))], 3),
        ([SPOKE, ev.Speech(2, 2, "", (Divined(3, Species.WEREWOLF),))], 0),
    ],
)
def test_a_bid_by_rule_follows_the_public_talk_and_not_the_role(role, talk, expected):
    view = replace(View(header_for(), (ev.RoleDealt(0, 1, role), *talk)), viewer=1)
    assert urge(view, Bid(1, 2, Phase.TALK, 1, (1,))) == expected
