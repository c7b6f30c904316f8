"""No model is told of a role that its village does not have."""

import re

import pytest

from tests.games import header_for
from tests.tables import FakeBackend, model_player, play
from wolfdesk.game.roles import ROLES, Role, Rules
from wolfdesk.game.village import Village
from wolfdesk.language.phrases import LANGUAGES
from wolfdesk.language.role_words import role_words
from wolfdesk.paths import ASSETS
from wolfdesk.players.model.playbook import parse_advice

PLAYBOOKS = sorted((ASSETS / "playbooks").glob("*/*.md"))


def is_named(name, text):
    return re.search(rf"(?<![A-Za-z]){name}", text)


@pytest.mark.parametrize("path", PLAYBOOKS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_advice_names_another_role_only_under_a_heading_that_needs_it(path):
    rules = Rules.ONE_NIGHT if path.stem.startswith("one-night") else Rules.MULTI_DAY
    names = {role: words.name for role, words in role_words(path.parent.name, rules).items()}
    others = {*ROLES[rules]} - {Role.VILLAGER, Role.WEREWOLF, path.stem.removeprefix("one-night-")}
    unguarded = [
        (role, text)
        for note in parse_advice(path.read_text(encoding="utf-8"), path)
        for role in others
        for text in note.alternatives
        if is_named(names[role], text)
        and not any(holds and names.get(fact.split()[-1]) == names[role] for fact, holds in note.when)
    ]
    assert unguarded == []


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "village",
    [
        header_for("aiwolf5").village,
        Village(name="brew", roles={"werewolf": 1, "witch": 1, "hunter": 1, "villager": 2}, sheriff=True),
        Village(
            name="den", roles={"werewolf": 1, "fox": 1, "mason": 2, "cat": 1, "fanatic": 1, "villager": 1}
        ),
        Village(name="plain", roles={"werewolf": 1, "madman": 1, "villager": 3}),
        Village(name="thieves", rules="one_night", roles={"werewolf": 2, "thief": 1, "villager": 3}),
    ],
    ids=lambda village: village.name,
)
async def test_no_prompt_names_a_role_or_a_partner_that_the_village_lacks(village, language):
    header, backend = header_for(village, 1, language), FakeBackend()
    await play(header, {seat: model_player(seat, backend, language) for seat in header.seats})
    told = "".join(generation.prompt.text for generation in backend.generations)
    names = {role: words.name for role, words in role_words(language, village.rules).items()}
    assert names[Role.WEREWOLF] in told
    assert [
        role for role in ROLES[village.rules] if not village.count(role) and is_named(names[role], told)
    ] == []
    assert "They know each other" not in told
    assert "人狼は仲間が誰かを知っています" not in told
