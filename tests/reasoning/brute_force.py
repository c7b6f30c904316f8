"""An independent check of the possible worlds, which tries each deal on the rules themselves."""

from itertools import permutations, product

from wolfdesk.game import events as ev
from wolfdesk.game.events import sees
from wolfdesk.game.requests import Choose, Words
from wolfdesk.game.roles import Action, Role, Winner
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.view import View

_SEEN_ANSWERS = {Action.VOTE: ev.Vote, Action.DIVINE: ev.Divination, Action.GUARD: ev.Guarding}


def deals(village):
    return sorted(set(permutations(village.cards)))


def possible_deals(view, seed):
    """Those in which some secret night actions make the rules show the viewer exactly what it saw."""
    return [deal for deal in deals(view.header.village) if _could_be(view, seed, deal)]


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
            choices = list(product(*(_answers(view, request) for request in machine.requests)))
            if len(choices) != 1:
                # All that a night leaves behind in secret is in the options of the next.
                if machine.requests not in tried:
                    tried.add(machine.requests)
                    waiting += [[*steps, answers] for answers in choices]
                break
            steps = [*steps, choices[0]]
            machine.answer(choices[0])
    return False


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
    return all(deal[oracle.target - 1] is not Role.WEREWOLF for oracle in oracles)


def _answers(view, request):
    if not isinstance(request, Choose):
        return [Words("")]
    kind = _SEEN_ANSWERS.get(request.action, ev.AttackVote)
    seen = [
        event.target
        for event in view.events
        if isinstance(event, kind)
        and event.day == request.day
        and getattr(event, "voter", getattr(event, "seat", None)) == request.seat
    ]
    if seen:
        target = seen[-1] if request.phase is ev.Phase.RUNOFF else seen[0]
        return [target] if target in request.options else []
    return request.options[:1] if request.action in (Action.VOTE, Action.DIVINE) else request.options


def is_honest(view: View, deal, claims, results, liars):
    """Whether all who are on the village side in this deal, the viewer apart, have told the truth."""
    village = {seat for seat, role in enumerate(deal, 1) if role.side is Winner.VILLAGE} - {view.viewer}
    return (
        village.isdisjoint(liars)
        and all(c.role in (Role.VILLAGER, deal[c.seat - 1]) for c in claims if c.seat in village)
        and all(deal[r.target - 1].species is r.species for r in results if r.seat in village)
    )
