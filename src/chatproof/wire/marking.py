"""Mark the traffic as a test's, so that a site can tell it from its visitors'."""

from functools import cache
from importlib.metadata import version


def marked_user_agent(user_agent: str) -> str:
    """Returns the user agent with "chatproof/VERSION" at its end, once."""
    return user_agent.removesuffix(_mark()) + _mark()


@cache
def _mark() -> str:
    return f" chatproof/{version('chatproof')}"
