"""Loads and runs the embedding model and the NLI cross-encoder. torch is imported only when one of them is needed."""

import os
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from chatproof.errors import BrokenError, first_line
from chatproof.system.heavy_loading import loaded_for_good
from chatproof.validators.models.steps import Inference, Pair

# More makes a CPU no faster, and takes memory.
_TOKENS_IN_A_BATCH = 768


def load(embedding: str, nli: str) -> None:
    """Loads both models. A failure is kept for the check that needs the model."""
    _loaded(embedding, is_nli=False)
    _loaded(nli, is_nli=True)


def embed(name: str, texts: list[str]) -> list[Any]:
    """Returns a vector of length 1 for each text."""
    model = _model(name, is_nli=False)
    sizes = [min(len(ids), model.max_seq_length) for ids in model.tokenizer(texts, verbose=False)["input_ids"]]
    return _in_batches(texts, sizes, partial(model.encode, normalize_embeddings=True))


def infer(name: str, pairs: list[Pair]) -> list[Inference]:
    """Returns whether the first text of each pair entails or contradicts the second."""
    model = _model(name, is_nli=True)
    sizes = list(map(len, model.tokenizer(*map(list, zip(*pairs, strict=True)), verbose=False)["input_ids"]))
    rows, columns = _in_batches(pairs, sizes, partial(model.predict, apply_softmax=True)), _label_columns(model)
    return [Inference(*map(float, row[columns])) for row in rows]


def as_broken(error: Exception) -> BrokenError:
    """Turns any error of a model into one that gives no verdict."""
    if isinstance(error, BrokenError):
        return error
    return BrokenError(f"a local model could not read the text ({type(error).__name__}: {first_line(error)})")


def _in_batches(items: list[Any], sizes: list[int], run: Callable[..., Any]) -> list[Any]:
    """Runs items of like size together, as each is padded to the longest of its batch."""
    order = sorted(range(len(items)), key=sizes.__getitem__, reverse=True)
    results: dict[int, Any] = {}
    while order:
        longest = sizes[order[0]]
        batch = [index for index in order[: max(_TOKENS_IN_A_BATCH // longest, 1)] if sizes[index] >= 0.6 * longest]
        answers = run([items[index] for index in batch], batch_size=len(batch), show_progress_bar=False)
        results.update(zip(batch, answers, strict=True))
        order = order[len(batch) :]
    return [results[index] for index in range(len(items))]


def _model(name: str, *, is_nli: bool) -> Any:
    if isinstance(model := _loaded(name, is_nli=is_nli), str):
        raise BrokenError(model)
    return model


@cache
def _loaded(name: str, *, is_nli: bool) -> Any:
    """Returns the model, or a text that says why there is none."""
    # Threads that spin while they wait make torch several times slower beside a browser. This is read on import.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # or the hub is called even for a model that is here
    try:
        with loaded_for_good():
            from chatproof.validators.models.loading import load_whole

            model = load_whole(name, is_nli=is_nli)
        if is_nli and len(_label_columns(model)) < 3:
            labels = "the labels entailment, neutral and contradiction"
            return f"{name} is not an NLI model with {labels}; name one that is in chat.models.nli"
        return model
    except BrokenError as error:
        return str(error)
    except ImportError as error:
        return f'it needs a local model, and so torch ({first_line(error)}); run `pip install "chatproof[models]"`'
    except Exception as error:
        return f"the model {name} could not be loaded ({first_line(error)}); choose another in chat.models"


def _label_columns(model: Any) -> list[int]:
    """Returns where the three labels are, as models order them differently."""
    labels = {label.casefold(): column for column, label in model.model.config.id2label.items()}
    return [labels[name] for name in ("entailment", "neutral", "contradiction") if name in labels]
