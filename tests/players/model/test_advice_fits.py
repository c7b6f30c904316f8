"""No model is told of a role that its village does not have."""

import pytest

from tests.games import header_for
from tests.tables import FakeBackend, model_player, play
from wolfdesk.game.roles import Role
from wolfdesk.game.village import ROLES, Rules, Village
from wolfdesk.language.phrases import LANGUAGES, phrases
from wolfdesk.paths import ASSETS
from wolfdesk.players.model.playbook import parse_advice

PLAYBOOKS = sorted((ASSETS / "playbooks").glob("*/*.md"))


@pytest.mark.parametrize("path", PLAYBOOKS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_advice_names_another_role_only_under_a_heading_that_needs_it(path):
    rules = Rules.ONE_NIGHT if path.stem.startswith("one-night") else Rules.MULTI_DAY
    names = phrases(path.parent.name, "game")["role"]
    others = ROLES[rules] - {Role.VILLAGER, Role.WEREWOLF, path.stem.removeprefix("one-night-")}
    unguarded = [
        (role, text)
        for note in parse_advice(path.read_text(encoding="utf-8"), path)
        for role in others
        for text in note.alternatives
        if names[role] in text
        and not any(holds and names.get(fact.split()[-1]) == names[role] for fact, holds in note.when)
    ]
    assert unguarded == []


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "village",
    [
        header_for("aiwolf5").village,
        Village(name="plain", roles={"werewolf": 1, "madman": 1, "villager": 3}),
        Village(name="thieves", rules="one_night", roles={"werewolf": 2, "thief": 1, "villager": 3}),
    ],
    ids=lambda village: village.name,
)
async def test_no_prompt_names_a_role_or_a_partner_that_the_village_lacks(village, language):
    header, backend = header_for(village, 1, language), FakeBackend()
    await play(header, {seat: model_player(seat, backend, language) for seat in header.seats})
    told = "".join(generation.prompt.text for generation in backend.generations)
    names = phrases(language, "game")["role"]
    assert names[Role.WEREWOLF] in told
    assert [role for role in ROLES[village.rules] if not village.count(role) and names[role] in told] == []
    assert "They know each other" not in told
    assert "人狼は仲間が誰かを知っています" not in told
