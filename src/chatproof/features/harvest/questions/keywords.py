"""Reduce a question to the keywords that decide what it asks."""

import re
import sys
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from chatproof.features.harvest.questions import vocabulary
from chatproof.features.harvest.questions.follow_ups import without_greeting
from chatproof.features.harvest.questions.vocabulary import correct_typos
from chatproof.text.numbers import find_numbers
from chatproof.text.word_forms import bases

_TOKEN = re.compile(
    r"\w+(?:(?:[.@]|(?<=\d)[,:](?=\d))\w+)*[+#]*|[$€£¥₹%]|(?<![^\W\d])[-+*/×÷<>=](?= ?\d)|[^\x00-\u02ff\w\s]"
)
_DECORATION = {"So", "Sk", "Po", "Pd", "Pi", "Pf", "Ps", "Pe", "Cf", "Cs"}
_SUBJECTS = ("i", "we", "you")
_OPPOSING = ("un", "non", "dis", "de", "in", "im", "ir", "il", "re", "anti", "pre", "post", "ex", "up", "down", "out")
_DIRECTIONS = ("to", "into", "than", "for", "with")


@dataclass(frozen=True, slots=True)
class Keywords:
    """What a question asks, apart from its wording."""

    decisive: str  # numbers, negation and the like
    words: tuple[str, ...]  # the other words that carry its content, as sorted stems
    names: tuple[str, ...]
    links: tuple[tuple[str, str], ...]  # which way round two things are, as in "PDF to Word"
    intent: str  # one of `vocabulary.INTENTS`, or empty if it fits any

    def may_match(self, other: "Keywords") -> bool:
        """Tell whether two questions differ in nothing that a model is known to overlook."""
        own, others = set(self.words) - set(other.words), set(other.words) - set(self.words)
        return (
            self.decisive == other.decisive
            and len({self.intent, other.intent} - {""}) < 2
            and (own | others).isdisjoint([*self.names, *other.names])
            and _roots(own).isdisjoint(_roots(others))
            and not any(link[::-1] in other.links and link not in other.links for link in self.links)
        )


class KeywordReader:
    """Reads the keywords of questions, with the suite's own synonyms beside the built-in ones."""

    def __init__(self, synonyms: Mapping[str, Sequence[str]]) -> None:
        groups = [group.split("/") for group in vocabulary.SYNONYMS.split()]
        self._usual_stem = {_stem(word): _stem(group[0]) for group in groups for word in group}
        self._usual_word = {word: group[0] for group in groups for word in group if _stem(group[0]) not in _DECISIVE}
        self._suite_synonyms = [
            (re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, others))})(?!\w)", re.IGNORECASE), term.replace("\\", ""))
            for term, others in synonyms.items()
        ]

    def read(self, question: str) -> Keywords:
        tokens = _tokens(text := self._rephrased(question))
        # Capitals mark a name only where most words have none.
        has_case = 2 * sum(token[0].isupper() for token in tokens[1:]) <= len(tokens)
        numbers, decisive, words, verbs, names, links = [], set(), set(), [], [], set()
        before = last = direction = ""  # the word before, the last keyword, and a "to" or "from" since then
        for token in tokens:
            word = token.casefold()
            is_name = has_case and bool(before) and token[0].isupper() and word != "i"
            keyword = self._keyword(word, is_name=is_name and (token.isupper() or word == "may"))
            if not keyword:
                direction = word if word in (*_DIRECTIONS, "from") else direction
                if word == "me" and before == last and last in verbs:  # "Can you call me?" is not "Can I call you?"
                    decisive.add("me")
            elif not word.isalpha():
                numbers.append(keyword)
            elif keyword in _DECISIVE:
                decisive.add(keyword)
            else:
                words.add(keyword)
                names += [keyword] * is_name
                verbs += [keyword] * (before in _SUBJECTS and not is_name)
            if keyword:
                links |= _links(last, direction, keyword)
                last, direction = keyword, ""
            before = keyword or word
        # As two links that are each other's reverse, "my address" and "your address" stay apart.
        if len(owners := {"my", "your"} & {token.casefold() for token in tokens}) == 1:
            links.add(("my", "your") if "my" in owners else ("your", "my"))
        must_match = " ".join([*numbers, *sorted(decisive)])
        intent = next((intent for intent, pattern in vocabulary.INTENTS.items() if pattern.search(text)), "")
        return Keywords(sys.intern(must_match), tuple(sorted(words)), tuple(names), tuple(links), intent)

    def for_embedding(self, question: str) -> str:
        """Put one word for all its synonyms, so that the model judges only what is not known already."""
        return re.sub(r"\w+", lambda word: self._usual_word.get(word[0].lower(), word[0]), self._rephrased(question))

    def _rephrased(self, question: str) -> str:
        """Drop the greeting, and put synonyms, typos, phrases and numbers into one usual form."""
        text = " ".join(question.replace("’", "'").split())
        text = text[-len(rest) :] if (rest := without_greeting(text)) else text
        for pattern, words in self._suite_synonyms:
            text = pattern.sub(words, text)
        text = correct_typos(text)
        for pattern, words in vocabulary.PHRASES:
            text = pattern.sub(words, text)
        for number in reversed(find_numbers(text)):
            if not re.fullmatch(r"[\d.]+", text[slice(*number.span)]):  # Python 3.10 is not 3.1
                text = f"{text[: number.span[0]]}{number.value.normalize():f}{text[number.span[1] :]}"
        return text

    def _keyword(self, word: str, *, is_name: bool) -> str:
        """Return the stem that stands for the word, or nothing for a filler. As a name, "US" is no filler."""
        if word in _WHOLE_WORDS or not word.isalpha():
            return _WHOLE_WORDS.get(word, word)
        if word in _FILLERS or _stem(word) in _FILLERS:
            return word if is_name else ""
        return sys.intern(self._usual_stem.get(_stem(word), _stem(word)))


def normalized(question: str) -> str:
    """Return a text that is the same for questions that differ only in case, punctuation or a greeting."""
    return " ".join(_tokens(without_greeting(question) or question.casefold()))


def _roots(words: set[str]) -> set[str]:
    """Add what opposites share: lock and unlock, import and export."""
    return {word.removeprefix(prefix) for word in words for prefix in ("", *_OPPOSING)}


def _links(last: str, direction: str, keyword: str) -> set[tuple[str, str]]:
    """Return the ordered pairs that a word such as "to" or "from" makes of the keyword after it."""
    if direction == "from":
        return {("from", keyword)}
    return {(last, keyword), *[(keyword, "from")] * (direction == "to")} if direction else set()


def _tokens(text: str) -> list[str]:
    """Split a text into words, without punctuation and emoji. The vowels of some scripts are marks, which stay."""
    tokens = _TOKEN.findall(unicodedata.normalize("NFKC", text))
    return [one for one in tokens if len(one) > 1 or one.isascii() or unicodedata.category(one) not in _DECORATION]


@lru_cache(maxsize=2**16)
def _stem(word: str) -> str:
    shortest = min(bases(word), key=lambda form: (len(form), form))
    return re.sub(r"y$", "i", shortest.removesuffix("e") if len(shortest) > 4 else shortest)


_FILLERS = {*vocabulary.FILLERS.split(), *map(_stem, vocabulary.FILLERS.split())}
_DECISIVE = set(map(_stem, vocabulary.DECISIVE.split()))
# Not by their stems, as "did" is not "do", nor "hours" an "hour".
_WHOLE_WORDS = {"did": "past", "was": "past", "were": "past", "hours": "when", "based": _stem("where")}
_WHOLE_WORDS |= dict.fromkeys(("founded", "established"), "founded")
