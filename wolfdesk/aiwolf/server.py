"""Reaching a contest server. No message names the token, which may also be in the address."""

from dataclasses import dataclass, field

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.uri import parse_uri

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import MEGABYTE

TOKEN_VARIABLE = "WOLFDESK_AIWOLF_TOKEN"
TOKEN_ADVICE = f"Check the team's name, and the token in {TOKEN_VARIABLE} or --token."


class _Direct(connect):
    def process_redirect(self, exc: Exception) -> Exception | str:
        """The token is for the server that was named, and no other."""
        return exc


@dataclass(frozen=True)
class ContestServer:
    url: str = field(repr=False)
    token: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        try:
            parse_uri(self.url)
        except (WebSocketException, ValueError):
            raise WolfdeskError(
                "The server's address is not a WebSocket's. Write it as in ws://127.0.0.1:8080/ws."
            ) from None
        if not all("!" <= character <= "~" for character in self.token):
            raise WolfdeskError("The token holds a space or a character that is not ASCII. Copy it again.")

    def __str__(self) -> str:
        uri = parse_uri(self.url)
        host = f"[{uri.host}]" if ":" in uri.host else uri.host
        return f"{'wss' if uri.secure else 'ws'}://{host}:{uri.port}{uri.path}"

    async def connect(self) -> ClientConnection:
        try:
            return await _Direct(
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
            advice = TOKEN_ADVICE if status in (401, 403) else "Check the address, whose path is usually /ws."
            raise WolfdeskError(f"{self} refused the connection with HTTP {status}. {advice}") from None
        except (OSError, WebSocketException, ImportError, ValueError) as error:
            cause = "nothing is listening" if isinstance(error, ConnectionRefusedError) else str(error)
            raise WolfdeskError(
                f"Cannot connect to {self}: {cause or 'it did not answer'}. "
                "Check the address, and that the server is running."
            ) from None
