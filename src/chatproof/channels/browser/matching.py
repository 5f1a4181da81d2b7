"""Find which field of which response holds the text on the screen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from chatproof.channels.browser.looks import SPEAKER, Passage, joined
from chatproof.channels.browser.payloads import Strand
from chatproof.channels.browser.traffic import Route
from chatproof.channels.browser.wording import gist, words_of

_LONGEST_LABEL = 32


@dataclass(frozen=True)
class Match:
    route: Route
    strand: Strand
    texts: dict[int, str]
    """The passages that it holds, each cut to what it holds of them."""

    @property
    def length(self) -> int:
        return sum(len(gist(text)) or 1 for text in self.texts.values())


def best_match(routes: Sequence[Route], passages: Sequence[Passage]) -> Match | None:
    """The one that holds the most. A response to the question goes before the page's other traffic."""
    keys = {gist(text) or text for one in passages for text in _versions(one)}
    matches = [
        Match(route, strand, texts)
        for route in routes
        for strand in route.payload().strands
        if strand.may_be_speech and _may_hold(strand, keys) and (texts := placed(strand, passages))
    ]
    matches = [match for match in matches if not _is_chance(match)]

    def rank(match: Match) -> tuple[bool, float, int]:
        is_asked = match.route.carries_question and match.strand.is_exact
        # The whole body holds the names and labels as well, and a list of sources may quote the reply.
        return is_asked, match.length * (1 if match.strand.is_exact else 0.5), -len(match.strand.gist)

    return max(matches, key=rank, default=None)


def _may_hold(strand: Strand, keys: set[str]) -> bool:
    return any(key in strand.gist or key in strand.text for key in keys) or "[" in strand.text or "<" in strand.text


def _is_chance(match: Match) -> bool:
    """A few letters are in any long text, and a few digits in any id."""
    if match.length >= 12 or match.strand.gist.startswith("".join(map(gist, match.texts.values()))):
        return False
    if match.strand.is_exact:
        return not any(gist(value) == gist(text) for text in match.texts.values() for value in match.strand.values)
    words = set(words_of(match.strand.text))
    return not all(word in words for text in match.texts.values() for word in words_of(text))


def placed(strand: Strand, passages: Sequence[Passage], asides: Sequence[Passage] = ()) -> dict[int, str]:
    """Each takes its own stretch, in order, so that a name is not found again in "Hello, I am Ava"."""
    attempts = []
    for whole in dict.fromkeys([strand.rendered_gist, strand.gist]):
        spans: dict[int, tuple[int, int]] = {}
        texts: dict[int, str] = {}
        longest_first = sorted(passages, key=lambda one: (len(one.gist), one.index), reverse=True)
        for one in [*longest_first, *asides]:
            low = max((end for index, (_, end) in spans.items() if index < one.index), default=0)
            high = min((start for index, (start, _) in spans.items() if index > one.index), default=len(whole))
            for text in _versions(one):
                start = whole.rfind(key := gist(text), *((low, high) if strand.is_exact else ()))
                if start >= 0 and (key or text in strand.text):
                    texts[one.index] = text
                    spans |= {one.index: (start, start + len(key))} if key else {}
                    break
        attempts.append(texts)
    return max(attempts, key=lambda texts: sum(len(texts.get(one.index, "")) for one in passages))


def _versions(passage: Passage) -> Iterator[str]:
    """The whole, and then less and less of what may be a name before it or a time after it."""
    runs = passage.runs
    cuts = sorted(((start, end) for start in range(4) for end in range(4) if start + end < len(runs)), key=sum)
    for start, end in cuts:
        kept, dropped = list(runs[start : len(runs) - end]), [*runs[:start], *runs[len(runs) - end :]]
        if any(len(run.text) > _LONGEST_LABEL for run in dropped) or (dropped and all(run.mark for run in kept)):
            continue
        while start and len(kept) > 1 and not gist(kept[0].text):
            kept.pop(0)
        while end and len(kept) > 1 and kept[-1].text in ("·", "•", "|", "-", "–", "—"):
            kept.pop()
        text = joined(kept).lstrip(":： ") if start else joined(kept)
        if gist(text) or not dropped:
            yield text
    if (rest := SPEAKER.sub("", passage.text)) != passage.text and gist(rest):
        yield rest
