import pytest

from tests.games import played
from wolfdesk.game import events as ev
from wolfdesk.game.requests import Speak, Words
from wolfdesk.game.roles import Action, Role
from wolfdesk.game.village import Village
from wolfdesk.review.day_account import DayAccount
from wolfdesk.review.hindsight import Hindsight
from wolfdesk.review.nights import night_outcomes

DEAL = [Role.WEREWOLF, Role.CAT, Role.FOX, Role.SEER, Role.WITCH, Role.BODYGUARD, *[Role.VILLAGER] * 3]
WOLF, CAT, FOX, SEER, WITCH, GUARD, ANN, BEN, LAST = range(1, 10)
VILLAGE = Village(name="all", roles={role: DEAL.count(role) for role in DEAL}, first_night="nothing")


def first_night(**targets):
    usual = {"divine": BEN, "guard": BEN, "attack": ANN, "vote": LAST}

    def answer(_, request):
        if isinstance(request, Speak):
            return Words("Hm.")
        wanted = (usual | targets).get(request.action)
        return wanted if wanted in request.options else request.instead or request.options[0]

    game = played(VILLAGE, deal=DEAL, answer=answer)
    return game.after(sum(event.day <= 1 for event in game.events) + 1)


@pytest.mark.parametrize(
    ("targets", "outcomes"),
    [
        ({}, [(ANN, "attacked", None)]),
        ({Action.ATTACK: CAT}, [(CAT, "attacked", None), (WOLF, "taken_along", CAT)]),
        ({Action.DIVINE: FOX}, [(ANN, "attacked", None), (FOX, "cursed", SEER)]),
        ({Action.ATTACK: FOX}, [(FOX, "immune", None)]),
        ({Action.GUARD: ANN, Action.POISON: CAT}, [(ANN, "guarded", GUARD), (CAT, "poisoned", WITCH)]),
        ({Action.CURE: ANN}, [(ANN, "cured", WITCH)]),
    ],
)
def test_each_outcome_has_its_cause_and_the_attack_comes_first(targets, outcomes):
    found = night_outcomes(Hindsight(first_night(**targets)))
    assert [(each.seat, each.cause, each.by) for each in found] == outcomes


def test_an_attack_is_not_said_to_fail_before_the_night_is_over():
    game = first_night(divine=FOX)
    attack = next(index for index, event in enumerate(game.events) if isinstance(event, ev.Attack))
    for count in range(attack, len(game.events) + 1):
        assert "fail" not in DayAccount(Hindsight(game.after(count)), 1).night()
