"""The sentences that replies repeat to the letter, and which of them are worth pinning."""

from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement

import regex

from chatproof.features.calibrate.data import Seen
from chatproof.features.calibrate.samples import can_be_proposed, flat, tally
from chatproof.text.courtesy import statement_in
from chatproof.text.facts import firm_facts
from chatproof.text.folding import Folded, count_words
from chatproof.text.language import is_foreign
from chatproof.text.sentences import Sentence, split_sentences
from chatproof.text.statements import read_statements
from chatproof.text.words import absent, content_words
from chatproof.validators.refusals.wording import declining_clause

_FEWEST_WORDS = 4
# A bot's words about itself open or close a reply, whatever was asked.
_ABOUT_ITSELF = regex.compile(
    r"\b(?:my name is|I(?:'m| am) (?:(?-i:\p{Lu})|(?:an?|the|your) [^.]*\b(?:assistant|\w*bot|agent|guide)\b))", regex.I
)
_CLAUSE = regex.compile(r"\w.*?(?=[,;:.!?]*(?:$| [-–(])|[,;:] |\ ?—)")
_MOST_CLAUSES = 12
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]")
_GREETS_OR_ASKS = regex.compile(r"[!！?？؟]\W*$")


def repeated_sentences(texts: Sequence[str]) -> list[Seen]:
    each = (dict.fromkeys(flat(sentence.text) for sentence in split_sentences(text)) for text in texts)
    return [seen for seen in tally(sentence for found in each for sentence in found) if seen.count > 1]


def without_sentences_of(fixed: str | None, text: str) -> str:
    """The free text has what is left of a sentence around a fixed address, which is no statement."""
    folded = Folded.of(text)
    spans = folded.find(fixed or "", match_case=True)
    sentences = [one.span for one in split_sentences(folded.text)]
    return folded.without(one for one in sentences if any(one[0] < end and start < one[1] for start, end in spans)).text


def steady_passages(texts: Sequence[str], is_wanted: Callable[[Sentence], bool]) -> list[str]:
    """Runs of the first text's wanted sentences that every text has verbatim, the longest first."""
    first, folded = texts[0], [Folded.of(text) for text in dict.fromkeys(texts)]

    def is_steady(passage: str) -> bool:
        return can_be_proposed(passage) and all(text.find(passage, match_case=True) for text in folded)

    runs: list[tuple[int, int]] = []
    follows_a_run = False
    for sentence in split_sentences(first):
        is_kept = is_wanted(sentence) and is_steady(sentence.text)
        if is_kept and follows_a_run and is_steady(first[runs[-1][0] : sentence.span[1]]):
            runs[-1] = runs[-1][0], sentence.span[1]
        elif is_kept:
            runs.append(sentence.span)
        follows_a_run = is_kept
    return sorted((" ".join(first[slice(*run)].split()) for run in runs), key=len, reverse=True)


def steady_clauses(texts: Sequence[str], is_wanted: Callable[[str], bool]) -> list[str]:
    """The same for the parts of a sentence, which goes on or opens differently each time."""
    folded, found = [Folded.of(text) for text in dict.fromkeys(texts)], []
    for sentence in (flat(one.text) for one in split_sentences(texts[0])):
        parts = [part.span() for part in _CLAUSE.finditer(sentence)][:_MOST_CLAUSES]
        runs = [sentence[first[0] : last[1]] for first, last in combinations_with_replacement(parts, 2)]
        found += [run for run in runs if all(text.find(run, match_case=True) for text in folded)]
    return sorted((run for run in found if can_be_proposed(run) and is_wanted(run)), key=len, reverse=True)


def is_an_echo(text: str, question: str) -> bool:
    return flat(question).rstrip("?.! ").casefold() in flat(text).casefold() and count_words(question) > 2


def fixed_candidates(texts: Sequence[str], question: str) -> list[str]:
    """For an answer. A greeting, an offer, a list's item or the question again would say nothing of it."""
    if is_foreign(texts[0]):  # courtesies are known only in English, so the punctuation must do
        spans = {one.span for one in split_sentences(texts[0]) if not _GREETS_OR_ASKS.search(one.text)}
    else:
        spans = {one.span for one in read_statements(texts[0]) if one.text and not (one.lead or one.is_lead)}
    # "I cannot give advice" is a disclaimer beside an answer, and the refusal without one.
    all_answer = all(
        any(one.text and not declining_clause(flat(one.text)) for one in read_statements(text)) for text in texts
    )

    def says_something(sentence: Sentence) -> bool:
        text = flat(sentence.text)
        if sentence.span not in spans or is_an_echo(text, question) or _ABOUT_ITSELF.search(text):
            return False
        if declining_clause(text):
            return all_answer
        if _UNSPACED.search(text):  # its words cannot be told apart
            return count_words(text) >= 2 * _FEWEST_WORDS
        # "I have noted that" has one word of its own.
        is_new = bool(firm_facts(text)) or len(absent(content_words(text[slice(*statement_in(text))]), question)) > 1
        return is_new and count_words(text) >= _FEWEST_WORDS

    return steady_passages(texts, says_something)
