"""Labels say what the bot was made of when it was tested: its model, its prompt's version, its temperature."""

import re
from collections.abc import Mapping
from typing import Annotated

from pydantic import AfterValidator
from pydantic.alias_generators import to_snake

_NAME = re.compile(r"[^\W\d_][\w. -]{0,59}")
_LONGEST_VALUE = 200

Value = str | bool | int | float


def normalised(labels: Mapping[str, Value]) -> dict[str, Value]:
    """Returns the labels with their values as text and one spelling of each name, as topP and top_p are one."""
    result: dict[str, Value] = {}
    for name, value in labels.items():
        if not _NAME.fullmatch(name := name.strip()):
            raise ValueError(f"{name!r} cannot name a label; use up to 60 letters, digits, - and _")
        text = f"{value:.15g}" if type(value) is float else str(value).lower() if type(value) is bool else str(value)
        if not (text := text.strip()) or len(text) > _LONGEST_VALUE or not text.isprintable():
            raise ValueError(f"the label {name} must be one line of 1 to {_LONGEST_VALUE} characters")
        key = re.sub(r"[ _-]+", "_", to_snake(name) if name != name.lower() else name)
        if key in result:
            raise ValueError(f"the label {key} is given twice; remove one")
        result[key] = _as_number(text) if key in ("temperature", "top_p") else text
    return result


def _as_number(text: str) -> str:
    try:
        return f"{float(text):.15g}"
    except ValueError:
        return text


Labels = Annotated[dict[str, Value], AfterValidator(normalised)]
