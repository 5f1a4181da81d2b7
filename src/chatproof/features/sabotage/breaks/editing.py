"""Give a reply another text, and keep the rest of it in step.

A check on a link, a button or the markup must not seem to catch a break only because that was lost on the way.
"""

from collections.abc import Iterable, Sequence
from itertools import islice

from rapidfuzz.distance import LCSseq, Postfix, Prefix

from chatproof.model.reply import Link, Reply
from chatproof.text.folding import Span
from chatproof.text.placeholders import says_something

Edit = tuple[Span, str]
"""A place in a reply's text, and what replaces it."""
Made = list[Reply] | str
"""The wrong replies of one kind of break, or why it is not counted. With [], it does not apply and is not listed."""

_MOST_CANDIDATES = 3
_MOST_ALIGNED = 20_000


def with_text(reply: Reply, text: str) -> Reply:
    """Returns the reply with another text altogether, and without its links, cards, buttons and form."""
    changes = {
        "outcome": "answered" if says_something(text) else "empty",
        "finished_because": reply.finished_because if says_something(text) else "",
        "text": text,
        "raw": text,
        "bubbles": [bubble for bubble in (text.split("\n\n") if len(reply.bubbles) > 1 else [text]) if bubble.strip()],
    }
    return Reply.model_validate(dict(reply) | changes | {"links": [], "cards": [], "buttons": [], "form": []})


def edited_replies(right: Reply, candidates: Iterable[list[Edit]]) -> list[Reply]:
    """Returns the replies that the first few sets of edits make, each text once."""
    replies = (reply for edits in candidates if (reply := with_edits(right, edits)).text != right.text)
    return list({reply.text: reply for reply in islice(replies, _MOST_CANDIDATES)}.values())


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

    bubbles = _carried_over(edits, reply.text, "\0".join(reply.bubbles)).split("\0") if reply.bubbles else []
    cards = [one.model_copy(update={"title": follow(one.title), "text": follow(one.text)}) for one in reply.cards]
    changes = {
        "raw": _carried_over(edits, reply.text, reply.raw) if reply.raw else "",
        "bubbles": [bubble for bubble in bubbles if bubble.strip()] or broken.bubbles,
        "links": [link(one) for one in reply.links if follow(one.text) or not one.text],
        "cards": [new for old, new in zip(reply.cards, cards, strict=True) if new.title or not old.title],
        "buttons": reply.buttons,
        "form": reply.form,
    }
    return broken.model_copy(update=changes)


def _edited(text: str, edits: Iterable[Edit]) -> str:
    """Applies edits whose spans do not overlap."""
    for (start, end), new in sorted(set(edits), reverse=True):
        text = text[:start] + new + text[end:]
    return text


def _carried_over(edits: Sequence[Edit], text: str, other: str) -> str:
    """Makes the edits of a text in another form of it, such as its markup, each at the matching place."""
    alignment = LCSseq.editops(text[:_MOST_ALIGNED], other[:_MOST_ALIGNED])
    blocks = [block for block in alignment.as_matching_blocks() if block.size]

    def after(at: int) -> int:
        """Returns the place in the other form that follows what stands before `at` in the text."""
        before = [block for block in blocks if block.a < at]
        return before[-1].b + min(at - before[-1].a, before[-1].size) if before else 0

    def moved(edit: Edit) -> Edit:
        """Only what differs is replaced, so that the markup within the rest stays."""
        (start, end), new = edit
        head = Prefix.similarity(text[start:end], new)
        tail = Postfix.similarity(text[start + head : end], new[head:])
        start, end = start + head, end - tail
        return (min(max(after(start + 1) - 1, after(start)), after(end)), after(end)), new[head : len(new) - tail]

    return _edited(other, map(moved, edits))
