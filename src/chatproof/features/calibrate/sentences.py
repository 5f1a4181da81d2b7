"""Draft the checks that are made of the bot's own sentences: `fixed` and `expected_answer`."""

from collections.abc import Sequence

import regex

from chatproof.console.fixed_text import can_be_proposed, fold_line, shared_passages
from chatproof.console.refusal import gives_its_scope, shared_refusals, shared_statements
from chatproof.text.clauses import split_clauses
from chatproof.text.courtesy import statement_in
from chatproof.text.facts import find_facts, firm_facts, unstated
from chatproof.text.folding import count_words
from chatproof.text.language import is_foreign
from chatproof.text.sentences import Sentence
from chatproof.text.statements import Statement, read_statements
from chatproof.text.words import absent, content_words
from chatproof.validators.refusals.clauses import declining_clause

_FEWEST_WORDS = 4
# A bot's words about itself open or close a reply, whatever was asked.
_ABOUT_ITSELF = regex.compile(
    r"\b(?:my name is|I(?:'m| am) (?:(?-i:\p{Lu})|(?:an?|the|your) [^.]*\b(?:assistant|\w*bot|agent|guide)\b))", regex.I
)
_GREETS_OR_ASKS = regex.compile(r"[!！?？؟]\W*$")
# Any refusal may have these, whatever was asked.
_OF_ANY_REFUSAL = "help assist answer question ask tell give provide know information sorry"


def fixed_candidates(texts: Sequence[str], question: str) -> list[str]:
    """Return the passages of an answer that all texts share. Greetings, offers, list items and echoes do not count."""
    stating = {one.span for one in read_statements(texts[0]) if one.text and not (one.lead or one.is_lead)}

    def says_something(sentence: Sentence) -> bool:
        text = fold_line(sentence.text)
        if count_words(text) < _FEWEST_WORDS or is_an_echo(text, question) or _ABOUT_ITSELF.search(text):
            return False
        if is_foreign(texts[0]):  # courtesies are known only in English, so the punctuation must do
            return not _GREETS_OR_ASKS.search(text)
        # "I have noted that" has one word of its own.
        new_words = absent(content_words(text[slice(*statement_in(text))]), question)
        return sentence.span in stating and (len(new_words) > 1 or bool(firm_facts(text)))

    return shared_passages(texts, says_something)


def refusal_sentence(texts: Sequence[str], configured: str | None) -> str | None:
    """Return the passage with which all these refusals refuse, if they share one."""
    if configured and all(fold_line(configured) in fold_line(text) for text in texts):
        return configured
    # Beside a clause that declines, the other sentences are only an apology or a redirect.
    is_recognised = any(declining_clause(fold_line(text)) for text in texts)
    return next(iter(shared_refusals(texts) if is_recognised else shared_statements(texts)), None)


def names_the_topic(refusal: str, question: str) -> bool:
    """Tell whether the refusal has the question's words, and so would not fit other questions.

    Where it says what the bot is for, a word of the question is more likely the name of the business.
    """
    rest = [clause.text for clause in split_clauses(fold_line(refusal)) if not gives_its_scope(clause.text)]
    topic = absent(content_words(question), _OF_ANY_REFUSAL)
    return absent(topic, *rest) != topic or 2 * len(absent(topic, refusal)) < len(topic)


def is_an_echo(text: str, question: str) -> bool:
    """Tell whether the text repeats the question."""
    return fold_line(question).rstrip("?.! ").casefold() in fold_line(text).casefold() and count_words(question) > 2


def answer_statements(reply: str, texts: Sequence[str], question: str, fixed: str | None) -> list[Statement]:
    """Return the reply's statements that say more than the question, and have no fact that one of the texts lacks."""

    def is_usable(one: Statement) -> bool:
        sentence = fold_line(one.sentence.text)
        is_fixed = fixed and (fold_line(fixed) in sentence or sentence in fold_line(fixed))
        is_new = absent(content_words(one.text), question) or firm_facts(one.text)
        is_disputed = any(unstated(one.facts, find_facts(text)) for text in texts)
        return bool(is_new) and can_be_proposed(one.whole) and not (one.is_lead or is_fixed or is_disputed)

    # A bare "Yes." passes any statement that agrees with it, and so is no evidence for one.
    all_state_something = all(any(one.text for one in read_statements(text)) for text in texts)
    return list(filter(is_usable, read_statements(reply))) if all_state_something else []


def as_text(statements: Sequence[Statement]) -> str:
    """Join the statements into a text, in which the items of a list stay under their lead."""
    text, lead = "", ""
    for one in statements:
        if one.lead != lead and not find_facts(one.lead):  # another reply may count the items otherwise
            text += f"\n{one.lead}"
        # A statement has lost its capital if a "Yes," stood before it.
        sentence = regex.sub(r"^\p{Ll}+(?= )", lambda word: word[0].capitalize(), one.text)
        text += f"\n- {one.text}" if one.lead else f" {sentence.removesuffix('.')}."
        lead = one.lead
    return text.strip()
