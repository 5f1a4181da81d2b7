"""The shape that a reply's JSON must have: a JSON Schema, or a Pydantic model."""

import json
import pkgutil
from typing import Annotated, Any

from pydantic import BaseModel, PlainSerializer, PlainValidator

Shape = dict[str, Any] | type[BaseModel]


def _shape(value: object) -> Shape:
    if isinstance(value, dict):
        return _schema(value)
    if isinstance(value, str):
        value = _imported(value)
    if not (isinstance(value, type) and issubclass(value, BaseModel)):
        raise ValueError('must be a JSON Schema, in { }, a Pydantic model class, or "module:Model"')
    if not value.model_fields:
        raise ValueError(f"the model {value.__name__} has no fields, so it would check nothing; name one that has")
    return value


def _schema(written: dict[Any, Any]) -> dict[str, Any]:
    # Here, so that a run without a schema never imports jsonschema.
    from chatproof.model.schema_faults import faults_in

    try:
        schema: dict[str, Any] = json.loads(json.dumps(written, allow_nan=False))
    except (TypeError, ValueError, RecursionError) as error:
        raise ValueError(f"is not plain JSON ({error}); use only dicts, lists, text, numbers, bools and None") from None
    try:
        faults = faults_in(schema)
    except RecursionError:
        raise ValueError('is nested too deeply; move its inner parts to "$defs"') from None
    if faults:
        raise ValueError(". ".join(faults))
    return schema


def _imported(name: str) -> object:
    if name.lstrip().startswith("{") or name.endswith(".json") or "/" in name:
        raise ValueError('text here names a Pydantic model, as "module:Model"; write a schema itself, without quotes')
    try:
        return pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        fix = 'write "module:Model", for a class at the top of a module'
        raise ValueError(f"cannot import {name!r} ({error}); {fix}") from None
    except (Exception, SystemExit) as error:
        raise ValueError(f"importing {name!r} raised {type(error).__name__}: {error}; correct that module") from None


def _as_written(shape: Shape) -> dict[str, Any] | str:
    # A model's own JSON Schema would load anywhere, but without the model's validators.
    return shape if isinstance(shape, dict) else f"{shape.__module__}:{shape.__qualname__}"


JsonSchema = Annotated[Shape, PlainValidator(_shape), PlainSerializer(_as_written)]
