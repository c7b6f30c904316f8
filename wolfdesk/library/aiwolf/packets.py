"""The packets that a contest server sends, validated, and their conversion to records.

The classes of the contest's own `aiwolf_nlp_common` check nothing and lack `duration`.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from wolfdesk.game.roles import Role, Seat, Species
from wolfdesk.game.rulebook import most_named
from wolfdesk.game.village import MOST_SEATS, Village
from wolfdesk.library.aiwolf import records as rec
from wolfdesk.library.aiwolf.vocabulary import LIVING, ROLES, SPECIES, meaning, village_of
from wolfdesk.library.codec import MalformedError, quoted
from wolfdesk.library.limits import check_day

WireRole = Annotated[Role, BeforeValidator(lambda typed: meaning(ROLES, str(typed)))]
_Count = Annotated[int, Field(ge=0, lt=10**9)]


class PacketModel(BaseModel):
    """The base of every part of a packet. Unknown keys are ignored, as the protocol asks."""

    model_config = ConfigDict(frozen=True)


class Talk(PacketModel):
    idx: _Count
    day: _Count
    turn: _Count
    agent: str
    text: str
    time: int | None = None
    """Unix milliseconds."""


class PacketVote(PacketModel):
    day: _Count
    agent: str
    target: str


class PacketJudge(PacketModel):
    day: _Count
    target: str
    result: Annotated[Species, BeforeValidator(lambda typed: meaning(SPECIES, str(typed)))]


class Info(PacketModel):
    day: _Count
    agent: str
    status_map: dict[str, Annotated[bool, BeforeValidator(lambda typed: meaning(LIVING, str(typed)))]]
    """True for the living."""
    role_map: dict[str, WireRole] = {}
    profile: str | None = None
    divine_result: PacketJudge | None = None
    medium_result: PacketJudge | None = None
    executed_agent: str | None = None
    attacked_agent: str | None = None
    vote_list: tuple[PacketVote, ...] | None = None
    attack_vote_list: tuple[PacketVote, ...] | None = None


class TalkCount(PacketModel):
    per_agent: int = 4


class TalkSetting(PacketModel):
    max_count: TalkCount = TalkCount()
    duration: int | None = None
    """Milliseconds, in a speak-anytime game."""


class VoteSetting(PacketModel):
    max_count: int = 1
    """Ballots in all, so 1 means no revote."""
    allow_self_vote: bool = True


class Setting(PacketModel):
    role_num_map: dict[str, Annotated[int, Field(ge=0, le=MOST_SEATS)]]
    talk: TalkSetting = TalkSetting()
    vote: VoteSetting = VoteSetting()
    attack_vote: VoteSetting = VoteSetting()

    @property
    def village(self) -> Village:
        roles = [meaning(ROLES, role) for role, count in self.role_num_map.items() for _ in range(count)]
        return village_of(roles, self.talk.max_count.per_agent, revote=self.vote.max_count > 1)


class Packet(PacketModel):
    request: str
    info: Info | None = None
    setting: Setting | None = None
    talk_history: tuple[Talk, ...] | None = None
    whisper_history: tuple[Talk, ...] | None = None
    new_talk: Talk | None = None
    new_whisper: Talk | None = None


class PacketReader:
    """Builds `records`, without duplicates, from the packets sent to one seat or to all of them.

    `roles` are those known from the start. Unless `spoke` is used, `records` only grows.
    """

    def __init__(self, names: Sequence[str], roles: Mapping[Seat, Role], setting: Setting) -> None:
        self.records: list[rec.Record] = []
        self.day = 0
        self._seats = {name: seat for seat, name in enumerate(names, 1)}
        self._roles, self._setting = roles, setting
        self._dead: set[Seat] = set()
        self._dropped: set[Seat] = set()
        self._heard: set[tuple[bool, Talk]] = set()
        self._unconfirmed: dict[tuple[bool, Seat], int] = {}
        """The index in `records` of each seat's last reply, until a packet gives the server's version."""
        self._day_start = 0
        """The index in `records` of the current day's first record."""

    def hear(self, packet: Packet) -> None:
        if (info := packet.info) and info.day >= self.day:
            check_day(info.day, self.day)
            if info.day > self.day:
                self._close_the_day(info, last=packet.request == "FINISH")
            else:
                self._add_deaths(info, self._newly_dead(info))
        # The pack's whispers at DAILY_FINISH are the morning's, so they come first.
        for whisper, lines, latest in (
            (True, packet.whisper_history, packet.new_whisper),
            (False, packet.talk_history, packet.new_talk),
        ):
            for talk in (*(lines or ()), *([latest] if latest else ())):
                self._add_talk(whisper, talk)

    def chose(self, request: str, seat: Seat, reply: str) -> None:
        """Records a vote or night action. Like the server, ignores an unknown, dead or dropped target."""
        target = self._seats.get(reply.replace("\n", ""))
        if target is None or target in self._dead | self._dropped:
            return
        other = target != seat
        match request:
            case "VOTE" if other or self._setting.vote.allow_self_vote:
                self.records.append(rec.VoteLine(self.day, seat, target))
            case "ATTACK" if other or self._setting.attack_vote.allow_self_vote:
                self.records.append(rec.VoteLine(self.day, seat, target, attack=True))
            case "GUARD" if other:
                self.records.append(rec.GuardLine(self.day, seat, target))
            case "DIVINE" if other and target in self._roles:
                self.records.append(rec.DivineLine(self.day, seat, target, self._roles[target].species))

    def spoke(self, whisper: bool, seat: Seat, reply: str) -> None:
        """Records a line as sent. The server's version replaces it, though some whispers never get one."""
        last = next(
            (r for r in self._backwards() if isinstance(r, rec.TalkLine) and r.whisper == whisper), None
        )
        number, turn = (last.number + 1, last.turn) if last else (0, 0)
        self._unconfirmed[whisper, seat] = len(self.records)
        self.records.append(
            rec.TalkLine(self.day, whisper, number, turn, seat, reply.replace("\n", "") or "Over")
        )

    def drop(self, seat: Seat) -> None:
        if seat not in self._dropped:
            self._dropped.add(seat)
            self.records.append(rec.DropRecord(self.day, seat))

    def seat(self, name: str) -> Seat:
        if name not in self._seats:
            raise MalformedError("library.no_such_player", name=quoted(name))
        return self._seats[name]

    def _add_talk(self, whisper: bool, talk: Talk) -> None:
        if (whisper, talk) in self._heard:
            return
        self._heard.add((whisper, talk))
        seat = self.seat(talk.agent)
        timed = self._setting.talk.duration and talk.time and 10**12 <= talk.time < 10**13
        time = talk.time // 1000 if timed and talk.time else None
        said = rec.TalkLine(self.day, whisper, talk.idx, talk.turn, seat, talk.text, time)
        if (place := self._unconfirmed.pop((whisper, seat), None)) is None:
            self.records.append(said)
        else:
            self.records[place] = said

    def _close_the_day(self, info: Info, last: bool) -> None:
        """Records how a day ended, which only the first packet of the next day tells."""
        died = self._newly_dead(info)
        self._add_votes(info.vote_list, attack=False)
        self._add_deaths(info, [name for name in died if name != info.attacked_agent])
        me = self.seat(info.agent)
        if (seen := info.divine_result) and seen.day == self.day:
            divined = rec.DivineLine(self.day, me, self.seat(seen.target), seen.result)
            self.records += [] if divined in self.today else [divined]
        seen = info.medium_result
        if seen and seen.day == self.day and self.seat(seen.target) not in self._roles:
            self.records.append(rec.MediumRecord(self.day, me, self.seat(seen.target), seen.result))
        self._add_votes(info.attack_vote_list, attack=True)
        self._add_deaths(info, [name for name in died if name == info.attacked_agent])
        attacked = not last or any(isinstance(r, rec.VoteLine) and r.attack for r in self.today)
        if self.day and attacked and not any(isinstance(r, rec.AttackLine) for r in self.today):
            self.records.append(self._failed_attack())
        self.day, self._day_start, self._unconfirmed = info.day, len(self.records), {}

    def _add_votes(self, votes: Sequence[PacketVote] | None, attack: bool) -> None:
        known = {r.seat for r in self.today if isinstance(r, rec.VoteLine) and r.attack == attack}
        self.records += (
            rec.VoteLine(self.day, self.seat(vote.agent), self.seat(vote.target), attack)
            for vote in votes or ()
            if vote.day == self.day and self.seat(vote.agent) not in known
        )

    def _newly_dead(self, info: Info) -> list[str]:
        dead = (name for name, alive in info.status_map.items() if not alive)
        died = (name for name in dead if self.seat(name) not in self._dead)
        return sorted(died, key=lambda name: name != info.executed_agent)

    def _add_deaths(self, info: Info, names: Sequence[str]) -> None:
        """Records deaths. At night `status_map` shows the executed, but `executed_agent` is yesterday's."""
        for name in names:
            seat = self.seat(name)
            killed = name == info.attacked_agent or any(isinstance(r, rec.ExecuteLine) for r in self.today)
            self.records.append(
                rec.AttackLine(self.day, seat, True) if killed else rec.ExecuteLine(self.day, seat)
            )
            self._dead.add(seat)

    def _failed_attack(self) -> rec.AttackLine:
        """The record of a night without a death. Who was saved is inferred from the votes and the guard."""
        votes = {r.seat: r.target for r in self.today if isinstance(r, rec.VoteLine) and r.attack}
        leaders = most_named(seat for seat in votes.values() if self._roles.get(seat) is not Role.WEREWOLF)
        guarded = (r.target for r in self.today if isinstance(r, rec.GuardLine) and r.target in leaders)
        saved = next(guarded, None)
        return rec.AttackLine(self.day, saved, killed=saved is None)

    @property
    def today(self) -> list[rec.Record]:
        return self.records[self._day_start :]

    def _backwards(self) -> Iterator[rec.Record]:
        return (self.records[place] for place in reversed(range(self._day_start, len(self.records))))
