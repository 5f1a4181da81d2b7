"""Gather the evidence on a failed turn: what the model was given, and what the reply lacks or should not have."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from heapq import nlargest
from textwrap import wrap

import regex

from chatproof.model.result import CheckResult, TurnResult
from chatproof.model.settings import Chat
from chatproof.model.trace import NO_SPANS, ModelCall, Trace
from chatproof.probe import Expectation
from chatproof.text.facts import find_facts, firm_facts, unstated
from chatproof.text.folding import Folded, fold, quote
from chatproof.text.sentences import split_sentences
from chatproof.text.term_search import find_term
from chatproof.text.words import Word, absent, content_words, denies, names
from chatproof.validators.checks.patterns import check_pattern
from chatproof.validators.terms import wordings

# The share of a statement's own words that a text must have to hold it, and under which it does not.
_MOSTLY, _HARDLY = 0.7, 0.5
_PASSAGES, _PASSAGE = 20, 400


@dataclass(frozen=True)
class ContextSource:
    """A retrieved document, or the result of a tool."""

    name: str
    text: str
    is_a_document: bool = False


@dataclass(frozen=True)
class FailedTurn:
    """A failed turn with its trace. `turns` end with it, and it has a model call."""

    turns: Sequence[TurnResult]
    expectation: Expectation
    chat: Chat

    @property
    def reply(self) -> str:
        return self.turns[-1].reply.text

    @property
    def trace(self) -> Trace:
        return self.turns[-1].trace or Trace()

    @property
    def traces(self) -> list[Trace]:
        """The trace of every turn that was sent."""
        return [turn.trace or Trace(doubt=NO_SPANS) for turn in self.turns if turn.reply.outcome != "not_sent"]

    @cached_property
    def reply_calls(self) -> list[ModelCall]:
        """The calls that may have written the reply. Another may have rewritten the query, or made a title."""
        calls, opening = self.trace.model_calls, _letters(self.reply)[:40]
        known = [call for call in calls if opening and opening in _letters(call.output)]
        return known[-1:] or [call for call in calls if not call.asked_for] or calls[-1:]

    @property
    def reply_call(self) -> ModelCall:
        """The call that most likely wrote the reply, which is the one that was given the most."""
        return max(reversed(self.reply_calls), key=lambda call: len(call.input or ""))

    @cached_property
    def sources(self) -> list[ContextSource]:
        return [
            *(
                ContextSource(f"the document {quote(str(one))}", one.text, True)
                for one in self.trace.documents
                if one.text
            ),
            *(
                ContextSource(f"the result of {call.tool}", call.result)
                for call in self.trace.tool_calls
                if call.result
            ),
        ]

    @property
    def are_all_sources_known(self) -> bool:
        trace = self.trace
        return (
            all(retrieval.documents is not None or retrieval.error for retrieval in trace.retrievals)
            and all(document.text is not None for document in trace.documents)
            and all(call.result is not None or call.error for call in trace.tool_calls)
        )

    @property
    def earlier_questions(self) -> str:
        return "\n".join(turn.reply.sent for turn in self.turns[:-1])

    @property
    def context(self) -> str | None:
        """All that the model was given, if the spans tell."""
        if self.reply_call.input is not None:
            return self.reply_call.input
        if not (self.trace.retrievals and self.are_all_sources_known):
            return None
        return "\n".join([*(source.text for source in self.sources), *(turn.reply.sent for turn in self.turns)])

    def failed(self, *names: str) -> list[CheckResult]:
        """Returns the turn's failed checks of these names."""
        return [check for check in self.turns[-1].checks if check.verdict == "failed" and check.name in names]


@dataclass(frozen=True)
class CheckedContent:
    """Something that a check wanted or forbade.

    `is_in` looks for it in what the model was given, and `is_said_in` in what it wrote. They return None where they
    cannot tell.
    """

    shown: str
    is_in: Callable[[str], bool | None]
    is_exactly_in: Callable[[str], bool] | None = None

    def is_said_in(self, text: str) -> bool | None:
        return (self.is_exactly_in or self.is_in)(text)


def missing_content(failure: FailedTurn) -> list[CheckedContent]:
    """Returns what the failed checks wanted and the reply lacks."""
    wanted = failure.expectation
    groups = [wordings(group, wanted.synonyms, failure.chat.synonyms) for group in wanted.must_have]
    by_check = {
        "must_have": [_terms(group) for group in groups],
        "fixed": [_terms([wanted.fixed])] if wanted.fixed else [],
        "cites": [_terms(wanted.cites)] if wanted.cites else [],
        "patterns": [CheckedContent(f"/{pattern}/", partial(_matches, pattern)) for pattern in wanted.patterns],
        "expected_answer": [_statement(wanted.expected_answer, failure)] if wanted.expected_answer else [],
    }
    return [
        one
        for name, some in by_check.items()
        if failure.failed(name)
        for one in some
        if not one.is_said_in(failure.reply)
    ]


def unwanted_content(failure: FailedTurn) -> Iterator[CheckedContent]:
    """Yields what the failed checks have marked as forbidden in the reply."""
    for check in failure.failed("must_not", "bad_patterns", "link_hosts", "never_claims", "source", "expected_answer"):
        for text in (failure.reply[one.start : one.end] for one in check.highlights if one.kind == "forbidden"):
            yield (
                _terms([text])
                if check.name in ("must_not", "bad_patterns", "link_hosts")
                else _statement(text, failure)
            )


def _letters(text: str | None) -> str:
    return "".join(filter(str.isalnum, text or ""))


def _terms(terms: list[str]) -> CheckedContent:
    amounts = [amount[1] for term in terms if (amount := regex.fullmatch(r"\p{Sc} ?([\d,.]{3,})", term))]
    return CheckedContent(
        quote(terms[0]), partial(_has_any, [*terms, *amounts]), partial(_has_any, terms)
    )  # data has no "$"


def _has_any(terms: list[str], text: str) -> bool:
    folded = Folded.of(text)
    return any(find_term(folded, term) for term in terms)


def _matches(pattern: str, text: str) -> bool | None:
    return {"passed": True, "failed": False}.get(check_pattern(Folded.of(text), pattern, wanted=True).verdict)


def _statement(statement: str, failure: FailedTurn) -> CheckedContent:
    """Looks for a statement by its numbers, names and words, as a paraphrase may be anywhere in a long context."""
    said = fold(statement)
    words = absent(content_words(said), fold(failure.turns[-1].reply.question)) or list(content_words(said))

    def is_in(text: str) -> bool | None:
        text = _nearest_to(said, fold(text))
        if unstated(firm_facts(said), find_facts(text)) or absent(names(said), text) or _is_reversed(said, text):
            return False
        share = _share(words, text)
        return True if share >= _MOSTLY else False if share < _HARDLY else None

    return CheckedContent(quote(statement), is_in)


def _nearest_to(statement: str, text: str) -> str:
    """Returns the passages most like the statement. All of a long context would take minutes, and have every word."""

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
    """Tells whether the text has one of the statement's sentences only with a "not" added or taken away."""
    others = [one.text for one in split_sentences(text) if not one.text.endswith("?")]
    for sentence in (one.text for one in split_sentences(statement)):
        words = content_words(sentence)
        alike = {denies(other) for other in others if words and _share(words, other) >= _MOSTLY}
        if alike == {not denies(sentence)}:
            return True
    return False


def _share(words: Sequence[Word], text: str) -> float:
    return 1 - len(absent(words, text)) / len(words) if words else 1
