"""Real mistakes, made in the real window. Each must be explained with no English left in it."""

import json
import re
import sqlite3
from contextlib import closing

import pytest
from PySide6.QtWidgets import QFileDialog, QLabel, QMessageBox

from tests.games import played
from tests.inference import fake_hub, fake_server
from tests.inference.on_disk import write_gguf
from tests.language.english import english_in
from wolfdesk.inference.models import user_catalogue
from wolfdesk.inference.models.catalogue import own_file
from wolfdesk.inference.pool import ModelPool
from wolfdesk.library import database
from wolfdesk.library.exports import export
from wolfdesk.library.store import Library
from wolfdesk.lobby import Lobby, Setup
from wolfdesk.ui.bench.new_run import NewRun
from wolfdesk.ui.models.add_dialog import AddDialog

# What the TOML and Jinja parsers say stays in English.
PARSERS_WORDS = re.compile(r"(?<=TOML として読めません)（.*?）|(?<=Jinja として読めません：)[ -~]*")
ROLES = "[roles]\nwerewolf = 1\nvillager = 4\n"


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    with fake_hub.serving(tmp_path / "cache", monkeypatch) as hub:
        yield hub


@pytest.fixture
def desk(open_desk):
    return open_desk(language="ja")


def explains(text, *wanted):
    assert not english_in(PARSERS_WORDS.sub("", text)), text
    assert all(each in text for each in wanted), text


def written(path, contents):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return path


def dismissed(desk):
    """The text of the dialog that comes next."""

    def showing():
        return [box for box in desk.window.findChildren(QMessageBox) if box.isVisible()]

    desk.until(showing, 20_000)
    # The form may meet the same fault as it refreshes, which adds no dialog while this one is open.
    # That refresh can be ordered while the first wait runs, so there are two.
    desk.settle()
    desk.settle()
    (box,) = showing()
    text = box.text()
    box.escapeButton().click()
    desk.settle()
    return text


def refusal_to_play(desk, **setup):
    desk.window.app.play_wanted.emit(Setup(**{"village": "aiwolf5", "model": "random", **setup}))
    return dismissed(desk)


def test_a_bad_village(desk, tmp_path):
    for contents, wanted in {
        "[roles]\nwerewolf = 1\nvillager = 1": "役職の合計が2人分",
        "[roles]\nvillager = 5": "人狼がいない",
        "[roles]\nwerewolf = 3\nvillager = 2": "5人中3人が人狼",
        ROLES + "wizard = 1": "'wizard' という役職はありません",
        ROLES + "thief = 1": '（rules = "one_night" 用）',
        ROLES + "rounds = 2": "[roles] より上",
        ROLES + '"人狼" = 1': "同じ意味",
        'rounds = "many"\ntie = "coin"\ncolour = 1\n' + ROLES: "rounds: 整数を指定してください。",
        "centre = 2\n" + ROLES: "オプション centre はありません",
        'rules = "chess"\n' + ROLES: "rules には",
        "rounds = 2": "roles: 必須の項目です",
        "rounds ＝ ２": "(at line 1, column 8)",
        "# 人狼".encode("cp932"): "UTF-8 で保存し直して",
        "#" * 1_000_001: "上限（1 MB）",
    }.items():
        path = written(tmp_path / "私の村: 1.toml", contents)
        desk.window.play.form.village.use(str(path))
        explains(dismissed(desk), wanted, str(path))
    desk.window.play.form.village.use(str(tmp_path / "gone.toml"))
    explains(dismissed(desk), "という村やファイルはありません")


def test_bad_personas_are_explained_in_the_form_and_again_on_starting(desk, tmp_path):
    form = desk.window.play.form
    for contents, wanted in {
        "[zorro]": "zorro というキャラクター",
        "[alice]\nshoes = 1": "shoes: 不明なキーです",
        '[alice]\n["アリス"]': "2回書かれています",
    }.items():
        form.persona.personas._settle(written(tmp_path / "cast.toml", contents))
        explains(form.problem.text(), wanted)
        form.submit()
        explains(dismissed(desk), wanted)


