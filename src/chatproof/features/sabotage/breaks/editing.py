"""Give a reply another text, and keep the rest of it in step.

A check on a link, a button or the markup must not seem to catch a break only because that was lost on the way.
"""

from collections.abc import Iterable, Sequence

from rapidfuzz.distance import LCSseq, Postfix, Prefix

from chatproof.model.reply import Card, Link, Reply
from chatproof.text.folding import Span
from chatproof.text.placeholders import says_something

Edit = tuple[Span, str]
"""A place in a reply's text, and what replaces it."""

_MOST_ALIGNED = 20_000


def with_text(reply: Reply, text: str) -> Reply:
    """Returns the reply with another text altogether, and without its links, cards and buttons."""
    changes = {
        "outcome": "answered" if says_something(text) else "empty",
        "finished_because": reply.finished_because if says_something(text) else "",
        "text": text,
        "raw": text,
        "bubbles": [bubble for bubble in (text.split("\n\n") if len(reply.bubbles) > 1 else [text]) if bubble.strip()],
    }
    return Reply.model_validate(dict(reply) | changes | {"links": [], "cards": [], "buttons": []})


def with_edits(reply: Reply, edits: Sequence[Edit]) -> Reply:
    """Returns the reply with these edits. A bubble, link or card goes only if all of its text does."""
    broken = with_text(reply, _edited(reply.text, edits))

    def follow(part: str) -> str:
        if part in broken.text or (start := reply.text.find(part)) < 0:
            return part
        end = start + len(part)
        inside = [
            ((max(low, start) - start, min(high, end) - start), new if low >= start else "")
            for (low, high), new in edits
            if low < end and high > start
        ]
        return _edited(part, inside)

    def link(old: Link) -> Link:
        text = follow(old.text)
        is_an_address = "." in old.text and " " not in old.text
        return Link(text=text, url=old.url.replace(old.text, text) if is_an_address else old.url)

    def card(old: Card) -> Card:
        return old.model_copy(update={"title": follow(old.title), "text": follow(old.text)})

    changes = {
        "raw": _raw(reply, edits) if reply.raw else "",
        "bubbles": _bubbles(reply, edits) or broken.bubbles,
        "links": [link(one) for one in reply.links if follow(one.text) or not one.text],
        "cards": [card(one) for one in reply.cards if follow(one.title) or not one.title],
        "buttons": reply.buttons,
    }
    return broken.model_copy(update=changes)


def _edited(text: str, edits: Iterable[Edit]) -> str:
    """Applies edits whose spans do not overlap."""
    for (start, end), new in sorted(set(edits), reverse=True):
        text = text[:start] + new + text[end:]
    return text


def _bubbles(reply: Reply, edits: Sequence[Edit]) -> list[str]:
    """Returns the edited bubbles, or none if they are not the parts of the reply's text."""
    found, end = [], 0
    for bubble in reply.bubbles:
        if (start := reply.text.find(bubble, end)) < 0:
            return []
        end = start + len(bubble)
        inside = [
            ((max(low - start, 0), high - start), new) for (low, high), new in edits if low <= end and high > start
        ]
        found.append(_edited(bubble, inside))
    return [bubble for bubble in found if bubble.strip()]


def _raw(reply: Reply, edits: Sequence[Edit]) -> str:
    """Returns the markup with each edit made at the place that matches its place in the text."""
    text, raw = reply.text[:_MOST_ALIGNED], reply.raw[:_MOST_ALIGNED]
    blocks = [block for block in LCSseq.editops(text, raw).as_matching_blocks() if block.size]

    def after(at: int) -> int:
        """Returns the place in the markup that follows what stands before `at` in the text."""
        before = [block for block in blocks if block.a < at]
        return before[-1].b + min(at - before[-1].a, before[-1].size) if before else 0

    def place(start: int, end: int) -> Span:
        return min(max(after(start + 1) - 1, after(start)), after(end)), after(end)

    return _edited(reply.raw, [(place(*span), new) for span, new in (_narrowed(reply.text, one) for one in edits)])


def _narrowed(text: str, edit: Edit) -> Edit:
    """Shrinks an edit to what differs, so that the markup within the rest stays."""
    (start, end), new = edit
    head = Prefix.similarity(text[start:end], new)
    tail = Postfix.similarity(text[start + head : end], new[head:])
    return (start + head, end - tail), new[head : len(new) - tail]
