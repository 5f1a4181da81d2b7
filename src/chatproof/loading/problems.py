"""Turn Pydantic's errors into sentences for the person who wrote the file."""

from collections.abc import Iterator, Sequence

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from chatproof.errors import InputError
from chatproof.loading.coercion import keys_of
from chatproof.loading.spelling import folded, nearest
from chatproof.loading.tree import KeyPath, dotted
from chatproof.probe import Probe

OF_ANOTHER_TOOL = (
    "belongs to another tool, such as promptfoo, and would not be checked; write the check as must_have, must_not, "
    "patterns or expected_answer, or if it is a note, start its name with a single _"
)
_MOST_SHOWN = 50
_PLAINER = {
    "missing": "is missing",
    "model_type": "must be an object, in { }",
    "dict_type": "must be an object, in { }",
    "list_type": "must be a list, in [ ]",
    "string_type": "must be text, in quotes",
    "int_parsing": "must be a whole number",
    "int_from_float": "must be a whole number",
    "float_parsing": "must be a number",
    "bool_parsing": "must be true or false",
    "too_short": "is empty; fill it in or remove it",
    "callable_type": 'must be a function, or "module:function"',
}


def raise_any(problems: Sequence[str]) -> None:
    if problems := list(dict.fromkeys(problems)):
        hidden = len(problems) - _MOST_SHOWN
        raise InputError(*problems[:_MOST_SHOWN], *([f"... and {hidden} more problems"] if hidden > 0 else []))


def explain(error: ValidationError, model: type[BaseModel]) -> Iterator[tuple[KeyPath, str]]:
    """Each problem with the keys that lead to it. No value is quoted, as it may be a secret."""
    seen: set[KeyPath] = set()
    for details in error.errors():
        # Pydantic names each branch of a union that it tried: "function-after[...]", "list[...]".
        stray = details["loc"][-1] if details["type"] == "extra_forbidden" else None
        keys = tuple(key for key in details["loc"] if key == stray or not str(key).endswith("]"))
        if keys not in seen:
            seen.add(keys)
            cause = _cause(details, keys, model)
            yield keys, f"{dotted(keys)}: {cause}" if keys else cause


def _cause(details: ErrorDetails, keys: KeyPath, model: type[BaseModel]) -> str:
    if details["type"] == "extra_forbidden":
        if str(keys[-1]).startswith("__") and model is Probe:
            return OF_ANOTHER_TOOL
        known = [key.name for key in keys_of(_model_at(model, keys[:-1])).values()]
        if meant := nearest(str(keys[-1]), known):
            return f"unknown key; did you mean {meant}?"
        return f"chatproof does not honour this key; remove it. The keys here are: {', '.join(known)}"
    message = details["msg"].removeprefix("Value error, ").replace("Input should", "must")
    return _PLAINER.get(details["type"], message)


def _model_at(model: type[BaseModel], keys: Sequence[str | int]) -> type[BaseModel]:
    for name in keys:
        key = keys_of(model).get(folded(str(name)))
        model = (key and key.model) or model
    return model
