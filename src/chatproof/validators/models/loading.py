"""Loads a model only if all its files are there, finishes a download that broke off, and tunes it for a CPU.

The libraries put a default in the place of a missing tokenizer or settings file, and the model then reads nonsense.
"""

import os
import platform
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
from huggingface_hub.errors import RemoteEntryNotFoundError
from huggingface_hub.utils.tqdm import enable_progress_bars
from sentence_transformers import CrossEncoder, SentenceTransformer
from sentence_transformers.util import ORIGINAL_TRANSFORMER_MODELS
from transformers.utils import logging

from chatproof.errors import BrokenError, first_line

_SETTINGS = ("config.json", "tokenizer_config.json")
_EMBEDDING_SETTINGS = ("modules.json", "sentence_bert_config.json")
# A model may have a few more rows than its tokenizer has tokens.
_LEAST_VOCABULARY = 0.98
_FIX_THE_FOLDER = "copy or download the whole folder again"
_FIX_THE_DOWNLOAD = "its download is missing or incomplete, so run again with access to huggingface.co"
_USUAL_ROWS = 256


def load_whole(name: str, *, is_nli: bool) -> Any:
    """Returns the embedding model or the cross-encoder from a folder or the hub, or raises BrokenError."""
    kind, needed = (CrossEncoder, _SETTINGS) if is_nli else (SentenceTransformer, _SETTINGS + _EMBEDDING_SETTINGS)
    read, fix = (_from_folder, _FIX_THE_FOLDER) if Path(name).is_dir() else (_from_hub, _FIX_THE_DOWNLOAD)
    logging.disable_progress_bar()
    try:
        model = read(kind, name, needed)
    except ImportError:
        raise
    except Exception as error:  # each format of file fails with an error of its own
        reason = f"the model {name} could not be loaded ({first_line(error)}); {fix}, or correct chat.models"
        raise BrokenError(reason) from None
    _tune(model)
    return model


def _from_folder(kind: Any, name: str, needed: Sequence[str]) -> Any:
    folder = Path(name)
    # A plain transformer can embed too, and has none of these.
    if not any((folder / file).exists() for file in (*_EMBEDDING_SETTINGS, "1_Pooling")):
        needed = _SETTINGS
    if missing := [file for file in needed if not (folder / file).is_file()]:
        raise FileNotFoundError(f"it lacks {', '.join(missing)}")
    return _opened(kind, name, is_local=True)


def _from_hub(kind: Any, name: str, needed: Sequence[str]) -> Any:
    is_short = "/" not in name and name.lower() not in ORIGINAL_TRANSFORMER_MODELS
    repository = f"{kind.default_huggingface_organization}/{name}" if is_short else name
    cache = os.environ.get("SENTENCE_TRANSFORMERS_HOME")
    # The cache also knows which files the hub does not have.
    cached = [try_to_load_from_cache(repository, file, cache) for file in needed]
    if None not in cached:  # asking the hub about a model that is here is slow, and fails offline
        with suppress(Exception):
            return _opened(kind, name, is_local=True)
    if not constants.HF_HUB_DISABLE_PROGRESS_BARS:
        enable_progress_bars()
    folders = {Path(path).parent for path in cached if isinstance(path, str)}
    present = [path.relative_to(one).as_posix() for one in folders for path in one.rglob("*") if not path.is_dir()]
    for file in dict.fromkeys([*needed, *present]):
        with suppress(RemoteEntryNotFoundError):
            size = get_hf_file_metadata(hf_hub_url(repository, file)).size
            if Path(hf_hub_download(repository, file, cache_dir=cache)).stat().st_size != size:
                hf_hub_download(repository, file, cache_dir=cache, force_download=True)
    return _opened(kind, name, is_local=False)


def _opened(kind: Any, name: str, *, is_local: bool) -> Any:
    # Half precision, in which some models are stored, is slow on a CPU.
    model = kind(name, local_files_only=is_local, device="cpu", model_kwargs={"dtype": "float32"})
    known, needed = len(model.tokenizer), model.transformers_model.config.vocab_size
    if known < _LEAST_VOCABULARY * needed:
        raise ValueError(f"its tokenizer has only {known} of {needed} tokens, so a file is missing or cut short")
    return model


def _tune(model: torch.nn.Module) -> None:
    """Makes grading about twice as fast, by private parts of torch. The results stay the same, but for rounding."""
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    for module in model.modules():
        if type(module).__name__ == "DisentangledSelfAttention" and getattr(module, "position_buckets", 0) > 0:
            module.register_forward_pre_hook(_only_near_positions, with_kwargs=True)
        elif is_x86 and type(module) is torch.nn.Linear:
            with suppress(AttributeError, RuntimeError):  # a build without oneDNN
                _use_onednn(module)


def _use_onednn(layer: torch.nn.Linear) -> None:
    """Uses oneDNN as torch.compile would. The usual kernels run at less than half this speed on AMD's processors."""
    weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), _USUAL_ROWS)
    bias = None if layer.bias is None else layer.bias.detach()

    def forward(given: torch.Tensor) -> Any:
        return torch.ops.mkldnn._linear_pointwise(given, weight, bias, "none", [], "")

    forward(torch.zeros(1, layer.in_features))
    layer.forward = forward  # type: ignore[method-assign, assignment]


def _only_near_positions(attention: Any, arguments: Any, keywords: dict[str, Any]) -> None:
    """DeBERTa scores all 512 relative positions, however short the text. Those out of its reach only take time."""
    if (positions := keywords.get("rel_embeddings")) is not None:
        middle = len(positions) // 2
        attention.pos_ebd_size = reach = min(arguments[0].size(1), middle)
        keywords["rel_embeddings"] = positions[middle - reach : middle + reach]
