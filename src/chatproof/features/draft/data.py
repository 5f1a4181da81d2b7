"""What the steps of a draft hand to each other."""

from dataclasses import dataclass, field
from typing import Literal

from chatproof.console.probe_file.data import ProbeData


@dataclass(frozen=True)
class Page:
    """A web page as its scripts drew it, or a document. `address` is its URL, or the file's name."""

    address: str
    title: str
    html: str


@dataclass(frozen=True)
class Crawl:
    """The pages that were read, help pages first, and by address why each of the others was not.

    `warnings` tells of what concerns more than one page, such as a limit that was reached.
    """

    pages: list[Page]
    unread: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Finding:
    """A question for one probe. `passage` is the page's text that answers it, and is empty if none does.

    `checks` are probe keys, such as `must_have`. A follow-up is asked in one conversation, `after` another finding.
    """

    kind: Literal["asked", "fact", "written", "follow_up", "unanswerable"]
    question: str
    passage: str
    checks: ProbeData
    phrasings: tuple[str, ...] = ()
    after: "Finding | None" = None
