import re

import pytest

from tests.games import ONE_NIGHT, SHIPPED
from wolfdesk.errors import WolfdeskError
from wolfdesk.game.roles import ROLES, Role, Rules
from wolfdesk.game.village import Village
from wolfdesk.language.phrases import LANGUAGES
from wolfdesk.language.role_words import role_words
from wolfdesk.library import villages
from wolfdesk.library.villages import (
    delete_village,
    load_village,
    name_fault,
    own_folder,
    own_villages,
    role_named,
    save_village,
    village_names,
)

CLEAN = """rounds = 3
first_night = "seer_choice"
last_words = true
[roles]
werewolf = 1
seer = 1
villager = 3
"""
INN = Village(
    name="inn",
    roles={Role.WEREWOLF: 1, Role.SEER: 1, Role.VILLAGER: 3},
    rounds=3,
    first_night="seer_choice",
    last_words=True,
)
NIGHT = """rules = "one_night"
centre = 3
always_dealt = ["villager"]
werewolf_chance = 0.5
[roles]
werewolf = 1
hunter = 1
thief = 1
tanner = 1
villager = 3
"""
ATTIC = Village(
    name="inn",
    rules=Rules.ONE_NIGHT,
    roles={Role.WEREWOLF: 1, Role.HUNTER: 1, Role.THIEF: 1, Role.TANNER: 1, Role.VILLAGER: 3},
    centre=3,
    always_dealt=(Role.VILLAGER,),
    werewolf_chance=0.5,
)


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "inn.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_village(str(tmp_path / "inn.toml"))

    return load


def test_each_shipped_village_loads_by_its_name():
    assert {name: load_village(name) for name in village_names()} == SHIPPED | ONE_NIGHT
    assert village_names().index("aiwolf9") < village_names().index("aiwolf13")
    assert load_village(" ＡＩＷｏｌｆ５") == SHIPPED["aiwolf5"]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.upper().replace("TRUE", "true"),
        CLEAN.replace("_", "-"),
        CLEAN.replace("seer_choice", "Seer Choice").replace("true", '"ＴＲＵＥ"'),
        CLEAN.replace("rounds = 3", '"ｒｏｕｎｄｓ" = "３"').replace("seer_choice", "ｓｅｅｒ－ｃｈｏｉｃｅ"),
        CLEAN.replace("werewolf", '"人狼"').replace("seer =", '"占い師" =').replace("villager", '"村人"'),
    ],
)
def test_a_village_reads_the_same_however_it_is_typed(load, text):
    assert load(text) == INN


@pytest.mark.parametrize(
    ("alias", "role"),
    [("騎士", "bodyguard"), ("狩人", "bodyguard"), ("霊能者", "medium"), ("POSSESSED", "madman")],
)
def test_a_role_goes_by_its_common_names(load, alias, role):
    assert load(f'{CLEAN}"{alias}" = 2').count(Role(role)) == 2


@pytest.mark.parametrize(
    "text",
    [
        NIGHT,
        NIGHT.upper().replace("_", "-"),
        NIGHT.replace("centre", "center").replace("0.5", '"０．５"'),
        NIGHT.replace("one_night", "ワンナイト").replace('["villager"]', '"村人"'),
        NIGHT.replace("hunter", '"狩人"').replace("thief", '"怪盗"').replace("tanner", '"吊人"'),
        NIGHT.replace("hunter", '"ﾊﾝﾀｰ"').replace("thief", "Robber").replace("tanner", '"てるてる"'),
    ],
)
def test_a_one_night_village_reads_the_same_however_it_is_typed(load, text):
    assert load(text) == ATTIC


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("rules", Rules)
def test_no_alias_is_taken_by_another_role_under_the_same_rules(rules, language):
    for role in ROLES[rules]:
        assert {role_named(alias, rules) for alias in role_words(language)[role].aliases} == {role}


