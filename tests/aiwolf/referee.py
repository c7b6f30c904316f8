"""A contest server for tests. Whatever the real one would cut, drop or misread goes into `faults`.

As on the real one, a guest whose connection broke stays ALIVE in packets and in the count of each side,
but is asked nothing more, and whatever is aimed at it is discarded.
"""

import asyncio
import json
import random
import time
from collections import Counter, defaultdict
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from aiwolf_nlp_common.packet import Packet
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

ROLES = ("WEREWOLF", "POSSESSED", "SEER", "MEDIUM", "BODYGUARD", "VILLAGER")
VILLAGES = {5: (1, 1, 1, 0, 0, 2), 9: (2, 1, 1, 1, 1, 3), 13: (3, 1, 1, 1, 1, 6)}
NAMES = {
    "en": "Asuka Benjamin Clara Daisuke Emma George Jonathan Kenji Minato Rin Sakura Takumi Victoria",
    "ja": "アスカ ベン クララ ダイスケ エマ ジョージ ジョナサン ケンジ ミナト リン サクラ タクミ ミサキ",
}
PROFILES = {
    "en": "age: 30\npersonality: {} bakes bread.",
    "ja": "年齢: 30\n性格: {}はパンを焼くのが好きです。",
}


@dataclass
class Config:
    size: int = 5
    language: str = "en"
    seed: int = 0
    action: float = 60
    grace: float = 5
    duration: float | None = None
    ballots: int = 1
    open_votes: bool = True
    max_skip: int = 0
    talks: int = 4
    max_day: int | None = None
    error_ratio: float = 0.2
    """The share of broken guests at which the game is aborted."""
    token: str | None = None
    names: list[str] | None = None
    meddle: object = None
    """Awaited with the game, the guest and the packet before each is sent."""

    @property
    def length(self):
        return 50 if self.language == "ja" else 125

    def setting(self):
        def talk(count):
            lengths = {"count_in_word": False, "count_spaces": False}
            return {
                "max_count": {"per_agent": count, "per_day": count * self.size},
                "max_length": lengths | {"base_length": self.length, "mention_length": self.length},
                "max_skip": self.max_skip,
            } | ({"duration": int(self.duration * 1000)} if self.duration else {})

        vote = {"max_count": self.ballots, "allow_self_vote": True}
        return {
            "agent_count": self.size,
            "role_num_map": dict(zip(ROLES, VILLAGES[self.size], strict=True)),
            "vote_visibility": self.open_votes,
            "talk": talk(self.talks),
            "whisper": talk(self.talks * (self.size > 5)),
            "vote": vote,
            "attack_vote": vote | {"allow_no_target": False},
            "timeout": {"action": int(self.action * 1000), "response": 120_000},
        } | ({} if self.max_day is None else {"max_day": self.max_day})


@dataclass(eq=False)
class Guest:
    socket: object
    connection: str
    name: str = ""
    role: str = ""
    alive: bool = True
    broken: bool = False
    frames: asyncio.Queue = field(default_factory=asyncio.Queue)


