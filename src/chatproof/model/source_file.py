"""A document that a probe names as the source of a reply."""

from dataclasses import dataclass, field
from typing import Annotated

from pydantic import BeforeValidator

from chatproof.model.fields import as_list


@dataclass(frozen=True)
class SourceFile:
    """`text` is None until the loader has read the file."""

    name: str
    text: str | None = field(default=None, repr=False)


SourceFiles = Annotated[list[SourceFile], BeforeValidator(as_list)]
