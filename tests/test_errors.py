import ast
import errno
import pickle
import re
import ssl
import tomllib
from pathlib import Path
from string import Formatter
from typing import Literal

import pytest
from pydantic import BaseModel, ConfigDict, Field, field_validator

import wolfdesk
from tests.language.english import english_in
from wolfdesk.errors import InvalidValueError, Message, WolfdeskError, worded
from wolfdesk.files import read_text, validated
from wolfdesk.paths import ASSETS

NODES = [
    node
    for path in Path(wolfdesk.__file__).parent.rglob("*.py")
    for node in ast.walk(ast.parse(path.read_bytes()))
]


def templates(language):
    return {
        f"{path.stem}.{name}": text
        for path in (ASSETS / "phrases" / language / "errors").glob("*.toml")
        for name, text in tomllib.loads(path.read_text(encoding="utf-8")).items()
        if path.stem != "foreign"
    }


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def test_both_languages_have_the_same_keys_and_fields():
    english, japanese = (
        {key: fields(text) for key, text in templates(each).items()} for each in ("en", "ja")
    )
    assert english == japanese


def test_the_japanese_has_no_english_left():
    assert {
        key: left for key, text in templates("ja").items() if (left := english_in(text)) or not text
    } == {}


def test_every_key_is_used():
    literals = {node.value for node in NODES if isinstance(node, ast.Constant)}
    assert templates("en").keys() - literals == set()


def test_every_error_is_raised_with_a_key_and_its_fields():
    keyed = {"Message", "KeyedError"}
    classes = [node for node in NODES if isinstance(node, ast.ClassDef)]
    while more := {each.name for each in classes if keyed & set(map(ast.unparse, each.bases))} - keyed:
        keyed |= more
    keyed -= {each.name for each in classes if each.bases and "def __init__" in ast.unparse(each)}
    keyed -= {"ForeignMessage"}
    english, checked = templates("en"), 0
    for call in NODES:
        if isinstance(call, ast.Call) and call.args and ast.unparse(call.func).split(".")[-1] in keyed:
            first, given = call.args[0], {each.arg for each in call.keywords}
            assert not isinstance(first, ast.JoinedStr), ast.unparse(call)
            for key in (first.body, first.orelse) if isinstance(first, ast.IfExp) else (first,):
                if isinstance(key, ast.Constant):
                    assert None in given or fields(english[key.value]) <= given, ast.unparse(call)
                    checked += 1
    assert checked > len(english) / 2


@pytest.mark.parametrize("name", ["Field required: x; y", "{error} {0} \\1", "村\n.toml"])
def test_a_users_text_stays_as_it_is(tmp_path, name):
    with pytest.raises(WolfdeskError) as raised:
        read_text(path := tmp_path / name)
    assert str(raised.value) == f"Cannot read {path}: No such file or directory. Check the path."
    assert worded(raised.value, "ja").startswith(
        f"{path} を読み込めません（ファイルやフォルダが見つかりません）"
    )


def test_an_error_keeps_its_type_and_its_causes_in_another_process():
    inner = WolfdeskError(
        "files.cannot_read", path=Path("a"), error=OSError(errno.EACCES, "Permission denied")
    )
    copy = pickle.loads(pickle.dumps(InvalidValueError("files.at", place="b", problem=inner)))
    assert type(copy) is InvalidValueError
    assert worded(copy, "ja") == "b: a を読み込めません（アクセス権がありません）。パスを確かめてください。"


def test_an_error_of_tls_is_not_taken_for_the_systems_error_of_that_number():
    assert worded(ssl.SSLError(errno.EPERM, "certificate verify failed"), "ja") == "certificate verify failed"


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid")
    rounds: int = Field(le=10)
    tie: Literal["lot", "runoff"]
    name: str

    @field_validator("name")
    @classmethod
    def _refuse(cls, name):
        raise InvalidValueError("files.unknown_key")


def test_validation_is_worded_in_each_language():
    with pytest.raises(WolfdeskError) as raised:
        validated(
            Options, {"rounds": 11, "tie": "coin", "name": "", "x": 1}, Message("files.sentence", clause="a")
        )
    assert str(raised.value) == (
        "a.: rounds: Input should be less than or equal to 10; tie: Input should be 'lot' or 'runoff'; "
        "name: unknown key; check its spelling; x: unknown key; the keys are rounds, tie, name."
    )
    assert re.fullmatch(
        "a。: rounds: 10 以下.*。tie: 'lot', 'runoff' の.*。name: 不明なキー.*。x: .*name です。",
        worded(raised.value, "ja"),
    )
