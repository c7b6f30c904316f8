import codecs
import csv
import io

import pytest

from tests.library.specimens import saturated, specimen, theft
from wolfdesk.library.exports import export


def table(view):
    return list(csv.reader(io.StringIO(export(view, "csv").decode("utf-8-sig"), newline=""), strict=True))


def test_excel_gets_a_byte_order_mark_crlf_and_rows_of_one_length():
    data = export(specimen(), "csv")
    assert data.startswith(codecs.BOM_UTF8 + '"日","フェーズ"'.encode())
    assert data.count(b"\r\n") == len(table(specimen()))
    assert {len(row) for row in table(saturated('a,"b"\r\n;c'))} == {11}


def test_a_row_says_who_did_what_and_whether_the_words_are_the_models():
    rows = table(specimen())
    bob = ["ボブ", "人狼", "big-27b+small-1b"]
    assert [
        "1",
        "1日目 議論 2巡目",
        "発言",
        *bob,
        "",
        "アリスさんには投票しません。",
        "定型文",
        "",
        "投票しない：アリス",
    ] in rows
    assert ["1", "1日目 議論 2巡目", "元の出力", *bob, "", "僕は人狼です。", "", "予定外の自白", ""] in rows
    assert ["1", "1日目 投票", "投票", *bob, "グレース", "ボブはグレースに投票しました。", "", "", ""] in rows


def test_a_one_night_row_has_the_dealt_and_the_final_card():
    head, *rows = table(theft())
    assert head[3:8] == ["Name", "Dealt", "Final card", "Model", "Target"]
    votes = [row[3:8] for row in rows if row[2] == "vote"]
    assert votes[1] == ["Bob", "thief", "werewolf", "served", "Dee"]
    assert [vote[-1] for vote in votes] == ["peace", "Dee", "Dee", "Bob", "peace"]


def test_a_long_seed_is_not_a_number_for_excel_to_round():
    assert "シード: 12345678901234567890123" in [row[7] for row in table(specimen())]


@pytest.mark.parametrize("start", [*"=+-@＝＋－＠−\t\n", " =", "　＝", "\u200b="])
def test_no_cell_starts_a_formula(start):
    cells = [cell for row in table(saturated(f"{start}SUM(1,2)")) for cell in row]
    assert f"'{start}SUM(1,2)" in cells
    assert [cell for cell in cells if cell.startswith(start)] == []


def test_text_too_long_for_a_cell_goes_on_below_and_is_still_no_formula():
    texts = [row[7] for row in table(saturated("狼" * 16_000 + "=1+1"))]
    assert texts[texts.index("狼" * 16_000) + 1] == "'=1+1"
