"""The base classes, field types and placeholders that probes and the configuration share."""

import pkgutil
import re
from dataclasses import dataclass, field
from enum import Flag, auto
from pathlib import Path, PurePath
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    ValidationInfo,
    WithJsonSchema,
    field_validator,
)
from pydantic.alias_generators import to_camel

MOST_REPEATS = 1000
MARKER_TOKEN = re.compile(r"cp[0-9a-f]{10}")


class UserData(BaseModel):
    """The base of data that a person wrote, where "Critical" is the keyword critical, but true is no number."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @field_validator("*", mode="before")
    @classmethod
    def _as_meant(cls, value: object, info: ValidationInfo) -> object:
        kind = cls.model_fields[info.field_name or ""].annotation
        if isinstance(value, str) and get_origin(kind) is Literal:
            word = value.strip().lower()
            return word if word in get_args(kind) else re.sub("[ -]", "_", word)
        if isinstance(value, bool) and any(one in (int, float) for one in (kind, *get_args(kind))):
            raise ValueError("must be a number")
        return value


class Section(UserData):
    """The base of each part of the configuration, whose keys are in camelCase."""

    model_config = ConfigDict(alias_generator=to_camel, use_attribute_docstrings=True)


def as_list(value: object) -> list[object]:
    """Makes a list of one from a single value, as people write one where a list is expected."""
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple | set) else [value]


def _whole_number_as_text(value: object) -> object:
    # Not 1.10 or true: their spelling is lost once they are parsed.
    return str(value) if type(value) is int else value


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("is blank; write some text or remove it")
    return text


Text = Annotated[str, BeforeValidator(_whole_number_as_text), AfterValidator(_not_blank)]
Texts = Annotated[list[Text], BeforeValidator(as_list)]
SomeTexts = Annotated[list[Text], Field(min_length=1), BeforeValidator(as_list)]
Synonyms = dict[Text, SomeTexts]


def _switch_as_text(value: object) -> object:
    return ("yes" if value else "no") if isinstance(value, bool) else value


_Detail = Annotated[Text, BeforeValidator(_switch_as_text), WithJsonSchema({"type": ["string", "number", "boolean"]})]
Details = dict[Text, _Detail]
"""What a visitor can tell, each under its name. true and false, as for a checkbox, become yes and no."""


MARKER = "{marker}"
"""A probe has this where each attempt gets a new token, by which its records are found."""
TODO = "{todo}"
"""A draft has this where a person must still write something."""


def reject_marker(text: str, what: str) -> None:
    """Raises ValueError if the text has a marker, which cannot stand in `what`."""
    if MARKER in text:
        raise ValueError(f"{MARKER} has no meaning in {what}, as its token is new in each attempt; remove it")


@dataclass(frozen=True)
class SourceFile:
    """A file that a probe names as its source. `text` is None until the loader has read it."""

    name: str
    # Out of the repr, which is searched for {todo}.
    text: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class UploadFile:
    """A file that a probe sends to the bot. `path` is None until the loader has found it."""

    name: str
    path: Path | None = field(default=None, repr=False)

    @property
    def base_name(self) -> str:
        return self.name.replace("\\", "/").rpartition("/")[2]


_File = TypeVar("_File", SourceFile, UploadFile)


def _named(kind: type[_File], value: object) -> _File:
    if isinstance(value, kind):
        return value
    if not isinstance(value, str | PurePath):
        raise ValueError("must be the path of a file, in quotes")
    if not str(value).strip():
        raise ValueError("is blank; name a file or remove it")
    reject_marker(str(value), "the name of a file")
    return kind(str(value))


_AS_ITS_NAME = PlainSerializer(lambda file: file.name, return_type=str)
SourceFiles = Annotated[
    list[Annotated[SourceFile, PlainValidator(lambda value: _named(SourceFile, value)), _AS_ITS_NAME]],
    BeforeValidator(as_list),
]
UploadFiles = Annotated[
    list[Annotated[UploadFile, PlainValidator(lambda value: _named(UploadFile, value)), _AS_ITS_NAME]],
    BeforeValidator(as_list),
]


def imported(function: object, *, fix: str = 'write "module:function"') -> object:
    """Imports what a text names as "module:function", and passes on any other value. `fix` is the advice."""
    if not isinstance(function, str):
        return function
    try:
        return pkgutil.resolve_name(function)
    except (ImportError, AttributeError, ValueError) as error:
        raise ValueError(f"cannot import {function!r} ({error}); {fix}") from None
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}"
        raise ValueError(f"importing {function!r} raised {cause}; correct that module") from None


def import_name(function: Any) -> str:
    """Returns the name by which `imported` finds it again."""
    return f"{function.__module__}:{getattr(function, '__qualname__', type(function).__name__)}"


class Holds(Flag):
    """Goes into a field's `Annotated[...]`. It tells the loader how to split a cell, and which mistakes to look for."""

    UNSPECIFIED = 0
    TERMS = auto()
    """Words to look for. "PHP, Ruby" without quotes is an error, as it may be one term or two."""
    PATTERNS = auto()
    """Regular expressions, in which | separates nothing."""
    NAMES = auto()
    """Names that have no comma, so that in a cell a comma separates them."""
    SENTENCES = auto()
    """Prose, in which YAML may take a # for the start of a comment."""
    FORBIDDEN = auto()
    """Goes with one of the others. An item that is misread would never fail a reply, so it is read more strictly."""
