"""Loads a model only if all its files are there, and finishes a download that broke off.

The libraries put a default in the place of a missing tokenizer or settings file, and the model then reads nonsense.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
from huggingface_hub.errors import RemoteEntryNotFoundError
from huggingface_hub.utils.tqdm import enable_progress_bars
from sentence_transformers import SentenceTransformer
from sentence_transformers.util import ORIGINAL_TRANSFORMER_MODELS

from chatproof.errors import BrokenError, first_line

_SETTINGS = ("config.json", "tokenizer_config.json")
_EMBEDDING_SETTINGS = ("modules.json", "sentence_bert_config.json")
# A model may have a few more rows than its tokenizer has tokens.
_LEAST_VOCABULARY = 0.98
_FIX_THE_FOLDER = "copy or download the whole folder again, or correct chat.models"
_FIX_THE_DOWNLOAD = (
    "its download is missing or incomplete, so run again with access to huggingface.co, or correct chat.models"
)


def load_whole(kind: Any, name: str, **options: Any) -> Any:
    """Returns the model of this class from a folder or the hub, or raises BrokenError."""
    needed = _SETTINGS + _EMBEDDING_SETTINGS * (kind is SentenceTransformer)
    is_folder = Path(name).is_dir()
    try:
        return (_from_folder if is_folder else _from_hub)(kind, name, needed, options)
    except ImportError:
        raise
    except Exception as error:  # each format of file fails with an error of its own
        fix = _FIX_THE_FOLDER if is_folder else _FIX_THE_DOWNLOAD
        raise BrokenError(f"the model {name} could not be loaded ({first_line(error)}); {fix}") from None


def _from_folder(kind: Any, name: str, needed: Sequence[str], options: dict[str, Any]) -> Any:
    folder = Path(name)
    # A plain transformer can embed too, and has none of these.
    if not any((folder / file).exists() for file in (*_EMBEDDING_SETTINGS, "1_Pooling")):
        needed = _SETTINGS
    if missing := [file for file in needed if not (folder / file).is_file()]:
        raise FileNotFoundError(f"it lacks {', '.join(missing)}")
    return _with_its_vocabulary(kind(name, local_files_only=True, **options))


def _from_hub(kind: Any, name: str, needed: Sequence[str], options: dict[str, Any]) -> Any:
    is_short = "/" not in name and name.lower() not in ORIGINAL_TRANSFORMER_MODELS
    repository = f"{kind.default_huggingface_organization}/{name}" if is_short else name
    cache = os.environ.get("SENTENCE_TRANSFORMERS_HOME")
    # The cache also knows which files the hub does not have.
    cached = [try_to_load_from_cache(repository, file, cache) for file in needed]
    if None not in cached:  # asking the hub about a model that is here is slow, and fails offline
        with suppress(Exception):
            return _with_its_vocabulary(kind(name, local_files_only=True, **options))
    if not constants.HF_HUB_DISABLE_PROGRESS_BARS:
        enable_progress_bars()
    folders = {Path(path).parent for path in cached if isinstance(path, str)}
    present = [path.relative_to(one).as_posix() for one in folders for path in one.rglob("*") if not path.is_dir()]
    for file in dict.fromkeys([*needed, *present]):
        _download(repository, file, cache)
    return _with_its_vocabulary(kind(name, **options))


def _download(repository: str, file: str, cache: str | None) -> None:
    """Fetches a file that is missing, or whose size is not the hub's. Raises if the hub cannot be reached."""
    with suppress(RemoteEntryNotFoundError):
        size = get_hf_file_metadata(hf_hub_url(repository, file)).size
        if Path(hf_hub_download(repository, file, cache_dir=cache)).stat().st_size != size:
            hf_hub_download(repository, file, cache_dir=cache, force_download=True)


def _with_its_vocabulary(model: Any) -> Any:
    known, needed = len(model.tokenizer), model.transformers_model.config.vocab_size
    if known < _LEAST_VOCABULARY * needed:
        raise ValueError(f"its tokenizer has only {known} of {needed} tokens, so a file is missing or cut short")
    return model
