"""Join the pieces of a reply, and tell them from the other texts that come with them."""

from dataclasses import dataclass, field
from itertools import pairwise

from chatproof.wire.conventions import VAGUE_PATHS, is_start
from chatproof.wire.reasoning import without_reasoning

# A second piece that starts with a shorter first one may do so by chance, as "10" does after "1".
_NO_CHANCE = 12


@dataclass
class Field:
    """The texts at one path of one kind of event. `messages` has the pieces of each."""

    kind: str
    path: str
    is_closing: bool
    """It began in an event that ends a message."""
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
        """Returns the messages without their reasoning."""
        joined = (without_reasoning(_joined(message, pieces)) for message in self.messages)
        # A server may cut between the two halves of an emoji.
        return [text.encode("utf-16", "surrogatepass").decode("utf-16", "replace") for text in joined if text.strip()]

    def is_taken_to_repeat(self) -> bool:
        return any(map(_repeats, self.messages))


def candidates(fields: list[Field], question: str, pieces: str) -> list[Field]:
    """Returns the field that holds the reply, followed by any whose other text could as well be it."""
    said = {id(one): " ".join("".join(one.texts(pieces)).split()) for one in fields}
    rivals = [one for one in fields if said[id(one)]] or fields[:1]
    rivals = [one for one in rivals if said[id(one)] != " ".join(question.split())] or rivals
    rivals = [one for one in rivals if not (one.is_closing and one.path.lower() in VAGUE_PATHS)] or rivals
    # The event that starts a stream may bring its first piece ahead.
    later = [said[id(one)] for one in rivals if not is_start(one.kind)]
    rivals = [one for one in rivals if not (is_start(one.kind) and any(x.startswith(said[id(one)]) for x in later))]
    return [*rivals[:1], *(one for one in rivals if said[id(one)] != said[id(rivals[0])])]


def _joined(message: list[str], pieces: str) -> str:
    is_replaced = pieces == "replace" or (pieces == "auto" and _repeats(message))
    return "".join(message[-1:] if is_replaced else message)


def _repeats(message: list[str]) -> bool:
    """Whether the last piece is the whole text: each is all of it so far, or the last one sums the others up."""
    if len(message) < 2:
        return False
    *earlier, last = message
    if not all(later.startswith(one) for one, later in pairwise(message)):
        return len(earlier) > 1 and last.split() == "".join(earlier).split()
    return len(earlier[0]) >= _NO_CHANCE or len(set(message)) > 2 or (len(last) >= _NO_CHANCE and last != earlier[0])