class Game:
    def __init__(self, config, guests, faults, number):
        self.config, self.faults, self.id = config, faults, f"game-{number}"
        self.chance = random.Random(config.seed + number)
        self.guests = sorted(guests, key=lambda guest: guest.connection)
        roles = [r for r, count in zip(ROLES, VILLAGES[config.size], strict=True) for _ in range(count)]
        self.chance.shuffle(roles)
        names = self.chance.sample(config.names or NAMES[config.language].split(), config.size)
        for guest, name, role in zip(self.guests, names, roles, strict=True):
            guest.name, guest.role = name, role
        self.day, self.winner, self.liveness_checks = 0, None, 0
        self.days = defaultdict(lambda: {"TALK": [], "WHISPER": []})
        self.cursors, self.asked = Counter(), Counter()
        self.lost, self.discarded = [], []
        """The guests that broke, and the day, request and sender of each reply that aimed at one."""

    def living(self, role=None):
        """Those who are asked."""
        return [g for g in self.guests if g.alive and not g.broken and role in (None, g.role)]

    @property
    def today(self):
        return self.days[self.day]

    async def play(self):
        await self.to_all("INITIALIZE")
        while not self.is_over():
            self.cursors.clear()
            await self.to_all("DAILY_INITIALIZE")
            first = ("WHISPER", "TALK", "DAILY_FINISH", "WHISPER", "DIVINE")
            for step in (
                ("TALK", "DAILY_FINISH", "VOTE", "DIVINE", "WHISPER", "GUARD", "ATTACK")
                if self.day
                else first
            ):
                if not self.is_over():
                    await getattr(self, step.lower())()
            self.day += 1
            if self.day - 1 == self.config.max_day:
                break
        await self.to_all("FINISH")
        self.lost = [guest for guest in self.guests if guest.broken]
        for guest in self.guests:
            await guest.socket.close()
            self.expect_silence(guest, "FINISH")

    def is_over(self):
        if sum(guest.broken for guest in self.guests) >= int(self.config.size * self.config.error_ratio):
            return True
        roles = [guest.role for guest in self.guests if guest.alive]
        wolves = roles.count("WEREWOLF")
        self.winner = "village" if not wolves else "werewolves" if 2 * wolves >= len(roles) else None
        return bool(self.winner)

    async def daily_finish(self):
        await self.to_all("DAILY_FINISH")

    async def talk(self):
        await self.converse("TALK", self.living())

    async def whisper(self):
        if len(self.living("WEREWOLF")) > 1:
            await self.converse("WHISPER", self.living("WEREWOLF"))

    async def vote(self):
        if victim := await self.ballot("VOTE", self.living(), "vote_list"):
            victim.alive, self.today["executed_agent"] = False, victim.name
            self.today["medium_result"] = self.judge(victim, victim)

    async def divine(self):
        for seer in self.living("SEER"):
            if target := await self.target(seer, "DIVINE"):
                self.today["divine_result"] = self.judge(seer, target)

    async def guard(self):
        for guard in self.living("BODYGUARD"):
            self.today["guarded"] = await self.target(guard, "GUARD")

    async def attack(self):
        victim = await self.ballot("ATTACK", self.living("WEREWOLF"), "attack_vote_list")
        if victim and victim is not self.today.get("guarded"):
            victim.alive, self.today["attacked_agent"] = False, victim.name

    def judge(self, agent, target):
        result = "WEREWOLF" if target.role == "WEREWOLF" else "HUMAN"
        return {"day": self.day, "agent": agent.name, "target": target.name, "result": result}

    async def ballot(self, request, voters, key):
        for _ in range(self.config.ballots):
            votes = {voter: target for voter in voters if (target := await self.target(voter, request))}
            self.today[key] = [{"day": self.day, "agent": v.name, "target": t.name} for v, t in votes.items()]
            counts = Counter(votes.values())
            leaders = [guest for guest in self.guests if counts[guest] == max(counts.values(), default=1)]
            if len(leaders) == 1:
                break
        return self.chance.choice(leaders) if leaders else None

    async def target(self, guest, request):
        if (reply := await self.ask(guest, request)) is None:
            return None
        target = next((other for other in self.guests if other.alive and other.name == reply), None)
        if target in (None, guest) or (request == "ATTACK" and target.role == "WEREWOLF"):
            self.faults.append(f"{guest.name} answered {request} with {reply!r}")
            return None
        if target.broken:
            self.discarded.append((self.day, request, guest.name))
            return None
        return target

    async def converse(self, request, guests):
        left = dict.fromkeys(guests, self.config.talks)
        if self.config.duration:
            await self.anytime(request, left)
            return
        skips = dict.fromkeys(guests, self.config.max_skip)
        order = self.chance.sample(guests, len(guests))
        for turn in range(self.config.talks):
            for guest in (guest for guest in order if left[guest]):
                left[guest] -= 1
                text = await self.ask(guest, request, remain_count=left[guest], remain_skip=skips[guest])
                if text == "Skip" and not skips[guest]:
                    self.faults.append(f"{guest.name} had no Skip left")
                skips[guest] = skips[guest] - 1 if text == "Skip" else self.config.max_skip
                left[guest] *= text != "Over" and not guest.broken
                self.record(request, guest, turn, "Skip" if text is None else text)

    async def anytime(self, request, left):
        for guest in left:
            await self.send(guest, f"{request}_PHASE_START", remain_count=left[guest])
        end = time.monotonic() + self.config.duration
        while any(left.values()) and time.monotonic() < end:
            await asyncio.sleep(0.005)
            for guest in (guest for guest in left if left[guest] and not guest.frames.empty()):
                text = guest.frames.get_nowait()
                if text == "Skip":
                    self.faults.append(f"{guest.name} sent Skip in a speak-anytime phase")
                guest.broken = text is None
                talk = self.record(request, guest, self.config.talks - left[guest], text or "Over")
                left[guest] = 0 if talk["over"] else left[guest] - 1
                for hearer in left:
                    news = {f"new_{request.lower()}": talk}
                    await self.send(hearer, f"{request}_BROADCAST", news, remain_count=left[hearer])
        for guest in left:
            await self.send(guest, f"{request}_PHASE_END")

    def record(self, request, guest, turn, text):
        mentions = [
            f"@{other.name}" for other in self.guests if other is not guest and f"@{other.name}" in text
        ]
        parts = text.partition(min(mentions, key=text.find)) if mentions else (text, "", "")
        too_long = any(len("".join(part.split())) > self.config.length for part in parts[::2])
        if too_long or not text.strip() or "," in text or "\n" in text:
            self.faults.append(f"{guest.name} said {text!r}")
        text = " ".join(parts) if mentions else text
        talk = {"idx": len(self.today[request]), "day": self.day, "turn": turn, "agent": guest.name}
        talk |= {
            "text": text,
            "skip": text == "Skip",
            "over": text == "Over",
            "time": int(time.time() * 1000),
        }
        self.today[request].append(talk)
        return talk

    async def to_all(self, request):
        for guest in self.guests:
            await self.send(guest, request)

    async def ask(self, guest, request, **remaining):
        self.expect_silence(guest, request)
        self.asked[request] += 1
        await self.send(guest, request, **remaining)
        if guest.broken:
            return None
        try:
            reply = await asyncio.wait_for(guest.frames.get(), self.config.action + self.config.grace)
        except TimeoutError:
            self.liveness_checks += 1
            await guest.socket.send('{"request":"NAME"}')
            if (reply := await guest.frames.get()) != guest.connection:
                self.faults.append(f"{guest.name} answered a liveness check with {reply!r}")
                guest.broken = True
            return None
        guest.broken = reply is None
        return reply

    def expect_silence(self, guest, request):
        while not guest.frames.empty():
            if (frame := guest.frames.get_nowait()) is None:
                guest.broken = True
            else:
                self.faults.append(f"{guest.name} sent {frame!r} unasked, before {request}")

    async def send(self, guest, request, more=None, **remaining):
        packet = {"request": request, "info": self.info(guest, request) | remaining} | (more or {})
        if request.endswith("INITIALIZE"):
            packet["setting"] = self.config.setting()
        if request in ("TALK", "WHISPER", "ATTACK", "DAILY_FINISH"):
            wolf = guest.role == "WEREWOLF"
            wanted = {"TALK": request in ("TALK", "DAILY_FINISH"), "WHISPER": wolf and request != "TALK"}
            for kind in wanted:
                if wanted[kind]:
                    packet[f"{kind.lower()}_history"] = self.today[kind][self.cursors[guest, kind] :]
                self.cursors[guest, kind] = len(self.today[kind])
        assert Packet.from_dict(packet).info.agent == guest.name
        if self.config.meddle:
            await self.config.meddle(self, guest, packet)
        try:
            if not guest.broken:
                await guest.socket.send(json.dumps(packet, ensure_ascii=False))
        except ConnectionClosed:
            guest.broken = True

    def info(self, guest, request):
        wolf, votes = guest.role == "WEREWOLF", self.config.open_votes
        told = {
            "executed_agent": True,
            "attacked_agent": True,
            "divine_result": guest.role == "SEER",
            "medium_result": guest.role == "MEDIUM",
            "vote_list": votes,
            "attack_vote_list": votes and wolf,
        }
        known = (
            g for g in self.guests if request == "FINISH" or g is guest or (wolf and g.role == "WEREWOLF")
        )
        return {
            "game_id": self.id,
            "day": self.day,
            "agent": guest.name,
            "status_map": {other.name: "ALIVE" if other.alive else "DEAD" for other in self.guests},
            "role_map": {other.name: other.role for other in known},
            **{key: value for key, value in self.days[self.day - 1].items() if value and told.get(key)},
            **(
                {"profile": PROFILES[self.config.language].format(guest.name)}
                if request == "INITIALIZE"
                else {}
            ),
        }


