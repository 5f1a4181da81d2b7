"""Web addresses, as they are written in a configuration and as they may be shown."""

from ipaddress import ip_address
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator


def web_address(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_usable = parts.scheme == "file" or (parts.scheme in ("http", "https") and parts.hostname and parts.port != 0)
    except ValueError:
        is_usable = False
    if not is_usable:
        raise ValueError("must be a whole address, such as https://www.example.com/help")
    return url


def without_secrets(url: str) -> str:
    """The address as it may be shown: a password or a token can stand before its host or in its query."""
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query="", fragment="").geturl()


def is_loopback(url: str) -> bool:
    host = (urlsplit(url).hostname or "localhost").removesuffix(".")
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


Url = Annotated[str, AfterValidator(web_address)]
