"""What a harvest found. None of it holds an e-mail address, a phone number or a card number from the log."""

import hashlib
import json
from dataclasses import dataclass, field
from typing import Any, Literal

Standing = Literal["covered", "in_review", "added", "deleted", "left_out"]
Written = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Topic:
    """A question in all its wordings."""

    questions: list[str]
    """The commonest wording, after the earlier turns that it needs."""
    asked: int
    liked: int
    disliked: int
    standing: Standing
    probe_id: str | None = None


@dataclass
class Offer:
    """That a probe was once written. Its parts are hashes, so that it can be stored beside the probes."""

    probe_id: str
    questions: set[str]
    draft: str = ""
    """Of the draft as it was written, to tell whether it has been edited."""


@dataclass
class Harvest:
    conversations: int
    questions: int
    courtesies: int
    unplayable: int
    topics: list[Topic]
    """The commonest first."""
    added: list[Written] = field(default_factory=list)
    redrafted: list[Written] = field(default_factory=list)
    """Today's probes for the file's drafts that nobody has touched."""

    def asked(self, standing: Standing) -> int:
        return sum(topic.asked for topic in self.topics if topic.standing == standing)


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
