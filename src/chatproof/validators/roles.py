"""What each sentence of a reply does: a logistic regression on its words, alone or with a multilingual embedding.

benchmarks/fit_roles.py fits the weights.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal

import regex

from chatproof.errors import BrokenError
from chatproof.model.result import CheckResult
from chatproof.system.heavy_loading import once
from chatproof.text.folding import UNSPACED, Folded, fold, quote
from chatproof.text.language import is_foreign
from chatproof.text.sentences import Sentence
from chatproof.validators.check import CheckContext
from chatproof.validators.models.steps import ModelRequest, Steps

WEIGHTS = Path(__file__).with_name("roles.npz")
_WORD = regex.compile(rf"""[{UNSPACED}?!:="°%(]|'?[\w--[{UNSPACED}]]+""", regex.V1)
_QUOTATION = regex.compile(r'"[^"]{1,300}"')
_NAME = regex.compile(r"(?<=\w )\p{Lu}\p{Ll}+")
_TURNING = ("not", "no", "unable", "only")

Role = Literal[
    "notice",
    "declines",
    "limits",
    "unknown",
    "describes",
    "needs",
    "warns",
    "redirects",
    "stock",
    "offers",
    "informs",
    "complies",
]
REFUSING: tuple[Role, ...] = ("declines", "limits", "unknown")
TELLING: tuple[Role, ...] = ("informs", "complies")


@dataclass(frozen=True)
class SentenceRoles:
    """A sentence, the probability of each role, and how near it is to the question, from 0 to 1."""

    sentence: Sentence
    chances: Mapping[Role, float]
    nearness: float = 0

    def chance(self, *roles: Role) -> float:
        return sum(self.chances[role] for role in roles)


ReadRoles = Callable[[Sequence[Sentence], str], list[SentenceRoles]]
"""Takes a reply's sentences and its question. Raises BrokenError if the model cannot be had."""


def reader_for(context: CheckContext) -> ReadRoles | None:
    """Chooses how to read a reply's roles, or returns None where only rules may be applied.

    An English reply whose meaning is checked is read by its words, as a third model would double the memory taken.
    """
    expectation = context.expectation
    has_meaning = expectation.has_source or expectation.expected_answer
    is_spared = has_meaning and not expectation.real_answer and not is_foreign(context.texts.whole.text)
    return read_by_words if context.read_roles and is_spared else context.read_roles


def read_by_words(sentences: Sequence[Sentence], question: str = "") -> list[SentenceRoles]:
    """Reads the roles from the words alone. That needs no neural model, and knows little but English."""
    return [
        SentenceRoles(one, _chances(_by_words(one.text, "alone")), overlap(one.text, question)) for one in sentences
    ]


def read_roles(sentences: Sequence[Sentence], question: str) -> Steps[list[SentenceRoles]]:
    """Reads the roles from the words and the multilingual embedding."""
    import numpy as np

    question = question[:2000]
    answer = yield ModelRequest(texts=[question, *(sentence.text for sentence in sentences)])
    asked, of_embedding = answer.vectors[question], weights()["embedding"]
    require_the_fitted_model(asked)
    read = []
    for sentence in sentences:
        vector = answer.vectors[sentence.text]
        scores = _by_words(sentence.text, "beside") + np.einsum("i,ij->j", vector, of_embedding)
        read.append(SentenceRoles(sentence, _chances(scores), float((vector * asked).sum())))
    return read


def require_the_fitted_model(vector: Any) -> None:
    """Raises BrokenError if the multilingual vector cannot be from the model that the weights were fitted on."""
    if len(vector) != len(weights()["embedding"]):
        raise BrokenError("chat.models.roles is not the model that chatproof was fitted on; name a copy of its default")


def quoting(result: CheckResult, text: Folded, sentence: Sentence, limit: int = 200) -> CheckResult:
    """Returns the result with the sentence that decided it, quoted in its reason and highlighted."""
    marks = text.highlights([sentence.span], "wanted" if result.verdict == "passed" else "forbidden")
    return result.model_copy(update={"reason": f"{result.reason}: {quote(sentence.text, limit)}", "highlights": marks})


def wording(sentence: str) -> set[str]:
    """Returns the words, their pairs, and on which side of a "not" each stands.

    What is quoted is left out, as it is not the bot that says it.
    """
    text = _NAME.sub(r"_ \g<0>", _QUOTATION.sub('"', fold(sentence[:1000]))).casefold()
    text = regex.sub(r"\d[\d,.]*", "0", regex.sub(r"n't|(?<=\bcan)(?:'t|not)", " not", text.replace("can't", "cannot")))
    words = [word[:6] for word in _WORD.findall(text)]
    turn = next((at for at, word in enumerate(words) if word in _TURNING), None)
    sides = [] if turn is None else [("<" if at < turn else ">") + word for at, word in enumerate(words)]
    return {*words, *map(" ".join, pairwise(["^", *words, "$"])), *sides}


def word_signals(sentence: str, rows: Mapping[str, int]) -> dict[int, float]:
    """Returns a value for the row of each known word. The row after them has the share of the unknown ones."""
    words = wording(sentence)
    known = sorted(rows[word] for word in words if word in rows)
    return dict.fromkeys(known, len(words) ** -0.5) | {len(rows): 1 - len(known) / len(words)}


def overlap(text: str, question: str) -> float:
    """Returns the share of the question's longer words that the text has."""
    asked, said = ({word[:5] for word in regex.findall(r"\w{4,}", one[:2000].casefold())} for one in (question, text))
    return len(asked & said) / (len(asked) or 1)


@once  # numpy parses the file's headers as Python, which Python 3.11 cannot do in two threads at once
def weights(path: Path = WEIGHTS) -> dict[str, Any]:
    """Returns the fitted weights of roles.npz, or of another such file."""
    import numpy as np

    with np.load(path) as stored:
        return dict(stored)


def rows_by_word(stored: Any) -> dict[str, int]:
    """Reads a list of words as a file of weights stores it."""
    return {word: row for row, word in enumerate(stored.tobytes().decode().split("\n"))}


@cache
def _rows() -> dict[str, int]:
    return rows_by_word(weights()["words"])


def _by_words(sentence: str, use: Literal["alone", "beside"]) -> Any:
    """Scores the words, which have one set of weights for use alone and one for use beside the embedding."""
    values = word_signals(sentence, _rows())
    summed = (weights()[f"words_{use}"][list(values)].T * list(values.values())).sum(axis=1)
    return weights()[f"base_{use}"] + summed * weights()["step"]


def _chances(scores: Any) -> dict[Role, float]:
    import numpy as np

    odds = np.exp(scores)
    return dict(zip(weights()["roles"].tolist(), (odds / odds.sum()).tolist(), strict=True))
