import pytest

from wolfdesk.bench.runs import all_runs
from wolfdesk.bench.tune import TuneSettings, begin
from wolfdesk.bench.tune.plan import TunePlan
from wolfdesk.errors import WolfdeskError


def planned(file=None, **flags):
    return begin(TuneSettings.gather(file, {"model": "test/a", "lang": "en"} | flags)).plan(TunePlan)


def test_a_files_paths_start_from_its_folder_and_flags_override_it(tmp_path, village):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "Villager.MD").write_text("## always\n- Trust the owl.\n")
    file = tmp_path / "tune.toml"
    text = 'Playbooks = "mine"\r\ninto = "new"\r\nvillage = "trio.toml"\r\nhours = 2\r\nattempts = "２"\r\n'
    file.write_text(text, encoding="utf-8-sig")
    plan = planned(file, deals=7)
    assert (plan.into, plan.attempts, plan.games.deals, plan.games.hours) == (tmp_path / "new", 2, 7, None)
    assert (plan.roles, plan.study) == (("villager", "werewolf"), 7)
    assert "Trust the owl." in plan.player.playbooks["villager.md"]
    assert "Lie low" in plan.player.playbooks["werewolf.md"]


def test_a_folder_after_the_model_starts_from_the_files_folder_too(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "villager.md").write_text("## always\n- Trust the owl.\n")
    (tmp_path / "tune.toml").write_text('model = "test/a,playbooks=mine,assist=coach"')
    player = planned(tmp_path / "tune.toml", model=None).player
    assert (player.assist, "Trust the owl." in player.playbooks["villager.md"]) == ("coach", True)


def test_roles_are_named_in_either_language_and_by_the_villages_own_meaning():
    assert planned(roles=["ＳＥＥＲ, 狩人", "全員"], village="standard").roles == (
        "seer",
        "bodyguard",
        "everyone",
    )
    plan = planned(roles=["狩人"], village="one-night")
    assert plan.file(plan.roles[0]) == "one-night-hunter.md"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"model": "logic:30"}, "is a bot"),
        ({"reviser": "Random"}, "is a bot"),
        ({"assist": "none"}, "reads no playbooks"),
        ({"model": "test/a,assist=script"}, "reads no playbooks"),
        ({"roles": ["medium"]}, "no playbook for 'medium'"),
        ({"into": "."}, "never written over"),
        ({"into": f"{__file__}/new"}, "takes no new folder"),
        ({"attempts": 0}, "attempts"),
        ({"model": "test/a,playbooks=x", "playbooks": "y"}, "given twice"),
    ],
)
def test_a_mistake_is_named_before_a_run_is_made(flags, message):
    with pytest.raises(WolfdeskError, match=message):
        planned(**flags)
    assert not all_runs()
