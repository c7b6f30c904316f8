import pytest

from tests.games import header_for
from tests.tables import FakeBackend, Puppet, model_player, play
from wolfdesk.errors import WolfdeskError
from wolfdesk.game import events as ev
from wolfdesk.game import statements as st
from wolfdesk.game.events import Phase
from wolfdesk.game.roles import Action, Role
from wolfdesk.game.state_machine import Machine
from wolfdesk.game.view import View
from wolfdesk.players.model import PromptFiles
from wolfdesk.players.model.situation import conditions_by_name, situation


def folder(tmp_path, **files):
    for name, text in files.items():
        (tmp_path / name.replace("_", ".")).write_bytes(text.encode())
    return tmp_path


def advice(prompt_files, facts, seed=0, role=Role.SEER, village="standard"):
    return list(prompt_files.playbook.advice(header_for(village).village, role, facts, seed))


@pytest.mark.parametrize(
    "text",
    [
        "# Mine\n## night, not seer contested\n- Sleep\n  on it.\n",
        "\ufeff\r\n# Mine\r\n\r\n##  Night ,  NOT  Seer Contested \r\n\r\n* Sleep on it.\r\n\r\n",
        "＃＃　夜、占い師ＣＯ複数以外\n・Sleep on it.\n",
        "<!-- a\nb -->\n## talk\n- Speak.\n\n---\n# night, not seer contested\n-Sleep on it.\n***\n",
        "### night, not seer contested ###\nSleep on it.\n",
    ],
)
def test_a_users_playbook_reads_the_same_however_it_was_typed(tmp_path, text):
    prompt_files = PromptFiles.load("en", folder(tmp_path, Seer_MD=text))
    assert advice(prompt_files, {"night"}) == ["Sleep on it."]
    assert "Sleep on it." not in advice(prompt_files, {"night", "contested seer"})
    assert advice(prompt_files, {"night"}, role=Role.BODYGUARD)


@pytest.mark.parametrize("mark", ["- ", "* ", "1) ", "•", "１．"])
def test_a_seed_picks_one_alternative_and_seeds_differ(tmp_path, mark):
    prompt_files = PromptFiles.load(
        "en", folder(tmp_path, seer_md=f"## always\n{mark}Hide.\n{mark}Come out.\n")
    )
    assert {tuple(advice(prompt_files, {"always"}, seed)) for seed in range(20)} == {
        ("Hide.",),
        ("Come out.",),
    }


@pytest.mark.parametrize(
    ("kind", "files", "message"),
    [
        ("playbooks", {"seer_md": "## always\n- A\n## nite\n- B"}, 'line 3: "nite" is not a situation'),
        ("playbooks", {"seer_md": "- A"}, "line 1: put a heading"),
        ("playbooks", {"sear_md": "## always\n- A"}, "sear.md would be ignored"),
        ("playbooks", {}, "holds no playbooks"),
        (
            "prompts",
            {"rules_txt": "You are {{ me }}."},
            "uses me. It may use always_dealt, count, plain_nights, players",
        ),
        ("prompts", {"speak_txt": "a\n{% if night %}"}, "line 2, is not valid Jinja"),
    ],
)
def test_a_wrong_file_is_refused_before_the_game_with_its_cause(tmp_path, kind, files, message):
    with pytest.raises(WolfdeskError, match=message):
        PromptFiles.load("en", **{kind: folder(tmp_path, **files)})


async def test_a_users_template_replaces_the_shipped_one(tmp_path):
    (tmp_path / "ja").mkdir()
    folder(tmp_path / "ja", brief_txt="\ufeff名前は{{ me }}。\r\n\r\n")
    header, backend = header_for("aiwolf5", 1, "ja"), FakeBackend()
    player = model_player(1, backend, prompt_files=PromptFiles.load("ja", prompts=tmp_path))
    await play(header, dict.fromkeys(header.seats, Puppet()) | {1: player})
    assert backend.generations[0].prompt.history.startswith("名前はアリス。\n")


@pytest.mark.parametrize("village", ["standard", "one-night"])
def test_both_languages_give_advice_in_the_same_situations(village):
    en, ja = PromptFiles.load("en"), PromptFiles.load("ja")
    facts = sorted({condition.fact for condition in conditions_by_name().values()})
    for role in header_for(village).village.roles:
        for left_out in facts:
            present = set(facts) - {left_out}
            assert len(advice(en, present, 0, role, village)) == len(advice(ja, present, 0, role, village))


def test_the_situation_is_what_the_seat_knows():
    header = header_for("classic", 1)
    seat = {role: number for number, role in enumerate(header.village.cards, 1)}
    wolf, seer = seat[Role.WEREWOLF], seat[Role.SEER]
    talk = (
        ev.Speech(1, wolf, "", (st.ComingOut(wolf, Role.SEER),)),
        ev.Speech(1, seer, "", (st.ComingOut(seer, Role.SEER), st.Will(Action.VOTE, wolf))),
    )
    record = View(header, (*Machine(header.village, 1, header.village.cards).events, *talk))
    common = {"always", "first_day", Phase.TALK, "role_claimed seer", "contested seer"}
    common |= {f"in_play {role}" for role in header.village.roles}
    facts = {
        number: situation(record.seen_by(number), number) - common for number in (1, wolf - 1, wolf, seer)
    }
    assert situation(record.seen_by(1), 1) == common | {"holding villager"}
    assert facts[wolf - 1] == {"partner_accused", "holding werewolf"}
    assert facts[wolf] == {"accused", "claimed", "posing", "rival", "holding werewolf"}
    assert facts[seer] == {"claimed", "rival", "holding seer"}


