"""Turn Pydantic's errors into sentences for the person who wrote the file."""

from collections.abc import Iterator, Sequence
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails
from rapidfuzz import fuzz, process, utils

from chatproof.errors import InputError
from chatproof.loading.json_file import KeyPath

MAX_PROBLEMS_SHOWN = 50
_PLAINER = {
    "missing": "is missing",
    "model_type": "must be an object, in { }",
    "dict_type": "must be an object, in { }",
    "list_type": "must be a list, in [ ]",
    "string_type": "must be text, in quotes",
    "too_short": "is empty; fill it in or remove it",
    "callable_type": 'must be a function, or "module:function"',
}


def raise_any(problems: Sequence[str]) -> None:
    if problems:
        hidden = len(problems) - MAX_PROBLEMS_SHOWN
        raise InputError(*problems[:MAX_PROBLEMS_SHOWN], *([f"... and {hidden} more problems"] if hidden > 0 else []))


def explain(error: ValidationError, model: type[BaseModel]) -> Iterator[tuple[KeyPath, str]]:
    """Each problem with the keys that lead to it. No value is quoted, as it may be a secret."""
    seen: set[KeyPath] = set()
    for details in error.errors():
        # Pydantic names each branch of a union that it tried: "function-after[...]", "list[...]".
        keys = tuple(key for key in details["loc"] if not (isinstance(key, str) and key.endswith("]")))
        if keys not in seen:
            seen.add(keys)
            cause = _cause(details, keys, model)
            yield keys, f"{dotted(keys)}: {cause}" if keys else cause


def dotted(keys: KeyPath) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).removeprefix(".")


def _cause(details: ErrorDetails, keys: KeyPath, model: type[BaseModel]) -> str:
    if details["type"] == "extra_forbidden":
        known = list(_fields(_model_at(model, keys[:-1])))
        nearest = process.extractOne(
            str(keys[-1]), known, scorer=fuzz.ratio, processor=utils.default_process, score_cutoff=75
        )
        if nearest:
            return f"unknown key; did you mean {nearest[0]}?"
        return f"chatproof does not honour this key; remove it. The keys here are: {', '.join(known)}"
    message = details["msg"].removeprefix("Value error, ").replace("Input should", "must")
    return _PLAINER.get(details["type"], message)


def _fields(model: type[BaseModel]) -> dict[str, Any]:
    return {field.alias or name: field.annotation for name, field in model.model_fields.items()}


def _model_at(model: type[BaseModel], keys: Sequence[str | int]) -> type[BaseModel]:
    for key in keys:
        annotation = _fields(model).get(str(key))
        kinds = (annotation, *get_args(annotation))
        model = next((kind for kind in kinds if isinstance(kind, type) and issubclass(kind, BaseModel)), model)
    return model
