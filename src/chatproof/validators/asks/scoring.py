"""Apply the fitted weights: a logistic regression for a line's kind, and a small network for each known detail."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from chatproof.system.heavy_loading import once
from chatproof.validators.asks.phrases import Line
from chatproof.validators.asks.signals import (
    KINDS,
    Background,
    Detail,
    Vectors,
    detail_signals,
    kind_signals,
)
from chatproof.validators.asks.topics import Topics
from chatproof.validators.roles import rows_by_word, weights

WEIGHTS = Path(__file__).with_name("weights.npz")


class Scorer:
    """Gives chances from the weights, which are stored as benchmarks/fit_asks.py names them."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        self._weights = {name: one.astype(np.float32) for name, one in stored.items() if one.dtype.kind == "f"}
        self._kind_rows = rows_by_word(stored["kind_words"])
        counts = dict(zip(rows_by_word(stored["name_words"]), stored["name_word_counts"].tolist(), strict=True))
        of_topics = (self._weights[name] for name in ("topic_of_parts", "topic_of_vector", "topic_mean"))
        topics = Topics(rows_by_word(stored["topic_parts"]), *of_topics)
        names, vectors = rows_by_word(stored["common_names"]), self._weights["common_vectors"]
        topics_of_names = np.stack([topics.of(name, vectors[row]) for name, row in names.items()])
        self._background = Background(topics, vectors, topics_of_names, counts)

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
        return detail_signals(line, chances, details, buttons, vectors, english, self._background)

    def detail_chances(self, signals: Any) -> list[float]:
        """Returns, for each row of signals, the chance that the line asks for that detail."""
        fitted = self._weights
        hidden = np.maximum(signals @ fitted["hidden"] + fitted["hidden_base"], 0)
        chances: list[float] = (1 / (1 + np.exp(-hidden @ fitted["output"] - fitted["output_base"]))).tolist()
        return chances


@once
def fitted_scorer() -> Scorer:
    return Scorer(weights(WEIGHTS))
