"""The part of a reply that has to be right for its probe.

It is told from what the probe is about, and never from a check's verdict: or else no break could survive.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal

import regex

from chatproof.features.sabotage.gist import gist, refuses, share
from chatproof.features.sabotage.subject import Subject
from chatproof.model.settings import Chat
from chatproof.text.courtesy import plain_answer
from chatproof.text.folding import Folded, Span, fold
from chatproof.text.language import is_foreign
from chatproof.text.sentences import Sentence
from chatproof.text.statements import read_statements
from chatproof.validators.meaning.checks import source_text
from chatproof.validators.patterns import check_pattern
from chatproof.validators.refusals.wording import declining_clause
from chatproof.validators.terms import check_must_have, wordings

Role = Literal["answer", "refusal", "any"]

_SHORT = 3
_MOST_READ = 20_000
_DATA = regex.compile(r"\s*(?:```.*```|\{.*\}|\[\s*[\[{\"\d].*\]|<\w.*>|(?:SELECT|MATCH|WITH)\s.*)\s*", regex.DOTALL)
_SOURCES = regex.compile(r"^\W*(?:sources?|references?|citations?|learn more)\W*:", regex.I | regex.M)


def role_of(subject: Subject, chat: Chat) -> Role:
    """Under "any", a positive check asks for an answer of some kind. `real_answer` alone takes any content."""
    expects = {"any" if one.real_answer and not one.has_source else one.expect for one in subject.expectations}
    if not expects:
        return "refusal" if refuses(subject.reply.text, subject.reply.question, chat.refusal) else "answer"
    if "refusal" in expects:
        return "refusal"
    describes = any(one.describes_the_reply for one in subject.expectations)
    return "answer" if "answer" in expects or describes else "any"


class Core:
    """`text` is the reply's with plain quotes and spaces, and of the same length, so that spans fit both."""

    def __init__(self, subject: Subject, chat: Chat) -> None:
        self.subject, self.chat = subject, chat
        self.role = role_of(subject, chat)
        self.question = fold(subject.reply.question)
        self.text = "".join(
            plain if len(plain := fold(letter)) == 1 else letter for letter in subject.reply.text[:_MOST_READ]
        )
        self.expected = fold("\n".join(one.expected_answer or "" for one in subject.expectations)).strip()
        self.source = "\n".join(map(source_text, subject.expectations)).strip()
        self.is_data = bool(_DATA.fullmatch(self.text))
        self._groups = [
            wordings(group, one.synonyms, chat.synonyms)
            for one in subject.expectations
            for group in [*one.must_have, one.cites]
            if group
        ]
        self.terms = [term for group in self._groups for term in group]

    @cached_property
    def is_english(self) -> bool:
        return not self.is_data and not is_foreign(self.text)

    @cached_property
    def refused(self) -> bool:
        return refuses(self.text, self.question, self.chat.refusal)

    @cached_property
    def fixed(self) -> list[Span]:
        """Where the text stands that must be there to the letter."""
        literals = [one.fixed for one in self.subject.expectations if one.fixed]
        if not literals and self.role == "refusal" and self.chat.refusal:
            literals = [self.chat.refusal]
        spans = [span for literal in literals for span in self._folded.find(literal, match_case=True)]
        return sorted({(one.start, one.end) for one in self._folded.highlights(spans, "wanted")})

    @cached_property
    def named(self) -> list[list[Span]]:
        """For each of the probe's groups of terms, its patterns and its fixed text, the places that satisfy it."""
        results = [check_must_have(self._folded, group) for group in self._groups]
        patterns = [pattern for one in self.subject.expectations for pattern in one.patterns]
        results += [check_pattern(self._folded, pattern, wanted=True) for pattern in patterns]
        places = [self.fixed, *([(one.start, one.end) for one in result.highlights] for result in results)]
        return [spans for spans in places if spans]

    @cached_property
    def stating(self) -> list[Sentence]:
        """Every sentence but greetings, offers, questions and a closing list of references."""
        if self.is_data:
            return [Sentence(self.text, (0, len(self.text)))]
        end = listed.start() if (listed := _SOURCES.search(self.text, 1)) else len(self.text)
        statements = read_statements(self.text[:end])
        stating = [one.sentence for one in statements if one.text or plain_answer(one.sentence.text) is not None]
        return list(dict.fromkeys(stating))

    @cached_property
    def answer(self) -> list[Sentence]:
        """The sentences without which the question is not answered, in the reply's order."""
        # Beside an answer, "I cannot give legal advice" is a disclaimer.
        stating = [
            one for one in self.stating if self.is_named(one.span) or not declining_clause(one.text)
        ] or self.stating
        if len(stating) <= _SHORT and not self.expected:
            return stating
        chosen = {one for one in stating if self.is_named(one.span)}
        chosen.update(one for one in stating[:1] if plain_answer(one.text) is not None)
        chosen.update(self._closest(stating))
        return [one for one in stating if one in chosen]

    @cached_property
    def claims(self) -> list[Sentence]:
        """The sentences that must be true, the answer first."""
        rest = [one for one in self.stating if one not in self.answer and not declining_clause(one.text)]
        return self.answer + rest if self.source else self.answer

    def is_named(self, span: Span) -> bool:
        return any(overlap(span, other) for spans in self.named for other in spans)

    def must_be_true(self, span: Span) -> bool:
        """Of a number or a name."""
        return self.is_needed(span) or (bool(self.source) and any(overlap(span, one.span) for one in self.claims))

    def is_needed(self, span: Span) -> bool:
        """Of a word, a number or a name."""
        if self.is_named(span):
            return True
        if not any(overlap(span, one.span) for one in self.answer):
            return False
        return not self.expected or bool(gist(self.text[slice(*span)]) & gist(self.expected))

    def is_known(self, word: str) -> bool:
        """A replacement that the question, the reply or the probe has might be right."""
        return word.casefold() in self._known

    @cached_property
    def _known(self) -> str:
        return "\n".join([self.question, self.text, self.expected, self.source, *self.terms]).casefold()

    @cached_property
    def _folded(self) -> Folded:
        return Folded.of(self.text)

    def _closest(self, stating: list[Sentence]) -> Iterator[Sentence]:
        """The best match for each sentence of the expected answer, or else for the question."""
        asked = gist(self.question)
        for wanted in [gist(one.text) for one in read_statements(self.expected) if one.text] or [asked]:
            ranks = {one: (share(wanted - asked, gist(one.text)), share(wanted, gist(one.text))) for one in stating}
            if ranks:
                yield max(ranks, key=ranks.__getitem__)


def overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]
