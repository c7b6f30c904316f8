"""The two checks of the possible worlds, which the tests run small and the benchmark runs large."""

from collections import Counter

from tests.games import SHIPPED
from tests.reasoning.brute_force import deals, is_honest, possible_deals
from tests.reasoning.scenes import any_village, moments, talkative
from wolfdesk.game.events import PUBLIC
from wolfdesk.game.randomness import draw
from wolfdesk.reasoning.contradictions import contradictions
from wolfdesk.reasoning.deductions import knowledge
from wolfdesk.reasoning.ledger import Ledger


def soundness(seed):
    """Every view of one game at each dawn and ballot. In one game of three, villagers talk nonsense too."""
    village = any_village(seed) if seed % 2 else draw(seed, "shipped").choice(list(SHIPPED.values()))
    mistaken = 2 if seed % 3 == 0 else 0
    record = talkative(village, seed, mistaken)
    deal = list(record.board.roles.values())
    tally = Counter()
    for moment in moments(record):
        for viewer in (PUBLIC, *moment.board.alive):
            known = knowledge(moment.seen_by(viewer))
            tally["views"] += 1
            tally["with words set aside"] += bool(known.mistakes)
            tally["true deal ruled out"] += not known.certain.allows(deal)
            tally["honest set empty"] += not known.honest
            tally["truthful village doubted"] += not mistaken and not known.honest.allows(deal)
    return tally


def agreement(seed, size=5):
    """Each view of one small game, at one moment, against brute force."""
    village = any_village(seed, size)
    moment = draw(seed, "moment").choice(
        list(moments(talkative(village, seed)))[2:] or [talkative(village, seed)]
    )
    tally = Counter()
    for viewer in (PUBLIC, *moment.header.seats):
        view = moment.seen_by(viewer)
        known, ledger = knowledge(view), Ledger(view)
        liars = {clash.liar for clash in contradictions(ledger)}
        certain = possible_deals(view, seed)
        honest = [deal for deal in certain if is_honest(view, deal, ledger.claims, ledger.results, liars)]
        tally["views"] += 1
        for name, worlds, expected in (("certain", known.certain, certain), ("honest", known.honest, honest)):
            found = [deal for deal in deals(village) if worlds.allows(deal)]
            tally[f"{name} set lacks a deal"] += not set(found) >= set(expected)
            differs = found != expected or worlds.count != len(expected)
            tally[f"{name} set differs" if worlds.exact else "differs, where not called exact"] += differs
    return tally
