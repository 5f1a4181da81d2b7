"""Web addresses, as they are written in a configuration and as they may be shown."""

import hashlib
from ipaddress import ip_address
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator

from chatproof.redaction.tokens import tokens_in_path


def web_address(url: str) -> str:
    """Returns the address if a browser can open it. Raises ValueError."""
    try:
        parts = urlsplit(url)
        is_usable = parts.scheme == "file" or (parts.scheme in ("http", "https") and parts.hostname and parts.port != 0)
    except ValueError:
        is_usable = False
    if not is_usable:
        raise ValueError("must be a whole address, such as https://www.example.com/help")
    return url


def without_secrets(url: str) -> str:
    """Returns the address as it may be shown, without its log-in, its query and the tokens in its path.

    A token in the path gives way to a short digest, by which a reader can tell two share links apart.
    """
    parts = urlsplit(url)
    path = parts.path
    for token in tokens_in_path(url):
        path = path.replace(token, f"[redacted:{hashlib.sha256(token.encode()).hexdigest()[:4]}]")
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], path=path, query="", fragment="").geturl()


def is_loopback(url: str) -> bool:
    """Tells whether the address is on this machine."""
    host = (urlsplit(url).hostname or "localhost").removesuffix(".")
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


Url = Annotated[str, AfterValidator(web_address)]
