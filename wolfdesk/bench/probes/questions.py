"""Chooses the pairs to ask about a position."""

import random
from collections import defaultdict
from dataclasses import replace

from wolfdesk.bench.probes.deduction_questions import minimal_pairs
from wolfdesk.bench.probes.fact_questions import about_itself, about_the_record, about_the_rules
from wolfdesk.bench.probes.keywords import keyword_credit
from wolfdesk.bench.probes.pair import Pair, ProbeKind
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import View
from wolfdesk.reasoning.ledger import ledger


def fact_pairs(view: View, me: Seat) -> list[Pair]:
    return [*about_itself(view, me), *about_the_rules(view), *about_the_record(view, ledger(view), me)]


def pairs_for(view: View, me: Seat, chance: random.Random) -> list[Pair]:
    """One random pair of each available kind. The form and the player are drawn first, so none dominates."""
    forms: dict[ProbeKind, dict[object, list[Pair]]] = {kind: defaultdict(list) for kind in ProbeKind}
    for pair in (*minimal_pairs(view, me, chance), *fact_pairs(view, me)):
        forms[pair.kind][pair.form, pair.twin and pair.twin.subject].append(pair)
    chosen = (chance.choice(chance.choice(list(found.values()))) for found in forms.values() if found)
    return [replace(pair, keywords=keyword_credit(view, pair.twin)) if pair.twin else pair for pair in chosen]
