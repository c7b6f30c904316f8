import asyncio
import json
import re
import signal
import socket
import sys

import pytest

from tests.aiwolf.referee import refereeing, serving

TOKEN = "s3cret.t0ken"


@pytest.fixture
def command(wolfdesk):
    """On a thread, so that this one can serve."""
    return lambda *arguments: asyncio.to_thread(wolfdesk, *arguments)


@pytest.fixture
def join(command):
    return lambda url, *more: command("aiwolf", "--url", url, "--model", "random", *more)


def one_message(result, *words):
    code, out, err = result
    (message,) = [line for line in err.splitlines() if "Waiting for a game" not in line]
    assert (code, out) == (2, "")
    assert all(word in message for word in words), message
    assert TOKEN not in err


async def test_a_game_is_reported_listed_and_exported(join, command, monkeypatch):
    monkeypatch.setenv("WOLFDESK_AIWOLF_TOKEN", f"{TOKEN}\n")
    async with refereeing(talks=1, token=TOKEN, language="ja") as referee:
        code, out, err = await join(referee.url, "--seats", 5, "--team", "wolves", "--json")
    (game,) = referee.games
    results = json.loads(out)
    assert (code, referee.faults) == (0, [])
    assert TOKEN not in out + err
    assert {(r["connection"], r["name"], r["winner"], r["won"]) for r in results["games"]} == {
        (
            g.connection,
            g.name,
            game.winner,
            (g.role in ("WEREWOLF", "POSSESSED")) == (game.winner != "village"),
        )
        for g in game.guests
    }
    assert {guest.connection for guest in game.guests} == {f"wolves{n}" for n in range(1, 6)}
    assert results["replies"]["count"] == game.asked.total()
    line = game.days[1]["TALK"][0]["text"]
    assert not line.isascii()
    assert line in err
    assert [g["winner"] for g in json.loads((await command("games", "--json"))[1])] == [game.winner] * 5
    for form in ("md", "html", "jsonl", "csv"):
        code, out, _ = await command("export", "last", "--format", form)
        assert (code, line in out) == (0, True)


async def test_the_language_can_be_chosen_against_the_servers(join):
    async with refereeing(talks=1, language="ja") as referee:
        code, out, _ = await join(referee.url, "--seats", 5, "--lang", "en", "--quiet")
    assert all(talk["text"].replace("，", "").isascii() for talk in referee.games[0].days[0]["TALK"])
    assert (code, len(out.splitlines())) == (0, 6)
    assert "nearest the limit" in out


async def test_a_japanese_terminal_gets_japanese_progress_and_the_same_json(join, monkeypatch):
    async def trouble(game, guest, packet):
        if guest.connection == "wolfdesk1" and packet["request"] == "DAILY_FINISH":
            await guest.socket.send('{"request": "VOTE"}')
        if guest.connection == "wolfdesk2" and packet["request"] == "VOTE":
            guest.socket.transport.abort()

    monkeypatch.setenv("LC_ALL", "ja_JP.UTF-8")
    async with refereeing(talks=1, language="ja", meddle=trouble) as referee:
        _, out, err = await join(referee.url, "--seats", 5, "--quiet", "--json")
    for told in ("接続しました", "読み飛ばします", "1日目に接続が切れました", "人狼）", "中央値"):
        assert told in err
    assert set(re.findall("[a-z]{2,}", err)) == {"wolfdesk", "ws", "info"}
    assert {"cut_off", "werewolf"} <= {
        game[k] for game in json.loads(out)["games"] for k in ("status", "role")
    }


async def test_a_lost_connection_exits_1(join):
    async def drop(game, guest, packet):
        if packet["request"] == "VOTE":
            guest.socket.transport.abort()

    async with refereeing(talks=1, meddle=drop) as referee:
        code, out, err = await join(referee.url, "--seats", 5, "--quiet")
    assert (code, out.count("was cut off on day 1"), err.count("connection was lost")) == (1, 5, 5)


@pytest.mark.parametrize(
    "url", ["", "127.0.0.1:8080", f"http://127.0.0.1/?token={TOKEN}", "ws://127.0.0.1:x/"]
)
async def test_a_bad_address_is_refused(join, url):
    one_message(await join(url), "ws://127.0.0.1:8080/ws")


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        (("--team", "gpt4"), "digits"),
        (("--team", "a,b"), "letters"),
        (("--seats", 0), "--seats"),
        (("--token", f"{TOKEN} x"), "token"),
    ],
)
async def test_bad_options_are_refused_before_any_connection(join, arguments, word):
    async with refereeing() as referee:
        one_message(await join(referee.url, *arguments), word)
    assert referee.waiting == []


async def test_a_refused_connection_is_one_message_for_all_seats(join):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"ws://127.0.0.1:{closed.getsockname()[1]}/ws"
        one_message(await join(f"{url}?token={TOKEN}", "--seats", 3), url, "nothing is listening")


async def test_a_token_that_is_refused_after_the_name_is_one_message(join):
    async with refereeing(token="another") as referee:
        one_message(await join(referee.url, "--token", TOKEN, "--seats", 5), "before a game", "--token")


@pytest.mark.parametrize(("status", "word"), [(401, "--token"), (404, "/ws"), (302, "302")])
async def test_a_refused_handshake_is_one_message_and_no_redirect_is_followed(join, status, word):
    requests = []

    def refuse(connection, request):
        requests.append(request.path)
        response = connection.respond(status, "")
        response.headers["Location"] = "/elsewhere"
        return response

    async with serving(None, process_request=refuse) as url:
        one_message(await join(url, "--token", TOKEN), word)
    assert requests == ["/ws"]


async def test_a_server_that_speaks_another_protocol_is_one_message(join):
    async def babble(connection):
        await connection.send("Welcome!\x1b[2J")
        await connection.wait_closed()

    async with serving(babble) as url:
        one_message(await join(url), "malformed packet", "AIWolf contest server")


async def test_ctrl_c_stops_with_one_message_and_keeps_the_games(command):
    async def interrupt(game, guest, packet):
        if packet["request"] == "VOTE" and client.returncode is None:
            client.send_signal(signal.SIGINT)
            await client.wait()

    async with refereeing(talks=1, meddle=interrupt) as referee:
        arguments = ("aiwolf", "--url", referee.url, "--model", "random", "--seats", "5", "--quiet")
        pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.PIPE}
        client = await asyncio.create_subprocess_exec(sys.executable, "-m", "wolfdesk", *arguments, **pipes)
        _, err = await client.communicate()
    messages = [line for line in err.decode().splitlines() if line and "Waiting for a game" not in line]
    assert (client.returncode, messages) == (130, ["Stopped. Any game in play is saved as far as it went."])
    assert [game["winner"] for game in json.loads((await command("games", "--json"))[1])] == [None] * 5
