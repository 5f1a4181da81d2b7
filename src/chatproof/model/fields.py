"""Field types that probes and the configuration share."""

import re
from typing import Annotated, Literal, get_args, get_origin

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, field_validator
from pydantic.alias_generators import to_camel


class Written(BaseModel):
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


class Section(Written):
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
