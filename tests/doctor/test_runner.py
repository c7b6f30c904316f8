import asyncio
import getpass
import os
import time
from pathlib import Path
from string import Formatter

import psutil
import pytest

from wolfdesk.doctor import runner
from wolfdesk.doctor.context import Check
from wolfdesk.doctor.findings import CheckStatus, Finding
from wolfdesk.doctor.redaction import redacted
from wolfdesk.language.phrases import phrases


def aborts(ctx):
    os.write(2, f"no Metal in {Path.home()}/app\n".encode())
    os.abort()


def hangs(ctx):
    ctx.progress(f"{os.getpid()} {ctx.scratch}")
    time.sleep(600)


def passes(ctx):
    return Finding(CheckStatus.OK, "fine")


async def test_the_report_outlives_a_crash_and_a_hang():
    checks = [Check("accelerator", aborts), Check("blas", passes), Check("game", hangs, timeout=0.5)]
    report = await runner.run(checks, "en", lambda _: None)
    crash, after, hang = (result.finding for result in report.results)
    assert "Abort" in crash.text
    assert "no Metal in ~/app" in crash.text
    assert (after.text, hang.verdict, report.passed) == ("fine", CheckStatus.FAILED, False)
    assert report.text().count("Next: ") == 2


async def test_stopping_leaves_no_process_and_no_file():
    told = asyncio.Queue()
    running = asyncio.create_task(runner.run([Check("game", hangs)], "en", told.put_nowait))
    await told.get()
    pid, scratch = (await told.get()).doing.removeprefix("Bot games: ").split(" ", 1)
    running.cancel()
    with pytest.raises(asyncio.CancelledError):
        await running
    assert not psutil.pid_exists(int(pid))
    assert not os.access(scratch, os.F_OK)


def test_a_finding_keeps_no_key_name_home_or_server(home, tmp_path, monkeypatch):
    home.mkdir()
    (home / "models.toml").write_text(
        '[models.far]\nmodel = "x"\nbackend = "openai"\n'
        'base_url = "https://box.example/v1"\napi_key_env = "MINE"'
    )
    monkeypatch.setenv("MINE", "sk-12345678")
    monkeypatch.setenv("HF_TOKEN", "hf_abcdefgh")
    monkeypatch.setenv("HOME", "/Users/山田")
    monkeypatch.setattr(getpass, "getuser", lambda: "eve")
    text = "/Users/山田/a /Volumes/Eve_SSD every sk-12345678 hf_abcdefgh https://me:pw@box.example/v1 \x1b"
    cleaned = redacted(Finding(CheckStatus.FAILED, text, text), tmp_path / "scratch")
    assert (
        cleaned.text
        == cleaned.advice
        == "~/a /Volumes/[user]_SSD every [key] [key] https://[server]/v1 \ufffd"
    )


def test_both_languages_have_the_same_keys_and_fields():
    def shape(language):
        return {
            (name, key): {field for _, field, _, _ in Formatter().parse(text) if field}
            for name, table in phrases(language, "doctor").items()
            for key, text in table.items()
        }

    assert shape("ja") == shape("en")
