"""The results that a seat may give next for the role that it claims, whether real or made up."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import TypeAlias

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Action, Instead, Power, Role, Seat, Species
from wolfdesk.game.view import View
from wolfdesk.players.model.wording import PromptWording
from wolfdesk.reasoning.contradictions import claimable, objections
from wolfdesk.reasoning.ledger import Ledger
from wolfdesk.reasoning.story import result, told
from wolfdesk.reasoning.truth import true_reports

Result: TypeAlias = tuple[st.Sentence, ...]
"""One night's result: a statement, or two for both centre cards."""


def possible_results(claims: Ledger, me: Seat, role: Role) -> list[Result]:
    """The results that the rules and the seat's own story allow, from the public record alone."""
    if claims.village.one_night:
        return [each for each in _one_night(claims, me, role) if not objections(claims, me, each)]
    if role.power is not Power.GUARD:
        results = [result(role, target, species) for target, species in claimable(claims, me, role)]
        if role.power is Power.POTIONS and not claims.deeds_of(me, Action.POISON):
            dead = (
                death.seat
                for death in claims.deaths.values()
                if isinstance(death, ev.Killed) and death.day >= claims.village.first_attack_night
            )
            results += (st.Did(Action.POISON, seat) for seat in dead)
        return [(each,) for each in results]
    guarded = _guarded(claims, me)
    night, barred = (
        _next_guard_night(claims, me),
        [me, *([] if claims.village.repeat_guard else guarded[-1:])],
    )
    survivors = (s for s in claims.seats if s not in claims.deaths or claims.deaths[s].day > night)
    return [(st.Did(Action.GUARD, s),) for s in survivors if s not in barred and night < claims.now.day]


def real_results(view: View, claims: Ledger, me: Seat) -> list[Result]:
    """The results that the seat really has and has not given yet."""
    if guards := [event.target for event in view.events if isinstance(event, ev.Guarding)]:
        # One for each night, in order, even where the same player was guarded twice.
        return [(st.Did(Action.GUARD, seat),) for seat in guards[len(_guarded(claims, me)) :][:1]]
    untold = list((Counter(true_reports(view)) - Counter(told(claims, me))).elements())
    both = [tuple(untold)] if claims.village.one_night and len(untold) > 1 else []
    # The ledger treats a centre card named again in a later speech as the same card.
    return both + [(each,) for each in untold if each not in claims.reports_of(me)]


def without_halves(results: Sequence[Result]) -> list[Result]:
    """The results, without the single centre cards if both cards can be reported together."""
    if not any(len(each) > 1 for each in results):
        return list(results)
    return [each for each in results if len(each) != 1 or not isinstance(each[0], st.SawInCentre)]


def by_label(
    results: Sequence[Result], claims: Ledger, me: Seat, wording: PromptWording
) -> dict[str, Result]:
    return {_label(each, _next_guard_night(claims, me), wording): each for each in results}


def _guarded(claims: Ledger, me: Seat) -> list[Seat]:
    return [deed.target for deed in claims.deeds_of(me, Action.GUARD)]


def _next_guard_night(claims: Ledger, me: Seat) -> int:
    return claims.village.first_attack_night + len(_guarded(claims, me))


def _one_night(claims: Ledger, me: Seat, role: Role) -> list[Result]:
    cards = [card for card in Role if claims.village.count(card) and card is not role]
    given, centre = told(claims, me)[1:], [st.SawInCentre(card) for card in cards]
    if len(given) == 1 and given[0] in centre:
        return [(other,) for other in centre if other not in given]
    if given or role not in (Role.SEER, Role.THIEF):
        return []
    kind = st.Saw if role is Role.SEER else st.Stole
    found: list[Result] = [(kind(seat, card),) for seat in claims.seats if seat != me for card in cards]
    if role is Role.THIEF:
        return [*found, (st.KEPT,)]
    return [*found, *combinations_with_replacement(centre, 2), *((card,) for card in centre)]


def _label(found: Result, guard_night: int, wording: PromptWording) -> str:
    narrator = wording.narrator
    match found[0]:
        case st.Divined(int(seat), Species() as species) | st.Identified(int(seat), Species() as species):
            return wording.say("claim", "result", name=narrator.name(seat), result=narrator.species(species))
        case st.Saw(int(seat), Role() as card) | st.Stole(int(seat), Role() as card):
            return wording.say("claim", "result", name=narrator.name(seat), result=narrator.role(card))
        case st.SawInCentre():
            cards = narrator.cards(Role(each.role) for each in found if isinstance(each, st.SawInCentre))
            return wording.say("claim", "result", name=narrator.target(Instead.CENTRE), result=cards)
        case st.Did(Action.GUARD, int(seat)):
            return wording.say("claim", "guarded", night=guard_night, name=narrator.name(seat))
        case st.Did(action, int(seat)):
            return wording.say(
                "claim", "cured" if action is Action.CURE else "poisoned", name=narrator.name(seat)
            )
        case st.ComingOut(int(seat)):
            return wording.say("claim", "fellow", name=narrator.name(seat))
    return narrator.target(Instead.KEEP)
