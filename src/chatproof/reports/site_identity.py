"""Tells whether two runs tested the same site, without keeping an address that may hold a token."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Self
from urllib.parse import urlsplit

from chatproof.host_rules import is_loopback
from chatproof.model.run import Run

SITE_LABEL = "site"
# From here on, ports are those that the system hands out, another at each start of a server.
_FIRST_FREE_PORT = 32768
_USUAL_PORTS = (None, 80, 443)


def fingerprint(url: str, parameters: Iterable[tuple[str, str]] = (), *, is_started_by_the_suite: bool = False) -> str:
    """Returns two digests: of the host and the path, and of a local port, the page's route and the `parameters`."""
    parts = urlsplit(url)
    port = None if parts.port in _USUAL_PORTS else parts.port
    has_any_port = is_started_by_the_suite or (port or 0) >= _FIRST_FREE_PORT
    remote_port, local_port = (None, None if has_any_port else port) if is_loopback(url) else (port, None)
    route = parts.fragment.partition("?")[0].rstrip("/") if parts.fragment.startswith(("/", "!/")) else ""
    place = _digest(repr((parts.hostname, remote_port, parts.path.rstrip("/"))))
    return f"{place}-{_digest(repr((local_port, route, sorted(parameters))))}"


@dataclass(frozen=True)
class SiteIdentity:
    """What a stored run tells of its site. `addresses` serves a run that was stored without fingerprints."""

    label: str | None
    fingerprints: dict[str, str]
    addresses: str = ""

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls(run.snapshot.labels.get(SITE_LABEL), run.sites, run.environment.get("URL", ""))

    def matches(self, other: Self) -> bool:
        """Tells whether both runs tested one site. A run that tells nothing of its site matches any."""
        if self.label and other.label:
            return self.label == other.label
        ours, theirs = self.fingerprints, other.fingerprints
        if not (ours and theirs):
            return not (self._places and other._places and self._places.isdisjoint(other._places))
        if projects := ours.keys() & theirs.keys():
            return all(ours[project] == theirs[project] for project in projects)
        return not set(ours.values()).isdisjoint(theirs.values())

    @property
    def _places(self) -> set[str]:
        """The digests of host and path, which are all that a stored address and a fingerprint have in common."""
        known = list(self.fingerprints.values())
        with suppress(ValueError):
            known = known or [fingerprint(url) for url in self.addresses.split(", ") if url]
        return {one.partition("-")[0] for one in known}


@cache
def _digest(text: str) -> str:
    """Hashes slowly and to few bytes, so that the result is of little use for guessing a secret."""
    return hashlib.pbkdf2_hmac("sha256", text.encode(), b"chatproof site", 20_000, dklen=4).hex()
