import pytest

from tests.reasoning.one_night.scenes import any_village, talkative
from tests.reasoning.one_night.test_reports import CLASHES, NO_SEER, table
from tests.reasoning.scenes import Scene
from wolfdesk.game import events as ev
from wolfdesk.game.roles import Role
from wolfdesk.language.deductions import findings
from wolfdesk.language.phrases import LANGUAGES, phrases
from wolfdesk.reasoning.one_night.deductions import Conclusion


def test_both_languages_word_the_same_things_and_every_verdict():
    ja, en = (phrases(language, "deductions")["one_night"] for language in LANGUAGES)
    assert all(ja[name].keys() == table.keys() for name, table in en.items() if isinstance(table, dict))
    assert en["verdict"].keys() == set(Conclusion)


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_clash_is_told_with_its_speakers(language):
    for _, _, speeches in CLASHES:
        view = table(*speeches, language=language).view()
        assert all(view.header.name(seat) in findings(view)[0] for seat, *_ in speeches)


def test_a_seer_who_saw_the_werewolf_in_the_centre_is_certain():
    scene = table().dealt(1, Role.SEER).add(ev.CentreSeen(0, 1, (Role.WEREWOLF, Role.HUNTER)))
    assert findings(scene.view(1)) == (
        "It is certain that no werewolf is in play: you saw a werewolf and the hunter in the centre.",
    )
    assert findings(scene.view()) == ()


def test_a_werewolf_seen_is_held_now_only_once_the_thief_is_accounted_for():
    scene = Scene("one-night-box").dealt(1, Role.SEER).add(ev.CardSeen(0, 1, 2, Role.WEREWOLF))
    assert findings(scene.view(1)) == ()
    for seat in (3, 4, 5):
        scene.say(seat, f"COMINGOUT #{seat} VILLAGER")
    assert not any("Bob holds" in finding for finding in findings(scene.view(1)))
    scene.add(ev.CombinationAnnounced(0, (Role.VILLAGER,) * 3 + (Role.WEREWOLF, Role.SEER)))
    assert findings(scene.view(1))[0].startswith("It is certain that Bob holds a werewolf card now: you saw")


def test_what_takes_trust_says_so():
    scene = table((2, "STOLE #1 HUNTER")).dealt(1, Role.VILLAGER)
    assert findings(scene.view(1))[0] == (
        "If the village side tells the truth, Bob is not playing for the village: "
        "you were dealt a villager; Bob reported taking the hunter from Alice."
    )


def test_an_announced_combination_is_a_ground():
    cards = tuple(Role.SEER if card is Role.WEREWOLF else card for card in NO_SEER)
    (finding,) = findings(table().add(ev.CombinationAnnounced(0, cards)).view())
    assert finding.startswith("It is certain that no werewolf is in play: the players were dealt")


def test_anything_said_in_any_village_can_be_worded():
    records = [talkative(any_village(seed, 3 + seed % 4), seed, 2) for seed in range(15)]
    told = [
        finding for record in records for viewer in ("all", 1) for finding in findings(record.seen_by(viewer))
    ]
    assert len(told) > 50
    assert all(finding[0].isupper() and "None" not in finding for finding in told)
