import pytest

from tests.bench.tournament.made_up import plan
from wolfdesk.bench.tournament import TournamentSettings
from wolfdesk.bench.tournament.plan import TournamentPlan, plan_for
from wolfdesk.errors import WolfdeskError


def meetings(planned):
    return {tuple(planned.names[each] for each in pair) for pair in planned.pairs}


def test_several_meet_each_other_and_one_meets_the_anchors():
    assert meetings(plan("test/a", "test/b", "logic:30")) == {
        ("a", "b"),
        ("a", "logic:30"),
        ("b", "logic:30"),
    }
    assert meetings(plan("test/a")) == {("a", "logic"), ("a", "random"), ("logic", "random")}


def test_schedules_combine_and_an_anchor_is_entered_once():
    planned = plan("test/a", "ＬＯＧＩＣ：０", schedule=["Anchors", "self play"])
    assert planned.names == ("a", "logic", "random")
    assert len(planned.matchups) == 3 * 2 + 2


def test_twins_and_variants_are_told_apart():
    names = plan(
        "logic", "logic", "logic,name=logic #2", "test/a", "test/a, assist=Coach,memory=digest"
    ).names
    assert len(set(names)) == 5
    assert names[:2] + names[3:] == ("logic", "logic #2", "a", "a (coach, digest)")


def test_a_model_is_measured_with_memo_whatever_its_entry_says():
    assert plan("smollm2-135m").entrants[0].assist == "memo"


def test_a_plan_holds_its_playbooks_and_no_address(tmp_path, home):
    home.mkdir()
    (home / "models.toml").write_text(
        '[models.s]\nbackend="openai"\nmodel="m"\nbase_url="http://127.0.0.1:9/v1"'
    )
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "Seer.md").write_text("## always\n- Be brief.\n")
    (tmp_path / "t.toml").write_text('lang = "EN"\n[[contestants]]\nModel = "s"\nplaybooks = "mine"')
    planned = plan_for(TournamentSettings.gather(tmp_path / "t.toml", {}))
    assert planned.entrants[0].playbooks == {"seer.md": "## always\n- Be brief.\n"}
    assert "127.0.0.1" not in planned.model_dump_json()
    assert TournamentPlan.model_validate_json(planned.model_dump_json()).header == planned.header


def test_flags_override_a_file_and_replace_its_size(tmp_path):
    (tmp_path / "t.toml").write_text('contestants = ["logic", "random"]\nhours = 8\nseed = 3\nrounds = 1')
    settings = TournamentSettings.gather(
        tmp_path / "t.toml", {"deals": 5, "seed": 0, "rounds": None, "contestants": []}
    )
    assert (settings.deals, settings.hours, settings.seed, settings.rounds) == (5, None, 0, 1)
    assert len(settings.contestants) == 2


def test_an_empty_file_starts_nothing(tmp_path):
    (tmp_path / "t.toml").touch()
    with pytest.raises(WolfdeskError, match="holds no settings"):
        TournamentSettings.gather(tmp_path / "t.toml", {})


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ({"contestants": ["logic:101"]}, "from 0 to 100"),
        ({"contestants": ["random:5"]}, "only logic"),
        ({"contestants": ["logic,assist=coach"]}, "is a bot"),
        ({"contestants": ["test/a,asist=coach"]}, "unknown key"),
        ({"contestants": ["test/a,assist=none,playbooks=."]}, "no playbooks"),
        ({"contestants": ["test/a,playbooks=nowhere"]}, "nowhere is not a folder"),
        ({"contestants": ["logic"], "schedule": ["round-robin"]}, "two contestants"),
        ({"contestants": ["logic"] * 17}, "at most 16"),
        ({"deals": 0}, "deals"),
        ({"deals": True}, "deals"),
        ({"hours": float("nan")}, "hours"),
        ({"schedule": ["swiss"]}, "round-robin"),
    ],
)
def test_bad_settings_are_refused_with_the_cause(flags, complaint):
    with pytest.raises(WolfdeskError, match=complaint):
        plan_for(TournamentSettings.gather(None, flags))
