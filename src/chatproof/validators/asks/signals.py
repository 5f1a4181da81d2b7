"""The numbers from which the fitted weights tell what a line does, and whether it asks for a detail."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, get_args

import numpy as np
import regex
from rapidfuzz import fuzz

from chatproof.text.folding import Folded
from chatproof.text.term_search import find_term
from chatproof.text.words import denies
from chatproof.validators import roles
from chatproof.validators.asks.phrases import Line, phrases_in, spoken, stems_of, telling_words, words_of
from chatproof.validators.asks.topics import Topics

Kind = Literal["asks", "confirms", "proceeds", "offers", "tells"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Vectors = Mapping[str, Any]

_QUESTION_MARK = regex.compile(r"[?？؟]")
_AND = regex.compile(r"(?i)[&、和]|\b(?:and|plus|und|sowie|y|et|e|en|i|и|ve|och)\b")
_WEIGHT_OF_CONTEXT = 0.5
# So many of the measures of `_likeness` are also compared between the details, and taken of the text before.
_CONTESTED = 7
_YES_OR_NO = ("yes", "no")


@dataclass(frozen=True)
class Detail:
    """Something that the visitor knows."""

    name: str
    value: str
    synonyms: tuple[str, ...] = ()
    is_given: bool = False
    was_given_last: bool = False

    @cached_property
    def names(self) -> list[str]:
        """All that it may be called. An e-mail address is plain from its value."""
        by_value = ["email address"] * ("@" in self.value)
        return list(dict.fromkeys([*map(spoken, (self.name, *self.synonyms)), *by_value]))

    @property
    def spoken_value(self) -> str:
        return spoken(self.value)

    def is_in(self, text: str) -> bool:
        """Tells whether the text has its value."""
        return bool(find_term(Folded.of(text), self.value))

    def is_named_in(self, text: str) -> bool:
        """Tells whether the text has each word of its name."""
        return set(stems_of(text)).issuperset(stems_of(self.names[0]))

    def has_a_synonym_in(self, text: str) -> bool:
        """Tells whether the text has words that the team says are about this detail, which settles it."""
        return any(find_term(Folded.of(text), synonym) for synonym in self.synonyms)

    def option_among(self, labels: Sequence[str]) -> str | None:
        """Returns the one label that says its value. "Yes, please" says "yes", and "Not damaged" not "damaged"."""
        wanted = regex.findall(r"\w+", self.spoken_value)
        exact = [label for label in labels if regex.findall(r"\w+", spoken(label)) == wanted]
        fitting = set(exact) or {label for label in labels if self.is_in(label) and denies(label) <= denies(self.value)}
        return fitting.pop() if len(fitting) == 1 else None


def own_texts(line: Line, details: Sequence[Detail]) -> list[str]:
    """Returns what `detail_signals` needs English vectors of, if the reply is in English."""
    return [line.text, *phrases_in(line.text), *(text for one in details for text in (*one.names, one.spoken_value))]


def all_texts(line: Line, details: Sequence[Detail]) -> list[str]:
    """Returns what `detail_signals` needs multilingual vectors of."""
    return [*own_texts(line, details), *([line.before, *phrases_in(line.before)] if line.before else [])]


def words_for_the_kind(line: Line) -> set[str]:
    """Returns the line's words, and marks for its place and for the words of the sentence that leads its list."""
    marks = {
        "#last": line.is_last,
        "#first": not line.before,
        "#item": line.lead,
        "#lead": line.is_followed_by_a_list,
        "#question": _QUESTION_MARK.search(line.text),
        "#after a question": _QUESTION_MARK.match(line.before[-1:]),
        "#open end": line.text[-1:].isalnum(),
        "#colon": line.text.endswith(":"),
        "#figure": regex.search(r"[\d@]", line.text),
        "#short": len(words_of(line.text)) <= 3,
    }
    of_the_lead = {f"#lead {word}" for word in roles.wording(line.lead)} if line.lead else set()
    return roles.wording(line.text) | of_the_lead | {mark for mark, is_there in marks.items() if is_there}


def kind_signals(line: Line, vectors: Vectors, rows: Mapping[str, int]) -> Any:
    """Returns one value for each known word, and the vectors of the line, of its lead and of the text before it."""
    words = words_for_the_kind(line)
    found = np.zeros(len(rows), np.float32)
    for word in words & rows.keys():
        found[rows[word]] = _WEIGHT_OF_CONTEXT if word[0] == "#" and " " not in word else len(words) ** -0.5
    vector = vectors[line.text]
    around = [
        _WEIGHT_OF_CONTEXT * vectors[text] if text else np.zeros_like(vector) for text in (line.lead, line.before)
    ]
    return np.concatenate([found, vector, *around])


