"""Chooses the question pairs to ask about a position."""

import random
from collections import defaultdict

from wolfdesk.bench.probes.deduction_questions import proved
from wolfdesk.bench.probes.fact_questions import about_itself, about_the_record, about_the_rules
from wolfdesk.bench.probes.pair import Pair, ProbeKind
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import View
from wolfdesk.reasoning.ledger import ledger


def every_pair(view: View, me: Seat) -> list[Pair]:
    book = ledger(view)
    stated = (*about_itself(view, me), *about_the_rules(view), *about_the_record(view, book, me))
    return [*stated, *proved(view, book, me)]


def pairs_for(view: View, me: Seat, chance: random.Random) -> list[Pair]:
    """One random pair of each available kind. The form is drawn first, so that no form dominates."""
    forms: dict[ProbeKind, dict[str, list[Pair]]] = {kind: defaultdict(list) for kind in ProbeKind}
    for pair in every_pair(view, me):
        forms[pair.kind][pair.form].append(pair)
    return [chance.choice(chance.choice(list(found.values()))) for found in forms.values() if found]
