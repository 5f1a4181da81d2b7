"""Answers the checks' requests with the local models, in batches and each only once."""

import threading
from collections.abc import Callable
from contextlib import suppress
from operator import call
from pathlib import Path
from typing import Any

from chatproof.errors import BrokenError
from chatproof.model.settings import Models
from chatproof.validators.models import inference
from chatproof.validators.models.process import MODEL_PROCESS
from chatproof.validators.models.steps import Inference, ModelAnswer, ModelRequest, Pair, Steps, T, run_steps

_MOST_REMEMBERED = 50_000
# The models are shared by every grader of the process, and one batch keeps all cores busy.
_LOCK = threading.RLock()


class LocalModels:
    """One embedding model and one NLI model, with their multilingual twins and a memory of their answers."""

    def __init__(self, names: Models, root: Path, *, beside_a_browser: bool = False) -> None:
        self._call: Callable[..., Any] = MODEL_PROCESS.call if beside_a_browser else call
        self._embedding, self._nli = (
            str(root / name) if (root / name).is_dir() else name for name in (names.embedding, names.nli)
        )
        self._vectors: dict[str, Any] = {}
        self._inferences: dict[Pair, Inference] = {}
        other = names.for_other_languages()
        self._multilingual = self if other == names else type(self)(other, root, beside_a_browser=beside_a_browser)

    def load(self) -> None:
        """Loads the models ahead of need. A failure shows in the check that needs the model."""
        with _LOCK, suppress(BrokenError):
            self._call(inference.load, self._embedding, self._nli)

    def run(self, task: Steps[T]) -> T:
        """Answers the task's requests until it ends. If a model fails, BrokenError is raised in the task."""

        def answer(request: ModelRequest) -> ModelAnswer:
            try:
                return self._answer(request)
            except Exception as error:
                raise inference.as_broken(error) from None

        return run_steps(task, answer)

    def _answer(self, request: ModelRequest) -> ModelAnswer:
        if request.is_multilingual and self._multilingual is not self:
            return self._multilingual._answer(request)
        with _LOCK:
            if len(self._vectors) + len(self._inferences) > _MOST_REMEMBERED:
                self._vectors.clear()
                self._inferences.clear()
            self._work_out(request)
            return ModelAnswer(
                {text: self._vectors[text] for text in request.texts},
                {pair: self._inferences[pair] for pair in request.pairs},
                request.is_multilingual,
            )

    def _work_out(self, request: ModelRequest) -> None:
        if texts := list(dict.fromkeys(text for text in request.texts if text not in self._vectors)):
            vectors = self._call(inference.embed, self._embedding, list(map(_well_formed, texts)))
            self._vectors.update(zip(texts, vectors, strict=True))
        if pairs := list(dict.fromkeys(pair for pair in request.pairs if pair not in self._inferences)):
            readable = [(_well_formed(first), _well_formed(second)) for first, second in pairs]
            self._inferences.update(zip(pairs, self._call(inference.infer, self._nli, readable), strict=True))


def _well_formed(text: str) -> str:
    """A tokenizer rejects half of a surrogate pair, as is left of an emoji that was cut in two."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