def test_a_claim_is_unopposed_only_once_all_the_others_have_spoken_and_while_its_maker_lives():
    header = header_for("aiwolf5", 1)
    opening = (*Machine(header.village, 1).events, ev.Speech(0, 2, "", (st.ComingOut(2, Role.SEER),)))
    others = tuple(ev.Speech(0, seat, "Hm.") for seat in (3, 4, 5))

    def is_unopposed(*events):
        return "unopposed seer" in situation(View(header, (*opening, *events)).seen_by(1), 1)

    assert is_unopposed(*others)
    assert not is_unopposed(*others[:2])
    assert not is_unopposed(*others[:2], ev.Speech(0, 5, "", (st.ComingOut(5, Role.SEER),)))
    assert not is_unopposed(*others, ev.Killed(1, 2))


def test_a_japanese_heading_means_the_bodyguard_or_the_hunter_as_its_rules_do(tmp_path):
    for name in ("seer.md", "one-night-seer.md"):
        (tmp_path / name).write_text("## 狩人COあり\n- Mind them.\n", encoding="utf-8")
    prompt_files = PromptFiles.load("ja", tmp_path)
    assert advice(prompt_files, {"role_claimed bodyguard"}) == ["Mind them."]
    assert advice(prompt_files, {"role_claimed hunter"}, village="one-night") == ["Mind them."]


def tree(root, *names):
    """Each file's advice is its own name."""
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"## always\n- {name}\n")
    return root


def test_a_folder_and_its_languages_subfolder_are_both_read_and_clutter_is_not(tmp_path):
    clutter = (".DS_Store", "en/._seer.md", "Thumbs.db", "README.md", "Icon\r", "seer.md~", ".git/HEAD")
    tree(tmp_path, "everyone.md", "EN/seer.md", "ja/seer.md", "personas.toml", *clutter)
    assert advice(PromptFiles.load("en", tmp_path), {"always"}) == ["EN/seer.md", "everyone.md"]
    assert advice(PromptFiles.load("ja", tmp_path), {"always"}) == ["ja/seer.md", "everyone.md"]


@pytest.mark.parametrize(
    ("kind", "used", "others"),
    [
        ("playbooks", ["seer.md"], ["werewolf.md.txt", "villager.txt", "madman.toml", "speak.txt"]),
        ("playbooks", ["en/seer.md"], ["ja/sear.md", "english/medium.md", "en/old/seer.md"]),
        ("playbooks", [], ["seer.md", "en/seer.md"]),
        ("playbooks", [], ["ja/seer.md", "ja/medium.md"]),
        ("prompts", ["en/bid.txt"], ["speak.j2", "brief.txt.rtf"]),
    ],
)
def test_every_file_that_would_not_be_read_is_named(tmp_path, kind, used, others):
    with pytest.raises(WolfdeskError) as refusal:
        PromptFiles.load("en", **{kind: tree(tmp_path, *used, *others)})
    named = [tmp_path / name.removesuffix("/medium.md").removesuffix("/old/seer.md") for name in others]
    assert [path for path in named if str(path) not in str(refusal.value)] == []


@pytest.mark.parametrize("prompts", [".", "prompts"])
def test_one_folder_may_hold_playbooks_and_prompts(tmp_path, prompts):
    tree(tmp_path, "seer.md", f"{prompts}/bid.txt")
    prompt_files = PromptFiles.load("en", tmp_path, tmp_path / prompts)
    assert "seer.md" in advice(prompt_files, {"always"})
    assert "bid.txt" in prompt_files.templates.render("bid")


@pytest.mark.parametrize(("kind", "name"), [("playbooks", "seer.md"), ("prompts", "rules.txt")])
def test_a_folder_that_is_all_for_the_other_rules_is_refused(tmp_path, kind, name):
    folders = {kind: tree(tmp_path, name)}
    PromptFiles.load("en", **folders, village=header_for("standard").village)
    with pytest.raises(WolfdeskError, match=f"{name} would be ignored under this village's rules"):
        PromptFiles.load("en", **folders, village=header_for("one-night").village)


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ('{{ "x" * 10**15 }}', "too large"),
        ('{{ ("x" * 10**7)[0] }}', "too large"),  # refused although there is the memory for it
        ("{{ 2**9000000 }}", "too large"),
        ('{{ "x".center(10**15) }}', "too large"),
        ('{% for a in range(2000) %}{{ "x" * 1000 }}{% endfor %}', "too large"),
        ("{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}", "calls itself"),
        pytest.param("{{ " + "(" * 500 + "1" + ")" * 500 + " }}", "nested too deeply", id="brackets"),
        ('{{ "%(a)s" % {} }}', "'a' is undefined"),
        ('{{ "{1}".format(0) }}', "out of range"),
    ],
)
def test_whatever_a_template_raises_is_one_message_with_its_file(tmp_path, template, cause):
    with pytest.raises(WolfdeskError, match=rf"bid\.txt cannot be filled in: .*{cause}"):
        PromptFiles.load("en", prompts=folder(tmp_path, bid_txt=template)).templates.render("bid")
