"""Give a reply another text, and keep the rest of it in step."""

from collections.abc import Iterable

from rapidfuzz import fuzz
from rapidfuzz.distance import Postfix, Prefix

from chatproof.model.reply import Reply, says_something
from chatproof.validators.prose.text import Span

Edit = tuple[Span, str]

_STILL_THE_SAME_REPLY = 60
_CONTEXT = 12


def edited(text: str, edits: Iterable[Edit]) -> str:
    """The spans must not overlap."""
    for (start, end), new in sorted(set(edits), reverse=True):
        text = text[:start] + new + text[end:]
    return text


def with_text(reply: Reply, text: str) -> Reply:
    """A link or a card stays while its text does. One that stands beside the text stays through a small edit."""
    is_edit = says_something(text) and fuzz.ratio(reply.text[:2000], text[:2000]) >= _STILL_THE_SAME_REPLY

    def stays(*parts: str) -> bool:
        shown = [part for part in parts if part and part in reply.text]
        return all(part in text for part in shown) if shown else is_edit

    bubbles = text.split("\n\n") if len(reply.bubbles) > 1 else [text]
    changes = {
        "outcome": "answered" if says_something(text) else "empty",
        "finished_because": reply.finished_because if says_something(text) else "",
        "text": text,
        "raw": _raw(reply, text) if is_edit else text,
        "bubbles": [bubble for bubble in bubbles if bubble.strip()],
        "links": [link for link in reply.links if stays(link.text)],
        "cards": [card for card in reply.cards if stays(card.title, card.text)],
        "buttons": reply.buttons if is_edit else [],
    }
    return Reply.model_validate(dict(reply) | changes)


def _raw(reply: Reply, text: str) -> str:
    """The same edit where its place can be found, since a team's own check may need the markup."""
    head = Prefix.similarity(reply.text, text)
    tail = Postfix.similarity(reply.text[head:], text[head:])
    for before, after in ((_CONTEXT, _CONTEXT), (_CONTEXT, 0), (0, _CONTEXT)):
        start, kept = max(head - before, 0), max(tail - after, 0)
        old, new = (one[start : len(one) - kept] for one in (reply.text, text))
        if old and reply.raw.count(old) == 1:
            return reply.raw.replace(old, new)
    return text
