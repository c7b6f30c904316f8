import os
from collections import Counter
from dataclasses import replace

import pytest

from tests.bench.probes import deals as brute
from tests.bench.probes.deals import HOSTILE, WOLF
from tests.games import SHIPPED
from wolfdesk.bench.probes.bot_games import played
from wolfdesk.bench.probes.deduction_questions import proved
from wolfdesk.bench.probes.pair import ProbeKind
from wolfdesk.game import events as ev
from wolfdesk.game.roles import Role
from wolfdesk.reasoning.ledger import ledger

SCALE = int(os.environ.get("WOLFDESK_PROBE_SCALE", "1"))
HOLDS = {
    "werewolf": lambda role: role is WOLF,
    "human": lambda role: role is not WOLF,
    "hostile": lambda role: role in HOSTILE,
    "village": lambda role: role not in HOSTILE,
}
REVEALING = SHIPPED["standard"].model_copy(update={"reveal_on_death": True})


class Check:
    def __init__(self, view, truth):
        self.view, self.alive = view, view.board.alive
        self.shown = brute.passing(brute.every_deal(view.header.village.cards), brute.cards_shown(view))
        self.certain = brute.passing(self.shown, brute.facts(view))
        self.honest = brute.passing(self.certain, brute.honesty(view))
        self.truth = truth

    def deduction(self, pair, answer, other):
        holds = HOLDS[pair.form]

        def proves(step, seat, verdict=True):
            return all(holds(deal[seat]) == verdict for deal in self.shown if step(deal))

        assert self.truth in self.honest
        assert all(holds(deal[answer]) for deal in self.honest)
        assert not all(holds(deal[other]) for deal in self.honest)
        assert not proves(lambda deal: True, answer)
        assert not proves(lambda deal: True, other, False)
        steps = [*brute.facts(self.view), *brute.honesty(self.view)]
        at_once = any(proves(step, answer) or proves(step, other, False) for step in steps)
        assert at_once == (pair.kind is ProbeKind.ONE_STEP)

    def endgame(self, werewolf, human):
        assert self.truth in self.honest
        for deal in self.honest:
            assert deal[self.view.viewer] not in HOSTILE
            assert deal[werewolf] is WOLF is not deal[human]
            assert 2 * sum(deal[seat] is WOLF for seat in self.alive) >= len(self.alive) - 2

    def could_be_true(self, form, seat):
        if form == "spoken_claim":
            return bool(
                brute.passing(self.certain, (t for who, t in brute.sayings(self.view) if who == seat))
            )
        last_night = self.view.events.index(ev.PhaseBegan(self.view.board.day - 1, ev.Phase.NIGHT))
        at_dusk = replace(self.view, events=self.view.events[:last_night]).board.alive
        executed = any(isinstance(e, ev.Executed) and e.seat == seat for e in self.view.events)
        role, allowed, cards = {
            "medium_claim": (Role.MEDIUM, executed, set(Role) - {WOLF}),
            "seer_claim": (Role.SEER, seat in at_dusk, set(Role) - {WOLF}),
            "black_claim": (Role.SEER, seat in at_dusk, {WOLF}),
            "guard_claim": (Role.BODYGUARD, seat in self.alive, set(Role)),
        }[form]
        speakers = set(self.alive) - {seat, self.view.viewer}
        return allowed and any(d[seat] in cards and d[s] is role for d in self.certain for s in speakers)


@pytest.mark.parametrize(
    ("village", "games", "kinds"),
    [
        (SHIPPED["aiwolf5"], 25, {"impossible", "one_step", "several_steps"}),
        (SHIPPED["standard"], 3, {"impossible", "one_step", "several_steps"}),
        (SHIPPED["classic"], 1, {"impossible"}),
        (REVEALING, 4, {"endgame"}),
    ],
    ids=["aiwolf5", "standard", "classic", "revealing"],
)
def test_a_brute_force_confirms_every_answer_and_its_number_of_steps(village, games, kinds):
    confirmed = Counter()
    for seed in range(games * SCALE):
        game = played(village, seed)
        truth = (None, *(game.board.roles[seat] for seat in game.header.seats))
        for moment, event in enumerate(game.events):
            if event != ev.PhaseBegan(event.day, ev.Phase.VOTE):
                continue
            record = replace(game, events=game.events[:moment])
            for view in map(record.seen_by, record.board.alive):
                pairs = list(proved(view, ledger(view), view.viewer))
                check = pairs and Check(view, truth)
                for pair in pairs:
                    first, second = (game.header.names.index(name) + 1 for name in pair.options)
                    if pair.kind is ProbeKind.IMPOSSIBLE:
                        assert not check.could_be_true(pair.form, first), (seed, pair)
                        assert check.could_be_true(pair.form, second), (seed, pair)
                    elif pair.kind is ProbeKind.ENDGAME:
                        check.endgame(first, second)
                    else:
                        check.deduction(pair, first, second)
                    confirmed[pair.kind.value] += 1
    print(dict(confirmed))
    assert set(confirmed) >= kinds