def test_bad_playbooks_and_prompts(desk, tmp_path):
    for number, (kind, name, contents, wanted) in enumerate([
        ("playbooks", "seer.md", "- 占う", "見出しを置いて"),
        ("playbooks", "seer.md", "## whenever\n- 占う", "1行目：「whenever」という状況"),
        ("playbooks", "wizard.md", "## always", "戦術メモとして使えるのは"),
        ("playbooks", ".keep", "", "戦術メモがありません"),
        ("prompts", "speak.txt", "{{ nonesuch }}", "nonesuch が使われています"),
        ("prompts", "speak.txt", "{% if true %}", "'if' が閉じられていません"),
        ("prompts", "speak.txt", "{{ 1", "}} がないまま"),
    ]):  # fmt: skip
        folder = written(tmp_path / str(number) / name, contents).parent
        explains(refusal_to_play(desk, **{kind: folder}), wanted)


def test_a_bad_models_file(desk):
    entry = '[models.mine]\nmodel = "a/b"\n'
    for contents, wanted in {
        'model = "a/b"': "見出し",
        "[models.mine]": "モデルの指定がありません",
        '[models.logic]\nmodel = "a/b"': "ボットの名前",
        entry + 'api_key = "x"': "APIキーは書けません",
        entry + 'context = -1\nlanguages = ["fr"]\nspeed = 1': "'ja', 'en' のいずれかを指定",
        entry + 'base_url = "http://127.0.0.1:8080"': "サーバー用の設定",
        entry + 'backend = "openai"\nbase_url = "localhost"': "https:// で始まる",
        'default = "nonesuch"': "'nonesuch' というモデルはありません",
    }.items():
        written(own_file(), contents)
        explains(refusal_to_play(desk, model="mine"), wanted)
    screen = desk.window.go_to("models")
    desk.until(lambda: "nonesuch" in screen.notice.text())
    explains(screen.notice.text(), "というモデルはありません")


def test_a_model_that_cannot_be_added(desk, tmp_path):
    write_gguf(tmp_path / "m.gguf")
    explains(refusal_to_play(desk, model=str(tmp_path / "m.gguf")), "GGUF ファイルです。")
    explains(refusal_to_play(desk, model="smollm2-135"), "もしかして smollm2-135m")
    for kind, model, wanted in [
        ("hub", "nobody/nothing", "つづりを確かめて"),
        ("hub", "logic", "モデルではなくボット"),
        ("folder", written(tmp_path / "half" / "config.json", "{}").parent, "モデルとして不完全"),
        ("folder", tmp_path / "half" / "config.json", "はファイルです"),
    ]:
        dialog = AddDialog(desk.window.app, kind, str(model))
        dialog.open()
        dialog.submit()
        desk.until(lambda dialog=dialog: not dialog.busy)
        explains(dialog.note.text(), wanted)
        dialog.reject()


def test_a_server_that_is_down(desk, monkeypatch):
    with fake_server.serving(monkeypatch) as fake:
        address = fake.url
    for backend, wanted in (("ollama", "Ollama を起動する"), ("openai", "サーバーを起動する")):
        user_catalogue.add(f"my-{backend}", {"model": "m", "backend": backend, "base_url": address})
        explains(refusal_to_play(desk, model=f"my-{backend}"), "に接続できません", wanted)


def test_a_model_that_is_too_large_or_damaged(open_desk, tmp_path):
    pytest.importorskip("mlx.core")
    from wolfdesk.inference.checks.tiny_models import write_model

    write_model(folder := tmp_path / "tiny")
    desk = open_desk(lambda: Lobby(pool=ModelPool(memory=1000)), language="ja")
    explains(refusal_to_play(desk, model=str(folder)), "メモリが足りません", "5席分")
    write_model(folder := tmp_path / "odd")
    config = json.loads((folder / "config.json").read_bytes())
    written(folder / "config.json", json.dumps(config | {"model_type": "abacus"}))
    explains(refusal_to_play(desk, model=str(folder)), "abacus という種類のモデルには対応していません")


