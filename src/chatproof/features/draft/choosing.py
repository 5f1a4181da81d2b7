"""Choose which of the findings become probes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, zip_longest

from chatproof.features.draft.asking.topics import NO_TOPIC
from chatproof.features.draft.data import Finding
from chatproof.features.draft.reading.content import Content
from chatproof.model.fields import MARKER, TODO
from chatproof.model.reply import Reply
from chatproof.probe import Expectation, Probe
from chatproof.redaction.secrets import REDACTED
from chatproof.text.words import absent, content_words
from chatproof.validators.grader import Case, Grader


@dataclass(frozen=True, eq=False)
class Candidate:
    """A finding with its page. `earlier_id` is that of its probe, where that had another question."""

    finding: Finding
    page: Content
    earlier_id: str = ""

    @cached_property
    def id(self) -> str:
        earlier = [self.finding.after.question] if self.finding.after else []
        return self.earlier_id or id_for([*earlier, self.finding.question])

    @property
    def facts(self) -> list[str]:
        """The terms and the expected answer that it checks."""
        checks = self.finding.checks
        terms = [term if isinstance(term, str) else term[0] for term in checks.get("must_have", [])]
        return [*filter(None, [checks.get("expected_answer")]), *terms]


def id_for(questions: Sequence[str]) -> str:
    """Makes an id from the questions alone, so that the next run finds the probe whatever its answer has become."""
    return Probe(turns=list(questions)).id


def without_repeats(by_page: Iterable[Sequence[Candidate]]) -> tuple[list[Candidate], list[str]]:
    """Returns the candidates, one of each page in turn, and the questions to which the pages give different figures."""
    by_question: dict[str, list[Candidate]] = {}
    for candidate in filter(None, chain.from_iterable(zip_longest(*by_page))):
        # These would not be the page's words.
        if not any(mark in str(candidate.finding) for mark in (MARKER, TODO, REDACTED)):
            earlier = candidate.finding.after.question if candidate.finding.after else ""
            by_question.setdefault(f"{earlier} {candidate.finding.question}".casefold(), []).append(candidate)
    agreed, disputed = [], []
    for first, *others in by_question.values():
        if any(_disagree(first.finding, other.finding) for other in others):
            disputed.append(first.finding.question)
        else:
            agreed.append(first)
    with_facts: dict[tuple[str, ...], list[Finding]] = {}
    kept = set()
    for candidate in sorted(agreed, key=lambda one: one.finding.kind != "asked"):
        same = with_facts.setdefault(tuple(candidate.facts), [])
        if candidate.finding.kind != "fact" or not any(_covers(one, candidate.finding) for one in same):
            same.append(candidate.finding)
            kept.add(candidate.id)
    return [candidate for candidate in agreed if candidate.id in kept], disputed


def _disagree(one: Finding, other: Finding) -> bool:
    """Two sentences may say the same in other words, which a term or a bare yes does not."""
    return one.checks != other.checks and not ("allow_additions" in one.checks or "allow_additions" in other.checks)


def _covers(earlier: Finding, later: Finding) -> bool:
    return not absent(content_words(later.question.rpartition(": ")[2]), earlier.question, NO_TOPIC)


def passing(candidates: Sequence[Candidate], grader: Grader) -> Iterator[Candidate]:
    """Yields those that the page's own words do not fail. A check that cannot run here fails nothing."""
    answered = [candidate.finding for candidate in candidates if candidate.finding.passage]
    results = grader.grade_all(
        Case(Reply(question=one.question, text=one.passage), Expectation(**one.checks)) for one in answered
    )
    for candidate in candidates:
        if not (candidate.finding.passage and any(check.verdict == "failed" for check in next(results))):
            yield candidate
