"""Load and run the embedding model and the NLI cross-encoder. torch is imported only when one of them is needed."""

import math
import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from chatproof.errors import BrokenError, first_line
from chatproof.system.garbage import loaded_for_good
from chatproof.validators.meaning.fitted import weights
from chatproof.validators.meaning.steps import Inference, Pair

# More makes a CPU no faster, and takes memory.
_TOKENS_IN_A_BATCH = 768
_MOST_TOKENS = 512
# The last layers keep only the verdict on the whole pair. This one still tells which word is not borne out.
_LAYER = 10
# That of the default NLI model's classifier.
_FITTED_BIAS = (-0.0047414, -9.2e-06, 0.0031881)


def load(embedding: str, nli: str) -> None:
    """A failure is kept for the check that needs the model."""
    _loaded(_embedder, embedding)
    _loaded(_cross_encoder, nli)


def embed(name: str, texts: list[str]) -> list[Any]:
    model = _model(_embedder, name)
    sizes = [min(len(ids), model.max_seq_length) for ids in model.tokenizer(texts, verbose=False)["input_ids"]]
    return _in_batches(
        texts,
        sizes,
        lambda batch: model.encode(batch, batch_size=len(batch), normalize_embeddings=True, show_progress_bar=False),
    )


def infer(name: str, pairs: list[Pair], head: Any = None) -> list[Inference]:
    """`head` turns the inner states of the fitted model into doubts. By default, it is the fitted one."""
    model = _model(_cross_encoder, name)
    if not _is_the_fitted_one(model):
        head = None
    elif head is None:
        head = weights()["head"]
    sizes = list(map(len, model.tokenizer(*map(list, zip(*pairs, strict=True)), verbose=False)["input_ids"]))
    return _in_batches(pairs, sizes, lambda batch: list(_infer_batch(model, batch, head)))


def _infer_batch(model: Any, pairs: list[Pair], head: Any) -> Iterator[Inference]:
    import torch

    options = {"padding": True, "truncation": True, "max_length": _MOST_TOKENS, "return_tensors": "pt"}
    given = model.tokenizer(*map(list, zip(*pairs, strict=True)), return_offsets_mapping=head is not None, **options)
    spans = given.pop("offset_mapping", None)
    with torch.inference_mode():
        output = model.model(**given, output_hidden_states=head is not None)
    for row, chances in enumerate(output.logits.softmax(-1)[:, _label_columns(model)].tolist()):
        inference = Inference(*chances)
        if head is not None:
            second = [at for at, text in enumerate(given.sequence_ids(row)) if text == 1] or [0]
            doubts = (output.hidden_states[_LAYER][row, second] @ torch.from_numpy(head)).numpy()
            inference = replace(inference, doubts=doubts, tokens=list(map(tuple, spans[row, second].tolist())))
        yield inference


def _is_the_fitted_one(model: Any) -> bool:
    """Told by its weights, as a copy may have any name, and the model behind a name may change."""
    last = [parameter for parameter in model.model.parameters() if parameter.shape == (len(_FITTED_BIAS),)]
    return any(math.dist(parameter.tolist(), _FITTED_BIAS) < 1e-5 for parameter in last)


def as_broken(error: Exception) -> BrokenError:
    if isinstance(error, BrokenError):
        return error
    return BrokenError(f"a local model could not read the text ({type(error).__name__}: {first_line(error)})")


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


def _model(loader: Callable[..., Any], name: str) -> Any:
    if isinstance(model := _loaded(loader, name), str):
        raise BrokenError(model)
    return model


@cache
def _loaded(loader: Callable[..., Any], name: str) -> Any:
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
            model = loader(name, device="cpu", model_kwargs={"dtype": "float32"})
        tune(model)
        return model
    except BrokenError as error:
        return str(error)
    except ImportError as error:
        return f"{first_line(error)}; install it with `pip install sentence-transformers`"
    except Exception as error:
        return f"the model {name} could not be loaded ({first_line(error)}); choose another in chat.models"


def _embedder(name: str, **options: Any) -> Any:
    from sentence_transformers import SentenceTransformer

    from chatproof.validators.meaning.model_files import load_whole

    return load_whole(SentenceTransformer, name, **options)


def _cross_encoder(name: str, **options: Any) -> Any:
    from sentence_transformers import CrossEncoder

    from chatproof.validators.meaning.model_files import load_whole

    model = load_whole(CrossEncoder, name, **options)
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
