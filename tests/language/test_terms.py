"""The Japanese has one term for each thing."""

import re

import pytest

from wolfdesk.files import read_toml
from wolfdesk.paths import ASSETS

JAPANESE = ASSETS / "phrases" / "ja"
# These read other people's speech, so they must know every wording.
PATTERNS = ("guard", "lexicon", "one_night", "reading", "loose", "frames", "questions", "procedure")
VARIANTS = {
    "ゲーム": "対戦|対局|試合|[}0-9何]局(?!面)",
    "戦術メモ": "戦略メモ|プレイブック",
    "サーバー": "サーバ(?!ー)",
    "ささやき": "囁",
    "発言チェック": "(?<!ボディ)(?<!ボディー)(?<!ボディー[?])ガード",
    "村人陣営": "村側|村人側|村陣営",
    "人狼陣営": "狼側|(?<!人)狼陣営",
    "ウインドウ": "ウィンドウ",
    "フォルダ": "フォルダー|ディレクトリ",
    "コンピュータ": "コンピューター",
    "プレイヤー": "プレーヤ|プレイヤ(?!ー)",
    "既定": "デフォルト",
    "読み込み": "インポート",
    "書き出し": "エクスポート",
    "分かる": "わか[るり]",
    "同士": "どうし[がで]",
}


def texts(value):
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from texts(each)
    elif isinstance(value, str):
        yield value


@pytest.mark.parametrize(
    "name",
    sorted(str(path.relative_to(JAPANESE)) for path in JAPANESE.rglob("*.toml") if path.stem not in PATTERNS),
)
def test_each_thing_has_one_term(name):
    strays = [
        f"{found[0]} for {term}, in: {text}"
        for text in texts(read_toml(JAPANESE / name))
        for term, variants in VARIANTS.items()
        if (found := re.search(variants, text))
    ]
    assert strays == []
