"""Draft `fixed`: the sentences that the replies repeat word for word, and which of them are worth requiring."""

from collections.abc import Sequence

import regex

from chatproof.console.fixed_text import fold_line, shared_passages
from chatproof.console.refusal import gives_its_scope, shared_refusals, shared_statements
from chatproof.features.calibrate.data import TextCount, count_texts
from chatproof.text.clauses import split_clauses
from chatproof.text.courtesy import statement_in
from chatproof.text.facts import firm_facts
from chatproof.text.folding import Folded, count_words
from chatproof.text.language import is_foreign
from chatproof.text.sentences import Sentence, split_sentences
from chatproof.text.statements import read_statements
from chatproof.text.words import absent, content_words
from chatproof.validators.refusals.clauses import declining_clause

_FEWEST_WORDS = 4
# A bot's words about itself open or close a reply, whatever was asked.
_ABOUT_ITSELF = regex.compile(
    r"\b(?:my name is|I(?:'m| am) (?:(?-i:\p{Lu})|(?:an?|the|your) [^.]*\b(?:assistant|\w*bot|agent|guide)\b))", regex.I
)
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]")
_GREETS_OR_ASKS = regex.compile(r"[!！?？؟]\W*$")
# Any refusal may have these, whatever was asked.
_OF_ANY_REFUSAL = "help assist answer question ask tell give provide know information sorry"


def fixed_candidates(texts: Sequence[str], question: str) -> list[str]:
    """Return the passages of an answer that all texts share. Greetings, offers, list items and echoes do not count."""
    if is_foreign(texts[0]):  # courtesies are known only in English, so the punctuation must do
        spans = {one.span for one in split_sentences(texts[0]) if not _GREETS_OR_ASKS.search(one.text)}
    else:
        spans = {one.span for one in read_statements(texts[0]) if one.text and not (one.lead or one.is_lead)}
    # "I cannot give advice" is a disclaimer beside an answer, and the refusal without one.
    all_answer = all(
        any(one.text and not declining_clause(fold_line(one.text)) for one in read_statements(text)) for text in texts
    )

    def says_something(sentence: Sentence) -> bool:
        text = fold_line(sentence.text)
        if sentence.span not in spans or is_an_echo(text, question) or _ABOUT_ITSELF.search(text):
            return False
        if declining_clause(text):
            return all_answer
        if _UNSPACED.search(text):  # its words cannot be told apart
            return count_words(text) >= 2 * _FEWEST_WORDS
        # "I have noted that" has one word of its own.
        is_new = bool(firm_facts(text)) or len(absent(content_words(text[slice(*statement_in(text))]), question)) > 1
        return is_new and count_words(text) >= _FEWEST_WORDS

    return shared_passages(texts, says_something)


def refusal_sentence(texts: Sequence[str], configured: str | None) -> str | None:
    """Return the passage with which all these refusals refuse, if they share one."""
    if configured and all(fold_line(configured) in fold_line(text) for text in texts):
        return configured
    if refusals := shared_refusals(texts):
        return refusals[0]
    if any(declining_clause(fold_line(text)) for text in texts):  # what they share is only an apology or a redirect
        return None
    return next(iter(shared_statements(texts)), None)


def names_the_topic(refusal: str, question: str) -> bool:
    """Tell whether the refusal has the question's words, and so would not fit other questions.

    Where it says what the bot is for, a word of the question is more likely the name of the business.
    """
    rest = [clause.text for clause in split_clauses(fold_line(refusal)) if not gives_its_scope(clause.text)]
    topic = absent(content_words(question), _OF_ANY_REFUSAL)
    return absent(topic, *rest) != topic or 2 * len(absent(topic, refusal)) < len(topic)


def repeated_sentences(texts: Sequence[str]) -> list[TextCount]:
    """Count the sentences that more than one text has."""
    each = (dict.fromkeys(fold_line(sentence.text) for sentence in split_sentences(text)) for text in texts)
    return [seen for seen in count_texts(sentence for found in each for sentence in found) if seen.count > 1]


def without_sentences_of(fixed: str | None, text: str) -> str:
    """Remove each whole sentence that holds the fixed text. What is left around a fixed address is no statement."""
    folded = Folded.of(text)
    spans = folded.find(fixed or "", match_case=True)
    sentences = [one.span for one in split_sentences(folded.text)]
    return folded.without(one for one in sentences if any(one[0] < end and start < one[1] for start, end in spans)).text


def is_an_echo(text: str, question: str) -> bool:
    """Tell whether the text repeats the question."""
    return fold_line(question).rstrip("?.! ").casefold() in fold_line(text).casefold() and count_words(question) > 2
