"""Validate what a person wrote: learn each key from its model, bring its value into form, and word what is wrong."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, SecretStr, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from chatproof.errors import InputError
from chatproof.loading.details import as_details
from chatproof.loading.parsers.tree import KeyPath, SpelledFloat, Unquoted, dotted
from chatproof.loading.spelling import folded, is_note, nearest
from chatproof.model.fields import Holds, SourceFile, UploadFile, UserData
from chatproof.model.gate import name_and_link, severity_meant_by
from chatproof.model.spelled import as_flag
from chatproof.probe import Probe, Turn

Problems = list[tuple[KeyPath, str]]

DETAIL_KEYS = ("knows", "fill")
ACTION_KEYS = ("choose", "fill", "upload", "wait_s", "goal")
"""With one of these, a turn needs no question."""

_MAY_BE_SEVERAL = re.compile(
    r"""(?<![0-9]),|,(?![0-9])|,[0-9]{4}|[0-9]{4},[0-9]{3}|\s/\s|[;|；，、]|\S\s*\n\s*\S|^["“'].+["”'].+["“']"""
)
_DATE = re.compile(r"(?:\w+, )?(?:[^\W\d]{3,9}\.? [0-9]{1,2}[a-z]{0,2}|[0-9]{1,2}[a-z]{0,2} [^\W\d]{3,9}), [0-9]{4}")
_SENTENCE = re.compile(r"[^,;|\n]+, (?:I|we|you|it|but|that|this|please|my|our)\b[^,;|\n]*")
_NUMBER = re.compile(r"(?P<digits>[0-9][0-9.,'’\s]{0,30}|[.,][0-9]{1,20})\s*(?P<unit>%|s|secs?|seconds?)?")
_WITH_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?P<mark>\D)[0-9]{3}(?:(?P=mark)[0-9]{3})*")
_PLAIN_NUMBER = re.compile(r"[0-9]*[.,]?[0-9]+")
OF_ANOTHER_TOOL = (
    "belongs to promptfoo, and would not be checked; write the check as must_have, must_not, patterns or "
    "expected_answer, or if it is a note, start its name with a single _. `chatproof import` converts a whole file"
)
_MOST_SHOWN = 50
_PLAIN_MESSAGES = {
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


@dataclass(frozen=True)
class ProbeEntry:
    """A probe as its file has it, before validation. The reader of each format yields these."""

    value: object
    place: Callable[[KeyPath], str]
    """Returns the file and the line or cell of a key, for a message."""
    warnings: Sequence[str] = ()
    """What stands beside it in its file, and was not read though it may hold probes."""


def may_be_several(term: str) -> bool:
    """Tells whether a term looks like a list, as "PHP, Ruby" does and "$15,000" or "March 1, 2026" do not."""
    return bool(_MAY_BE_SEVERAL.search(term)) and not _DATE.fullmatch(term)


def coerce(data: Any, model: type[BaseModel], problems: Problems, keys: KeyPath = ()) -> Any:
    """Returns the data without its notes, with each key in the model's spelling and each value in its type.

    What can be read in two ways is added to `problems`. Any other mistake is left for the model to find.
    """
    if isinstance(data, list):
        return [coerce(item, model, problems, (*keys, index)) for index, item in enumerate(data)]
    if not isinstance(data, dict):
        return _as_text(data)
    coerced: dict[Any, Any] = {}
    for name, value in data.items():
        if isinstance(name, str) and is_note(name):
            continue
        if not isinstance(name, str) or not (key := keys_of(model).get(folded(name))):
            coerced[name] = value
            continue
        inner = (*keys, key.name)
        try:
            if key.name in coerced:
                raise ValueError("is given twice, in two spellings; keep one, or merge them")
            if not _is_null(value, key, data):
                coerced[key.name] = _coerced_value(value, key, problems, inner)
            elif NoneType in key.types:
                coerced[key.name] = None
        except ValueError as error:
            problems.append((inner, f"{dotted(inner)}: {error}"))
            coerced |= {"question": ""} if key.name == "question" else {}  # or it would be called missing too
    return coerced


def raise_any(problems: Sequence[str]) -> None:
    """Raises an InputError that lists the problems, if there are any."""
    if problems := list(dict.fromkeys(problems)):
        hidden = len(problems) - _MOST_SHOWN
        raise InputError(*problems[:_MOST_SHOWN], *([f"... and {hidden} more problems"] if hidden > 0 else []))


def explain(error: ValidationError, model: type[BaseModel]) -> Iterator[tuple[KeyPath, str]]:
    """Yields each of Pydantic's errors as a sentence, with its keys. No value is quoted, as it may be a secret."""
    seen: set[KeyPath] = set()
    for details in error.errors():
        # Pydantic names each branch of a union that it tried: "function-after[...]", "list[...]".
        stray = details["loc"][-1] if details["type"] == "extra_forbidden" else None
        keys = tuple(key for key in details["loc"] if key == stray or not str(key).endswith("]"))
        if keys not in seen:
            seen.add(keys)
            cause = _cause(details, keys, model)
            yield keys, f"{dotted(keys)}: {cause}" if keys else cause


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


