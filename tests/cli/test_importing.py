import typer
from typer.testing import CliRunner

from tests.library.aiwolf.samples import LOGS
from wolfdesk.cli.importing import import_
from wolfdesk.cli.library import export

app = typer.Typer()
app.command("import")(import_)
app.command()(export)


def run(*arguments):
    """In a locale that has no Japanese, since results are UTF-8 in any."""
    return CliRunner(charset="latin-1").invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_a_log_is_imported_and_exported_again(tmp_path):
    (path := tmp_path / "試合.log").write_bytes(LOGS["turns"].encode())
    result = run("import", path)
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout_bytes.decode() == f"{path}: imported as game 1\n"
    assert run("export", "last", "--format", "aiwolf").stdout_bytes == path.read_bytes()


def test_a_folder_gives_a_line_for_each_file_then_the_totals_and_fails_if_any_did(tmp_path):
    for name, text in {"a": LOGS["java"], "b": "0,status,one", "c": LOGS["java"]}.items():
        (tmp_path / f"{name}.log").write_bytes(text.encode())
    result = run("import", tmp_path)
    assert result.exit_code == 2
    assert result.stdout.splitlines() == [
        f"{tmp_path / 'a.log'}: imported as game 1",
        f"{tmp_path / 'c.log'}: already in the library as game 1",
    ]
    broken, totals = result.stderr.splitlines()
    assert "b.log, line 1: expected day,status" in broken
    assert totals == "1 imported, 1 already in the library, 1 failed."
