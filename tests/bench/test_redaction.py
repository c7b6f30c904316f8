import pytest

from wolfdesk.bench.report.redaction import without_places


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        (
            "/Users/aki/Library/Application Support/Wolfdesk/models.toml is damaged.",
            "models.toml is damaged.",
        ),
        (
            "Cannot read /Volumes/Aki's SSD (2)/モデル/a.json: gone. Use ja/en.",
            "Cannot read a.json: gone. Use ja/en.",
        ),
        ("OSError: '/srv/aki/a' -> '/srv/aki/b'", "OSError: 'a' -> 'b'"),
        ("/srv/aki/a and /srv/aki/b differ.", "a and b differ."),
        ("/Users/aki is not a folder.", "~ is not a folder."),
        ("see file:///srv/aki/m.gguf, ~/aki/n.gguf or ../aki/o.gguf", "see m.gguf, n.gguf or o.gguf"),
        ("failed to load C:\\Users\\Aki Sato\\m.gguf", "failed to load m.gguf"),
        ("The server of a (http://akis-mac.local:1234) is down.", "The server of a (…) is down."),
        ("a のサーバー（http://akis-mac.local:1234）が応答しません。", "a のサーバー（…）が応答しません。"),
        ("/srv/aki/a を読めません（/srv/aki/b）。", "a を読めません（b）。"),
        ("/Users/akiはありません。", "~はありません。"),
        ("mlx-community/gemma-3 wrote 3/4 and/or 1 / 2.", "mlx-community/gemma-3 wrote 3/4 and/or 1 / 2."),
    ],
)
def test_a_text_keeps_its_meaning_and_loses_its_places(monkeypatch, text, clean):
    monkeypatch.setenv("HOME", "/Users/aki")
    assert without_places(text) == clean
