"""A reply and its expected answer, read into statements."""

from collections.abc import Sequence
from dataclasses import replace

from chatproof.text.courtesy import plain_answer
from chatproof.text.facts import find_facts, unstated
from chatproof.text.folding import Folded, fold
from chatproof.text.statements import Statement, as_statements, read_statements, without_struck
from chatproof.text.term_search import find_term
from chatproof.text.words import absent, content_words


class Comparison:
    """`terms` are the probe's groups of synonyms. `answer` and `wanted_answer` are an opening yes or no."""

    def __init__(self, question: str, expected: str, reply: str, terms: Sequence[Sequence[str]] = ()) -> None:
        self.question, self.reply, self.terms = fold(question)[:2000], without_struck(reply), terms
        self.expected = _in_the_replys_terms(fold(expected), reply, terms)
        wanted, sentences = read_statements(self.expected), read_statements(reply)
        self.sentences = sentences
        self.wanted_answer, _ = opening_answer(wanted)
        self.answer, self.opening = opening_answer(sentences)
        self.claims = [one.whole for one in wanted if one.text and not one.is_lead]
        self.statements = [one for one in sentences if one.text]
        # "No, we do not sell gift cards" says no more than "No" to the question whether they are sold.
        says_more = any(
            absent(content_words(one), question) or unstated(find_facts(one), find_facts(question))
            for one in self.claims
        )
        is_bare = not self.claims or (self.opening is not None and not (self.statements or says_more))
        self.wants_only_yes_or_no = is_bare and self.wanted_answer is not None
        if self.wants_only_yes_or_no:
            return
        if not self.claims:  # the expected answer is itself a greeting or a question
            self.claims = [one.text for one in as_statements(self.expected)] or [self.expected]
            self.statements = as_statements(reply)
        elif not self.statements and self.opening:
            self.statements = [replace(self.opening, text=self.opening.sentence.text)]

    @property
    def has_same_answer(self) -> bool:
        return self.answer is not None and self.answer == self.wanted_answer


def opening_answer(statements: Sequence[Statement]) -> tuple[bool | None, Statement | None]:
    """The yes or no that comes before anything else is stated."""
    for statement in statements:
        if (answer := plain_answer(statement.sentence.text)) is not None:
            return answer, statement
        if statement.text:
            break
    return None, None


def _in_the_replys_terms(expected: str, reply: str, terms: Sequence[Sequence[str]]) -> str:
    """The expected answer, with the synonym that the reply chose."""
    found = Folded.of(reply) if any(len(group) > 1 for group in terms) else Folded.of("")
    for group in terms:
        in_reply = [term for term in group if find_term(found, term)]
        in_expected = {term: spans for term in group if in_reply and (spans := find_term(Folded.of(expected), term))}
        if in_expected and not in_expected.keys() & in_reply:
            start, end = in_expected[max(in_expected, key=len)][0]
            expected = expected[:start] + max(in_reply, key=len) + expected[end:]
    return expected
