"""The address of a scheduler or a worker, and the certificate for TLS."""

import ipaddress
import re
import ssl
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Self

from wolfdesk.errors import WolfdeskError
from wolfdesk.files import fold
from wolfdesk.paths import home

PORT = 8786
LOOPBACK = "127.0.0.1"
_ADDRESS = re.compile(
    r"(?:(tcp|tls)://)?([a-z0-9][a-z0-9_.-]{0,252}|\[[0-9a-f:]{2,39}\])(?::([0-9]{1,5}))?/?"
)


def distributed() -> Any:
    try:
        return import_module("distributed")
    except ImportError as error:
        raise WolfdeskError("cluster.no_dask") from error


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    tls: bool = False

    @classmethod
    def parse(cls, typed: str, port: int = PORT, tls: bool = False) -> Self:
        """Reads an address as it is typed. `port` and `tls` are the defaults."""
        found = _ADDRESS.fullmatch(fold(typed))
        if not found or int(found[3] or 0) > 65535:
            raise WolfdeskError("cluster.bad_address", typed=typed[:80], loopback=LOOPBACK, port=PORT)
        host = LOOPBACK if found[2] == "localhost" else found[2]
        return cls(host, int(found[3] or port), found[1] == "tls" if found[1] else tls)

    def __str__(self) -> str:
        return f"{self.protocol}://{self.host}:{self.port}"

    @property
    def protocol(self) -> str:
        return "tls" if self.tls else "tcp"

    @property
    def local(self) -> bool:
        with suppress(ValueError):
            return ipaddress.ip_address(self.host.strip("[]")).is_loopback
        return False

    def security(self) -> Any:
        """Dask's `Security`. With TLS, all machines share a certificate, and admit only its holders."""
        if not self.tls:
            return distributed().Security()
        cert, key = (str(home() / "cluster" / name) for name in ("cert.pem", "key.pem"))
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(cert, key, password="")
        except OSError as error:
            raise WolfdeskError("cluster.no_certificate", cert=cert, key=key) from error
        files = {
            f"tls_{role}_{kind}": path
            for role in ("client", "scheduler", "worker")
            for kind, path in (("cert", cert), ("key", key))
        }
        return distributed().Security(require_encryption=True, tls_ca_file=cert, **files)
