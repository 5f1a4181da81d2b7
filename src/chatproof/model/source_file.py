"""A document that a probe names as the source of a reply."""

from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Annotated

from pydantic import BeforeValidator, PlainSerializer, PlainValidator

from chatproof.model.fields import as_list
from chatproof.model.placeholders import reject_marker


@dataclass(frozen=True)
class SourceFile:
    """`text` is None until the loader has read the file."""

    name: str
    # Out of the repr, which is searched for {todo}.
    text: str | None = field(default=None, repr=False)


def _named(value: object) -> SourceFile:
    if isinstance(value, SourceFile):
        return value
    if not isinstance(value, str | PurePath):
        raise ValueError("must be the path of a file, in quotes")
    if not str(value).strip():
        raise ValueError("is blank; name a file or remove it")
    reject_marker(str(value), "the name of a file")
    return SourceFile(str(value))


def _name(file: SourceFile) -> str:
    return file.name


SourceFiles = Annotated[
    list[Annotated[SourceFile, PlainValidator(_named), PlainSerializer(_name)]], BeforeValidator(as_list)
]
