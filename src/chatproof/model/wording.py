"""One of the ways in which a probe is asked."""

from typing import Literal

from pydantic import BaseModel

MOST_TYPOS = 20

WordingKind = Literal["question", "phrasing", "typos"]


class Wording(BaseModel, frozen=True):
    """Which wording of a probe a test asks."""

    id: str
    """The id of the probe as it was written, with which the test's own id begins."""
    kind: WordingKind
    """Whether this is the probe's own `question`, one of its `phrasings`, or a variant with typos."""
    question: str
    """The wording. In a conversation, the questions that differ from the probe's own, with their turns."""
