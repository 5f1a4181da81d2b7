"""The embedding model and the NLI cross-encoder. torch is imported only when one of them is needed."""

import os
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from chatproof.errors import BrokenError, first_line
from chatproof.garbage import loaded_for_good
from chatproof.model.settings import Models
from chatproof.validators.meaning.steps import Answer, Inference, Pair, Request, Steps, T

# More makes a CPU no faster, and takes memory.
_TOKENS_IN_A_BATCH = 768
_MOST_REMEMBERED = 50_000
# The models are shared by every grader of the process, and one batch keeps all cores busy.
_LOCK = threading.RLock()


class LocalModels:
    def __init__(self, names: Models, root: Path) -> None:
        self._embedding, self._nli = (
            str(root / name) if (root / name).is_dir() else name for name in (names.embedding, names.nli)
        )
        self._vectors: dict[str, Any] = {}
        self._inferences: dict[Pair, Inference] = {}
        self._waiting: deque[Request] = deque()

    def load(self) -> None:
        """Ahead of need, and beside a browser. A failure is kept for the check that needs the model."""
        # Threads that wait for each other on busy cores take half as much CPU time again. This is read on import.
        os.environ.setdefault("OMP_NUM_THREADS", str(max((os.cpu_count() or 1) // 2, 1)))
        with _LOCK:
            _loaded(_embedder, self._embedding)
            _loaded(_cross_encoder, self._nli)

    def run(self, task: Steps[T]) -> T:
        """Answer the task's requests until it ends. If a model fails, BrokenError is raised in the task."""
        try:
            request = next(task)
            while True:
                try:
                    answer = self._answer(request)
                except BrokenError as error:
                    request = task.throw(error)
                except Exception as error:
                    cause = f"{type(error).__name__}: {first_line(error)}"
                    request = task.throw(BrokenError(f"a local model could not read the text ({cause})"))
                else:
                    request = task.send(answer)
        except StopIteration as end:
            result: T = end.value
            return result

    def _answer(self, request: Request) -> Answer:
        self._waiting.append(request)
        with _LOCK:
            if len(self._vectors) + len(self._inferences) > _MOST_REMEMBERED:
                self._vectors.clear()
                self._inferences.clear()
            # Those of other threads go in the same batches. If that fails, each finds out alone whose fault it is.
            if len(together := [self._waiting.popleft() for _ in range(len(self._waiting))]) > 1:
                with suppress(Exception):
                    self._work_out(together)
            self._work_out([request])
            return Answer(
                {text: self._vectors[text] for text in request.texts},
                {pair: self._inferences[pair] for pair in request.pairs},
            )

    def _work_out(self, requests: list[Request]) -> None:
        if texts := list(dict.fromkeys(text for one in requests for text in one.texts if text not in self._vectors)):
            self._vectors.update(zip(texts, self._embed(list(map(_well_formed, texts))), strict=True))
        if pairs := list(dict.fromkeys(pair for one in requests for pair in one.pairs if pair not in self._inferences)):
            readable = [(_well_formed(first), _well_formed(second)) for first, second in pairs]
            self._inferences.update(zip(pairs, self._infer(readable), strict=True))

    def _embed(self, texts: list[str]) -> list[Any]:
        model = _model(_embedder, self._embedding)
        sizes = [min(len(ids), model.max_seq_length) for ids in model.tokenizer(texts, verbose=False)["input_ids"]]
        return _in_batches(
            texts,
            sizes,
            lambda batch: model.encode(
                batch, batch_size=len(batch), normalize_embeddings=True, show_progress_bar=False
            ),
        )

    def _infer(self, pairs: list[Pair]) -> list[Inference]:
        model = _model(_cross_encoder, self._nli)
        sizes = list(map(len, model.tokenizer(*map(list, zip(*pairs, strict=True)), verbose=False)["input_ids"]))
        rows = _in_batches(
            pairs,
            sizes,
            lambda batch: model.predict(batch, batch_size=len(batch), apply_softmax=True, show_progress_bar=False),
        )
        columns = _label_columns(model)
        return [Inference(*map(float, row[columns])) for row in rows]


def _well_formed(text: str) -> str:
    """A tokenizer rejects half of a surrogate pair, as is left of an emoji that was cut in two."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _in_batches(items: list[Any], sizes: list[int], run: Callable[[list[Any]], Any]) -> list[Any]:
    """Items of like size go together, as each is padded to the longest of its batch."""
    order = sorted(range(len(items)), key=sizes.__getitem__, reverse=True)
    results: dict[int, Any] = {}
    while order:
        longest = sizes[order[0]]
        batch = [index for index in order[: max(_TOKENS_IN_A_BATCH // longest, 1)] if sizes[index] >= 0.6 * longest]
        results.update(zip(batch, run([items[index] for index in batch]), strict=True))
        order = order[len(batch) :]
    return [results[index] for index in range(len(items))]


def _model(load: Callable[..., Any], name: str) -> Any:
    if isinstance(model := _loaded(load, name), str):
        raise BrokenError(model)
    return model


@cache
def _loaded(load: Callable[..., Any], name: str) -> Any:
    """The model, or why there is none."""
    # Threads that spin while they wait make torch several times slower beside a browser. This is read on import.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # or the hub is called even for a model that is here
    try:
        with loaded_for_good():
            from transformers.utils import logging

            from chatproof.validators.meaning.tuning import tune

            logging.disable_progress_bar()
            # Half precision, in which some models are stored, is slow on a CPU.
            options = {"device": "cpu", "model_kwargs": {"dtype": "float32"}}
            try:
                # Asking the hub about a model that is already here is slow, and fails offline.
                model = load(name, local_files_only=True, **options)
            except (OSError, ValueError):
                model = load(name, **options)
        tune(model)
        return model
    except BrokenError as error:
        return str(error)
    except ImportError as error:
        return f"{first_line(error)}; install it with `pip install sentence-transformers`"
    except Exception as error:
        return (
            f"the model {name} could not be loaded ({first_line(error)}); "
            "check its name in chat.models. Its first use needs access to huggingface.co"
        )


def _embedder(name: str, **options: Any) -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(name, **options)


def _cross_encoder(name: str, **options: Any) -> Any:
    from sentence_transformers import CrossEncoder

    model = CrossEncoder(name, **options)
    if len(_label_columns(model)) < 3:
        raise BrokenError(
            f"{name} is not an NLI model with the labels entailment, neutral and contradiction; "
            "name one that is in chat.models.nli"
        )
    return model


def _label_columns(model: Any) -> list[int]:
    """Models order their labels differently."""
    labels = {label.casefold(): column for column, label in model.model.config.id2label.items()}
    return [labels[name] for name in ("entailment", "neutral", "contradiction") if name in labels]
