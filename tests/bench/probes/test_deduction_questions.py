import os
import random
from collections import Counter
from dataclasses import replace
from statistics import fmean

import pytest

from tests.bench.probes import deals as brute
from tests.bench.probes.deals import HOSTILE, WOLF
from tests.games import SHIPPED
from tests.players.logic.talks import open_village
from wolfdesk.bench.probes import bot_games
from wolfdesk.bench.probes.bot_games import in_words, played
from wolfdesk.bench.probes.changes import Change
from wolfdesk.bench.probes.deduction_questions import minimal_pairs
from wolfdesk.bench.probes.keywords import keyword_credit, keyword_detection
from wolfdesk.bench.probes.pair import ProbeKind, Twin
from wolfdesk.bench.probes.positions import ends_of_talk
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Species
from wolfdesk.language.phrases import phrases
from wolfdesk.players.model.history import History

SCALE = int(os.environ.get("WOLFDESK_PROBE_SCALE", "1"))
HOLDS = {
    "endgame": lambda role: role is WOLF,
    "werewolf": lambda role: role is WOLF,
    "human": lambda role: role is not WOLF,
    "hostile": lambda role: role in HOSTILE,
    "village": lambda role: role not in HOSTILE,
}
REVEALING = SHIPPED["standard"].model_copy(update={"reveal_on_death": True})


class Check:
    def __init__(self, view):
        self.view, self.alive = view, view.board.alive
        self.shown = brute.passing(brute.every_deal(view.header.village.cards), brute.cards_shown(view))
        self.certain = brute.passing(self.shown, brute.facts(view))
        self.honest = brute.passing(self.certain, brute.honesty(view))

    def proves(self, form, seat):
        if form == "spoken_claim":
            assert self.certain
            return not self._could_be_true(seat)
        assert self.honest
        return all(HOLDS[form](deal[seat]) for deal in self.honest)

    def kind(self, form, seat):
        def follows(step):
            return all(HOLDS[form](deal[seat]) for deal in self.shown if step(deal))

        if form == "spoken_claim":
            return ProbeKind.IMPOSSIBLE
        assert not follows(lambda deal: True)
        if form == "endgame":
            for deal in self.honest:
                assert deal[self.view.viewer] not in HOSTILE
                assert 2 * sum(deal[each] is WOLF for each in self.alive) >= len(self.alive) - 2
            return ProbeKind.ENDGAME if seat in self.alive else None
        at_once = any(map(follows, [*brute.facts(self.view), *brute.honesty(self.view)]))
        return ProbeKind.ONE_STEP if at_once else ProbeKind.SEVERAL_STEPS

    def _could_be_true(self, seat):
        executed = set()
        for event in self.view.events:
            executed |= {event.seat} if isinstance(event, ev.Executed) else set()
            said = event.statements if isinstance(event, ev.Speech) and event.speaker == seat else ()
            if any(isinstance(each, st.Identified) and each.target not in executed for each in said):
                return False
        return bool(brute.passing(self.certain, (t for who, t in brute.sayings(self.view) if who == seat)))


def views(village, games):
    for seed in range(games):
        game = in_words(played(village, seed), "en")
        for moment in ends_of_talk(game)[1:]:
            record = replace(game, events=game.events[:moment])
            yield from map(record.seen_by, record.board.alive)


@pytest.mark.parametrize(
    ("village", "games", "kinds"),
    [
        (SHIPPED["aiwolf5"], 25, {"impossible", "one_step", "several_steps", "endgame"}),
        (SHIPPED["standard"], 1, {"impossible"}),
        (REVEALING, 1, {"impossible"}),
    ],
    ids=["aiwolf5", "standard", "revealing"],
)
def test_a_brute_force_confirms_both_answers_and_the_number_of_steps(village, games, kinds):
    confirmed, chance = Counter(), random.Random(0)
    for view in views(village, games * SCALE):
        pairs = list(minimal_pairs(view, view.viewer, chance))
        real = pairs and Check(view)
        for pair in chance.sample(pairs, min(len(pairs), 2 * SCALE)):
            seat, both = pair.twin.subject, (real, Check(pair.twin.change.applied(view)))
            proved = phrases("en", "probes")["deduction"][pair.form][1].format(name=view.header.name(seat))
            assert [each.proves(pair.form, seat) for each in both] == [
                each == proved for each in pair.options
            ]
            assert both[pair.options.index(proved)].kind(pair.form, seat) is pair.kind
            confirmed[pair.kind.value] += 1
    print(dict(confirmed))
    assert set(confirmed) >= kinds


def test_twins_differ_in_one_other_players_name_and_read_as_they_are_declared(positions):
    pairs = [(position.view, pair) for position in positions for pair in position.pairs if pair.twin]
    for view, pair in pairs:
        change, name = pair.twin.change, view.header.name
        twin = change.applied(view)
        texts = ([line.text for line in History(each).lines()] for each in (view, twin))
        changed = [(old, new) for old, new in zip(*texts, strict=True) if old != new]
        assert 1 <= len(changed) == len(change.events)
        assert all(old.replace(name(change.old), name(change.new)) == new for old, new in changed)
        assert pair.twin.subject not in (change.old, change.new)
        for speech in (twin.events[n] for n in change.events if isinstance(twin.events[n], ev.Speech)):
            assert change.new in {getattr(said, "target", None) for said in speech.statements}
    assert fmean(pair.keywords for _, pair in pairs) == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_keyword_baseline_does_score_where_counting_is_enough(positions, language):
    view = next(each.view for each in positions if each.view.header.language == language)
    speaker, black, white = [seat for seat in view.header.seats if seat != view.viewer][:3]
    said = [st.Divined(black, Species.WEREWOLF), st.Divined(white, Species.HUMAN)]
    talk = tuple(ev.Speech(1, speaker, "…", (each,)) for each in said)
    view = replace(view, events=(*view.events[:2], *talk))
    assert keyword_detection(view, {black: True, white: False}) == (0.5, 0.5)
    assert keyword_credit(view, Twin(Change(black, view.viewer, (2,)), black, guilty=0)) == 1


def test_a_village_with_an_open_floor_gives_the_same_positions():
    assert (
        bot_games.played(open_village("aiwolf5"), 1).events == bot_games.played(SHIPPED["aiwolf5"], 1).events
    )
