"""Find which field of which response holds the text on the screen."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz.fuzz import partial_ratio_alignment

from chatproof.browser.reading.comparison import gist, words_of
from chatproof.browser.reading.page_snapshot import TextRun
from chatproof.browser.reading.style_filter import SPEAKER, Passage, joined, without_edge_labels
from chatproof.browser.traffic.exchange import Route
from chatproof.browser.traffic.text_fields import TextField

_LONGEST_LABEL = 32
# Fewer are found by chance.
FEWEST_LETTERS = 12
_NEARBY = 120
_ALIKE_PERCENT = 80


@dataclass(frozen=True)
class FieldMatch:
    """A field of a response, with the passages on the screen that were found in it."""

    route: Route
    text_field: TextField
    texts: dict[int, str]
    """The passages that it holds, each cut to what it holds of them."""

    @property
    def length(self) -> int:
        return sum(len(gist(text)) or 1 for text in self.texts.values())


def best_match(routes: Sequence[Route], passages: Sequence[Passage]) -> FieldMatch | None:
    """Find the field that holds most of the passages. A response to the question goes before other traffic."""
    if not passages:
        return None
    matches = [
        FieldMatch(route, text_field, texts)
        for route in routes
        for text_field in route.payload().text_fields
        if text_field.may_be_speech and _may_hold(text_field, passages) and (texts := placed(text_field, passages))
    ]
    matches = [match for match in matches if not _is_chance(match)]

    def rank(match: FieldMatch) -> tuple[bool, float, int]:
        is_asked = match.route.carries_question and match.text_field.is_exact
        # The whole body holds the names and labels as well, and a list of sources may quote the reply.
        return is_asked, match.length * (1 if match.text_field.is_exact else 0.5), -len(match.text_field.gist)

    return max(matches, key=rank, default=None)


def placed(text_field: TextField, passages: Sequence[Passage], asides: Sequence[Passage] = ()) -> dict[int, str]:
    """Give each passage its own stretch of the field, in order, so that a name is not found in "Hello, I am Ava"."""
    attempts = []
    for whole in dict.fromkeys([text_field.rendered_gist, text_field.gist]):
        spans: list[tuple[int, int, int]] = []  # in the order of the passages: each one's index, start and end
        texts: dict[int, str] = {}
        longest_first = sorted(passages, key=lambda one: (len(one.gist), one.index), reverse=True)
        for one in [*longest_first, *asides]:
            place = bisect(spans, (one.index,))
            low, high = spans[place - 1][2] if place else 0, spans[place][1] if place < len(spans) else len(whole)
            low, high = (low, high) if text_field.is_exact else (0, len(whole))
            if not one.gist and one.text in text_field.text:
                texts[one.index] = one.text
            elif found := _find(one, whole[low:high], is_loose=text_field.is_exact and one not in asides):
                texts[one.index] = found[0]
                spans.insert(place, (one.index, low + found[1], low + found[2]))
        attempts.append(texts)
    return max(attempts, key=lambda texts: sum(len(texts.get(one.index, "")) for one in passages))


def _may_hold(text_field: TextField, passages: Sequence[Passage]) -> bool:
    """Rule a field out cheaply, as a response may have hundreds."""
    return any(_shares_words(one.text, text_field.gist, 0.3) or one.text in text_field.text for one in passages)


def _shares_words(text: str, whole: str, share: float) -> bool:
    words = words_of(text[:400])
    return sum(word in whole for word in words) > share * len(words)


def _is_chance(match: FieldMatch) -> bool:
    """Tell whether the match may be by chance: a few letters are in any long text, and a few digits in any id."""
    if match.length >= FEWEST_LETTERS or match.text_field.gist.startswith("".join(map(gist, match.texts.values()))):
        return False
    if match.text_field.is_exact:
        return not any(gist(value) == gist(text) for text in match.texts.values() for value in match.text_field.values)
    words = set(words_of(match.text_field.text))
    return not all(word in words for text in match.texts.values() for word in words_of(text))


def _find(passage: Passage, whole: str, *, is_loose: bool) -> tuple[str, int, int] | None:
    for text, before, after in _versions(passage):
        start = whole.rfind(key := gist(text))
        end = start + len(key)
        is_cut = _is_in(before, whole[max(start - _NEARBY, 0) : start]) or _is_in(after, whole[end : end + _NEARBY])
        if key and start >= 0 and not is_cut:
            return text, start, end
    # A citation or a link is drawn as something else.
    key = gist(text := without_edge_labels(passage))
    may_fit = FEWEST_LETTERS <= len(key) <= len(whole) * 1.3 and len(whole) < 50_000
    if is_loose and may_fit and _shares_words(text, whole, 0.7):
        found = partial_ratio_alignment(key, whole, score_cutoff=_ALIKE_PERCENT)
        return (text, found.dest_start, found.dest_end) if found else None
    return None


def _is_in(dropped: Sequence[TextRun], nearby: str) -> bool:
    """Tell whether the server sent the dropped text too. Then it is a part of the sentence, and no label."""
    return any(len(key := gist(run.text)) > 1 and key in nearby for run in dropped if not run.mark)


def _versions(passage: Passage) -> Iterator[tuple[str, Sequence[TextRun], Sequence[TextRun]]]:
    """Yield the whole passage, and then without more and more of what may be a name before it or a time after it."""
    runs = passage.runs
    cuts = sorted(((start, end) for start in range(4) for end in range(4) if start + end < len(runs)), key=sum)
    for start, end in cuts:
        before, kept, after = runs[:start], list(runs[start : len(runs) - end]), runs[len(runs) - end :]
        dropped = [*before, *after]
        is_no_label = any(len(run.text) > _LONGEST_LABEL for run in dropped) or any(run.is_markup for run in after)
        if is_no_label or (dropped and all(run.mark for run in kept)):
            continue
        while start and len(kept) > 1 and not gist(kept[0].text):
            kept.pop(0)
        while end and len(kept) > 1 and kept[-1].text in ("·", "•", "|", "-", "–", "—"):
            kept.pop()
        yield joined(kept).lstrip(":： ") if start else joined(kept), before, after
    if not passage.line.is_code and (rest := SPEAKER.sub("", passage.text)) != passage.text:
        yield rest, [runs[0].model_copy(update={"text": passage.text.removesuffix(rest)})], []