def test_a_given_name_is_kept_as_typed(load):
    assert load(f'Name = "Snowed-in Ｉｎｎ"\n{CLEAN}').name == "Snowed-in Ｉｎｎ"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"ROUNDS = 1\n{CLEAN}", "'ROUNDS' and 'rounds' mean the same"),
        (f'{CLEAN}"人狼" = 1', "'werewolf' and '人狼' mean the same"),
        (f"{CLEAN}baker = 1", r"no role called 'baker'.*seer \(占い師\)"),
        (f'{CLEAN}tie = "lot"', r"Move its line above \[roles\]"),
        (f"round = 1\n{CLEAN}", "round: unknown key; the keys are name, rules, roles, rounds"),
        (f"{CLEAN}thief = 1", 'no role called .thief., which needs rules = "one_night"'),
        (f'{NIGHT}"騎士" = 1', 'no role called .騎士., which needs rules = "multi_day"'),
        (NIGHT.replace("one_night", "1night"), 'rules: write "multi_day" or "one_night"'),
        (NIGHT.replace('"one_night"', "true"), "rules: write"),
        (f"centre = 2\n{CLEAN}", "multi_day rules have no option centre"),
        (f'tie = "runoff"\n{NIGHT}', "one_night rules have no option tie"),
        (f"center = 3\n{NIGHT}", "'center' and 'centre' mean the same"),
        (NIGHT.replace("0.5", "85"), "werewolf_chance: .*less than or equal to 1"),
        (NIGHT.replace('["villager"]', "[1]"), "no role called '1'"),
        (f'tie = "coin"\n{CLEAN}', "tie: .*'nobody', 'runoff' or 'lot'"),
        (f'{CLEAN}medium = "-1"', "roles.medium: .*greater than or equal to 0"),
        (f'{CLEAN}medium = "1-2"', "roles.medium: .*integer"),
        (f"{CLEAN}medium = 1.5", "roles.medium: .*integer"),
        (f"{CLEAN}medium = 11", "16 seats; use 3 to 15"),
        (CLEAN.replace("werewolf", "medium"), "no werewolf"),
        ('roles = ["seer"]', "roles: "),
        ("", "roles: Field required"),
        (CLEAN.replace("=", "＝"), "half-width"),
        (f"# 村\n{CLEAN}".encode("shift_jis"), "not UTF-8"),
    ],
)
def test_a_wrong_village_file_names_the_cause(load, text, message):
    with pytest.raises(WolfdeskError, match=rf"inn\.toml.*{message}"):
        load(text)


@pytest.mark.parametrize("name", ["standrad", "", ".", "~nobody-at-all/v.toml", "x" * 5000, "a\0b"])
def test_a_wrong_name_lists_the_villages(name):
    with pytest.raises(WolfdeskError, match=r"aiwolf13, classic, .*standard"):
        load_village(name)


@pytest.mark.parametrize("line", ['order = "bid"', 'ORDER = " Bid "', '"ｏｒｄｅｒ" = "ＢＩＤ"'])
@pytest.mark.parametrize("rest", [CLEAN, NIGHT])
def test_the_speaking_order_is_read_however_it_is_typed(load, line, rest):
    assert (load(rest).order, load(f"{line}\n{rest}").order) == ("shuffled", "bid")


def test_a_wrong_speaking_order_lists_the_right_ones(load):
    with pytest.raises(WolfdeskError, match=r"order: .*'shuffled', 'bid' or 'open'"):
        load(f'order = "loudest"\n{CLEAN}')


def named(name, village=INN):
    return village.model_copy(update={"name": name})


@pytest.mark.parametrize("village", [INN, ATTIC, *SHIPPED.values(), *ONE_NIGHT.values()])
def test_a_saved_village_loads_whole_by_its_name_in_any_case_or_width(village):
    save_village(named('Friday "村" 1.5', village))
    loaded = load_village('ｆｒｉｄａｙ　"村" 1.5')
    assert loaded == named('Friday "村" 1.5', village)
    assert ("rounds" in loaded.model_fields_set) == ("rounds" in village.model_fields_set)
    assert [path.name for path in own_folder().iterdir()] == ['Friday "村" 1.5.toml']


@pytest.mark.parametrize("name", ["my inn", "MY-INN", "ｍｙ＿ｉｎｎ ", "Standard", "one_night"])
def test_no_village_is_overwritten_or_hidden_by_a_new_one(name):
    save_village(named("my inn"))
    with pytest.raises(WolfdeskError, match="already"):
        save_village(named(name, ATTIC))
    assert (list(own_villages()), load_village("my inn")) == (["my inn"], named("my inn"))


@pytest.mark.parametrize(
    "name", ["../up", "a/b", "a\\b", "a:b", ".hid", "-x", "a\0", "a\nb", "x" * 41, "a.TOML"]
)
def test_a_name_that_cannot_be_a_files_is_refused(name):
    assert name_fault(name) == "unfit"
    with pytest.raises(WolfdeskError, match="Choose another"):
        save_village(named(name))
    assert not own_folder().exists()


def test_a_village_is_renamed_but_never_onto_another():
    save_village(named("a"))
    save_village(named("b"))
    with pytest.raises(WolfdeskError, match="already"):
        save_village(named("B", ATTIC), own_villages()["a"])
    save_village(named("A", ATTIC), own_villages()["a"])
    assert {name: load_village(name) for name in own_villages()} == {"A": named("A", ATTIC), "b": named("b")}
    delete_village(own_villages()["A"])
    assert list(own_villages()) == ["b"]


def test_an_edit_keeps_a_title_that_was_written_by_hand():
    own_folder().mkdir(parents=True)
    (own_folder() / "inn.toml").write_text(f'Name = "The Inn: winter"\n{CLEAN}')
    save_village(ATTIC, own_villages()["inn"])
    assert load_village("inn") == named("The Inn: winter", ATTIC)


