"""Look at a statement's words: which carry its content, which are names, and whether it denies something."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import regex

from chatproof.text.facts import find_facts
from chatproof.text.language import is_foreign
from chatproof.text.tokens import FUNCTION_WORDS, compounds, tokenize, without_citations
from chatproof.text.word_forms import KNOWN, bases, find_known_names, find_spelt_out, singulars
from chatproof.text.word_lists import word_set

_DENIAL = regex.compile(
    r"""n't\b(?!\ (?:only|just)\b)
      |\b(?:not(?!\ (?:only|just)\b)|no(?!\ (?:later|more|less|fewer|\w+er)\ than|\ matter|,?\ wait|\.\ ?\d)
      |never|none|nothing|nobody|nowhere|nicht|kein(?:e\w?)?|(?<!faux\ )pas|aucune?|jamais|nunca|niet|geen|não
      |neither|cannot|without|unable|except|exclud\w+|un(?:available|supported)|non(?=-?\w{4}))\b""",
    regex.VERBOSE | regex.IGNORECASE,
)
_NEAR_DENIAL = regex.compile(
    r"\b(?:(?<!\ba )few|hardly|rarely|seldom|myths?|misconceptions?|hoax|fictional|impossible|un(?:known|clear))\b",
    regex.IGNORECASE,
)
_CLAUSE_BREAK = regex.compile(
    r"""[;.!?]\  | ,?\ (?:but|however|although|though|while|whereas|because|so|which|unless|if)\b
      | (?:,|,?\ and)\ (?=(?:it|we|they|you|the|there)\b) | \ and\ (?=(?:is|are|does|do|has|have|can|no)\b)
      | ,\ (?=not\ )""",
    regex.VERBOSE | regex.IGNORECASE,
)
_IN_MID_SENTENCE = regex.compile(r"(?<=(?:[\w,;)&/-]|\b(?:Dr|Mrs?|Ms|St|\p{Lu})\.)[^\w.:!?\n]{0,7})")
_PLURAL_INITIALS = regex.compile(r"\p{Lu}{2,}s")
_ELIDED = regex.compile(r"^(?:[cdjlns]|qu|dell|nell|all)'(?=\w)")
_FOREIGN_FUNCTION_WORDS = word_set("foreign_function_words")
# The fewest letters that two words must share to have one root.
_SAME_ROOT = 5


@dataclass(frozen=True)
class Word:
    """A content word with its base forms.

    `wholes` are what it is a part of or stands for: "wifi" for the Wi of Wi-Fi, "EU" for European in its name.
    `short_forms` are the initials of a long name that it is in. Two names may share those, so they are no `wholes`.
    """

    text: str
    forms: frozenset[str]
    is_name: bool
    start: int
    wholes: frozenset[str] = frozenset()
    short_forms: tuple[str, ...] = ()

    def is_among(self, words: Iterable["Word"]) -> bool:
        """Tells whether one of the words is this in any form, or has its root, as Germany has that of German."""
        return self in _Vocabulary(list(words))


class _Vocabulary:
    def __init__(self, words: Sequence[Word]) -> None:
        self._forms = {form for word in words for form in word.forms}
        self._wholes = {whole for word in words for whole in word.wholes}
        self._roots = {form[:end] for form in self._forms for end in _root_lengths(form)}

    def __contains__(self, word: Word) -> bool:
        spellings, base = word.forms | word.wholes, min(word.forms, key=len)
        if not (spellings.isdisjoint(self._forms) and spellings.isdisjoint(self._wholes)):
            return True
        return base in self._roots or any(base[:end] in self._forms for end in _root_lengths(base))


@lru_cache(maxsize=4096)
def content_words(text: str) -> tuple[Word, ...]:
    """Returns the words, without function words, citation marks and the words of numbers, dates and other facts."""
    taken = {index for fact in find_facts(text) for index in range(*fact.span)}
    text = without_citations(text)
    tokens = tokenize(text)
    wholes: defaultdict[int, set[str]] = defaultdict(set)
    for index, compound in compounds(text).items():
        for part in tokens[index : index + 2]:
            wholes[part.span[0]] |= singulars(compound.key)
    for span, name in find_known_names(text):
        for place in range(*span):
            wholes[place].add(name)
    short = {place: forms for span, forms in find_spelt_out(text) for place in range(*span)}
    skipped = FUNCTION_WORDS | _FOREIGN_FUNCTION_WORDS if is_foreign(text) else FUNCTION_WORDS
    words = []
    for token in tokens:
        word, start, key = token.text, token.span[0], _ELIDED.sub("", token.key)  # the "eau" of "l'eau"
        is_content = (word.isupper() and len(word) > 1) or key.partition("'")[0] not in skipped  # "we've" is none
        if is_content and token.kind in ("word", "code") and start not in taken:
            forms = bases(token.key[:-1] if _PLURAL_INITIALS.fullmatch(word) else key)
            # The capital that opens a sentence or an item marks no name.
            is_name = word[1:] != word[1:].lower() or (word[0].isupper() and bool(_IN_MID_SENTENCE.match(text, start)))
            words.append(Word(word, forms, is_name, start, frozenset(wholes.get(start, ())), short.get(start, ())))
    return tuple(words)


def names(text: str) -> list[Word]:
    """Returns the proper names of an English text. Another language may give every noun a capital, so it has none."""
    return [] if is_foreign(text) else [word for word in content_words(text) if word.is_name]


def absent(words: Iterable[Word], *texts: str) -> list[Word]:
    """Returns the words that none of the texts has, in any form or as an abbreviation."""
    return [word for word in words if not any(_is_in(word, text) for text in texts)]


def _is_in(word: Word, text: str) -> bool:
    letters, (vocabulary, abbreviations) = word.text.replace(".", ""), _vocabulary(text)
    if word in vocabulary or (letters.isupper() and letters not in KNOWN and letters in _initials(text)):
        return True
    return not abbreviations.isdisjoint(word.short_forms)


@lru_cache(maxsize=4096)
def _vocabulary(text: str) -> tuple[_Vocabulary, set[str]]:
    """Returns a text's words, and the abbreviations among them."""
    words = content_words(text)
    return _Vocabulary(words), {word.text.replace(".", "") for word in words if word.text.isupper()}


