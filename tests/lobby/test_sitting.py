import pytest

from wolfdesk.errors import WolfdeskError
from wolfdesk.lobby.sitting import Sitting, seat_person


@pytest.mark.parametrize(
    ("sitting", "table"),
    [
        (Sitting(2), "Alice/alice Bob/bob Charlie/charlie"),
        (Sitting(2, " 太郎 "), "Alice/alice 太郎/bob Charlie/charlie"),
        (Sitting(2, portrait="ＭＩＡ"), "Alice/alice Mia/mia Charlie/charlie"),
        (Sitting(2, "Sam", "アリス"), "Bob/bob Sam/alice Charlie/charlie"),
        (Sitting(2, "charlie"), "Alice/alice charlie/charlie Bob/bob"),
        (Sitting(2, "Charlie", "alice"), "Bob/bob Charlie/alice David/david"),
    ],
)
def test_nobody_shares_the_persons_name_or_face(sitting, table):
    assert " ".join(f"{each.name}/{each.portrait}" for each in seat_person(sitting, 3, "en")) == table


@pytest.mark.parametrize(
    "name", ["gm", "ＧＭ", "人狼", "Nobody", "3", "A\nB", 'Al"', "<b>", "x" * 21, "@Bob"]
)
def test_a_name_that_could_be_read_as_something_else_is_refused(name):
    with pytest.raises(WolfdeskError):
        seat_person(Sitting(1, name), 5, "en")


def test_at_a_full_table_one_cannot_take_one_characters_name_and_anothers_face():
    with pytest.raises(WolfdeskError, match="at this table already"):
        seat_person(Sitting(1, "Bob", "eve"), 15, "en")
