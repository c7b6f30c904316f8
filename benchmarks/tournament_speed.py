"""How a tournament's time and memory grow: python -m benchmarks.tournament_speed [GAMES] [BOT BOT]

Runs the whole command, report included, for a tenth of the games and for all of them.
"""

import json
import os
import subprocess
import sys
import tempfile
import time


def measure(games: int, bots: list[str]) -> tuple[float, float]:
    models = [word for bot in bots for word in ("--model", bot)]
    command = ["bench", "tournament", *models, "--deals", str(games // 2), "--seed", "1", "--json"]
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile() as out:
        began = time.monotonic()
        process = subprocess.Popen(
            [sys.executable, "-m", "wolfdesk", *command],
            env=os.environ | {"WOLFDESK_HOME": home},
            stdout=out,
            stderr=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.monotonic() - began
        out.seek(0)
        assert status == 0
        assert json.load(out)["games"] == games
    cpu, peak = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"{games:,} games of {' and '.join(bots)}: {wall:.1f} s, {cpu:.1f} CPU-seconds, {peak:.0f} MB")
    return cpu, peak


def main(games: int, bots: list[str]) -> None:
    few, many = measure(games // 20 * 2, bots), measure(games, bots)
    print(
        f"Ten times the games: {many[0] / few[0]:.1f} times the CPU, {many[1] / few[1]:.2f} times the memory"
    )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000, sys.argv[2:] or ["logic", "logic"])
