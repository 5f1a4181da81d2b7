"""Bring what a file holds into the spelling of its model: each key by its own name, each value in its own type."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, SecretStr
from pydantic.fields import FieldInfo

from chatproof.loading.quantities import as_flag, as_number
from chatproof.loading.spelling import folded, is_note
from chatproof.loading.tree import Fraction, KeyPath, Unquoted, dotted
from chatproof.model.source_file import SourceFile

Problems = list[tuple[KeyPath, str]]

# As one term, "PHP, Ruby" would be in no reply, and must_not would never fail.
TERM_KEYS = ("must_have", "must_not", "cites", "must_call", "must_not_call", "must_retrieve")
_MAY_BE_SEVERAL = re.compile(
    r"""(?<![0-9]),|,(?![0-9])|,[0-9]{4}|[0-9]{4},[0-9]{3}|\s/\s|[;|；，、]|\S\s*\n\s*\S|^["“'].+["”'].+["“']"""
)
_FLAT_KEYS = ("must_not", "never_claims", "tags")
_DATE = re.compile(r"(?:\w+, )?(?:[^\W\d]{3,9}\.? [0-9]{1,2}[a-z]{0,2}|[0-9]{1,2}[a-z]{0,2} [^\W\d]{3,9}), [0-9]{4}")
_SENTENCE = re.compile(r"[^,;|\n]+, (?:I|we|you|it|but|that|this|please|my|our)\b[^,;|\n]*")


@dataclass(frozen=True)
class Key:
    name: str
    kinds: frozenset[type]
    """The types of the values in it, at any depth."""
    is_list: bool
    is_share: bool

    @cached_property
    def model(self) -> type[BaseModel] | None:
        return next((kind for kind in self.kinds if issubclass(kind, BaseModel)), None)

    def holds_only(self, *kinds: type) -> bool:
        return self.kinds <= {*kinds, NoneType}


@cache
def keys_of(model: type[BaseModel]) -> dict[str, Key]:
    """By their folded names."""
    keys = (_key(field.alias or name, field) for name, field in model.model_fields.items())
    return {folded(key.name): key for key in keys}


def may_be_several(term: str) -> bool:
    return bool(_MAY_BE_SEVERAL.search(term)) and not _DATE.fullmatch(term)


def as_meant(data: Any, model: type[BaseModel], problems: Problems, keys: KeyPath = ()) -> Any:
    """Without its notes. What is wrong in a way that the model can tell is left for the model."""
    if isinstance(data, list):
        return [as_meant(item, model, problems, (*keys, index)) for index, item in enumerate(data)]
    if not isinstance(data, dict):
        return _as_text(data)
    meant: dict[Any, Any] = {}
    for name, value in data.items():
        if isinstance(name, str) and is_note(name):
            continue
        if not isinstance(name, str) or not (key := keys_of(model).get(folded(name))):
            meant[name] = value
            continue
        inner = (*keys, key.name)
        try:
            if key.name in meant:
                raise ValueError("is given twice, in two spellings; keep one, or merge them")
            if not _is_nothing(value, key, data):
                meant[key.name] = _value(value, key, problems, inner)
            elif NoneType in key.kinds:
                meant[key.name] = None
        except ValueError as error:
            problems.append((inner, f"{dotted(inner)}: {error}"))
            meant |= {"question": ""} if key.name == "question" else {}  # or it would be missed as well
    return meant


def _is_nothing(value: object, key: Key, beside: dict[Any, Any]) -> bool:
    if not isinstance(value, Unquoted) or value.as_data() is not None:
        return value is None
    is_asked = key.name == "question" and not any(
        folded(name) in ("turns", "choose") and other and other != "null" for name, other in beside.items()
    )
    if value and (is_asked or key.name in ("must_not", "bad_patterns")):
        nothing = '""' if is_asked else "[]"
        raise ValueError(f'to YAML, {value} is nothing; write "{value}" for that text, or {nothing} for none')
    return not is_asked


def _value(value: Any, key: Key, problems: Problems, keys: KeyPath) -> Any:
    is_bare = isinstance(value, Unquoted) or (
        isinstance(value, str) and key.name == "must_not" and not _SENTENCE.fullmatch(value)
    )
    if key.name in TERM_KEYS and is_bare and may_be_several(value):
        raise ValueError('may be one term or several; write a list, as in ["one", "two"] or ["one, and more"]')
    if key.name == "tags" and isinstance(value, str):  # no tag can hold these
        value = re.split(r"[,;]", value)
    value = [value] if key.is_list and not isinstance(value, list) else value
    if key.name in _FLAT_KEYS:  # as where an alias stands for some of the items
        value = [one for item in value for one in (item if isinstance(item, list) and item else [item])]
    if model := key.model:
        return as_meant(value, model, problems, keys)
    if key.holds_only(str, SecretStr, SourceFile):
        return _as_text(value)
    if isinstance(value, str) and key.holds_only(bool):
        return value if (flag := as_flag(value)) is None else flag
    if isinstance(value, str | Fraction | int) and key.holds_only(int, float):
        is_whole, is_seconds = int in key.kinds, key.name.endswith("_s")
        number = as_number(
            getattr(value, "spelling", str(value)), is_whole=is_whole, is_share=key.is_share, is_seconds=is_seconds
        )
        return value if number is None else number
    return _as_data(value)


def _as_text(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_text(item) for item in value]
    if isinstance(value, dict):
        return {name: _as_text(item) for name, item in value.items()}
    if isinstance(value, Fraction):
        return value.spelling
    return str(value) if type(value) in (int, Unquoted) else value


def _as_data(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_data(item) for item in value]
    if isinstance(value, dict):
        return {name: _as_data(item) for name, item in value.items()}
    return value.as_data() if isinstance(value, Unquoted) else float(value) if isinstance(value, Fraction) else value


def _key(name: str, field: FieldInfo) -> Key:
    is_share = any(getattr(limit, "le", None) == 1 for limit in field.metadata)
    options = get_args(field.annotation) if get_origin(field.annotation) in (Union, UnionType) else [field.annotation]
    is_list = all(option is NoneType or get_origin(option) is list for option in options)
    return Key(name, frozenset(_kinds(field.annotation)), is_list, is_share)


def _kinds(annotation: Any) -> set[type]:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        return set(map(type, arguments))
    if origin is Annotated:
        return _kinds(arguments[0])
    if origin is None or origin is type or not arguments:
        return {annotation if origin is None and isinstance(annotation, type) else object}
    return {kind for argument in arguments for kind in _kinds(argument)}
