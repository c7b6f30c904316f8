import json
import subprocess
import sys

import pytest
import typer
from typer.testing import CliRunner

from wolfdesk.cli.translate import translate
from wolfdesk.errors import WolfdeskError

app = typer.Typer()
app.command()(translate)
ROW = {"players": ["Ann", "Ben", "Cy"], "speaker": "Ben", "text": "I'm the seer. Cy is a wolf."}
CLAIMS = ["COMINGOUT Agent[02] SEER", "DIVINED Agent[03] WEREWOLF"]


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "talk.jsonl").write_bytes(text.encode())
        return tmp_path / "talk.jsonl"

    return save


@pytest.mark.parametrize(
    ("arguments", "printed"),
    [
        (
            ["ボブさんに投票します。Agent[03]は狂人だと思う。"],
            "VOTE Agent[02]\nESTIMATE Agent[03] POSSESSED\n",
        ),
        (["Alice attacked Bob."], "Agent[01] ATTACKED Agent[02]\n"),
        (["I am the medium.", "--speaker", "４"], "COMINGOUT Agent[04] MEDIUM\n"),
        (["I'm the seer", "--players", "Ann，Ben、 Cy", "--speaker", "CY"], "COMINGOUT Agent[03] SEER\n"),
        (["--one-night", "中央は二枚とも人狼でした。"], "CENTRE WEREWOLF\nCENTRE WEREWOLF\n"),
        (["--one-night", "Bob stole the seer from Eve."], "Agent[02] STOLE Agent[05] SEER\n"),
        (["Bob stole the seer from Eve."], ""),
        (["Good morning."], ""),
    ],
)
def test_speech_becomes_one_statement_a_line(arguments, printed):
    assert run("--to", "Protocol", *arguments).stdout == printed


def test_an_assumed_speaker_is_someone_the_text_does_not_name():
    result = run("--to", "protocol", "I am the seer. Alice is human.")
    assert result.stdout == "COMINGOUT Agent[02] SEER\nDIVINED Agent[01] HUMAN\n"
    assert "Agent[02]" in result.stderr


@pytest.mark.parametrize(
    ("language", "speech"),
    [
        ("en", "Charlie asks Bob to divine David.\n"),
        ("ja", "チャーリーさんはボブさんに、デイヴィッドさんを占ってほしいと頼んでいます。\n"),
    ],
)
def test_protocol_becomes_speech(language, speech):
    assert run("--to", language, "Agent3 REQUEST Agent2 (Agent2 DIVINATION Agent4)").stdout == speech


def test_a_file_reads_the_same_however_it_was_saved(saved):
    shouted = {key.upper(): value for key, value in ROW.items()} | {"SPEAKER": 2}
    path = saved(f"\ufeff{json.dumps(ROW)}\r\n\r\n{json.dumps(shouted)}\r\n")
    assert rows(run("--to", "protocol", "--file", path)) == [{"claims": CLAIMS}] * 2


@pytest.mark.parametrize("language", ["ja", "en"])
def test_a_file_of_claims_goes_into_speech_and_back(saved, language):
    spoken = run("--to", language, "--file", saved(json.dumps(ROW | {"claims": CLAIMS}))).stdout
    assert rows(run("--to", "protocol", "--file", saved(spoken))) == [{"claims": CLAIMS}]


@pytest.mark.parametrize(
    ("to", "row", "complaint"),
    [
        ("protocol", "{oops", "not a JSON object"),
        ("protocol", "[" * 100_000, "not a JSON object"),
        ("protocol", json.dumps({"players": ["Ann"], "speaker": "Ann"}), "text: Field required"),
        ("protocol", json.dumps(ROW | {"speaker": "Dan"}), '"Dan" is not playing'),
        ("protocol", json.dumps(ROW | {"players": ["Ben", "BEN"]}), "a name of their own"),
        ("en", json.dumps(ROW | {"claims": ["VOTE"]}), "expected a player"),
        ("en", json.dumps(ROW | {"claims": ["VOTE Agent[07]"]}), "among 3 players"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_row_is_named_by_its_line(saved, to, row, complaint):
    with pytest.raises(WolfdeskError, match=f"line 3.*{complaint}"):
        run("--to", to, "--file", saved(f"{json.dumps(ROW | {'claims': []})}\n\n{row}"))


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--to", "en"], "either the TEXT"),
        (["--to", "en", "Over", "--model", "any"], "only reads speech"),
        (["--to", "en", "--file", "x", "--speaker", "1"], "its own players"),
        (["--to", "ja", "I am the seer"], "not AIWolf protocol"),
    ],
)
def test_a_mistaken_command_says_what_to_do(arguments, complaint):
    with pytest.raises(WolfdeskError, match=complaint):
        run(*arguments)


def test_an_empty_file_is_not_taken_for_an_empty_result(saved):
    with pytest.raises(WolfdeskError, match="is empty"):
        run("--to", "protocol", "--file", saved("\r\n"))


def test_real_talk_is_read_with_high_precision_and_recall(shared, saved):
    labelled = shared / "claims" / "labelled.jsonl"
    predicted = saved(run("--to", "protocol", "--file", labelled).stdout)
    command = [sys.executable, shared / "claims" / "score", labelled, predicted]
    summary = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    _, precision, _, recall, *_ = summary.splitlines()[-1].split()
    assert float(precision) >= 0.95, summary
    assert float(recall) >= 0.85, summary


@pytest.mark.parametrize("language", ["ja", "en"])
def test_a_one_night_file_comes_back_from_speech(saved, language):
    claims = ["COMINGOUT Agent[02] HUNTER", "CENTRE VILLAGER", "CENTRE VILLAGER", "PEACE"]
    spoken = run("--to", language, "--file", saved(json.dumps({**ROW, "claims": claims}))).stdout
    assert rows(run("--to", "protocol", "--one-night", "--file", saved(spoken))) == [{"claims": claims}]
