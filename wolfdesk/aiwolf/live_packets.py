"""The packets of a live game: the packet types of a log, plus the length limits and timeouts."""

from typing import Annotated, TypeAlias

from aiwolf_nlp_common.packet import Request
from pydantic import Field

from wolfdesk.library.aiwolf import packets
from wolfdesk.library.codec import MalformedError, as_object, checked, loads

Kind: TypeAlias = Request
"""The contest's request types, renamed to avoid a clash with Wolfdesk's own `Request`."""


class Lengths(packets.PacketModel):
    count_in_word: bool | None = None
    count_spaces: bool | None = None
    per_talk: int | None = None
    mention_length: int | None = None
    per_agent: int | None = None
    base_length: int | None = None


class LiveTalkSetting(packets.TalkSetting):
    max_length: Lengths = Lengths()


class Timeout(packets.PacketModel):
    action: Annotated[int, Field(gt=0, lt=10**12)] = 60_000
    """Milliseconds."""


class LiveSetting(packets.Setting):
    talk: LiveTalkSetting = LiveTalkSetting()
    whisper: LiveTalkSetting = LiveTalkSetting()
    timeout: Timeout = Timeout()
    vote_visibility: bool = False
    max_day: int | None = None

    def of(self, whisper: bool) -> LiveTalkSetting:
        return self.whisper if whisper else self.talk


class LiveInfo(packets.Info):
    game_id: str = ""
    remain_count: int | None = None
    """The talks left today, not counting the turn that is being asked for."""
    remain_length: int | None = None
    remain_skip: int | None = None


class LivePacket(packets.Packet):
    request: Kind
    info: LiveInfo | None = None
    setting: LiveSetting | None = None


def read(frame: str | bytes) -> LivePacket | None:
    """Parses a frame. None for an unknown request, which the protocol says to ignore."""
    if not isinstance(frame, str):
        raise MalformedError("aiwolf.binary_packet")
    data = as_object(loads(frame))
    if isinstance(request := data.get("request"), str) and request not in Kind.__members__:
        return None
    packet = checked(LivePacket, data)
    if packet.info is None and packet.request is not Kind.NAME:
        raise MalformedError("aiwolf.no_info", request=packet.request)
    return packet
