"""Web addresses and hosts, as they are written in a probe or in the configuration."""

import re
from ipaddress import IPv6Address
from typing import Annotated
from urllib.parse import unquote, urlsplit

import idna
from pydantic import AfterValidator, BeforeValidator

from chatproof.model.fields import TODO, Text, as_list, reject_marker


def scheme_of(address: str) -> str | None:
    """Returns the scheme of a whole address: a file's, or one that has a host, and a valid port or none."""
    try:
        parts = urlsplit(address)
        return parts.scheme if parts.scheme == "file" or (parts.hostname and parts.port != 0) else None
    except ValueError:
        return None


def web_address(url: str) -> str:
    """Returns the address if a browser can open it. Raises ValueError."""
    if scheme_of(url) not in ("http", "https", "file"):
        raise ValueError("must be a whole address, such as https://www.example.com/help")
    return url


Url = Annotated[str, AfterValidator(web_address)]
EVERY_HOST = "*"
_HOST_AND_PORT = re.compile(r"(\[[^\]]+\]|[^:]+)(?::([0-9]{0,5}))?")
_NAME = re.compile(r"[a-z0-9_-]+(?:\.[a-z0-9_-]+)*")


def host_and_port(authority: str) -> tuple[str, int | None]:
    """Returns the host, in the one spelling that a browser gives it, and any port. Raises ValueError."""
    if not (parts := _HOST_AND_PORT.fullmatch(authority)) or int(parts[2] or 0) > 65535:
        raise ValueError(authority)
    host, port = unquote(parts[1]), int(parts[2]) if parts[2] else None
    if host.startswith("["):
        return f"[{IPv6Address(host[1:-1])}]", port
    # Not Python's own codec, which takes faß.de for fass.de.
    host = (host.lower() if host.isascii() else idna.encode(host, uts46=True).decode()).removesuffix(".")
    if not _NAME.fullmatch(host):
        raise ValueError(authority)
    return host, port


def _host(written: str) -> str:
    if TODO in written:  # a draft, which is skipped
        return written
    reject_marker(written, "a host")
    authority, *path = re.split(r"(?<![:/])/", re.sub(r"(?i)^https?://", "", written.strip()), maxsplit=1)
    wildcard = "*." if authority.startswith("*.") else ""
    try:
        host, port = host_and_port(authority.removeprefix(wildcard))
    except ValueError:
        raise ValueError('is no host; write one to an item, such as "example.com" or "*.example.com"') from None
    normal = wildcard + host + ("" if port is None else f":{port}")
    if any(path):
        raise ValueError(f'has a path, which would not be checked; write "{normal}", and use patterns for the path')
    return normal


def _site_host(written: str) -> str:
    return EVERY_HOST if written.strip() == EVERY_HOST else _host(written)


SiteHosts = Annotated[list[Annotated[Text, AfterValidator(_site_host)]], BeforeValidator(as_list)]
Hosts = Annotated[list[Annotated[Text, AfterValidator(_host)]], BeforeValidator(as_list)]
