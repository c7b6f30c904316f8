"""Reading the server's `.json`: every packet that it sent, and each reply."""

from json import JSONDecodeError
from pathlib import Path
from typing import Any

from wolfdesk.errors import Message
from wolfdesk.game.holder import Bot
from wolfdesk.game.roles import Seat
from wolfdesk.game.view import View
from wolfdesk.library.aiwolf import records as rec
from wolfdesk.library.aiwolf.packets import Info, Packet, PacketModel, PacketReader, Setting, WireRole
from wolfdesk.library.aiwolf.to_events import EventBuilder
from wolfdesk.library.aiwolf.vocabulary import ROLES, SIDES, header_of, language_spoken, meaning, word
from wolfdesk.library.aiwolf.writer import result
from wolfdesk.library.codec import MalformedError, as_object, checked, loads, quoted
from wolfdesk.library.limits import at_line, at_place

_TIMED_OUT = "リクエストのレスポンス受信がタイムアウトしました"
"""The server's timeout message, which is the only error that does not disconnect the player."""


class _Agent(PacketModel):
    idx: Seat
    name: str
    """The connection's name, which begins with the team's."""
    role: WireRole


class _Game(PacketModel):
    agents: list[_Agent]
    entries: list[Any]
    win_side: str = "NONE"


class _LogEntry(PacketModel):
    agent: str
    request: str
    response: str | None = None
    error: str | None = None


def parse(text: str, path: Path) -> View:
    game = _game(text, path)
    exchanges = []
    for number, data in enumerate(game.entries, 1):
        with at_place(path, Message("library.entry", number=number)):
            entry = checked(_LogEntry, as_object(data))
            exchanges.append((entry, checked(Packet, as_object(loads(entry.request)))))

    agents = sorted(game.agents, key=lambda agent: agent.idx)
    roles = {agent.idx: agent.role for agent in agents}
    with at_place(path, "agents"):
        cast, setting = _cast(agents, [packet for _, packet in exchanges])
    reader = PacketReader([info.agent for info in cast], roles, setting)
    origins: list[int] = []
    last_served = {entry.agent: number for number, (entry, _) in enumerate(exchanges, 1) if not entry.error}
    for number, (entry, packet) in enumerate(exchanges, 1):
        with at_place(path, Message("library.entry", number=number)):
            _follow(reader, entry, packet)
            if number > last_served.get(entry.agent, 0) and entry.error != _TIMED_OUT:
                reader.drop(reader.seat(entry.agent))
        origins += [number] * (len(reader.records) - len(origins))

    with at_place(path, "agents"):
        language = language_spoken(r.text for r in reader.records if isinstance(r, rec.TalkLine))
        names = [info.agent for info in cast]
        header = header_of(setting.village, language, names, {i.agent: i.profile or "" for i in cast})
        if sorted(header.village.cards) != sorted(roles.values()):
            raise MalformedError("library.roles_differ_from_setting")
        holders = {agent.idx: Bot(agent.name) for agent in agents}
        in_turns = any(packet.request == "TALK" for _, packet in exchanges)
        builder = EventBuilder(header, roles, holders, in_turns=in_turns)
    for number, record in zip(origins, reader.records, strict=True):
        with at_place(path, Message("library.entry", number=number)):
            builder.take(record)

    with at_place(path, "win_side"):
        winner = meaning(SIDES, game.win_side)
    if winner or any(packet.request == "FINISH" for _, packet in exchanges):
        ending = result(builder.day + 1, [roles[seat] for seat in builder.alive], winner)
        with at_place(path, "win_side"):
            builder.take(ending)
        if not builder.view.board.winner:
            statuses: list[rec.Line] = [
                rec.StatusLine(ending.day, agent.idx, agent.role, builder.state(agent.idx), agent.name, name)
                for agent, name in zip(agents, names, strict=True)
            ]
            for line in (*statuses, ending):
                builder.keep(" ".join(rec.write(line, roles).splitlines()))
    return builder.view


def _game(text: str, path: Path) -> _Game:
    try:
        return checked(_Game, as_object(loads(text)))
    except MalformedError as error:
        cause = error.__cause__
        with at_line(path, cause.lineno if isinstance(cause, JSONDecodeError) else 1):
            raise


def _cast(agents: list[_Agent], packets: list[Packet]) -> tuple[list[Info], Setting]:
    """Each agent's first `Info`, and the setting. Agents are matched to INITIALIZE packets by order."""
    openings = [packet for packet in packets if packet.request == "INITIALIZE"]
    cast = [packet.info for packet in openings if packet.info]
    if not agents or [agent.idx for agent in agents] != list(range(1, len(cast) + 1)):
        raise MalformedError("library.agent_count", agents=len(agents), packets=len(cast))
    for agent, info in zip(agents, cast, strict=True):
        if info.role_map.get(info.agent) is not agent.role:
            raise MalformedError(
                "library.agent_role", name=quoted(agent.name), role=word(ROLES, agent.role), idx=agent.idx
            )
    if openings[0].setting is None:
        raise MalformedError("library.no_setting")
    return cast, openings[0].setting


def _follow(reader: PacketReader, entry: _LogEntry, packet: Packet) -> None:
    reader.hear(packet)
    if entry.response is None or entry.error or packet.request == "NAME":
        return
    seat = reader.seat(entry.agent)
    if packet.request in ("TALK", "WHISPER"):
        reader.spoke(packet.request == "WHISPER", seat, entry.response)
    else:
        reader.chose(packet.request, seat, entry.response)