def test_files_that_cannot_be_imported(desk, tmp_path):
    head, *events = export(played("aiwolf5"), "jsonl").decode().splitlines()
    header = json.loads(head)
    status = "".join(f"0,status,{n},{'VILLAGER' if n > 1 else 'WEREWOLF'},ALIVE,t{n}\n" for n in range(1, 6))
    files = {
        "empty.jsonl": ("", "は空です"),
        "cut.jsonl": (f"{head}\n{events[0][:9]}", "2行目："),
        "alone.jsonl": (head, "イベントがありません"),
        "twice.jsonl": ("\n".join([head, *events, head]), "2つ目のゲーム"),
        "newer.jsonl": (json.dumps(header | {"version": 99}), "Wolfdesk を更新"),
        "french.jsonl": (json.dumps(header | {"language": "fr", "x": 1}), "不明なキー"),
        "type.jsonl": (f'{head}\n{{"type": "dance"}}', '"dance"'),
        "bare.jsonl": (f'{head}\n{{"type": "speech"}}', "必須の項目"),
        "short.log": (status + "1,vote,2", "投票者,対象"),
        "wide.log": (status + "1，vote，2，3", "カンマが全角"),
        "stranger.log": (status + "1,vote,2,9", "プレイヤー9"),
        "server.json": ('{"agents": 1, "win_side": "NONE"}', "何も読み込んでいません"),
    }
    paths = [written(tmp_path / "in" / name, contents) for name, (contents, _) in files.items()]
    (tmp_path / "none").mkdir()
    import_panel = desk.window.go_to("library").import_panel
    import_panel.take([*paths, tmp_path / "none", tmp_path / "gone.log"])
    desk.until(lambda: f"{len(files) + 2}件は失敗" in import_panel.status.text())
    lines = import_panel.failures.toPlainText().splitlines()
    for name, wanted in [
        *((name, each[1]) for name, each in files.items()),
        ("none", "フォルダ"),
        ("gone.log", "見つかりません"),
    ]:
        (line,) = (line for line in lines if f"/{name} " in line)
        explains(line, wanted)


def test_a_library_that_is_locked_or_holds_a_damaged_game(desk, monkeypatch):
    monkeypatch.setattr(database, "PATIENCE", 0.01)
    with Library() as library:
        game, path = library.create(played("aiwolf5")), library.path
    desk.window.app.play_wanted.emit(game)
    explains(dismissed(desk), "終了しています")
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        explains(refusal_to_play(desk), "ロックされています", str(path))
        other.execute("DELETE FROM events")
        other.execute("COMMIT")
    details = desk.window.go_to("library").details
    desk.until(lambda: str(path) in details.facts.text())
    explains(details.facts.text(), "壊れているか")


def test_a_library_that_is_no_library(open_desk, home):
    written(Library().path, "これはライブラリではありません。" * 50)
    desk = open_desk(language="ja")
    explains(dismissed(desk), "Wolfdesk のものではありません", "WOLFDESK_HOME に")
    screen = desk.window.go_to("library")
    desk.until(lambda: any(str(home) in label.text() for label in screen.findChildren(QLabel)))
    explains(
        "\n".join(label.text() for label in screen.findChildren(QLabel) if label.isVisible()),
        "ものではありません",
    )


def test_a_bad_run_file(desk, tmp_path):
    desk.window.go_to("bench").new.click()
    desk.until(lambda: desk.window.findChildren(NewRun))
    (dialog,) = desk.window.findChildren(NewRun)
    for kind, contents, wanted in [
        ("tournament", "", "設定がありません"),
        ("tournament", 'contestants = ["logic:200", "random"]', "0〜100"),
        ("tournament", 'contestants = ["logic"]\ndeals = true\nhats = 1', "true や false は書けません"),
        ("tune", 'model = "logic"', "ボットなので"),
        ("probes", "deals = 0", "以上にしてください"),
    ]:
        dialog.tabs[kind].click()
        dialog.file.click()
        (chooser,) = (each for each in dialog.findChildren(QFileDialog) if each.isVisible())
        chooser.fileSelected.emit(str(written(tmp_path / "run.toml", contents)))
        chooser.close()
        desk.until(lambda: not dialog.busy)
        explains(dialog.note.text(), wanted)
