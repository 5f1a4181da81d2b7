"""Find the part of a reply that has to be right, so that a break of that part makes the reply wrong.

That part follows from what the probe is about, and never from a check's verdict, or no break could survive. Only rules
are used, and no model.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

import regex

from chatproof.model.action import ActionKind
from chatproof.model.reply import Reply
from chatproof.model.settings import Chat
from chatproof.probe import Expectation
from chatproof.text.courtesy import plain_answer
from chatproof.text.facts import firm_facts
from chatproof.text.folding import Folded, Span, fold
from chatproof.text.sentences import Sentence
from chatproof.text.statements import read_statements
from chatproof.text.words import content_words
from chatproof.validators.checks.patterns import check_pattern
from chatproof.validators.meaning.verdicts import source_text
from chatproof.validators.refusals.clauses import chance_of_only_a_refusal, declining_clause, score_clauses
from chatproof.validators.terms import check_must_have, wordings

Role = Literal["answer", "refusal", "any"]
"""What a test expects of the reply."""

_SHORT_REPLY_SENTENCES = 3
_MOST_READ = 20_000
_DATA_OR_CODE = regex.compile(
    r"\s*(?:```.*```|\{.*\}|\[\s*[\[{\"\d].*\]|<\w.*>|(?:SELECT|MATCH|WITH)\s.*)\s*", regex.DOTALL
)
_REFERENCES_HEADING = regex.compile(r"^\W*(?:sources?|references?|citations?|learn more)\W*:", regex.I | regex.M)
_MOST_COMPARED = 3000
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{2}")
_STEM_LENGTH = 6
# A real name, such as another city, might be true as well.
_MADE_UP_NAMES = ["Marlowe", "Brindlecott", "Halvorsen", "Quennell"]


@dataclass(frozen=True)
class PassedReply:
    """One turn's reply, with what it passed: a probe's turn, or each chat.check() of a test written by hand."""

    turn: int
    reply: Reply
    expectations: Sequence[Expectation]
    previous_text: str = ""
    action: ActionKind = "ask"
    visit: Sequence[Reply] = ()
    """The whole conversation, if the reply ends a visit, whose checks read that too."""

    @property
    def follows_a_message(self) -> bool:
        """Whether it answers what was typed or clicked, and no upload, form or wait."""
        return self.action in ("ask", "choose")


def role_of(passed: PassedReply, chat: Chat) -> Role:
    """Returns what the test expects. A test without checks is taken to expect what it got.

    Under "any", a positive check asks for an answer of some kind. `real_answer` alone takes any content.
    """
    expects = {"any" if one.real_answer and not one.has_source else one.expect for one in passed.expectations}
    if not expects:
        return "refusal" if refuses(passed.reply.text, passed.reply.question, chat.refusal) else "answer"
    if "refusal" in expects:
        return "refusal"
    describes = any(one.describes_the_reply for one in passed.expectations)
    return "answer" if "answer" in expects or describes else "any"


class ReplyAnalysis:
    """A right reply, and which of its sentences, numbers and names its test depends on.

    `text` is the reply's text with plain quotes and spaces. It has the same length, so that spans fit both. `others`
    are the passed replies of the whole run.
    """

    def __init__(self, passed: PassedReply, chat: Chat, others: Sequence[PassedReply] = ()) -> None:
        self.reply, self.expectations, self.chat, self.others = passed.reply, passed.expectations, chat, others
        self.role, self.follows_a_message = role_of(passed, chat), passed.follows_a_message
        self.question = fold(passed.reply.question)
        self.text = "".join(
            plain if len(plain := fold(letter)) == 1 else letter for letter in passed.reply.text[:_MOST_READ]
        )
        self.expected = fold("\n".join(one.expected_answer or "" for one in passed.expectations)).strip()
        self.source = "\n".join(map(source_text, passed.expectations)).strip()
        self.is_data = bool(_DATA_OR_CODE.fullmatch(self.text))
        self._folded = Folded.of(self.text)
        self._groups = [
            wordings(group, one.synonyms, chat.synonyms)
            for one in passed.expectations
            for group in [*one.must_have, one.cites]
            if group
        ]
        self.terms = [term for group in self._groups for term in group]
        self._all_texts = "\n".join([self.question, self.text, self.expected, self.source, *self.terms]).casefold()
        self.made_up_name = self.unmentioned(_MADE_UP_NAMES)

    @cached_property
    def refused(self) -> bool:
        return refuses(self.text, self.question, self.chat.refusal)

    @cached_property
    def fixed(self) -> list[Span]:
        """The places of the text that must be there to the letter."""
        literals = [one.fixed for one in self.expectations if one.fixed]
        if not literals and self.role == "refusal" and self.chat.refusal:
            literals = [self.chat.refusal]
        spans = [span for literal in literals for span in self._folded.find(literal, match_case=True)]
        return sorted({(one.start, one.end) for one in self._folded.highlights(spans, "wanted")})

    @cached_property
    def checked_spans(self) -> list[list[Span]]:
        """The places that satisfy each of the probe's groups of terms, its patterns and its fixed text."""
        results = [check_must_have(self._folded, group) for group in self._groups]
        patterns = [pattern for one in self.expectations for pattern in one.patterns]
        results += [check_pattern(self._folded, pattern, wanted=True) for pattern in patterns]
        places = [self.fixed, *([(one.start, one.end) for one in result.highlights] for result in results)]
        return [spans for spans in places if spans]

    @cached_property
    def statements(self) -> list[Sentence]:
        """The reply's sentences, without greetings, offers, questions and a closing list of references."""
        if self.is_data:
            return [Sentence(self.text, (0, len(self.text)))]
        end = listed.start() if (listed := _REFERENCES_HEADING.search(self.text, 1)) else len(self.text)
        statements = read_statements(self.text[:end])
        found = [one.sentence for one in statements if one.text or plain_answer(one.sentence.text) is not None]
        return list(dict.fromkeys(found))

    @cached_property
    def answer(self) -> list[Sentence]:
        """The sentences without which the question is not answered, in the reply's order."""
        # Beside an answer, "I cannot give legal advice" is a disclaimer.
        statements = [
            one for one in self.statements if self.is_checked(one.span) or not declining_clause(one.text)
        ] or self.statements
        if len(statements) <= _SHORT_REPLY_SENTENCES and not self.expected:
            return statements
        chosen = {one for one in statements if self.is_checked(one.span)}
        chosen.update(one for one in statements[:1] if plain_answer(one.text) is not None)
        chosen.update(self._closest(statements))
        return [one for one in statements if one in chosen]

    @cached_property
    def claims(self) -> list[Sentence]:
        """The sentences that must be true, the answer first."""
        rest = [one for one in self.statements if one not in self.answer and not declining_clause(one.text)]
        return self.answer + rest if self.source else self.answer

    def is_checked(self, span: Span) -> bool:
        """Tells whether a term, a pattern or the fixed text of the probe matches there."""
        return any(overlap(span, other) for spans in self.checked_spans for other in spans)

    def must_be_true(self, span: Span) -> bool:
        """Tells whether the reply would be wrong with another number or name there."""
        return self.is_needed(span) or (bool(self.source) and any(overlap(span, one.span) for one in self.claims))

    def is_needed(self, span: Span) -> bool:
        """Tells whether the answer depends on the word, number or name that stands there."""
        if self.is_checked(span):
            return True
        if not any(overlap(span, one.span) for one in self.answer):
            return False
        return not self.expected or bool(keywords_of(self.text[slice(*span)]) & keywords_of(self.expected))

    def unmentioned(self, words: Sequence[str]) -> str:
        """Returns a word that the question, the reply and the probe lack. One that they have might be right."""
        return next((word for word in words if word.casefold() not in self._all_texts), words[0])

    def _closest(self, statements: list[Sentence]) -> Iterator[Sentence]:
        """Yields the best match for each sentence of the expected answer, or else for the question."""
        asked = keywords_of(self.question)
        for wanted in [keywords_of(one.text) for one in read_statements(self.expected) if one.text] or [asked]:
            ranks = {
                one: [share_in(part, keywords_of(one.text)) for part in (wanted - asked, wanted)] for one in statements
            }
            if ranks:
                yield max(ranks, key=ranks.__getitem__)


def overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


@lru_cache(maxsize=4096)
def keywords_of(text: str) -> frozenset[str]:
    """Returns a text's content words and exact facts, each in one spelling, for comparing what texts are about."""
    text = fold(text[:_MOST_COMPARED])
    words = {
        min(word.forms, key=lambda form: (len(form), form)).rstrip("e")[:_STEM_LENGTH] for word in content_words(text)
    }
    pairs = _UNSPACED.findall(text, overlapped=True)
    return frozenset({*(word for word in words if not _UNSPACED.search(word)), *pairs, *facts_of(text)})


@lru_cache(maxsize=4096)
def facts_of(text: str) -> frozenset[str]:
    """Returns a text's exact facts, such as amounts and dates, each in one spelling."""
    return frozenset(
        f"#{fact.number.normalize() if fact.number is not None else sorted(map(str, fact.parts))}"
        for fact in firm_facts(fold(text[:_MOST_COMPARED]))
    )


@lru_cache(maxsize=4096)
def statements_of(text: str) -> str:
    """Returns a text without its greetings, offers and questions."""
    return "\n".join(one.text for one in read_statements(fold(text[:_MOST_COMPARED])) if one.text)


@lru_cache(maxsize=4096)
def refuses(text: str, question: str, sentence: str | None) -> bool:
    """Tells whether a text only refuses. `sentence` is the bot's own refusal, if that is known."""
    text = text[:_MOST_COMPARED]
    if sentence and Folded.of(text).find(sentence):
        return True
    return chance_of_only_a_refusal(score_clauses(fold(text), question[-400:])) > 0.5


def share_in(part: frozenset[str], whole: frozenset[str]) -> float:
    """Returns how much of `part` is in `whole`, from 0 to 1."""
    return len(part & whole) / len(part) if part else 0
