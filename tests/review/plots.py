"""Games of the standard village in which a test writes the talk and the votes."""

from dataclasses import replace
from unittest.mock import AsyncMock

from tests.bench.scripted import Hearer
from tests.games import header_for, played
from wolfdesk.bench.probes.bot_games import bot_game
from wolfdesk.game import events as ev
from wolfdesk.game.holder import Bot, Person
from wolfdesk.game.notes import Seated
from wolfdesk.game.requests import Speak, Words
from wolfdesk.game.roles import Action, Role
from wolfdesk.inference.pool import Loaded, ModelPool
from wolfdesk.language.protocol import parse

SEER, MEDIUM, GUARD, MADMAN, WOLF, OTHER_WOLF, ANN, BEN, CAL = range(1, 10)
DEAL = [Role.SEER, Role.MEDIUM, Role.BODYGUARD, Role.MADMAN, *[Role.WEREWOLF] * 2, *[Role.VILLAGER] * 3]


def plotted(says=(), votes=(), nights=(), language="en", seed=1):
    """`says[day, seat]` is protocol text. `votes[day]` is a target, or a dict with None for the other voters.

    `nights[day, action]` is a target. By default a werewolf is executed, and the last seat is attacked.
    """
    says, votes, nights = dict(says), dict(votes), dict(nights)

    def answer(_, request):
        if isinstance(request, Speak):
            is_first = request.phase is ev.Phase.TALK and request.round == 1
            said = says.get((request.day, request.seat), []) if is_first else []
            return Words(f"Line {request.day} of {request.seat}.", tuple(parse(each) for each in said))
        if request.action is Action.VOTE:
            plan = votes.get(request.day, {})
            plan = plan if isinstance(plan, dict) else {None: plan}
            wanted = (plan.get(request.seat), plan.get(None), WOLF, OTHER_WOLF)
        else:
            wanted = (nights.get((request.day, request.action)),)
        usual = request.options[-1 if request.action is Action.ATTACK else 0]
        return next((seat for seat in wanted if seat in request.options), usual)

    return played("standard", seed, language, DEAL, answer)


def with_person(game, seat):
    holders = (Seated(each, Person() if each == seat else Bot("logic")) for each in game.header.seats)
    return replace(game, notes=(*holders, *game.notes))


def by_bots(village, seed=1, language="en"):
    header = header_for(village, seed, language)
    return bot_game(header, lambda record, request, plan: Words(" ".join(plan.lines), plan.statements))


def index_of(game, kind, **fields):
    alike = (i for i, event in enumerate(game.events) if isinstance(event, kind))
    return next(i for i in alike if all(getattr(game.events[i], key) == fields[key] for key in fields))


def load_a_listener(monkeypatch):
    """Makes any model load as one whose vote follows what it hears."""
    monkeypatch.setattr(ModelPool, "downloads_for", AsyncMock(return_value=[]))
    monkeypatch.setattr(ModelPool, "load", AsyncMock(return_value=[Loaded(Hearer(), None, "")]))
