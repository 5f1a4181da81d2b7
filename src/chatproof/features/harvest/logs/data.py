"""What visitors asked in production, and what they thought of the replies."""

from dataclasses import dataclass
from typing import Literal

Rating = Literal["up", "down"]


@dataclass(frozen=True, slots=True)
class Exchange:
    """The text is as logged, with any personal data. `reply` is empty if none came."""

    question: str
    reply: str = ""
    rating: Rating | None = None
    order: tuple[float, int] = (0, 0)
    """When it was logged: the time, if the log has one, and then the place in the log."""
