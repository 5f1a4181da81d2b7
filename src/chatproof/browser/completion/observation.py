"""What is known of a turn at one moment. It is plain data, so a turn can be recorded and decided again."""

from dataclasses import dataclass
from typing import Literal

from chatproof.browser.reading.page_snapshot import BusySignKind
from chatproof.browser.traffic.text_fields import Closing
from chatproof.model.reply import Outcome

Ending = tuple[Outcome, str]
# These last for a whole turn. Dots may go at the first word, and come back between two messages.
OF_THE_COMPOSER = ("stop", "composer", "button")


@dataclass(frozen=True)
class ShownSign:
    """A sign of work, such as typing dots, that came up with the question and still shows."""

    kind: BusySignKind
    name: str = ""
    moves: bool = False
    """It is animated, or says in words or dots that work goes on."""
    went_before: bool = False
    """In an earlier turn, it went when the reply was over."""


@dataclass(frozen=True)
class OpenRequest:
    """A request of the turn that has not ended."""

    path: str
    role: Literal["reply", "beside", "later"] = "reply"
    """"beside" has the question, and the reply came another way. "later" began after the question, and lacks it."""
    carries_question: bool = True
    is_stream: bool = False


@dataclass(frozen=True)
class Observation:
    """The rules' only input. An `Ending` in it is a finding: they decide whether and when it counts.

    Times are in seconds.
    """

    elapsed_s: float
    quiet_s: float
    timeout_s: float
    timeout_name: str = "chat.replyTimeout"
    still_s: float = 0
    """The time since the text, a sign or a request of the turn last changed."""
    was_sent: bool = True

    # The screen
    characters: int = 0
    """The length of the reply so far, and 0 while it says nothing."""
    last_text_s: float = 0
    signs: tuple[ShownSign, ...] = ()
    """The signs of work that show now."""
    signs_gone: tuple[BusySignKind, ...] = ()
    """The signs that stayed until the last word, and then went."""
    status_line: str | None = None
    asks_for_a_moment: bool = False
    has_buttons: bool = False
    continue_label: str | None = None
    """The label of the button below a reply that stops in mid-sentence."""

    # The wire
    requests: tuple[OpenRequest, ...] = ()
    has_open_route: bool = False
    """Any request or socket of the page is open."""
    has_request_ended: bool = False
    """The request that brought the reply has ended."""
    has_unread_request_ended: bool = False
    """A request that cannot be read has ended, and it lasted as long as the text came."""
    end_mark: Closing = None
    end_mark_due: Literal["promised", "usual"] | None = None
    is_more_announced: bool = False
    request_ends_with_reply: bool | None = None
    """Whether the request ended with the reply in the last turn."""

    # The screen against the wire
    is_on_the_wire: bool = False
    is_all_shown: bool = False
    missing: str = ""
    is_withdrawn: bool = False
    stray_text: Ending | None = None
    """The text came in no response."""

    fault: Ending | None = None
    misread: Ending | None = None
    unmarked_end: Ending | None = None
    why_no_text: Ending | None = None

    @property
    def is_overdue(self) -> bool:
        return self.elapsed_s >= self.timeout_s

    @property
    def has_wire_ended(self) -> bool:
        return self.has_request_ended or self.end_mark == "turn"

    @property
    def is_released(self) -> bool:
        """Whether the composer was blocked until the last word, and is free again."""
        return any(kind in OF_THE_COMPOSER for kind in self.signs_gone)

    @property
    def is_over(self) -> bool:
        return self.has_wire_ended or self.is_released

    def is_still_for(self, quiet_times: float) -> bool:
        return self.still_s >= quiet_times * self.quiet_s
