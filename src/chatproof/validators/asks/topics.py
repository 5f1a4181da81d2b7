"""Short vectors in which a request lies near the name of what it asks for, as "Quantity?" does near "how many".

They are the multilingual model's vectors, turned and corrected by fitted weights for words and parts of words.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from chatproof.validators.asks.phrases import telling_words, words_of


def parts_of(text: str) -> set[str]:
    """Returns the start of each word, and each run of three letters, by which "acct" is like "account"."""
    marked = [f"<{word}>" for word in telling_words(text)]
    runs = {f"#{word[at : at + 3]}" for word in marked for at in range(len(word) - 2)}
    return runs | {word[:6] for word in words_of(text)}


@dataclass(frozen=True)
class Topics:
    """The fitted weights. `rows` has the row in `of_parts` of each known part."""

    rows: Mapping[str, int]
    of_parts: Any
    of_vector: Any
    mean: Any

    def of(self, text: str, vector: Any) -> Any:
        """Returns the topic of a text, from the text and its multilingual vector."""
        known = sorted(self.rows[part] for part in parts_of(text) if part in self.rows)
        topic = np.einsum("i,ij->j", vector - self.mean, self.of_vector)
        topic += self.of_parts[known].sum(axis=0) / max(len(known), 1) ** 0.5
        return topic / np.linalg.norm(topic)
