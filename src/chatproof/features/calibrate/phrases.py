"""The words and short phrases of the replies, each with the replies that have it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import regex

from chatproof.features.calibrate.samples import TOKEN
from chatproof.redaction.secrets import REDACTED
from chatproof.text.folding import Folded
from chatproof.text.language import is_foreign
from chatproof.text.statements import as_statements, read_statements
from chatproof.text.term_search import find_term
from chatproof.text.words import Word, content_words

_LONGEST = 3
# The word lists are English. In another language, the short words are the likeliest to be its "the" and "with".
_SHORTEST_FOREIGN = 7
# Any reply about anything may have these, so they show nothing and may be gone the next time.
_FILLERS = frozenset(
    """able according after all allow always around ask available based before best between come cover current currently
    depend detail during expect few find first follow generally give go good great happy help include information keep
    know let like look main make many mean need new normally now offer often only option over provide question range
    right run say see send start sure take tell thing time try typically under use usually various want way within
    work""".split()  # noqa: SIM905
)
_LACK = regex.compile(r"\b(?:(?:at|for) no|without|no) $", regex.IGNORECASE)
_IN_A_LIST = regex.compile(r"(?:^|[,:;]|\band|\bor)\s*$")
_ENDS_AN_ITEM = regex.compile(r"\s*(?:$|[,.;:(]|and\b|or\b)")


@dataclass
class Phrase:
    """`statement` is one in which it stands as `text`."""

    text: str
    words: tuple[Word, ...]
    statement: str
    replies: set[int] = field(default_factory=set)
    is_name: bool = False
    is_listed: bool = False

    @property
    def forms(self) -> set[str]:
        return {form for word in self.words for form in word.forms}

    @property
    def is_filler(self) -> bool:
        """It begins or ends with a word that says little."""
        edges = (self.words[0], self.words[-1])
        return not self.is_name and any(word.forms & _FILLERS or len(word.text) < 3 for word in edges)


def gather_phrases(texts: Sequence[str]) -> list[Phrase]:
    """In the order in which they first appear. Courtesies have none."""
    phrases: dict[tuple[str, ...], Phrase] = {}
    base_of: dict[str, str] = {}
    for index, text in enumerate(texts):
        foreign = is_foreign(text)
        for statement in (as_statements if foreign else read_statements)(text.replace(REDACTED, ";")):
            for found in _phrases_in(statement.text, foreign=foreign):
                lack = found.text[: found.text.index(found.words[0].text)].casefold()
                phrase = phrases.setdefault((lack, *(_base(word, base_of) for word in found.words)), found)
                # A capital that only opens a sentence would make the term a name, which takes no inflections.
                if phrase.text[0].isupper() and found.text[0].islower():
                    phrase.text, phrase.words, phrase.statement = found.text, found.words, found.statement
                phrase.replies.add(index)
                phrase.is_name = (phrase.is_name or found.is_name) and not phrase.text.islower()
                phrase.is_listed |= found.is_listed
    return list(phrases.values())


def replies_with(term: str, texts: Sequence[Folded]) -> set[int]:
    """As `must_have` would find it."""
    found: dict[str, bool] = {}
    for text in texts:
        if text.text not in found:
            found[text.text] = bool(find_term(text, term))
    return {index for index, text in enumerate(texts) if found[text.text]}


def _phrases_in(statement: str, *, foreign: bool) -> Iterator[Phrase]:
    words = [word for word in content_words(statement) if word.text.casefold() != TOKEN]
    if foreign:
        yield from (Phrase(word.text, (word,), statement) for word in words if _stands_out(word))
        return
    for first, word in enumerate(words):
        start = word.start - (statement[word.start - 1 : word.start] == "." and word.text.isupper())  # .NET
        for last in range(first, min(first + _LONGEST, len(words))):
            if last > first and statement[_end(words[last - 1]) : words[last].start] not in (" ", "-", " of "):
                break
            run, end = tuple(words[first : last + 1]), _end(words[last])
            is_listed = "," in statement and bool(
                _IN_A_LIST.search(statement[:start]) and _ENDS_AN_ITEM.match(statement, end)
            )
            is_name = run[-1].is_name and all(one.text[0].isupper() or one.is_name for one in run)
            text = statement[start:end].removesuffix("'s") if run[-1] is word else statement[start:end]
            run = (Word(text.lstrip("."), word.forms, word.is_name, word.start),) if run[-1] is word else run
            yield Phrase(text, run, statement, is_name=is_name, is_listed=is_listed)
            if lack := _LACK.search(statement[:start]):  # "at no charge" is far from "charge"
                yield Phrase(lack[0] + text, run, statement)


def _stands_out(word: Word) -> bool:
    return len(word.text) >= _SHORTEST_FOREIGN or (word.is_name and len(word.text) > 3)


def _end(word: Word) -> int:
    return word.start + len(word.text)


def _base(word: Word, base_of: dict[str, str]) -> str:
    """The same for all inflections of a word that have been met."""
    base = next((base_of[form] for form in sorted(word.forms) if form in base_of), min(word.forms))
    base_of |= {form: base for form in word.forms if form not in base_of}
    return base
