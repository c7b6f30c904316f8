"""An independent check of the possible worlds, which tries each deal on the rules themselves."""

from itertools import permutations, product
from types import SimpleNamespace
from unittest.mock import patch

from wolfdesk.game import events as ev
from wolfdesk.game import multi_day
from wolfdesk.game.answers import answer_in
from wolfdesk.game.events import sees
from wolfdesk.game.randomness import draw
from wolfdesk.game.requests import Choose, Words
from wolfdesk.game.roles import Action, Instead, Role, Winner
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.view import View

_SEEN_ANSWERS = {
    Action.VOTE: ev.Vote,
    Action.DIVINE: ev.Divination,
    Action.GUARD: ev.Guarding,
    Action.ATTACK: ev.AttackVote,
    Action.CURE: ev.Curing,
    Action.POISON: ev.Poisoning,
    Action.SHOOT: ev.Shot | ev.HeldFire,
    Action.ELECT: ev.SheriffVote,
    Action.NAME_HEIR: ev.HeirNamed,
}


def deals(village):
    return sorted(set(permutations(village.cards)))


def possible_deals(view, seed):
    """Those in which some secret night actions make the rules show the viewer exactly what it saw."""
    with patch.object(multi_day, "draw", _lucky(view)):
        return [deal for deal in deals(view.header.village) if _could_be(view, seed, deal)]


def _lucky(view):
    """The rules' draws, except that a cat takes a werewolf who was seen to die that night, if any was."""

    def lucky(seed, purpose, *rest):
        if purpose != "revenge":
            return draw(seed, purpose, *rest)
        return SimpleNamespace(choice=lambda pack: max(pack, key=_died(view, *rest).__contains__))

    return lucky


def _died(view, night):
    return [event.seat for event in view.events if isinstance(event, ev.Killed) and event.day == night]


def _could_be(view, seed, deal):
    wanted = _shape(view.events)
    if not _oracle_fits(view, deal):
        return False
    waiting, tried = [[]], set()
    while waiting:
        steps = waiting.pop()
        machine = Machine(view.header.village, seed, deal)
        for answers in steps:
            machine.answer(answers)
        while True:
            shown = _shape(event for event in machine.events if sees(view.viewer, event.audience))
            if shown[: len(wanted)] != wanted[: len(shown)]:
                break
            if len(shown) >= len(wanted):
                return True
            if not machine.requests:
                break
            choices = list(product(*(_answers(view, request, deal) for request in machine.requests)))
            if len(choices) != 1:
                if (state := (machine.requests, _secrets(machine))) not in tried:
                    tried.add(state)
                    waiting += [[*steps, answers] for answers in choices]
                break
            steps = [*steps, choices[0]]
            machine.answer(choices[0])
    return False


def _secrets(machine):
    """What the open requests do not show: the potions used, and this night's choices so far."""
    day = machine.requests[0].day
    tonight = ev.Divination | ev.Guarding | ev.Attack
    return frozenset(
        event if isinstance(event, tonight) else (type(event), event.seat, event.day == day)
        for event in machine.events
        if isinstance(event, ev.Curing | ev.Poisoning) or (isinstance(event, tonight) and event.day == day)
    )


def _shape(events):
    """Without words, which prove nothing, or the oracle's pick, which is a draw."""
    return [
        (type(event), event.day)
        if isinstance(event, ev.Speech | ev.Whisper) or getattr(event, "granted", False)
        else event
        for event in events
    ]


def _oracle_fits(view, deal):
    oracles = (event for event in view.events if getattr(event, "granted", False))
    return all(deal[oracle.target - 1] not in (Role.WEREWOLF, Role.FOX) for oracle in oracles)


def _answers(view, request, deal):
    if not isinstance(request, Choose):
        return [Words("")]
    kind = _SEEN_ANSWERS[request.action]
    answers = (
        answer_in(event) for event in view.events if isinstance(event, kind) and event.day == request.day
    )
    if seen := [answer for seat, answer in filter(None, answers) if seat == request.seat]:
        target = seen[-1] if request.phase is ev.Phase.RUNOFF else seen[0]
        return [target] if target in request.targets else []
    match request.action:
        case Action.DIVINE:
            # One target of each kind that matters: every fox, and one other.
            return list({deal[seat - 1] is Role.FOX and seat: seat for seat in request.options}.values())
        case Action.POISON:
            return [*set(request.options).intersection(_died(view, request.day)), Instead.NOBODY]
    return request.targets[:1] if request.audience == ev.PUBLIC else request.targets


def is_honest(view: View, deal, claims, results, liars):
    """Whether all who are on the village side in this deal, the viewer apart, have told the truth."""
    village = {seat for seat, role in enumerate(deal, 1) if role.side is Winner.VILLAGE} - {view.viewer}

    def is_true(result):
        card = deal[result.target - 1]
        died = any(result.target in _died(view, night) for night in range(result.line.day))
        return {
            Role.SEER: card.species is result.species and (card is not Role.FOX or died),
            Role.MEDIUM: card.species is result.species,
            Role.WITCH: card is not Role.WEREWOLF,
            Role.MASON: card.side is Winner.VILLAGE,
        }[result.role]

    return (
        village.isdisjoint(liars)
        and all(c.role in (Role.VILLAGER, deal[c.seat - 1]) for c in claims if c.seat in village)
        and all(is_true(result) for result in results if result.seat in village)
    )