def test_files_whose_names_clash_go_by_their_paths():
    own_folder().mkdir(parents=True)
    for name in ("a b.toml", "a-b.toml", "standard.toml", "._twin.toml", "LOUD.TOML"):
        (own_folder() / name).write_text(CLEAN)
    paths = [str(own_folder() / f"{name}.toml") for name in ("a b", "a-b", "standard")]
    assert set(own_villages()) == {*paths, "LOUD"}
    with pytest.raises(WolfdeskError, match="go by one name"):
        load_village("a b")


def test_a_folder_that_cannot_be_written_is_explained(home):
    home.mkdir()
    own_folder().write_text("")
    with pytest.raises(WolfdeskError, match="Cannot write"):
        save_village(INN)


def own(name, text):
    own_folder().mkdir(parents=True, exist_ok=True)
    (own_folder() / name).write_bytes(text.encode())
    return own_folder() / name


def test_a_users_village_with_a_shipped_name_is_named_and_each_still_loads_by_its_path():
    path = own("Classic.toml", CLEAN)
    with pytest.raises(WolfdeskError, match=r"Classic\.toml has the name of the shipped village classic"):
        load_village("classic")
    assert load_village(str(path)) == named("Classic")
    assert load_village(villages.shipped_key("classic")) == SHIPPED["classic"]
    assert villages.shipped_key("standard") == "standard"


COMMENTED = """# Friday's village

# Long talk.
Rounds = 3  # not 2
first-night = "Seer Choice"
last_words = true # Aki asked

# The cards.
[Roles]
"人狼" = 1  # only one
seer = 1  # "#1"
villager = 3
"""


@pytest.mark.parametrize("text", [COMMENTED, "\ufeff" + COMMENTED.replace("\n", "\r\n")])
def test_saving_changes_only_what_was_edited_and_keeps_the_comments(text):
    path = own("inn.toml", text)
    save_village(INN, path)
    assert path.read_text() == COMMENTED
    edited = Village(
        **INN.model_dump(exclude={"order"})
        | {"rounds": 4, "tie": "lot", "roles": INN.roles | {Role.MEDIUM: 1}}
    )
    save_village(edited, path)
    wanted = COMMENTED.replace("= 3  #", "= 4  #").replace("# Long", 'tie = "lot"\n# Long') + "medium = 1\n"
    assert (path.read_text(), load_village("inn")) == (wanted, edited)


@pytest.mark.parametrize(
    "text",
    [
        COMMENTED,
        'name = "No. #1" # title\nroles = {werewolf = 1, "狩人" = 1, villager = 3} # inline',
        "roles.werewolf = 1 # dotted\nrounds = 2\nroles.seer = 1 # gone\nroles.villager = 3\n# end",
        NIGHT.replace('["villager"]', '[\n  "villager", # always\n  # "thief",\n]').replace(
            "hunter", '"狩人"'
        ),
    ],
)
@pytest.mark.parametrize("village", [ATTIC, SHIPPED["standard"], load_village("one-night-box")])
def test_comments_outlive_a_new_name_other_rules_and_the_lines_that_they_were_on(text, village):
    save_village(named("new", village), own("inn.toml", text))
    assert (list(own_villages()), load_village("new")) == (["new"], named("new", village))
    saved = own_villages()["new"].read_text()
    assert [saved.count(comment) for comment in re.findall("# .*", text)] == [1] * text.count("# ")


def test_a_village_that_is_a_link_is_saved_where_the_link_leads(tmp_path):
    (tmp_path / "real.toml").write_text(CLEAN)
    own_folder().mkdir(parents=True)
    (link := own_folder() / "inn.toml").symlink_to(tmp_path / "real.toml")
    save_village(ATTIC, link)
    assert (link.is_symlink(), load_village(str(tmp_path / "real.toml"))) == (True, named("real", ATTIC))


def test_an_unplayable_village_is_refused_with_every_reason(tmp_path):
    path = tmp_path / "crowd.toml"
    path.write_text("announce = true\n[roles]\nwerewolf = 6\nfox = 5\nthief = 1\nvillager = 4\n")
    with pytest.raises(WolfdeskError) as refusal:
        load_village(str(path))
    assert "no role called 'thief'" in str(refusal.value)
    path.write_text("announce = true\n[roles]\nwerewolf = 6\nfox = 5\nvillager = 5\n")
    with pytest.raises(WolfdeskError, match=r"16 seats.*no option announce.*6 werewolves against 5 others"):
        load_village(str(path))


def test_the_japanese_names_of_the_hunter_and_the_bodyguard_depend_on_the_rules():
    typed = [(name, rules) for rules in Rules for name in ("狩人", "ハンター")]
    assert [role_named(*each) for each in typed] == [Role.BODYGUARD, Role.HUNTER, Role.HUNTER, Role.HUNTER]


def test_a_saved_village_leaves_an_automatic_order_automatic():
    save_village(Village(name="mine", roles={Role.WEREWOLF: 1, Role.VILLAGER: 3}))
    assert {"order", "rounds"}.isdisjoint(load_village("mine").model_fields_set)
