"""Decoy requests, which pad a night so that its length does not reveal which roles are still acting."""

from collections.abc import Sequence
from itertools import cycle, islice

from wolfdesk.game import events as ev
from wolfdesk.game.events import Phase
from wolfdesk.game.holder import Model
from wolfdesk.game.requests import Choose, Request, Speak
from wolfdesk.game.roles import Action, Power, Role, Seat
from wolfdesk.game.view import View
from wolfdesk.game.village import FirstNight


def decoys(night: View, actions: int) -> tuple[list[Request], list[Request]]:
    """The decoy whispers and actions that pad a step of the night to its length with every role alive.

    `night` is the record when the real night actions are requested, and `actions` is their number.
    """
    board, village = night.board, night.header.village
    if board.phase is not Phase.NIGHT:
        return [], []
    pack, seers = village.werewolves, village.with_power(Power.DIVINE)
    if village.one_night:
        whispers, most = 0, seers + village.count(Role.THIEF)
    elif _has_attacked(night):
        whispers, most = 0, village.with_power(Power.POTIONS)
    else:
        attacks = board.day >= village.first_attack_night
        seers *= board.day > 0 or village.first_night is FirstNight.SEER_CHOICE
        whispers = village.most_whispers * attacks
        most = seers + attacks * (pack + village.with_power(Power.GUARD))
    whispers_made = sum(isinstance(event, ev.Whisper) and event.day == board.day for event in night.events)
    # A whisper is far longer than a choice, so only another whisper takes as long.
    whispered = (Speak(seat, board.day, Phase.NIGHT, 1, (seat,)) for seat in cycle(_models(night)))
    return list(islice(whispered, max(0, whispers - whispers_made))), _choices(night, most - actions)


def potion_decoys(night: View, step: Sequence[ev.Event]) -> list[list[Request]]:
    """If this `step` of events ends the night, the decoys for each potion that no witch was offered in it."""
    witches = night.header.village.with_power(Power.POTIONS)
    attacked = night.board.day >= night.header.village.first_attack_night
    tonight = [event for event in (*night.events, *step) if event.day == night.board.day]
    if not (witches and attacked and any(isinstance(e, ev.Killed | ev.NobodyDied) for e in step)):
        return []
    potions = ((Action.CURE, ev.Curing), (Action.POISON, ev.Poisoning))
    return [
        _choices(night, witches)
        for potion, used in potions
        if not any(
            isinstance(e, used) or (isinstance(e, ev.PotionKept) and e.potion is potion) for e in tonight
        )
    ]


def _has_attacked(night: View) -> bool:
    return any(isinstance(event, ev.Attack) and event.day == night.board.day for event in night.events)


def _models(night: View) -> list[Seat]:
    return [seat for seat in night.board.alive if isinstance(night.holders.get(seat), Model)]


def _choices(night: View, count: int) -> list[Request]:
    day, alive = night.board.day, night.board.alive
    asked = (
        Choose(seat, day, Phase.VOTE, 0, (), Action.VOTE, tuple(s for s in alive if s != seat))
        for seat in cycle(_models(night))
    )
    return list(islice(asked, count))