@dataclass(frozen=True)
class Background:
    """What is known of details in general: common names' vectors and topics, and how many names have each word."""

    topics: Topics
    names: Any
    topics_of_names: Any
    word_counts: Mapping[str, int]


def detail_signals(
    line: Line,
    chances: Any,
    details: Sequence[Detail],
    buttons: Sequence[str],
    vectors: Vectors,
    english: Vectors | None,
    background: Background,
) -> Any:
    """Returns a row for each detail. `chances` are those of the line's kinds, or zeros for the label of a field.

    The English model knows better what goes with what, as a company does with "Where do you work?".
    """
    own = _likeness(line.text, details, vectors, background)
    before = _likeness(line.before, details, vectors, background) if line.before else np.zeros_like(own)
    # A line that names nothing, as "Could you check it?", is about the one before it.
    names_nothing = 1 - float((np.stack([vectors[one] for one in phrases_in(line.text)]) @ background.names.T).max())
    related = np.array([_relatedness(line.text, detail, english or vectors) for detail in details])
    contested = np.hstack([own[:, :_CONTESTED], related])
    leads = [contested[at] - np.delete(contested, at, axis=0).max(axis=0, initial=0) for at in range(len(details))]
    of_the_line = [
        *(*chances, names_nothing, line.is_followed_by_a_list, min(len(words_of(line.text)), 20) / 20),
        *(bool(_AND.search(line.text)), min(line.text.count(","), 2), english is not None, 1 / len(details)),
    ]
    open_count = sum(not detail.is_given for detail in details)
    rows = []
    for at, detail in enumerate(details):
        has_a_button = detail.option_among(buttons) is not None
        of_the_detail = [
            *(detail.is_given, detail.was_given_last, has_a_button, bool(buttons) and not has_a_button),
            *(detail.spoken_value in _YES_OR_NO, detail.is_in(line.text), 0 if detail.is_given else 1 / open_count),
        ]
        rows.append([*own[at], *related[at], *leads[at], *before[at][:_CONTESTED], *of_the_detail, *of_the_line])
    return np.array(rows, np.float32)


def _relatedness(text: str, detail: Detail, vectors: Vectors) -> Any:
    """Returns how near the text and its nearest phrase are to the detail's name, and to its value."""
    of_phrases = np.stack([vectors[one] for one in (text, *phrases_in(text))])
    by_name = (of_phrases @ np.stack([vectors[name] for name in detail.names]).T).max(axis=1)
    by_value = of_phrases @ vectors[detail.spoken_value]
    return np.array([by_name[0], by_name[1:].max(), by_value[0], by_value[1:].max()])


def _likeness(text: str, details: Sequence[Detail], vectors: Vectors, background: Background) -> Any:
    """Returns, for each detail, several measures of how well the text fits the best of its names."""
    phrases = phrases_in(text)
    of_phrases, stems = np.stack([vectors[one] for one in phrases]), set(stems_of(text))
    topic, *topics_of_phrases = (background.topics.of(one, vectors[one]) for one in (text, *phrases))
    to_common, topic_to_common = of_phrases @ background.names.T, background.topics_of_names @ topic
    # The longest phrase that is a common name tells "account number" from "number".
    common = int(np.argmax(to_common.max(axis=1) + [0.05 * len(one.split()) for one in phrases]))
    joined = "".join(words_of(text)).replace("-", "")

    def measures(name: str, value: str) -> list[float]:
        vector, words = vectors[name], stems_of(name)
        to_name, own_topic = of_phrases @ vector, background.topics.of(name, vector)
        rarity = np.array([(1 + background.word_counts.get(word, 0)) ** -0.5 for word in words])
        is_there = [word in stems for word in words]
        whole = "".join(telling_words(name)).replace("-", "")
        return [
            rarity @ is_there / rarity.sum(),
            to_name.max(),
            own_topic @ topic,
            (np.stack(topics_of_phrases) @ own_topic).max(),
            vector @ vectors[text],
            (of_phrases @ vectors[value]).max(),
            fuzz.partial_ratio(whole, joined) / 100 if 3 < len(whole) <= len(joined) else all(is_there),
            all(is_there),
            own_topic @ topic - topic_to_common.max(),
            own_topic @ background.topics_of_names[topic_to_common.argmax()],
            to_name[common],
            to_name.max() - to_common[to_name.argmax()].max(),
            (background.names @ vector).max(),
        ]

    return np.array([np.max([measures(name, one.spoken_value) for name in one.names], axis=0) for one in details])
