from dataclasses import replace
from itertools import combinations

import pytest

from wolfdesk.game.view import Character
from wolfdesk.game.village import MOST_SEATS
from wolfdesk.language.characters import cast
from wolfdesk.ui.read_aloud.casting import SystemVoice, assign, usable

EVERYONE = cast(MOST_SEATS, "en")
WOMEN = {"alice", "eve", "grace", "isabella", "karen", "mia", "olivia"}
KYOKO = SystemVoice("com.apple.voice.compact.ja-JP.Kyoko", "Kyoko", "female")
KYOKO_ENHANCED = SystemVoice("com.apple.voice.enhanced.ja-JP.Kyoko", "Kyoko（拡張）", "female")
OTOYA = SystemVoice("com.apple.voice.compact.ja-JP.Otoya", "Otoya", "male")
ELOQUENCE = [
    SystemVoice(f"com.apple.eloquence.ja-JP.{name}", name)
    for name in ("Eddy", "Flo", "Grandma", "Grandpa", "Reed", "Rocko", "Sandy", "Shelley")
]
UNKNOWN = SystemVoice("rhvoice/Slt", "Slt")


def voices_of(*installed):
    assigned = assign(EVERYONE, usable(installed))
    return {character.portrait: each for character, each in zip(EVERYONE, assigned, strict=True)}


def test_novelty_voices_are_never_used_whatever_language_names_them():
    named = {"Bells": "ベル", "Zarvox": "Zarvox", "Deranged": "Wobble", "Hysterical": "道化", "Alex": "Alex"}
    voices = [SystemVoice(f"com.apple.speech.synthesis.voice.{key}", name) for key, name in named.items()]
    assert [voice.name for voice in usable(voices)] == ["Alex"]


def test_a_speaker_is_used_only_in_the_best_quality_installed():
    assert usable([KYOKO, OTOYA, KYOKO_ENHANCED]) == [KYOKO_ENHANCED, OTOYA]


def test_natural_voices_are_shared_before_robotic_ones_are_used():
    for portrait, each in voices_of(KYOKO, OTOYA, *ELOQUENCE).items():
        assert each.voice == (KYOKO if portrait in WOMEN else OTOYA)


def test_a_man_gets_a_robotic_mans_voice_of_his_age_before_a_womans():
    names = {portrait: each.voice.name for portrait, each in voices_of(KYOKO, *ELOQUENCE).items()}
    assert {names[portrait] for portrait in WOMEN} == {"Kyoko"}
    assert [portrait for portrait, name in names.items() if name == "Grandpa"] == ["franz"]
    assert {names["bob"], names["charlie"], names["david"]} == {"Eddy", "Reed", "Rocko"}


@pytest.mark.parametrize("only", [KYOKO, OTOYA, UNKNOWN], ids=lambda voice: voice.name)
def test_with_one_voice_every_pitch_differs_and_the_men_are_lower(only):
    pitches = {portrait: each.pitch for portrait, each in voices_of(only).items()}
    assert min(abs(a - b) for a, b in combinations(pitches.values(), 2)) >= 0.05
    assert max(map(abs, pitches.values())) <= 1
    assert max(pitches[man] for man in pitches.keys() - WOMEN) < min(pitches[woman] for woman in WOMEN)


def test_a_character_sounds_the_same_in_any_seat_company_name_and_order_of_voices():
    installed = [KYOKO, *ELOQUENCE]
    expected = voices_of(*installed)
    company = [replace(character, name="誰か") for character in EVERYONE[::-2]]
    assert assign(company, usable(installed[::-1])) == [expected[each.portrait] for each in company]


@pytest.mark.parametrize("portrait", ["mia", "bob", "unheard-of"])
def test_characters_with_the_same_portrait_still_differ(portrait):
    twins = [Character(f"Twin {number}", portrait) for number in range(MOST_SEATS)]
    assigned = assign(twins, usable([KYOKO]))
    assert len(set(assigned)) == MOST_SEATS
    assert assign(twins[::-1], usable([KYOKO])) == assigned[::-1]
