import signal
import subprocess
import sys


def test_ctrl_c_in_the_terminal_quits_without_a_traceback(qtbot, home):
    command = [sys.executable, "-c", "from wolfdesk.ui.app import run; raise SystemExit(run())"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as app:
        try:
            qtbot.waitUntil((home / "library.sqlite3").exists, timeout=60_000)
            app.send_signal(signal.SIGINT)
            errors = app.communicate(timeout=60)[1]
        finally:
            app.kill()
    assert app.returncode == 128 + signal.SIGINT
    assert "Traceback" not in errors
