"""What each key of a file takes, as its field in a Pydantic model says."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from chatproof.loading.spelling import folded
from chatproof.model.fields import UserData
from chatproof.model.holds import Holds
from chatproof.probe import Probe, Turn


@dataclass(frozen=True)
class ModelKey:
    """A key, by the name that it has in a file."""

    name: str
    types: frozenset[type] = frozenset({str})
    """The types of the values in it, at any depth."""
    generics: tuple[object, ...] = ()
    """What is around those values: list, dict or Literal, each as often as it is nested."""
    holds: Holds = Holds.UNSPECIFIED
    is_list: bool = False
    is_share: bool = False

    @cached_property
    def model(self) -> type[BaseModel] | None:
        return next((one for one in self.types if issubclass(one, BaseModel)), None)

    @cached_property
    def has_items(self) -> bool:
        """Whether it takes several items, in a list or by their names."""
        return list in self.generics or (dict in self.generics and self.takes_only(str))

    @cached_property
    def takes_an_object(self) -> bool:
        return dict in self.generics or any(issubclass(one, UserData) for one in self.types)

    @property
    def has_groups(self) -> bool:
        """Whether each item may be a list of alternatives."""
        return self.generics.count(list) > 1

    @property
    def takes_free_text(self) -> bool:
        return Literal not in self.generics and not self.takes_only(bool, int, float)

    def takes_only(self, *types: type) -> bool:
        return self.types <= {*types, NoneType}


@cache
def keys_of(model: type[BaseModel]) -> dict[str, ModelKey]:
    """Returns the model's keys by their folded names."""
    keys = (_key(field.alias or name, field) for name, field in model.model_fields.items())
    return {folded(key.name): key for key in keys}


@cache
def probe_keys() -> dict[str, ModelKey]:
    """Returns the keys of a probe and of its turns, by their folded names."""
    return keys_of(Probe) | keys_of(Turn)


def _key(name: str, field: FieldInfo) -> ModelKey:
    parts = [*_parts(field.annotation), *field.metadata]
    options = get_args(field.annotation) if get_origin(field.annotation) in (Union, UnionType) else [field.annotation]
    return ModelKey(
        name,
        types=frozenset(_types(field.annotation)),
        generics=tuple(origin for part in parts if (origin := get_origin(part)) in (list, dict, Literal)),
        holds=next((part for part in parts if isinstance(part, Holds)), Holds.UNSPECIFIED),
        is_list=all(option is NoneType or get_origin(option) is list for option in options),
        is_share=any(getattr(limit, "le", None) == 1 for limit in field.metadata),
    )


def _parts(annotation: Any) -> Iterator[Any]:
    """Yields the annotation, and all that is written inside it."""
    yield annotation
    for argument in get_args(annotation):
        yield from _parts(argument)


def _types(annotation: Any) -> set[type]:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        return set(map(type, arguments))
    if origin is Annotated:
        return _types(arguments[0])
    if origin is None or origin is type or not arguments:
        return {annotation if origin is None and isinstance(annotation, type) else object}
    return {one for argument in arguments for one in _types(argument)}
