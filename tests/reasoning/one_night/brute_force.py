"""Every deal and swap of a small village, listed one by one. It shares no code with the worlds."""

from collections import Counter
from dataclasses import dataclass
from itertools import permutations

from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Role, Winner

KEEPS = 0.1


@dataclass
class World:
    dealt: dict
    centre: Counter
    robbed: int | None
    chance: float

    def believed(self, seat):
        return self.dealt[self.robbed if self.robbed and self.dealt[seat] is Role.THIEF else seat]

    def final(self, seat):
        return Role.THIEF if seat == self.robbed else self.believed(seat)


def worlds(village):
    cards = village.cards
    fixed = {
        cards.index(role) + n
        for role in village.always_dealt
        for n in range(village.always_dealt.count(role))
    }
    picks = (pick for pick in permutations(range(len(cards)), village.size) if fixed <= set(pick))
    deals = Counter(tuple(cards[index] for index in pick) for pick in picks)
    kinds = Counter()
    for deal, ways in deals.items():
        kinds[Role.WEREWOLF in deal] += ways
    for deal, ways in deals.items():
        chance, some = ways / deals.total(), Role.WEREWOLF in deal
        if village.werewolf_chance and len(kinds) == 2:
            chance = ways / kinds[some] * (village.werewolf_chance if some else 1 - village.werewolf_chance)
        dealt, centre = dict(enumerate(deal, 1)), Counter(cards) - Counter(deal)
        victims = [seat for seat in dealt if dealt[seat] is not Role.THIEF] if Role.THIEF in deal else []
        yield World(dealt, centre, None, chance * (KEEPS if victims else 1))
        yield from (World(dealt, centre, seat, chance * (1 - KEEPS) / len(victims)) for seat in victims)


def shows(world, event):
    match event:
        case ev.RoleDealt():
            return world.dealt[event.seat] is event.role
        case ev.PackMet():
            return event.pack == tuple(seat for seat, role in world.dealt.items() if role is Role.WEREWOLF)
        case ev.CardSeen():
            return world.dealt[event.target] is event.role
        case ev.CentreSeen():
            return Counter(event.cards) <= world.centre
        case ev.Swapped():
            return world.robbed == event.target and world.dealt[event.target] is event.role
        case ev.CardKept():
            return world.robbed is None
        case ev.CombinationAnnounced():
            return Counter(event.cards) == Counter(world.dealt.values())
    return True


def is_honest(world, viewer, ledger, liars):
    for seat in set(world.dealt) - {viewer}:
        if world.believed(seat).side is Winner.VILLAGE:
            said = [report.said for report in ledger.reports_by(seat)]
            centre = Counter(s.role for s in said if isinstance(s, st.SawInCentre) and s.role != st.ANY)
            claims_truly = ledger.role_of(seat) in (None, world.dealt[seat]) and centre <= world.centre
            if seat in liars or not claims_truly or not all(_is_true(world, seat, s) for s in said):
                return False
    return True


def _is_true(world, speaker, said):
    if isinstance(said, st.SawInCentre):
        return True
    if isinstance(said, st.Not):
        return world.robbed is None
    seats = [said.target] if said.target in world.dealt else set(world.dealt) - {speaker}
    if isinstance(said, st.Divined):
        return any(said.species in (st.ANY, world.dealt[seat].species) for seat in seats)
    took = isinstance(said, st.Stole)
    return any(said.role in (st.ANY, world.dealt[s]) and (s == world.robbed or not took) for s in seats)
