"""Apply the fitted weights: a logistic regression for a line's kind, and a small network for each known detail."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from chatproof.system.heavy_loading import once
from chatproof.validators import roles
from chatproof.validators.asks.phrases import Line
from chatproof.validators.asks.signals import (
    KINDS,
    Background,
    Detail,
    Vectors,
    detail_signals,
    kind_signals,
    topic_signals,
)

WEIGHTS = Path(__file__).with_name("weights.npz")


class Scorer:
    """Gives chances from the weights, which are stored as benchmarks/fit_asks.py names them."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        self._weights = {name: one.astype(np.float32) for name, one in stored.items() if one.dtype.kind == "f"}
        self._kind_rows, self._topic_rows = _rows(stored["kind_words"]), _rows(stored["topic_words"])
        counts = dict(zip(_rows(stored["name_words"]), stored["name_word_counts"].tolist(), strict=True))
        self._background = Background(self._weights["common_names"], counts)

    @property
    def size_of_a_vector(self) -> int:
        return len(self._weights["topic_mean"])

    def kind_chances(self, line: Line, vectors: Vectors) -> Any:
        """Returns the chance of each of KINDS."""
        signals = kind_signals(line, vectors, self._kind_rows)
        odds = np.exp(np.einsum("i,ij->j", signals, self._weights["kinds"]) + self._weights["kinds_base"])
        return odds / odds.sum()

    def signals(
        self,
        line: Line,
        details: Sequence[Detail],
        buttons: Sequence[str],
        vectors: Vectors,
        english: Vectors | None,
        *,
        is_a_field: bool,
    ) -> Any:
        chances = np.zeros(len(KINDS)) if is_a_field else self.kind_chances(line, vectors)
        topics = [self._topic(text, vectors) for text in (line.text, line.before) if text]
        return detail_signals(line, chances, topics, details, buttons, vectors, english, self._background)

    def detail_chances(self, signals: Any) -> list[float]:
        """Returns, for each row of signals, the chance that the line asks for that detail."""
        weights = self._weights
        hidden = np.maximum(signals @ weights["hidden"] + weights["hidden_base"], 0)
        chances: list[float] = (1 / (1 + np.exp(-hidden @ weights["output"] - weights["output_base"]))).tolist()
        return chances

    def _topic(self, text: str, vectors: Vectors) -> Any:
        """Guesses the vector of the name of what the text asks for."""
        weights = self._weights
        short = np.einsum("i,ij->j", topic_signals(text, vectors, self._topic_rows), weights["topics"])
        vector = np.einsum("i,ij->j", short + weights["topics_base"], weights["topic_axes"]) + weights["topic_mean"]
        return vector / np.linalg.norm(vector)


@once
def fitted_scorer() -> Scorer:
    return Scorer(roles.weights(WEIGHTS))


def _rows(words: Any) -> dict[str, int]:
    return {word: row for row, word in enumerate(words.tobytes().decode().split("\n"))}
