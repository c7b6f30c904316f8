"""The project's own small logs, and a server's `.json` written out for any of its games."""

import json
from pathlib import Path

from wolfdesk.game import events as ev
from wolfdesk.library.aiwolf import log, server_log

LOGS = {path.stem: path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parent.glob("logs/*"))}
NAMES = ("Ash", "Birch", "Cedar", "Dahlia", "Elm", "Fern", "Gorse")
ROLES = ("SEER", "WEREWOLF", "MEDIUM", "WEREWOLF", "BODYGUARD", "POSSESSED", "VILLAGER")


def from_log(text):
    return log.parse(text, Path("game.log"))


def from_json(game):
    return server_log.parse(json.dumps(game), Path("game.json"))


def of_kind(view, kind):
    return [event for event in view.events if isinstance(event, kind)]


def spoken(view, kind=ev.Speech):
    return [event.text for event in of_kind(view, kind)]


class Server:
    """Writes entries as the contest's server does: results come a day late, and deaths show at once."""

    def __init__(self, **setting):
        self.day, self.dead, self.news, self.entries = 0, set(), {}, []
        counts = {role: ROLES.count(role) for role in (*ROLES, "FOX")}
        for name in NAMES:
            self.send(name, "INITIALIZE", setting={"role_num_map": counts, **setting})

    def send(self, name, request, response=None, error=None, info=(), **rest):
        mine = ROLES[NAMES.index(name)]
        roles = zip(NAMES, ROLES, strict=True)
        known = {other: role for other, role in roles if other == name or role == mine == "WEREWOLF"}
        status = {other: "DEAD" if other in self.dead else "ALIVE" for other in sorted(NAMES, reverse=True)}
        base = {
            "day": self.day,
            "agent": name,
            "status_map": status,
            "role_map": known,
            "profile": f"{name}?",
        }
        packet = {"request": request, "info": base | self.news | dict(info), "novelty": 1, **rest}
        reply = {key: value for key, value in {"response": response, "error": error}.items() if value}
        self.entries.append({"agent": name, "request": json.dumps(packet), **reply})

    def line(self, idx, turn, name, text, **more):
        return {"idx": idx, "day": self.day, "turn": turn, "agent": name, "text": text, **more}

    def vote(self, **votes):
        for name, target in votes.items():
            self.send(name, "VOTE", target)
        return [{"day": self.day, "agent": name, "target": target} for name, target in votes.items()]

    def dawn(self, request="DAILY_INITIALIZE", private=(), **news):
        self.day, self.news = self.day + 1, news
        for name in NAMES:
            self.send(name, request, info=dict(private).get(name, ()))

    def file(self, side):
        agents = [
            {"idx": idx, "team": "owls", "name": f"owls{8 - idx}", "role": role}
            for idx, role in enumerate(ROLES, 1)
        ]
        return {"agents": agents, "entries": self.entries, "game_id": "1", "win_side": side}


def served():
    """Birch is executed and Ash saved; then Elm is executed and Ash killed; then Dahlia is executed."""
    server = Server()
    server.send("Birch", "WHISPER", "Lie low, and then some more words that are cut")
    server.send(
        "Dahlia", "WHISPER", "Nobody hears this.", whisper_history=[server.line(0, 0, "Birch", "Lie low,")]
    )
    server.send("Fern", "TALK", "Good morning to you all")
    talk = [server.line(0, 0, "Fern", "Good morning"), server.line(1, 0, "Gorse", "Skip")]
    server.send("Gorse", "TALK", error="timeout", talk_history=talk[:1])
    for name in NAMES:
        server.send(name, "DAILY_FINISH", talk_history=talk)
    server.send("Ash", "DIVINE", "Birch")
    judge = {"day": 0, "agent": "Ash", "target": "Birch", "result": "WEREWOLF"}
    server.dawn(private={"Ash": {"divine_result": judge}})

    claim = "I am the seer. Birch is a werewolf."
    server.send("Ash", "TALK", claim)
    for name in NAMES:
        server.send(name, "DAILY_FINISH", talk_history=[server.line(0, 0, "Ash", claim)])
    votes = server.vote(Ash="Birch", Birch="Ash", Cedar="Birch")
    server.send("Fern", "VOTE", " Ash")
    server.dead.add("Birch")
    server.send("Ash", "DIVINE", "Birch")
    server.send("Elm", "GUARD", "Ash")
    server.send("Dahlia", "ATTACK", "Ash")
    judge = {"day": 1, "agent": "Birch", "target": "Birch", "result": "WEREWOLF"}
    server.dawn(private={"Cedar": {"medium_result": judge}}, executed_agent="Birch", vote_list=votes)

    votes = server.vote(Ash="Elm")
    server.dead.add("Elm")
    server.send("Dahlia", "ATTACK", "Ash")
    server.dead.add("Ash")
    server.dawn(executed_agent="Elm", attacked_agent="Ash", vote_list=votes)

    votes = server.vote(Cedar="Dahlia")
    server.dead.add("Dahlia")
    server.dawn("FINISH", executed_agent="Dahlia", vote_list=votes)
    return server.file("VILLAGER")
