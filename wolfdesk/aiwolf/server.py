"""Connects to a contest server. Error messages never show the token, even if it is part of the URL."""

from dataclasses import dataclass, field

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.uri import parse_uri

from wolfdesk.errors import Message, WolfdeskError
from wolfdesk.files import MEGABYTE

TOKEN_VARIABLE = "WOLFDESK_AIWOLF_TOKEN"
TOKEN_ADVICE = Message("aiwolf.check_token", variable=TOKEN_VARIABLE)


class _ConnectWithoutRedirects(connect):
    def process_redirect(self, exc: Exception) -> Exception | str:
        """Follows no redirect, since the token is only for the server that was named."""
        return exc


@dataclass(frozen=True)
class ContestServer:
    url: str = field(repr=False)
    token: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        try:
            parse_uri(self.url)
        except (WebSocketException, ValueError):
            raise WolfdeskError("aiwolf.bad_address") from None
        if not all("!" <= character <= "~" for character in self.token):
            raise WolfdeskError("aiwolf.bad_token")

    def __str__(self) -> str:
        uri = parse_uri(self.url)
        host = f"[{uri.host}]" if ":" in uri.host else uri.host
        return f"{'wss' if uri.secure else 'ws'}://{host}:{uri.port}{uri.path}"

    async def connect(self) -> ClientConnection:
        try:
            return await _ConnectWithoutRedirects(
                self.url,
                additional_headers={"Authorization": f"Bearer {self.token}"} if self.token else None,
                proxy=None if parse_uri(self.url).host in ("localhost", "127.0.0.1", "::1") else True,
                # The server may read its socket only when it wants a reply, so a pong can take minutes.
                ping_timeout=None,
                open_timeout=30,
                close_timeout=1,
                max_size=8 * MEGABYTE,
            )
        except InvalidStatus as error:
            status = error.response.status_code
            advice = TOKEN_ADVICE if status in (401, 403) else Message("aiwolf.check_address")
            raise WolfdeskError("aiwolf.refused", server=self, status=status, advice=advice) from None
        except (OSError, WebSocketException, ImportError, ValueError) as error:
            cause: object = error if str(error) else Message("aiwolf.no_answer")
            if isinstance(error, ConnectionRefusedError):
                cause = Message("aiwolf.nothing_listening")
            raise WolfdeskError("aiwolf.cannot_connect", server=self, cause=cause) from None
