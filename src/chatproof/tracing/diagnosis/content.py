"""What a failed reply lacks or should not have, and whether another text has that."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from heapq import nlargest
from textwrap import wrap

import regex

from chatproof.text.facts import find_facts, firm_facts, unstated
from chatproof.text.folding import Folded, fold, quote
from chatproof.text.sentences import split_sentences
from chatproof.text.term_search import find_term
from chatproof.text.words import Word, absent, content_words, denies, names
from chatproof.tracing.diagnosis.case import Case
from chatproof.validators.patterns import check_pattern
from chatproof.validators.terms import wordings

# The share of a statement's own words that a text must have to hold it, and under which it does not.
_MOSTLY, _HARDLY = 0.7, 0.5
_PASSAGES, _PASSAGE = 20, 400


@dataclass(frozen=True)
class Content:
    """`is_in` is for what the model was given, and `is_said_in` for what it wrote. None is where they cannot tell."""

    shown: str
    is_in: Callable[[str], bool | None]
    to_the_letter: Callable[[str], bool] | None = None

    def is_said_in(self, text: str) -> bool | None:
        return (self.to_the_letter or self.is_in)(text)


def missing(case: Case) -> list[Content]:
    wanted = case.expectation
    groups = [wordings(group, wanted.synonyms, case.chat.synonyms) for group in wanted.must_have]
    by_check = {
        "must_have": [_terms(group) for group in groups],
        "fixed": [_terms([wanted.fixed])] if wanted.fixed else [],
        "cites": [_terms(wanted.cites)] if wanted.cites else [],
        "patterns": [Content(f"/{pattern}/", partial(_matches, pattern)) for pattern in wanted.patterns],
        "expected_answer": [_statement(wanted.expected_answer, case)] if wanted.expected_answer else [],
    }
    return [
        one for name, some in by_check.items() if case.failed(name) for one in some if not one.is_said_in(case.reply)
    ]


def unwanted(case: Case) -> Iterator[Content]:
    """What the failed checks have marked in the reply."""
    for check in case.failed("must_not", "bad_patterns", "link_hosts", "never_claims", "source", "expected_answer"):
        for text in (case.reply[one.start : one.end] for one in check.highlights if one.kind == "forbidden"):
            yield _terms([text]) if check.name in ("must_not", "bad_patterns", "link_hosts") else _statement(text, case)


def _terms(terms: list[str]) -> Content:
    amounts = [amount[1] for term in terms if (amount := regex.fullmatch(r"\p{Sc} ?([\d,.]{3,})", term))]
    return Content(quote(terms[0]), partial(_has_any, [*terms, *amounts]), partial(_has_any, terms))  # data has no "$"


def _has_any(terms: list[str], text: str) -> bool:
    folded = Folded.of(text)
    return any(find_term(folded, term) for term in terms)


def _matches(pattern: str, text: str) -> bool | None:
    return {"passed": True, "failed": False}.get(check_pattern(Folded.of(text), pattern, wanted=True).verdict)


def _statement(statement: str, case: Case) -> Content:
    """By its numbers, names and words, as a paraphrase may be anywhere in thousands of them."""
    said = fold(statement)
    words = absent(content_words(said), fold(case.turns[-1].reply.question)) or list(content_words(said))

    def is_in(text: str) -> bool | None:
        text = _nearest_to(said, fold(text))
        if unstated(firm_facts(said), find_facts(text)) or absent(names(said), text) or _is_reversed(said, text):
            return False
        share = _share(words, text)
        return True if share >= _MOSTLY else False if share < _HARDLY else None

    return Content(quote(statement), is_in)


def _nearest_to(statement: str, text: str) -> str:
    """Reading all of a long context would take minutes, and find every word somewhere."""

    def stems(some: str) -> set[str]:
        return {word[:4] for word in regex.findall(r"\w+", some.casefold())}

    if len(text) <= _PASSAGES * _PASSAGE:
        return text
    passages = [piece for line in regex.split(r"(?<=[.!?])\s+|\n", text) for piece in wrap(line, _PASSAGE)]
    shared = [own & stems(passage) for own in [stems(statement)] for passage in passages]
    times = Counter(stem for some in shared for stem in some)
    best = nlargest(_PASSAGES, range(len(passages)), key=lambda at: sum(1 / times[stem] for stem in shared[at]))
    return "\n".join(passages[at] for at in sorted(best))


def _is_reversed(statement: str, text: str) -> bool:
    """The text has one of its sentences only with a "not" added or taken away. A question asserts nothing."""
    others = [one.text for one in split_sentences(text) if not one.text.endswith("?")]
    for sentence in (one.text for one in split_sentences(statement)):
        words = content_words(sentence)
        alike = {denies(other) for other in others if words and _share(words, other) >= _MOSTLY}
        if alike == {not denies(sentence)}:
            return True
    return False


def _share(words: Sequence[Word], text: str) -> float:
    return 1 - len(absent(words, text)) / len(words) if words else 1
