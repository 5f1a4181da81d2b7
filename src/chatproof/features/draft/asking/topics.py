"""Make a question clear to a bot that does not see the heading above it."""

from collections.abc import Iterator
from itertools import islice

import regex

from chatproof.features.draft.reading.content import Content
from chatproof.features.draft.reading.questions import Entry
from chatproof.text.words import absent, content_words

_MOST_WORDS = 5
# A heading of only these tells what kind of page it is, and not what it is about.
NO_TOPIC = (
    "help centre center support faq faqs frequently asked question answer common general popular quick top other more "
    "information info detail overview home welcome price pricing cost fee rate plan compare comparison list table "
    "opening open hour time contact visit find glance key fact summary miscellaneous good know häufige fragen hilfe"
)
_NO_LABEL = regex.compile(
    r"(?i)[,.!?:]|^(?:after|before|if|when)\b|\b(?:you|we|us|is|are|for every\w*|how|what|why|that)\b"
)
_NUMBERING = regex.compile(r"^[^\pL\pN]*(?:\d+(?:\.\d+)*\.? (?=\p{Lu}))?|[^\pL\pN)]+$")
# A word that points to something else. The "it" of "How long does it take to get a refund?" does not.
_POINTS_AWAY = regex.compile(
    r"""\b(?:it(?!\ (?:\w+\ ){1,2}(?:to|if|for|that|before|until)\ .*\b(?:a|an|the|my|your|I|\w+s)\b)|its|they|them|this
        |these|those|(?:that|one)(?=\?|\ (?:in|on|at|for|to|from)\b))\b""",
    regex.IGNORECASE | regex.VERBOSE,
)
_NAMES_A_THING = regex.compile(r"\b(?i:the|an?|my|your|our) \w|\w \p{Lu}\w|\w{3}s\b(?<!oes)")
# A question of only these says nothing without its heading.
_EMPTY_WORDS = (
    "long many often soon need cost pay take work happen next include use apply book limit else charge fee whole thing"
)
_ASKS = regex.compile(
    r"""(?:^|[.,;:!–—-]\ |\()(?:(?:and|but|so|in|on|at|for|to|from|by|with|until)\ )?
    (?:wh(?:at|en|ere|ich|o|ose|y)|how|am|is|are|was|were|do|does|did|can|could|will|would|should|must|may|have|has)\b""",
    regex.IGNORECASE | regex.VERBOSE,
)
# The site asks this of its visitor, or a writer of the reader.
_TO_THE_READER = regex.compile(
    r"(?:.*[.!] )?(?:did you (?:know|find)|was this|is this (?:page|article)"
    r"|(?:do|would) you (?:still )?(?:need|want|like)"
    r"|are you (?:ready|looking|an? )|what(?:'s| is) (?:next|new)|why (?:choose|not)|how can we|what about)\b",
    regex.IGNORECASE,
)


def on_its_own(entry: Entry, page: Content) -> str | None:
    """Returns a page's question as a visitor could send it, or None if it is not one that a visitor asks."""
    question = entry.question
    if page.is_english and (not _ASKS.search(question) or _TO_THE_READER.match(question)):
        return None
    words = absent(content_words(question), _EMPTY_WORDS)
    if not page.is_english:
        above = next(page.headings_above(entry.at), "")
        return f"{above.rstrip('?:')}: {question}" if len(words) < 2 and names_a_topic(above) else question
    pointer = _POINTS_AWAY.search(question)
    is_clear = words and not (pointer and not _NAMES_A_THING.search(question, 0, pointer.start()))
    if is_clear and (len(words) > 1 or not regex.search(r"(?i)\bthe\b|^how (?:early|late)", question)):
        return question
    if (asked := with_topic(question, page, entry.at)) != question or is_clear:
        return asked
    # Under an article's title it is a follow-up to that.
    title = next(page.headings_above(entry.at), "")
    is_asked = _ASKS.match(title) and title.endswith("?") and not _TO_THE_READER.match(title)
    return f"{title} {question}" if is_asked else None


def with_topic(question: str, page: Content, at: int) -> str:
    """Puts before the question the nearest heading above this place that names a topic, unless it has those words."""
    # "What is the price for Cats?" is under the heading "Cats", which is under the one that it needs.
    is_thin = len(absent(content_words(question), NO_TOPIC)) < 2
    topics = islice(_topics_above(page, at), 1 + is_thin)
    if not (topic := next((one for one in topics if absent(content_words(one), question, NO_TOPIC)), None)):
        return question
    return f"{topic[0].upper()}{topic[1:]}: {question}"


def _topics_above(page: Content, at: int) -> Iterator[str]:
    """Yields the headings above this line that name a thing or a place, the nearest first and the page's name last."""
    for heading in [*page.headings_above(at), *([page.name] if page.name != page.title else [])]:
        label = _NUMBERING.sub("", regex.sub(r"\(.*?\)|\bFAQs?\b", "", heading))
        is_a_label = len(label.split()) <= _MOST_WORDS and not (_NO_LABEL.search(label) or "?" in heading)
        if is_a_label and names_a_topic(label):
            yield regex.sub(r"(?i)^our | (?:information|info|details|questions)$", "", label)


def names_a_topic(text: str) -> bool:
    return bool(absent(content_words(text), NO_TOPIC))
