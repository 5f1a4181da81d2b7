"""Hold a JSON value against a Pydantic model, which may not convert it to make it fit."""

import json
from collections.abc import Iterator

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from chatproof.errors import BrokenError
from chatproof.validators.structured.misfit import misfit, shown

# Behind a mode="before" validator, strict Pydantic asks for Python objects that JSON can only spell as these.
_SPELT_AS: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(["date_type", "datetime_type", "time_type", "time_delta_type", "bytes_type"], str),
    **dict.fromkeys(["tuple_type", "set_type", "frozen_set_type"], list),
    "is_instance_of": (str, int, float),
    "dataclass_exact_type": dict,
}


def model_misfits(model: type[BaseModel], source: str) -> Iterator[str]:
    try:
        instance = _validated(model, source)
    except ValidationError as error:
        yield from map(_explained, error.errors(include_url=False))
    else:
        yield from _swapped_bools(json.loads(source), instance.model_dump(by_alias=True, warnings=False), [])


def _validated(model: type[BaseModel], source: str) -> BaseModel:
    try:
        # Strictly, or "5" would pass for 5 and "no" for false.
        return model.model_validate_json(source, strict=True)
    except ValidationError as error:
        if not all(isinstance(details["input"], _SPELT_AS.get(details["type"], ())) for details in error.errors()):
            raise
    return model.model_validate_json(source)


def _swapped_bools(sent: object, taken: object, path: list[str | int]) -> Iterator[str]:
    """Even strictly, Literal[1] takes true, as the two are equal in Python."""
    if isinstance(sent, dict) and isinstance(taken, dict):
        for key in filter(taken.__contains__, sent):
            yield from _swapped_bools(sent[key], taken[key], [*path, key])
    elif isinstance(sent, list) and isinstance(taken, list | tuple):
        for index, pair in enumerate(zip(sent, taken, strict=False)):
            yield from _swapped_bools(*pair, [*path, index])
    elif sent == taken and isinstance(sent, bool) != isinstance(taken, bool):
        yield misfit(path, f"is {shown(sent)}: must be written {shown(taken)}")


def _explained(details: ErrorDetails) -> str:
    kind, path, value = details["type"], details["loc"], shown(details["input"])
    if kind == "json_invalid" and not path:
        raise BrokenError(f"Pydantic cannot read the JSON: {details['msg']}")
    if kind == "missing":
        return misfit(path, "is missing")
    if kind in ("enum", "literal_error"):
        return misfit(path, f"is {value}; allowed: {details['ctx']['expected']}")
    cause = details["msg"].removeprefix("Value error, ").replace("Input should", "must")
    return misfit(path, f"is {value}: {cause[:200]}")
