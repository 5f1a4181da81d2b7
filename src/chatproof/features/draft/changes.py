"""Tell whether the site still states the facts of a probe that was drafted earlier."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from chatproof.features.draft.choosing import Candidate
from chatproof.features.draft.reading.content import Content
from chatproof.features.draft.record import Written
from chatproof.probe import Probe
from chatproof.text.folding import Folded
from chatproof.text.sentences import split_sentences
from chatproof.text.term_search import find_term

_SAME_SENTENCE = 90


@dataclass(frozen=True)
class Change:
    """A probe whose facts were `before`. `now` is empty if the page no longer answers its question.

    Both are empty for a question that the page did not answer, and may answer now.
    """

    probe_id: str
    address: str
    before: Sequence[str] = ()
    now: Sequence[str] = ()
    is_updated: bool = False


def facts_of(probe: Probe) -> list[str]:
    """Returns the expected answer and the terms of its last turn."""
    turn = probe.conversation()[-1]
    return [*filter(None, [turn.expected_answer]), *(group[0] for group in turn.must_have)]


def change_to(candidate: Candidate, probe: Probe, written: Written, *, is_updated: bool) -> Change | None:
    """Compares the probe with its new draft. `written` keeps the old facts, and so the change, while it checks one."""
    if candidate.facts == (before := written.facts):
        return None
    if not _checks_any(probe, (fact for fact in before if fact not in candidate.facts)):
        written.facts, written.passage = candidate.facts, candidate.finding.passage
    return Change(probe.id, candidate.page.address, before, candidate.facts, is_updated)


def is_gone(written: Written, probe: Probe, page: Content) -> bool:
    """Tells whether the probe still checks a fact that the most similar place of the page no longer has."""
    if not _checks_any(probe, written.facts):
        return False
    places = [sentence.text for sentence in split_sentences(page.saved_text)]
    if not (terms := [fact for fact in written.facts if fact != probe.conversation()[-1].expected_answer]):
        return fuzz.partial_ratio(written.passage, " ".join(places)) < _SAME_SENTENCE
    count = len(split_sentences(written.passage))
    nearest = process.extract(written.passage, places, scorer=fuzz.token_set_ratio, limit=count)
    text = Folded.of("\n".join(place for place, *_ in nearest))
    return not all(find_term(text, term) for term in terms)


def _checks_any(probe: Probe, facts: Iterable[str]) -> bool:
    """A reviewer may have spelt the fact in another way."""
    turn = probe.conversation()[-1]
    checked = Folded.of("\n".join([turn.expected_answer or "", *(term for group in turn.must_have for term in group)]))
    return any(find_term(checked, fact) for fact in facts)