def _is_null(value: object, key: ModelKey, beside: dict[Any, Any]) -> bool:
    """Tells whether the key counts as left out. Raises ValueError where YAML's null may be meant as a word."""
    if not isinstance(value, Unquoted) or value.as_data() is not None:
        return value is None
    is_asked = key.name == "question" and not any(
        folded(name) in map(folded, ("turns", *ACTION_KEYS)) and other and other != "null"
        for name, other in beside.items()
    )
    may_be_the_word = Holds.FORBIDDEN in key.holds and Holds.SENTENCES not in key.holds
    if value and (is_asked or may_be_the_word):
        nothing = '""' if is_asked else "[]"
        raise ValueError(f'to YAML, {value} is nothing; write "{value}" for that text, or {nothing} for none')
    return not is_asked


def _coerced_value(value: Any, key: ModelKey, problems: Problems, keys: KeyPath) -> Any:
    is_forbidden = Holds.FORBIDDEN in key.holds
    # As one term, "PHP, Ruby" would be in no reply, and must_not would never fail. Quotes do not excuse it there.
    is_forbidden_text = is_forbidden and isinstance(value, str) and not _SENTENCE.fullmatch(value)
    if Holds.TERMS in key.holds and (isinstance(value, Unquoted) or is_forbidden_text) and may_be_several(value):
        raise ValueError('may be one term or several; write a list, as in ["one", "two"] or ["one, and more"]')
    if key.name in ("severity", "failOn") and isinstance(value, str):
        return severity_meant_by(value)
    if key.name in DETAIL_KEYS:
        return _as_text(as_details(value))
    if key.name in ("tags", "ticket") and isinstance(value, str) and not name_and_link(value)[1]:
        value = [part.strip() for part in re.split(r"[,;]", value)]  # no tag or id can hold these
    value = [value] if key.is_list and not isinstance(value, list) else value
    # A list in the list is flattened, as a YAML alias may stand for some of the items.
    if key.is_list and (key.name == "tags" or (is_forbidden and Holds.PATTERNS not in key.holds)):
        value = [one for item in value for one in (item if isinstance(item, list) and item else [item])]
    if model := key.model:
        return coerce(value, model, problems, keys)
    if key.takes_only(str, SecretStr, SourceFile, UploadFile):
        return _as_text(value)
    if isinstance(value, str) and key.takes_only(bool):
        return value if (flag := as_flag(value)) is None else flag
    if isinstance(value, str | SpelledFloat | int) and key.takes_only(int, float):
        number = _as_number(getattr(value, "spelling", str(value)), key)
        return value if number is None else number
    return as_data(value)


def _as_text(value: Any) -> Any:
    """Gives each number back the spelling that it had in the file."""
    if isinstance(value, list):
        return [_as_text(item) for item in value]
    if isinstance(value, dict):
        return {name: _as_text(item) for name, item in value.items()}
    if isinstance(value, SpelledFloat):
        return value.spelling
    return str(value) if type(value) in (int, Unquoted) else value


def as_data(value: Any) -> Any:
    """Gives each unquoted YAML value its type."""
    if isinstance(value, list):
        return [as_data(item) for item in value]
    if isinstance(value, dict):
        return {name: as_data(item) for name, item in value.items()}
    if isinstance(value, Unquoted):
        return value.as_data()
    return float(value) if isinstance(value, SpelledFloat) else value


def _as_number(text: str, key: ModelKey) -> float | None:
    """Reads "1,5", "80%" or "3 s". Returns None for no number, and raises ValueError if it may be either of two."""
    if not (found := _NUMBER.fullmatch(unicodedata.normalize("NFKC", text).strip())):
        return None
    digits, unit = found["digits"].strip(), found["unit"]
    is_whole, is_share = int in key.types, key.is_share
    if unit and not (is_share if unit == "%" else key.name.endswith("_s")):
        return None
    if is_share and not unit and digits.isdigit() and 1 < int(digits) <= 100:
        raise ValueError(f"is a share; write {int(digits) / 100:g} or {digits}%")
    if (grouped := _WITH_THOUSANDS.fullmatch(digits)) and not is_share:
        thousands = int(re.sub(r"\D", "", digits))
        if not _PLAIN_NUMBER.fullmatch(digits) or (is_whole and thousands % 1000):
            return thousands
        if is_whole or grouped["mark"] == ",":
            raise ValueError(f"{digits} may be {thousands} or {thousands / 1000:g}; write the one that you mean")
    if not _PLAIN_NUMBER.fullmatch(digits):
        return None
    return int(digits) if digits.isdigit() and not unit else float(digits.replace(",", ".") + "e-2" * (unit == "%"))


def _cause(details: ErrorDetails, keys: KeyPath, model: type[BaseModel]) -> str:
    if details["type"] == "extra_forbidden":
        if str(keys[-1]).startswith("__") and model is Probe:
            return OF_ANOTHER_TOOL
        for name in keys[:-1]:
            outer = keys_of(model).get(folded(str(name)))
            model = (outer and outer.model) or model
        known = [key.name for key in keys_of(model).values()]
        if model is Turn and folded(str(keys[-1])) in keys_of(Probe):
            return 'is about the whole probe; move it beside "turns"'
        if meant := nearest(str(keys[-1]), known):
            return f"unknown key; did you mean {meant}?"
        return f"chatproof does not honour this key; remove it. The keys here are: {', '.join(known)}"
    message = details["msg"].removeprefix("Value error, ").replace("Input should", "must")
    return _PLAIN_MESSAGES.get(details["type"], message)
