"""Hold a reply while it arrives: the pieces of its text, and whether its end is due or has come."""

from dataclasses import dataclass, field
from itertools import pairwise

from chatproof.wire.reasoning import without_reasoning
from chatproof.wire.stop_reasons import meaning_of

# A second piece that starts with a shorter first one may do so by chance, as "10" does after "1".
_SHORTEST_REPEAT = 12


@dataclass(eq=False)
class StreamedText:
    """The text at one path of one kind of event. `messages` has the pieces of each message."""

    kind: str
    path: str
    is_closing: bool
    """Whether it began in an event that ends a message."""
    messages: list[list[str]] = field(default_factory=list)
    first_text_at: float | None = None
    is_open: bool = False

    def add(self, piece: str, at: float) -> None:
        if not self.is_open:
            self.messages.append([])
        self.is_open = True
        if piece:
            self.messages[-1].append(piece)
        if self.first_text_at is None and piece.strip():
            self.first_text_at = at

    def update(self, message: str, at: float) -> None:
        """Takes a message so far, in place of the pieces or the earlier versions that it repeats."""
        known = ["".join(pieces).strip() for pieces in self.messages]
        if known and message.strip().startswith(known[-1]):
            self.messages.pop()
        elif message.strip() in known:
            return
        self.is_open = False
        self.add(message, at)

    def clear(self) -> None:
        self.messages, self.is_open = [], False

    def texts(self, pieces: str) -> list[str]:
        """Returns the messages without their reasoning. `pieces` is "append", "replace" or "auto"."""
        joined = []
        for message in self.messages:
            is_replaced = pieces == "replace" or (pieces == "auto" and repeats(message))
            joined.append(without_reasoning("".join(message[-1:] if is_replaced else message)))
        # A server may cut between the two halves of an emoji.
        return [text.encode("utf-16", "surrogatepass").decode("utf-16", "replace") for text in joined if text.strip()]


@dataclass
class ReplyProgress:
    """How far a reply has got: whether its end is promised or has come, and why the model stopped."""

    ended_at: float | None = None
    """The time of the mark that ends the reply, unless more has come since."""
    is_started: bool = False
    """A known protocol has announced the reply, and so owes its own mark of the end."""
    is_end_promised: bool = False
    is_end_likely: bool = False
    """A home-made protocol has announced a start, which nearly always has an end to go with it."""
    is_end_implied: bool = False
    """A known protocol's event has shown that more than the bare text is passed on, and so the end would be too."""
    is_reason_promised: bool = False
    abnormal_reason: str = ""
    """A reason for stopping that is neither a normal end nor a call of a tool. No later one makes up for it."""
    awaits_a_tool: bool = False
    """The model has called a tool, and has not spoken since."""
    is_tool_running: bool = False
    """That call has had no output yet."""
    pieces: int = 0
    has_a_reason: bool = False
    has_stopped_for_a_tool: bool = False

    def note_promise(self, *, is_firm: bool) -> None:
        """Notes that more will come, which undoes an end that was marked before."""
        self.is_end_promised |= is_firm
        self.is_end_likely, self.ended_at = True, None

    def note_end(self, at: float) -> None:
        self.ended_at = at if self.ended_at is None else self.ended_at

    def note_text(self, text: str, *, is_new: bool) -> None:
        """Notes a piece of text. One that only repeats the reply does not open it again."""
        if text.strip():
            self.awaits_a_tool = self.is_tool_running = self.has_stopped_for_a_tool = False
            self.pieces += is_new or not self.pieces
            self.ended_at = None if is_new else self.ended_at

    def note_reason(self, reason: str | None) -> None:
        if not reason:
            return
        meaning, self.has_a_reason = meaning_of(reason), True
        if meaning == "tool":
            self.awaits_a_tool = self.has_stopped_for_a_tool = True
        elif meaning == "normal":  # some providers give it for a call of a tool too
            self.awaits_a_tool, self.has_stopped_for_a_tool = self.is_tool_running, False
        elif not self.abnormal_reason or meaning_of(self.abnormal_reason) == "unknown":
            self.abnormal_reason = reason


def repeats(message: list[str]) -> bool:
    """Tells whether the last piece is the whole text: each is all of it so far, or the last sums the others up."""
    if len(message) < 2:
        return False
    *earlier, last = message
    if not all(later.startswith(one) for one, later in pairwise(message)):
        return len(earlier) > 1 and last.split() == "".join(earlier).split()
    has_grown_long = len(last) >= _SHORTEST_REPEAT and last != earlier[0]
    return len(earlier[0]) >= _SHORTEST_REPEAT or len(set(message)) > 2 or has_grown_long
