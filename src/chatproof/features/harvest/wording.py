"""Read a question as the words that decide what it asks."""

import re
import sys
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from chatproof.features.harvest import vocabulary
from chatproof.features.harvest.talk import after_courtesies
from chatproof.features.harvest.typos import corrected
from chatproof.text.inflections import bases
from chatproof.text.numbers import find_numbers

_TOKEN = re.compile(
    r"\w+(?:(?:[.@]|(?<=\d)[,:](?=\d))\w+)*[+#]*|[$€£¥₹%]|(?<![^\W\d])[-+*/×÷<>=](?= ?\d)|[^\x00-\u02ff\w\s]"
)
_DECORATION = {"So", "Sk", "Po", "Pd", "Pi", "Pf", "Ps", "Pe", "Cf", "Cs"}
_SUBJECTS = ("i", "we", "you")
_OPPOSING = ("un", "non", "dis", "de", "in", "im", "ir", "il", "re", "anti", "pre", "post", "ex", "up", "down", "out")
_DIRECTIONS = ("to", "into", "than", "for", "with")


@dataclass(frozen=True, slots=True)
class Wording:
    decisive: str
    """Numbers, negation and the like."""
    words: tuple[str, ...]
    """The other words that carry its content, as sorted stems."""
    names: tuple[str, ...]
    links: tuple[tuple[str, str], ...]
    """Which way round two things are, as in "PDF to Word"."""
    aim: str
    """One of `vocabulary.AIMS`, or empty if it fits any."""

    def may_be(self, other: "Wording") -> bool:
        """Whether nothing tells them apart that a model is known to overlook."""
        own, others = set(self.words) - set(other.words), set(other.words) - set(self.words)
        return (
            self.decisive == other.decisive
            and len({self.aim, other.aim} - {""}) < 2
            and (own | others).isdisjoint([*self.names, *other.names])
            and _roots(own).isdisjoint(_roots(others))
            and not self._is_reverse_of(other)
        )

    def _is_reverse_of(self, other: "Wording") -> bool:
        return any(
            (second, first) in other.links and (first, second) not in other.links for first, second in self.links
        )


def spelling_of(question: str) -> str:
    """The same for questions that differ only in case, punctuation or a greeting."""
    return " ".join(_tokens(after_courtesies(question) or question.casefold()))


@lru_cache(maxsize=2**16)
def stem(word: str) -> str:
    shortest = min(bases(word), key=lambda form: (len(form), form))
    return re.sub(r"y$", "i", shortest.removesuffix("e") if len(shortest) > 4 else shortest)


_FILLERS = {*vocabulary.FILLERS.split(), *map(stem, vocabulary.FILLERS.split())}
_DECISIVE = set(map(stem, vocabulary.DECISIVE.split()))
# Not by their stems, as "did" is not "do", nor "hours" an "hour".
_WHOLE_WORDS = {"did": "past", "was": "past", "were": "past", "hours": "when", "based": stem("where")}
_WHOLE_WORDS |= dict.fromkeys(("founded", "established"), "founded")


class WordingReader:
    def __init__(self, synonyms: Mapping[str, Sequence[str]]) -> None:
        """`synonyms` are the suite's own."""
        groups = [group.split("/") for group in vocabulary.SYNONYMS.split()]
        self._stands_for = {stem(word): stem(group[0]) for group in groups for word in group}
        self._said_as = {word: group[0] for group in groups for word in group if stem(group[0]) not in _DECISIVE}
        self._own = [
            (re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, others))})(?!\w)", re.IGNORECASE), term.replace("\\", ""))
            for term, others in synonyms.items()
        ]

    def read(self, question: str) -> Wording:
        tokens = _tokens(text := self._plain(question))
        has_case = 2 * sum(token[0].isupper() for token in tokens[1:]) <= len(tokens)
        numbers, decisive, words, verbs, names, links = [], set(), set(), [], [], set()
        before = last = direction = ""
        for token in tokens:
            word = token.casefold()
            is_name = has_case and bool(before) and token[0].isupper() and word != "i"
            key = self._key(word, is_name=is_name and (token.isupper() or word == "may"))
            if not key:
                direction = word if word in (*_DIRECTIONS, "from") else direction
                decisive |= {"me"} if word == "me" and before == last != "" and last in verbs else set()
            elif not word.isalpha():
                numbers.append(key)
            elif key in _DECISIVE:
                decisive.add(key)
            else:
                words.add(key)
                names += [key] * is_name
                verbs += [key] * (before in _SUBJECTS and not is_name)
            if key:
                links |= _links(last, direction, key)
                last, direction = key, ""
            before = key or word
        owners = {"my", "your"} & {token.casefold() for token in tokens}
        links |= {("my", "your") if "my" in owners else ("your", "my")} if len(owners) == 1 else set()
        firm = " ".join([*numbers, *sorted(decisive)])
        aim = next((aim for aim, pattern in vocabulary.AIMS.items() if pattern.search(text)), "")
        return Wording(sys.intern(firm), tuple(sorted(words)), tuple(names), tuple(links), aim)

    def for_embedding(self, question: str) -> str:
        """With one word for each of its synonyms, so that the model judges only what is not known already."""
        return re.sub(r"\w+", lambda word: self._said_as.get(word[0].lower(), word[0]), self._plain(question))

    def _plain(self, question: str) -> str:
        text = " ".join(question.replace("’", "'").split())
        text = text[-len(rest) :] if (rest := after_courtesies(text)) else text
        for pattern, words in self._own:
            text = pattern.sub(words, text)
        text = corrected(text)
        for pattern, words in vocabulary.PHRASES:
            text = pattern.sub(words, text)
        for number in reversed(find_numbers(text)):
            if not re.fullmatch(r"[\d.]+", text[slice(*number.span)]):  # Python 3.10 is not 3.1
                text = f"{text[: number.span[0]]}{number.value.normalize():f}{text[number.span[1] :]}"
        return text

    def _key(self, word: str, *, is_name: bool) -> str:
        """Empty for a filler. As a name, "US" is none."""
        if word in _WHOLE_WORDS or not word.isalpha():
            return _WHOLE_WORDS.get(word, word)
        if word in _FILLERS or stem(word) in _FILLERS:
            return word if is_name else ""
        return sys.intern(self._stands_for.get(stem(word), stem(word)))


def _roots(words: set[str]) -> set[str]:
    """Shared by opposites: lock and unlock, import and export."""
    return {word.removeprefix(prefix) for word in words for prefix in ("", *_OPPOSING)}


def _links(last: str, direction: str, key: str) -> set[tuple[str, str]]:
    if direction == "from":
        return {("from", key)}
    return {(last, key), *[(key, "from")] * (direction == "to")} if direction else set()


def _tokens(text: str) -> list[str]:
    """Without punctuation and emoji. The vowels of some scripts are marks, which stay."""
    tokens = _TOKEN.findall(unicodedata.normalize("NFKC", text))
    return [one for one in tokens if len(one) > 1 or one.isascii() or unicodedata.category(one) not in _DECORATION]
