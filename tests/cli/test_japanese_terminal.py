import re

from tests.games import played
from tests.language.english import english_in
from wolfdesk.library.store import Library


def test_the_librarys_commands_speak_japanese_in_a_japanese_terminal(wolfdesk, monkeypatch, tmp_path):
    monkeypatch.setenv("LC_ALL", "ja_JP.UTF-8")
    monkeypatch.chdir(tmp_path)
    outputs = [wolfdesk("games")]
    with Library() as library:
        library.create(played("aiwolf5"))
    for command in (
        "export 1 -o a.jsonl",
        "import a.jsonl",
        "games",
        "games 無",
        "delete 1",
        "delete --undo 1",
    ):
        outputs.append(wolfdesk(*command.split()))
    for code, *streams in outputs:
        assert (code, english_in("".join(streams))) == (0, [])
        assert re.search("[ぁ-んァ-ン]", "".join(streams))
