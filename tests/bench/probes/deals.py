"""The deals that a seat cannot rule out, found by trying each on the events. It imports no reasoning."""

from functools import cache
from itertools import combinations

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Role

WOLF = Role.WEREWOLF
HOSTILE = (Role.WEREWOLF, Role.MADMAN)


@cache
def every_deal(cards):
    """Indexed by seat, so the first place is empty."""
    deals = [(None,) * (len(cards) + 1)]
    for role in set(cards):
        deals = [
            tuple(role if seat in seats else held for seat, held in enumerate(deal))
            for deal in deals
            for seats in combinations([s for s in range(1, len(deal)) if not deal[s]], cards.count(role))
        ]
    return sorted(deals, key=lambda deal: deal[1:])


def cards_shown(view):
    for event in view.events:
        match event:
            case ev.RoleDealt(seat=seat, role=role) | ev.RoleRevealed(seat=seat, role=role):
                yield lambda deal, seat=seat, role=role: deal[seat] is role
            case ev.PackMet(pack=pack):
                yield lambda deal, pack=pack: all(deal[seat] is WOLF for seat in pack)


def facts(view):
    alive, guarded, attacked = set(view.header.seats), None, None
    for event in view.events:
        match event:
            case ev.Divination(target=seat, species=species) | ev.MediumReading(target=seat, species=species):
                yield lambda deal, seat=seat, species=species: deal[seat].species is species
            case ev.Guarding():
                guarded = event.target
            case ev.Attack():
                attacked = event.target
            case ev.NobodyDied():
                guards = alive - {attacked}
                yield lambda deal, guards=guards: any(deal[seat] is Role.BODYGUARD for seat in guards)
                if guarded:
                    yield lambda deal, seat=guarded: deal[seat] is not WOLF
            case ev.Executed(seat=seat) | ev.Killed(seat=seat):
                alive = alive - {seat}
                yield lambda deal, alive=alive: 0 < 2 * sum(deal[s] is WOLF for s in alive) < len(alive)
                if isinstance(event, ev.Killed):
                    yield lambda deal, seat=seat: deal[seat] is not WOLF


def sayings(view):
    """Each speaker, with a test of whether what they said is true."""
    for speech in (event for event in view.events if isinstance(event, ev.Speech)):
        who = speech.speaker
        for said in speech.statements:
            if isinstance(said, st.ComingOut):
                yield who, lambda deal, who=who, said=said: deal[who] is said.role
            elif isinstance(said, st.Divined | st.Identified):
                role = Role.SEER if isinstance(said, st.Divined) else Role.MEDIUM
                yield who, lambda d, w=who, r=role, s=said: d[w] is r and d[s.target].species is s.species


def honesty(view):
    for who, true in sayings(view):
        yield lambda deal, who=who, true=true: deal[who] in HOSTILE or true(deal)


def passing(deals, tests):
    for test in tests:
        deals = list(filter(test, deals))
    return deals
