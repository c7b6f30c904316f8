import errno
import os
import re
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as some
from pydantic import BaseModel, ConfigDict, Field

from tests.language.messages import english_in, faults, read_catalogue
from wolfdesk.errors import WolfdeskError
from wolfdesk.files import read_toml, validated
from wolfdesk.language import errors
from wolfdesk.language.errors import FIELD, translated


def refusal(work, *arguments):
    with pytest.raises(WolfdeskError) as raised:
        work(*arguments)
    return translated(str(raised.value), "ja")


def test_every_message_has_its_japanese_and_every_entry_its_message():
    found = faults()
    assert not found, "In assets/phrases/ja/errors:\n" + "\n".join(found)


def test_each_kind_of_gap_is_found_with_what_to_do(tmp_path):
    (tmp_path / "oven.py").write_text(
        '_ADVICE = {1: "Open a window"}\n'
        "class BurntError(WolfdeskError): ...\n"
        "def bake(loaf):\n"
        '    """Nobody is shown this sentence."""\n'
        '    told.send("The oven has gone out.")\n'
        '    raise BurntError(f"{loaf.name!r} is burnt. {_ADVICE[1]}.")\n'
        '    raise WolfdeskError(f"{loaf} is raw")\n'
    )
    (tmp_path / "oven.toml").write_text(
        '[message]\n"{bread} is raw" = "{loaf:dough} は生です"\n"It is cold." = "冷めています。"',
        encoding="utf-8",
    )
    assert faults(tmp_path, tmp_path) == [
        '# oven.py:6 has no Japanese. Add to oven.toml, under [message]:\n"{name} is burnt. {advice}." = ""',
        '# oven.py:1 has no Japanese. Add to oven.toml, under [part]:\n"Open a window" = ""',
        '# oven.py:5 has no Japanese. Add to oven.toml, under [message]:\n"The oven has gone out." = ""',
        "# oven.toml, [message]: '{bread} is raw' has the fields ['bread'], and its Japanese ['loaf'].",
        "# oven.toml, [message]: '{bread} is raw' looks in ['dough'], which no file has.",
        "# oven.toml, [message]: 'It is cold.' is in no source. Reword or delete it.",
    ]


def test_no_entry_hides_another_or_loses_a_field():
    def filled(template):
        return FIELD.sub(lambda field: f"〈{field[1].upper()}〉", template)

    for _, table, english, japanese in read_catalogue():
        if re.search("[A-Za-z]", FIELD.sub("", english)):
            assert translated(filled(english), "ja", table) == filled(japanese)


@pytest.mark.parametrize(
    "path", ["/a b/Field required: x; y. Check the path.", "{strerror} {0} \\1", "line 3", "村\n.toml", ""]
)
def test_a_users_text_stays_as_it_is(path):
    message = f"Cannot read {path}: Permission denied. Check the path."
    assert (
        translated(message, "ja")
        == f"{path} を読み込めません（アクセス権がありません）。パスを確かめてください。"
    )
    assert translated(message, "en") == message


def test_a_message_inside_others_is_translated_with_them():
    message = (
        "3 games in a row failed. The last: The server of q (http://127.0.0.1:1) does not offer qwen2.5:7b "
        "(HTTP 404). Check model in models.toml, and base_url, which usually ends in /v1. "
        "Run 4 is saved. Go on with `wolfdesk bench resume 4`."
    )
    assert translated(message, "ja") == (
        "3ゲーム続けて失敗しました。最後の原因："
        "q のサーバー（http://127.0.0.1:1）に qwen2.5:7b (HTTP 404) はありません。"
        "models.toml の model と base_url を確かめてください。base_url は通常 /v1 で終わります。"
        "測定 4 は保存されています。`wolfdesk bench resume 4` で再開できます。"
    )


@given(some.text(" .:;,()…xyzXYZ{}あ\n", max_size=60))
def test_what_is_unknown_stays_as_it_is(text):
    assert translated(text, "ja") == text


def test_an_unknown_cause_stays_whole_inside_a_known_message():
    message = "Cannot read x: Odd: very odd. Check the path."
    assert translated(message, "ja") == "x を読み込めません（Odd: very odd）。パスを確かめてください。"


@pytest.mark.parametrize("odd", [": ", "; ", ". ", "a: b; c. ", "Every game failed. The last: ", " or "])
@pytest.mark.parametrize("times", [300, 30_000])
def test_the_search_is_bounded_however_many_readings_there_are(odd, times, monkeypatch):
    readings, filled = [], errors._Search._filled
    monkeypatch.setattr(errors._Search, "_filled", lambda *given: readings.append(1) or filled(*given))
    translated(odd * times + ".", "ja")
    assert len(readings) < 10_000


def test_a_very_long_field_is_no_obstacle():
    path = "x" * 1_000_000
    assert translated(f"{path} is empty. Export or download the game again.", "ja").startswith(f"{path} は空")


class Inner(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Everything(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)
    n: int = Field(ge=1, le=9)
    x: float = Field(1, gt=0, lt=2)
    b: bool = True
    s: str = Field("aa", min_length=1, max_length=3, pattern="a")
    t: tuple[int, ...] = Field((1,), min_length=1, max_length=2)
    c: Literal["p", "q", "r"] = "p"
    d: dict[str, int] = {}
    i: Inner = Inner()


@pytest.mark.parametrize(
    ("key", "values"),
    [
        ("n", [0, 10, "x", 1.5, [], "9" * 5000]),
        ("x", [0, 2, "x", [], float("nan")]),
        ("b", ["x", []]),
        ("s", ["", "aaaa", "b", 1]),
        ("t", [[], [1, 2, 3], 1, ["x"]]),
        ("c", ["x"]),
        ("d", [1]),
        ("i", [1, {"z": 1}]),
        ("z", [1]),
    ],
)
def test_pydantics_complaints_are_translated_alone_and_together(key, values):
    for value in values:
        for data in ({"n": 1, key: value}, {key: value, "y": 1}):
            assert not english_in(refusal(validated, Everything, data, "f.toml"))


def test_dozens_of_complaints_are_all_translated():
    data = {"n": 1, "d": {f"k{number}": "x" for number in range(60)}}
    assert refusal(validated, Everything, data, "f.toml").count("整数を指定してください。") == 60


@pytest.mark.parametrize(
    "text",
    [
        *("a", "a =", "a = b", "a = 1 2", "a = 1\na = 2", "[a]\n[a]", "[a", "[[a]", "a = [1", "a = {b = 1"),
        *('a = "b', 'a = "b\n', "a = 'b", 'a = "\\q"', "村 = 1", "a. = 1", "a ＝ 1", "a = " + "[" * 5000),
    ],
    ids=lambda text: text[:12],
)
def test_tomls_complaints_are_translated(tmp_path, text):
    (path := tmp_path / "f.toml").write_text(text, encoding="utf-8")
    assert not english_in(refusal(read_toml, path))


@pytest.mark.parametrize("name", ["ENOENT", "EACCES", "EPERM", "EISDIR", "ENOTDIR", "ENOSPC", "EROFS", "EIO"])
def test_the_systems_complaints_are_translated(name):
    assert not english_in(translated(os.strerror(getattr(errno, name)), "ja", "cause"))
