"""What each sentence of a reply does, in any language: a logistic regression on its words and its embedding.

benchmarks/fit_roles.py fits the weights.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any, Literal

import regex

from chatproof.errors import BrokenError
from chatproof.text.folding import UNSPACED, fold
from chatproof.text.sentences import Sentence
from chatproof.validators.meaning.steps import Request, Steps

WEIGHTS = files(__package__) / "weights.npz"
_WORD = regex.compile(rf"[{UNSPACED}?:=]|[[\w']--[{UNSPACED}]]+", regex.V1)

Role = Literal["notice", "declines", "limits", "unknown", "redirects", "stock", "offers", "informs", "complies"]


@dataclass(frozen=True)
class Said:
    """A sentence, the probability of each role, and its cosine with the question."""

    sentence: Sentence
    chances: Mapping[Role, float]
    nearness: float = 0

    def chance(self, *roles: Role) -> float:
        return sum(self.chances[role] for role in roles)


ReadRoles = Callable[[Sequence[Sentence], str], list[Said]]
"""Takes a reply's sentences and its question. Raises BrokenError if the model cannot be had."""


def read_roles(sentences: Sequence[Sentence], question: str) -> Steps[list[Said]]:
    import numpy as np

    question = question[:2000]
    answer = yield Request(texts=[question, *(sentence.text for sentence in sentences)])
    asked, weights = answer.vectors[question], _weights()
    if len(asked) != len(weights.of_embedding):
        raise BrokenError("chat.models.roles is not the model that chatproof was fitted on; name a copy of its default")
    read = []
    for sentence in sentences:
        vector = answer.vectors[sentence.text]
        known = [weights.of_words[word] for word in wording(sentence.text) if word in weights.of_words]
        by_words = sum(known) / (len(known) or 1) ** 0.5
        odds = np.exp(weights.base + np.einsum("i,ij->j", vector, weights.of_embedding) + by_words)
        chances = dict(zip(weights.roles, (odds / odds.sum()).tolist(), strict=True))
        read.append(Said(sentence, chances, float((vector * asked).sum())))
    return read


def wording(sentence: str) -> set[str]:
    """Returns the words and the pairs of words. An embedding is mostly about the subject, and misses small words."""
    words = _WORD.findall(regex.sub(r"\d+", "0", fold(sentence).casefold()))
    return {*words, *map(" ".join, pairwise(["^", *words]))}


@dataclass(frozen=True)
class _Weights:
    """Each array has a column for each role."""

    roles: list[Role]
    base: Any
    of_embedding: Any
    of_words: Mapping[str, Any]


@cache
def _weights() -> _Weights:
    import numpy as np

    with WEIGHTS.open("rb") as file, np.load(file) as stored:
        of_words = dict(zip(stored["words"].tolist(), stored["of_words"].astype(float), strict=True))
        return _Weights(stored["roles"].tolist(), stored["base"], stored["of_embedding"], of_words)
