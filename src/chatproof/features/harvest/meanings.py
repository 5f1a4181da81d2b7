"""What the local models make of questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from chatproof.model.settings import Models
from chatproof.validators.meaning.local_models import LocalModels
from chatproof.validators.meaning.steps import Answer, Matrix, Pair, Request, Steps


@dataclass(frozen=True)
class Meanings:
    """Nothing is remembered, as no text comes twice."""

    names: Models
    root: Path

    def vectors(self, texts: Sequence[str]) -> Matrix:
        vectors = self._answer(Request(texts=texts)).vectors
        return np.stack([vectors[text] for text in texts])

    def entailments(self, pairs: Sequence[Pair]) -> list[float]:
        inferences = self._answer(Request(pairs=pairs)).inferences
        return [inferences[pair].entails for pair in pairs]

    def _answer(self, request: Request) -> Answer:
        def ask() -> Steps[Answer]:
            return (yield request)

        return LocalModels(self.names, self.root).run(ask())
