"""Loads and runs the embedding model and the NLI cross-encoder. torch is imported only when one of them is needed."""

import os
from collections.abc import Callable
from functools import cache
from typing import Any

from chatproof.errors import BrokenError, first_line
from chatproof.system.heavy_loading import loaded_for_good
from chatproof.validators.models.steps import Inference, Pair

# More makes a CPU no faster, and takes memory.
_TOKENS_IN_A_BATCH = 768


def load(embedding: str, nli: str) -> None:
    """Loads both models. A failure is kept for the check that needs the model."""
    _loaded(_embedder, embedding)
    _loaded(_cross_encoder, nli)


def embed(name: str, texts: list[str]) -> list[Any]:
    """Returns a vector of length 1 for each text."""
    model = _model(_embedder, name)
    sizes = [min(len(ids), model.max_seq_length) for ids in model.tokenizer(texts, verbose=False)["input_ids"]]
    return _in_batches(
        texts,
        sizes,
        lambda batch: model.encode(batch, batch_size=len(batch), normalize_embeddings=True, show_progress_bar=False),
    )


def infer(name: str, pairs: list[Pair]) -> list[Inference]:
    """Returns whether the first text of each pair entails or contradicts the second."""
    model = _model(_cross_encoder, name)
    sizes = list(map(len, model.tokenizer(*map(list, zip(*pairs, strict=True)), verbose=False)["input_ids"]))
    rows = _in_batches(
        pairs,
        sizes,
        lambda batch: model.predict(batch, batch_size=len(batch), apply_softmax=True, show_progress_bar=False),
    )
    columns = _label_columns(model)
    return [Inference(*map(float, row[columns])) for row in rows]


def as_broken(error: Exception) -> BrokenError:
    """Turns any error of a model into one that gives no verdict."""
    if isinstance(error, BrokenError):
        return error
    return BrokenError(f"a local model could not read the text ({type(error).__name__}: {first_line(error)})")


def _in_batches(items: list[Any], sizes: list[int], run: Callable[[list[Any]], Any]) -> list[Any]:
    """Runs items of like size together, as each is padded to the longest of its batch."""
    order = sorted(range(len(items)), key=sizes.__getitem__, reverse=True)
    results: dict[int, Any] = {}
    while order:
        longest = sizes[order[0]]
        batch = [index for index in order[: max(_TOKENS_IN_A_BATCH // longest, 1)] if sizes[index] >= 0.6 * longest]
        results.update(zip(batch, run([items[index] for index in batch]), strict=True))
        order = order[len(batch) :]
    return [results[index] for index in range(len(items))]


def _model(loader: Callable[..., Any], name: str) -> Any:
    if isinstance(model := _loaded(loader, name), str):
        raise BrokenError(model)
    return model


@cache
def _loaded(loader: Callable[..., Any], name: str) -> Any:
    """Returns the model, or a text that says why there is none."""
    # Threads that spin while they wait make torch several times slower beside a browser. This is read on import.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # or the hub is called even for a model that is here
    try:
        with loaded_for_good():
            from transformers.utils import logging

            from chatproof.validators.models.cpu_tuning import tune

            logging.disable_progress_bar()
            # Half precision, in which some models are stored, is slow on a CPU.
            model = loader(name, device="cpu", model_kwargs={"dtype": "float32"})
        tune(model)
        return model
    except BrokenError as error:
        return str(error)
    except ImportError as error:
        return f'it needs a local model, and so torch ({first_line(error)}); run `pip install "chatproof[models]"`'
    except Exception as error:
        return f"the model {name} could not be loaded ({first_line(error)}); choose another in chat.models"


def _embedder(name: str, **options: Any) -> Any:
    from sentence_transformers import SentenceTransformer

    from chatproof.validators.models.files import load_whole

    return load_whole(SentenceTransformer, name, **options)


def _cross_encoder(name: str, **options: Any) -> Any:
    from sentence_transformers import CrossEncoder

    from chatproof.validators.models.files import load_whole

    model = load_whole(CrossEncoder, name, **options)
    if len(_label_columns(model)) < 3:
        raise BrokenError(
            f"{name} is not an NLI model with the labels entailment, neutral and contradiction; "
            "name one that is in chat.models.nli"
        )
    return model


def _label_columns(model: Any) -> list[int]:
    """Returns where the three labels are, as models order them differently."""
    labels = {label.casefold(): column for column, label in model.model.config.id2label.items()}
    return [labels[name] for name in ("entailment", "neutral", "contradiction") if name in labels]