@lru_cache(maxsize=4096)
def _initials(text: str) -> set[str]:
    """Returns the abbreviations that the text's long names and hyphenated terms may have: EU, NDA."""
    phrases = regex.findall(r"\p{Lu}\w+(?: (?:of )?\p{Lu}\w+)+|\w+-\w+ \w+", text)
    letters = ["".join(regex.findall(r"\b(?!of\b)\w", phrase)).upper() for phrase in phrases]
    return {
        run[start:end]
        for run in letters
        for start in range(len(run))
        for end in range(start + 2, min(start + 6, len(run) + 1))
    }


def denies(text: str) -> bool:
    """Tells whether the text has a negation, such as "not" or "without"."""
    return bool(_DENIAL.search(text))


def denial_at(text: str, start: int) -> bool | None:
    """Returns None if the clause at this place denies nothing, and else whether the denial comes before the place."""
    denial = _DENIAL.search(text, *_clause(text, start))
    return None if denial is None else denial.start() <= start


def clause_at(text: str, start: int) -> str:
    """Returns the clause that this place is in."""
    return text[slice(*_clause(text, start))]


def _clause(text: str, start: int) -> tuple[int, int]:
    return next((clause for clause in _clauses(text) if start < clause[1]), (0, len(text)))


@lru_cache(maxsize=4096)
def _clauses(text: str) -> list[tuple[int, int]]:
    return list(pairwise([0, *(clause_break.start() for clause_break in _CLAUSE_BREAK.finditer(text)), len(text)]))


def is_negative(text: str) -> bool:
    """Tells whether the text denies something, or nearly does, as with "hardly"."""
    return denies(text) or bool(_NEAR_DENIAL.search(text))


def _root_lengths(word: str) -> range:
    return range(max(_SAME_ROOT, len(word) - 4), len(word) + 1)
