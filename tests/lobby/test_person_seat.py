import pytest

from wolfdesk.errors import WolfdeskError
from wolfdesk.game.view import Character
from wolfdesk.language.characters import cast
from wolfdesk.lobby.person_seat import PersonSeat, seat_person

EVERYONE = cast(15, "en")


@pytest.mark.parametrize(
    ("sitting", "table"),
    [
        (PersonSeat(2), "Alice/alice Bob/bob Charlie/charlie"),
        (PersonSeat(2, " 太郎 "), "Alice/alice 太郎/bob Charlie/charlie"),
        (PersonSeat(2, portrait="ＭＩＡ"), "Alice/alice Mia/mia Charlie/charlie"),
        (PersonSeat(2, "Sam", "アリス"), "Bob/bob Sam/alice Charlie/charlie"),
        (PersonSeat(2, "charlie"), "Alice/alice charlie/charlie Bob/bob"),
        (PersonSeat(2, "Charlie", "alice"), "Bob/bob Charlie/alice David/david"),
    ],
)
def test_nobody_shares_the_persons_name_or_face(sitting, table):
    assert " ".join(f"{each.name}/{each.portrait}" for each in seat_person(sitting, EVERYONE, 3)) == table


@pytest.mark.parametrize(
    "name", ["gm", "ＧＭ", "人狼", "Nobody", "3", "A\nB", 'Al"', "<b>", "x" * 21, "@Bob"]
)
def test_a_name_that_could_be_read_as_something_else_is_refused(name):
    with pytest.raises(WolfdeskError):
        seat_person(PersonSeat(1, name), EVERYONE, 5)


def test_at_a_full_table_one_cannot_take_one_characters_name_and_anothers_face():
    with pytest.raises(WolfdeskError, match="at this table already"):
        seat_person(PersonSeat(1, "Bob", "eve"), EVERYONE, 15)


@pytest.mark.parametrize(
    "sitting", [PersonSeat(1, "taro"), PersonSeat(1, "", "bob"), PersonSeat(1, "", "Taro")]
)
def test_a_person_can_play_as_an_edited_character_without_its_persona(sitting):
    everyone = (EVERYONE[0], Character("Taro", "mia", "Calm.", "leo", b"picture"), *EVERYONE[2:])
    person, other, _ = seat_person(sitting, everyone, 3)
    assert person == Character(sitting.name or "Taro", "mia", picture=b"picture")
    assert other.name == "Alice"
