"""What any request to the language model is made of: instructions, data that is none, and the form of the answer."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

import regex
from pydantic import BaseModel, ConfigDict, ValidationError

from chatproof.errors import BrokenError

T = TypeVar("T")
A = TypeVar("A", bound="Answer")

# A local server reads <|im_end|> or [INST] in a message as the end of that message.
_TEMPLATE_TOKEN = r"<(?=[/|｜\p{L}])|\[(?=/?[A-Z_]{3,}\])"
# These hide text from a person, or cannot be sent. Joiners stay, as Persian and emoji are spelt with them.
_INVISIBLE = r"(?![\u200c\u200d])[\p{Cf}\p{Cs}\p{Zl}\p{Zp}\x7f-\x9f]"
_TO_ESCAPE = regex.compile(f"{_TEMPLATE_TOKEN}|{_INVISIBLE}")
_FENCED = regex.compile(r"```(?:json)?(.*)```", regex.DOTALL)


class AnswerError(BrokenError):
    """The model gave nothing usable for this prompt. It may for another."""


class MalformedAnswerError(Exception):
    """The model's text is not in the format. The argument says what it should have been."""


@dataclass(frozen=True)
class Role:
    """What messages call the model, where it is configured, and what they say when it refuses."""

    name: str
    section: str
    refusal: str


JUDGE = Role("the judge", "chat.judge", "refused to give a verdict; reword the criterion")


@dataclass(frozen=True)
class Prompt:
    """The two messages of a request. Its repr is part of the key of a cached ruling, so a new name empties caches."""

    system: str
    data: str

    @classmethod
    def of(cls, instructions: str, data: Mapping[str, object]) -> Self:
        """Sends the data as JSON, with anything escaped by which it could pose as an instruction."""
        return cls(instructions, _TO_ESCAPE.sub(_escaped, json.dumps(data, ensure_ascii=False, indent=1)))


@dataclass(frozen=True)
class AnswerFormat(Generic[T]):
    """The JSON Schema of an answer. `read` takes the model's text and name, and may raise MalformedAnswerError."""

    name: str
    schema: Mapping[str, object]
    read: Callable[[str, str], T]


class Answer(BaseModel):
    """The base of an answer's type. Not every provider takes a field with a default, or a limit such as max_length."""

    model_config = ConfigDict(extra="forbid", strict=True)


def format_of(kind: type[A]) -> AnswerFormat[A]:
    """Returns the format in which the model answers with exactly the fields of this type."""

    def read(text: str, _model: str) -> A:
        try:
            return kind.model_validate(json_of(text))
        except ValidationError:
            raise MalformedAnswerError("the JSON that was asked for") from None

    return AnswerFormat(kind.__name__, kind.model_json_schema(), read)


def json_of(text: str) -> Any:
    """Returns the value if the text is only JSON, and else None. So is an object that has a key twice."""
    # No search for JSON among other text: what it found could be a quotation of the data.
    fenced = _FENCED.fullmatch(text.strip())
    try:
        return json.loads(fenced[1] if fenced else text, object_pairs_hook=_each_key_once)
    except (ValueError, RecursionError):
        return None


def _escaped(match: regex.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}" if match[0].isascii() else json.dumps(match[0])[1:-1]


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any] | None:
    fields = dict(pairs)
    return fields if len(fields) == len(pairs) else None