class Referee:
    """Starts a game whenever enough connections wait."""

    def __init__(self, config):
        self.config, self.games, self.faults, self.waiting, self.playing = config, [], [], [], []

    async def greet(self, socket):
        await socket.send('{"request":"NAME"}')
        guest = Guest(socket, await socket.recv())
        if self.config.token and socket.request.headers.get("Authorization") != f"Bearer {self.config.token}":
            return
        self.waiting.append(guest)
        if len(self.waiting) == self.config.size:
            self.games.append(Game(self.config, self.waiting, self.faults, len(self.games)))
            self.playing.append(asyncio.create_task(self.run(self.games[-1])))
            self.waiting = []
        with suppress(ConnectionClosed):
            async for frame in socket:
                guest.frames.put_nowait(frame.removesuffix("\n"))
        guest.frames.put_nowait(None)

    async def run(self, game):
        try:
            await game.play()
        finally:
            await asyncio.gather(*(guest.socket.close() for guest in game.guests))


@asynccontextmanager
async def serving(handler, **options):
    async with serve(handler, "127.0.0.1", 0, ping_interval=None, **options) as server:
        yield f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}/ws"


@asynccontextmanager
async def refereeing(**config):
    referee = Referee(Config(**config))
    async with serving(referee.greet) as referee.url:
        yield referee
        await asyncio.gather(*referee.playing)
