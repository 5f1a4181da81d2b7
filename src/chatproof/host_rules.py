"""Tells which addresses are on this machine, which are the site's own, and which the page may not reach."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from ipaddress import ip_address
from typing import Self
from urllib.parse import urlsplit

from chatproof.model.addresses import EVERY_HOST, host_and_port
from chatproof.model.fields import TODO
from chatproof.model.settings import Settings

_USUAL_PORTS = {"http": 80, "ws": 80, "https": 443, "wss": 443}
_WEB_PORTS = frozenset(_USUAL_PORTS.values())


@dataclass(frozen=True)
class HostPattern:
    """A host as it is written in the configuration, such as *.example.com:8080."""

    name: str
    has_subdomains: bool
    ports: frozenset[int]
    """The ports that it covers; empty for any."""

    @classmethod
    def of(cls, written: str, *, has_subdomains: bool = False) -> Self:
        name, port = host_and_port(written.removeprefix("*."))
        ports = frozenset() if port is None else _WEB_PORTS if port in _WEB_PORTS else frozenset([port])
        return cls(name, has_subdomains or written.startswith("*."), ports)

    def covers(self, url: str) -> bool:
        if not (place := _place_of(url)) or (self.ports and place[1] not in self.ports):
            return False
        return place[0] == self.name or (self.has_subdomains and place[0].endswith(f".{self.name}"))

    def origins(self) -> list[str]:
        """Returns the origins that can be listed: no subdomains, and the usual ports for any."""
        ports = [""] if self.ports <= _WEB_PORTS else [f":{port}" for port in self.ports]
        return [f"{scheme}://{self.name}{port}" for scheme in ("https", "http") for port in ports]


@dataclass(frozen=True)
class HostRules:
    """The site's own hosts, which alone get its credentials, and the hosts that are blocked."""

    own: Sequence[HostPattern]
    is_every_host_own: bool
    blocked: Sequence[HostPattern]

    @classmethod
    def of(cls, settings: Settings) -> Self:
        chat = settings.chat
        own = [HostPattern.of(host) for host in chat.site_hosts if host != EVERY_HOST and TODO not in host]
        if place := _place_of(settings.use.base_url or ""):
            host, port = place
            # Without its www., www.com would be all of .com.
            domain = host.removeprefix("www.") if host.count(".") > 1 else host
            own += [HostPattern.of(f"*.{name}:{port}") for name in dict.fromkeys([domain, host])]
            own += [] if host.startswith(("www.", "[")) else [HostPattern.of(f"www.{host}:{port}")]
        blocked = [HostPattern.of(host, has_subdomains=True) for host in chat.block_hosts if TODO not in host]
        return cls(own, EVERY_HOST in chat.site_hosts, blocked)

    def with_own(self, url: str) -> Self:
        """Returns the rules with the host of this address as one more of the site's own."""
        place = _place_of(url)
        return replace(self, own=[*self.own, HostPattern.of(f"{place[0]}:{place[1]}")]) if place else self

    def is_own(self, url: str) -> bool:
        return self.is_every_host_own or any(host.covers(url) for host in self.own)

    def blocker_of(self, url: str) -> str | None:
        """Returns the entry of chat.blockHosts that covers the address, if one does."""
        return next((host.name for host in self.blocked if host.covers(url)), None)


def is_loopback(url: str) -> bool:
    """Tells whether the address is on this machine."""
    host = (urlsplit(url).hostname or "localhost").removesuffix(".")
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def _place_of(url: str) -> tuple[str, int] | None:
    try:
        parts = urlsplit(url)
        host, port = host_and_port(parts.netloc.rpartition("@")[2])
        return host, port or _USUAL_PORTS[parts.scheme]
    except (ValueError, KeyError):
        return None
