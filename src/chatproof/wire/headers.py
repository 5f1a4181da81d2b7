"""Read the Retry-After header, and mark the User-Agent so that a site can tell a test from its visitors."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import lru_cache
from importlib.metadata import version


def seconds_asked_for(headers: Mapping[str, str]) -> float:
    """Returns the wait that Retry-After asks for, or 0. The headers' names are in lower case."""
    asked = headers.get("retry-after", "").strip()
    if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", asked):
        return float(asked)
    if not (until := _date(asked)):
        return 0
    # By the server's own clock, which may differ from this machine's.
    return max((until - (_date(headers.get("date", "")) or datetime.now(UTC))).total_seconds(), 0)


def _date(text: str) -> datetime | None:
    try:
        date = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)


@lru_cache  # looking the version up is slow
def marked_user_agent(user_agent: str) -> str:
    """Returns the user agent with "chatproof/VERSION" at its end, once."""
    mark = f" chatproof/{version('chatproof')}"
    return user_agent.removesuffix(mark) + mark
