from tests.games import header_for
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.roles import Role, Species
from wolfdesk.game.view import View
from wolfdesk.reasoning.truth import true_reports


def test_a_repeated_result_counts_once():
    nights = tuple(ev.Divination(day, 1, target, Species.HUMAN) for day, target in enumerate((2, 3, 2)))
    assert true_reports(View(header_for(), nights)) == [st.Divined(seat, Species.HUMAN) for seat in (2, 3)]


def test_two_like_centre_cards_are_two():
    view = View(header_for("one-night-box"), (ev.CentreSeen(0, 1, (Role.WEREWOLF,) * 2),))
    assert true_reports(view) == [st.SawInCentre(Role.WEREWOLF)] * 2
