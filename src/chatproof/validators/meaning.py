"""expected_answer: the cosine between sentence embeddings. torch is imported only when one is needed."""

import threading
from typing import Any

import regex

from chatproof.errors import BrokenError, first_line
from chatproof.model.result import CheckResult
from chatproof.validators.text import fold, quote

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
USUAL_THRESHOLD = 0.70


class Embedder:
    """Loads its model once, from whichever thread needs it first."""

    def __init__(self, name: str = MODEL) -> None:
        self.name = name
        self._lock = threading.Lock()
        self._model: Any = None
        self._failure: str | None = None

    def load(self) -> None:
        with self._lock:
            if self._model is None and self._failure is None:
                try:
                    self._model = _load(self.name)
                except ImportError as error:
                    self._failure = f"{first_line(error)}; install it with `pip install sentence-transformers`"
                except Exception as error:
                    self._failure = (
                        f"the model {self.name} could not be loaded ({first_line(error)}); "
                        "its first use needs access to huggingface.co"
                    )

    def compare(self, first: str, second: str) -> tuple[float, bool]:
        """The cosine, and whether the model saw all of both texts."""
        self.load()
        if self._failure:
            raise BrokenError(self._failure)
        with self._lock:
            vectors = self._model.encode([first, second], normalize_embeddings=True, show_progress_bar=False)
            tokens = self._model.tokenizer([first, second], verbose=False)["input_ids"]
        return float(vectors[0] @ vectors[1]), max(map(len, tokens)) <= self._model.max_seq_length


def _load(name: str) -> Any:
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging

    logging.disable_progress_bar()
    try:
        # Asking the hub about a model that is already here is slow, and fails offline.
        return SentenceTransformer(name, device="cpu", local_files_only=True)
    except Exception:
        return SentenceTransformer(name, device="cpu")


def check_meaning(text: str, expected: str, threshold: float | None, embedder: Embedder) -> CheckResult:
    name, threshold, expected = "expected_answer", threshold or USUAL_THRESHOLD, fold(expected)
    if not text:
        return CheckResult(name=name, verdict="failed", reason=f"there is no free text to mean {quote(expected)}")
    try:
        cosine, saw_all = embedder.compare(text, expected)
    except BrokenError as error:
        return CheckResult(name=name, verdict="broken", reason=str(error))
    score = round(cosine, 3)
    reason = f"similarity {score:.3f} to {quote(expected)}, at least {threshold:g} needed"
    if not saw_all:
        reason += " (the text is longer than the model reads; only its start was compared)"
    # Embeddings barely notice a changed number.
    missing, other = _numbers(expected) - _numbers(text), _numbers(text) - _numbers(expected)
    if is_swapped := bool(missing and other):
        reason += f"; the reply has {', '.join(sorted(other))} but not {', '.join(sorted(missing))}"
    verdict_is_pass = score >= threshold and not is_swapped
    return CheckResult(name=name, verdict="passed" if verdict_is_pass else "failed", reason=reason, score=score)


def _numbers(text: str) -> set[str]:
    ungrouped = regex.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
    return {regex.sub(r"[.:]00?$", "", number) for number in regex.findall(r"\d+(?:[.,:]\d+)*", ungrouped)}
