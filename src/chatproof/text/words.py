"""What the words of a statement show: which carry its content, which are names, and whether it denies something."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import regex

from chatproof.text.facts import find_facts
from chatproof.text.inflections import bases
from chatproof.text.language import is_foreign
from chatproof.text.tokens import tokenize

_FUNCTION_WORDS = frozenset(
    """a about actually also am an and another any anything are as at be because been being both but by called can
    could did do does doing each either else even every for from get gets got had has have having he her here hers
    him his how however i if in indeed instead into is it it's its itself just known may me might more most much
    must my named nor not no of off on once one onto or other otherwise our ours out own per please rather really
    shall she should simply so some something still such than that the their theirs them then there these they
    this those though through to too up upon us very via was we well were what when whenever where whether which
    while who whom whose why will with would yes yet you your yours yourself""".split()  # noqa: SIM905
)
_DENIAL = regex.compile(
    r"""n't\b(?!\ (?:only|just)\b)
      |\b(?:not(?!\ (?:only|just)\b)|no(?!\ (?:later|more|less|fewer|\w+er)\ than|\ matter|,?\ wait|\.\ ?\d)
      |never|none|nothing|nobody|nowhere
      |neither|cannot|without|unable|except|exclud\w+|un(?:available|supported)|non(?=-?\w{4}))\b""",
    regex.VERBOSE | regex.IGNORECASE,
)
_DOUBT = regex.compile(
    r"\b(?:(?<!\ba )few|hardly|rarely|seldom|myths?|misconceptions?|hoax|fictional|impossible|un(?:known|clear))\b",
    regex.IGNORECASE,
)
_SAME_ROOT = 5


@dataclass(frozen=True)
class Word:
    text: str
    forms: frozenset[str]
    is_name: bool
    start: int

    def is_among(self, words: Iterable["Word"]) -> bool:
        """As another form or, like German and Germany, as a longer word of the same root."""
        return any(self.forms & other.forms or _share_a_root(min(self.forms, key=len), other.forms) for other in words)


@lru_cache(maxsize=4096)
def content_words(text: str) -> tuple[Word, ...]:
    """Without the words of numbers, dates and other exact facts."""
    taken = {index for fact in find_facts(text) for index in range(*fact.span)}
    return tuple(
        Word(token.text, bases(token.key), _is_name(text, token.text, token.span[0]), token.span[0])
        for token in tokenize(text)
        if token.kind in ("word", "code")
        and token.span[0] not in taken
        and ((token.text.isupper() and len(token.text) > 1) or token.key.partition("'")[0] not in _FUNCTION_WORDS)
    )


def names(text: str) -> list[Word]:
    """None in another language, which may give every noun a capital."""
    return [] if is_foreign(text) else [word for word in content_words(text) if word.is_name]


def absent(words: Iterable[Word], *texts: str) -> list[Word]:
    return [word for word in words if not any(_is_in(word, text) for text in texts)]


@lru_cache(maxsize=16384)
def _is_in(word: Word, text: str) -> bool:
    return word.is_among(content_words(text)) or word.text.replace(".", "") in initials(text)


@lru_cache(maxsize=4096)
def initials(text: str) -> set[str]:
    """What the names of several words, and the hyphenated terms, may be short for: EU, NDA."""
    phrases = regex.findall(r"\p{Lu}\w+(?: (?:of )?\p{Lu}\w+)+|\w+-\w+ \w+", text)
    letters = ["".join(regex.findall(r"\b(?!of\b)\w", phrase)).upper() for phrase in phrases]
    return {
        run[start:end]
        for run in letters
        for start in range(len(run))
        for end in range(start + 2, min(start + 6, len(run) + 1))
    }


def denies(text: str) -> bool:
    return bool(_DENIAL.search(text))


def is_negative(text: str) -> bool:
    """It denies something, or nearly does."""
    return denies(text) or bool(_DOUBT.search(text))


def _is_name(text: str, word: str, start: int) -> bool:
    """The capital that opens a sentence or an item shows nothing."""
    if any(letter.isupper() for letter in word[1:]):
        return True
    opens = not regex.search(r"(?:[\w,;)&/-]|\b(?:Dr|Mrs?|Ms|St|\p{Lu})\.)[^\w.:!?]*$", text[max(start - 8, 0) : start])
    return word[0].isupper() and not opens


def _share_a_root(word: str, others: Iterable[str]) -> bool:
    return len(word) >= _SAME_ROOT and any(
        len(other) >= _SAME_ROOT
        and abs(len(word) - len(other)) <= 4
        and (other.startswith(word) or word.startswith(other))
        for other in others
    )
