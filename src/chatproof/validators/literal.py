"""Text that must be there to the letter. A near miss fails, and shows what differs."""

from functools import partial

import regex
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from chatproof.model.result import CheckResult
from chatproof.text.folding import Folded, Span, fold, quote

_WORTH_SHOWING = 0.6


def check_literal(text: Folded, wanted: str, name: str) -> CheckResult:
    """Returns a result with this name, which passes if the text has the wanted one."""
    result = partial(CheckResult, name=name, subject=wanted)
    if spans := text.find(wanted, match_case=True):
        reason = f"found {quote(wanted)}"
        return result(verdict="passed", code="found", reason=reason, highlights=text.highlights(spans, "wanted"))
    likeness, span = nearest(text, wanted)
    if likeness < _WORTH_SHOWING:
        return result(verdict="failed", code="missing", reason=f"{quote(wanted)} is missing")
    reason = f"the wording differs, [-expected-] {{+found+}}: {_diff(fold(wanted), text.text[slice(*span)])}"
    highlights = text.highlights([span], "forbidden")
    return result(verdict="failed", code="reworded", reason=reason, score=round(likeness, 2), highlights=highlights)


def nearest(text: Folded, wanted: str) -> tuple[float, Span]:
    """Finds the stretch of the text that is most like the wanted one. Returns how like, from 0 to 1, and where."""
    wanted = " ".join(fold(wanted).split())
    start, end = 0, len(text.text)
    if len(text.text) > len(wanted) and (alignment := fuzz.partial_ratio_alignment(wanted, text.text)):
        start, end = alignment.dest_start, alignment.dest_end
    # The alignment has the length of the wanted text, and so cuts words: try the word ends around it.
    edges = [match.span() for match in regex.finditer(r"\S+", text.text)]
    starts = sorted((left for left, _ in edges), key=lambda left: abs(left - start))[:5]
    ends = sorted((right for _, right in edges), key=lambda right: abs(right - end))[:5]
    spans = [(left, right) for left in starts for right in ends if left < right]
    if len(edges) < 5 and text.text[start:end] != wanted:  # a script without spaces
        spans.append((start, end))
    return max(((fuzz.ratio(wanted, text.text[slice(*span)]) / 100, span) for span in spans), default=(0, (0, 0)))


def _diff(wanted: str, seen: str) -> str:
    expected, found, parts = wanted.split(), seen.split(), []
    for change in Levenshtein.opcodes(expected, found):
        old = " ".join(expected[change.src_start : change.src_end])
        new = " ".join(found[change.dest_start : change.dest_end])
        parts.append(old if change.tag == "equal" else (old and f"[-{old}-]") + (new and f"{{+{new}+}}"))
    return " ".join(parts)
