"""The pieces of text that are compared: a reply's lines, the phrases in them, and the names of details."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from chatproof.text.folding import UNSPACED, fold
from chatproof.text.sentences import split_sentences
from chatproof.text.word_lists import word_set

# What a bot asks for stands at the end of a long reply.
_MOST_LINES, _LONGEST_LINE, _MOST_WORDS, _WORDS_IN_A_PHRASE, _WORDS_IN_AN_ITEM = 20, 300, 40, 3, 12
_STEM = 5
_WORD = regex.compile(rf"[{UNSPACED}]{{1,2}}|[\pL\pM--[{UNSPACED}]]+(?:['-][\pL\pM]+)*", regex.V1)
_FUNCTION_WORDS = word_set("function_words") | word_set("foreign_function_words")
_UNSPACED_RUN = regex.compile(rf"[{UNSPACED}]+")
_BETWEEN_WORDS = regex.compile(r"_+|(?<=\p{Ll})(?=\p{Lu})")


@dataclass(frozen=True)
class Line:
    """A sentence of a reply, with what it needs of its neighbours."""

    text: str
    before: str = ""
    """The two sentences before it."""
    lead: str = ""
    """The sentence that ends in a colon, if this is an item of the list after it."""
    is_last: bool = True
    is_followed_by_a_list: bool = False


def lines_of(text: str) -> list[Line]:
    """Splits a reply into its sentences and the items of its lists."""
    return linked([sentence.text[:_LONGEST_LINE] for sentence in split_sentences(fold_lines(text))][-_MOST_LINES:])


def fold_lines(text: str) -> str:
    return "\n".join(map(fold, text.splitlines()))


def linked(sentences: Sequence[str]) -> list[Line]:
    """Makes lines of sentences that follow each other."""
    lines, lead = [], ""
    for at, text in enumerate(sentences):
        is_last, opens_a_list = at == len(sentences) - 1, text.rstrip("*").endswith(":")
        is_first_item = bool(lead) and sentences[at - 1] == lead
        is_an_item = is_first_item or (len(text.split()) <= _WORDS_IN_AN_ITEM and not text.endswith((".", "!", "?")))
        lead = lead if is_an_item else ""
        before = " ".join(sentences[max(at - 2, 0) : at])
        lines.append(Line(text, before, lead, is_last, opens_a_list and not is_last))
        lead = text if opens_a_list else lead
    return lines


def spoken(name: str) -> str:
    """Returns a detail's name as words: order_id and orderId are "order id"."""
    return " ".join(fold(_BETWEEN_WORDS.sub(" ", name)).lower().split())[:_LONGEST_LINE]


def words_of(text: str) -> list[str]:
    """Returns the words in lower case. A script without spaces is cut into pairs of characters."""
    return _WORD.findall(text.lower())


def telling_words(text: str) -> list[str]:
    """Returns the words that are no function words, or all of them if none is left."""
    words = words_of(text)
    return [word for word in words if not _is_a_function_word(word)] or words or [text]


def stems_of(text: str) -> list[str]:
    """Returns the start of each telling word, which most of its forms share."""
    return [word.replace("-", "")[:_STEM] for word in telling_words(text)]


def phrases_in(text: str) -> list[str]:
    """Returns each run of up to three words that may name something."""
    words = words_of(text)[-_MOST_WORDS:]
    runs = (words[at : at + size] for at in range(len(words)) for size in range(1, _WORDS_IN_A_PHRASE + 1))
    named = (run for run in runs if not (_is_a_function_word(run[0]) or _is_a_function_word(run[-1])))
    return list(dict.fromkeys(("" if _UNSPACED_RUN.match(run[0]) else " ").join(run) for run in named)) or [text]


def _is_a_function_word(word: str) -> bool:
    word = word.partition("'")[0]
    return word in _FUNCTION_WORDS
