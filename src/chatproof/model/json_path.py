"""The way to a value in a backend's event, such as choices[0].delta.content."""

import re
from functools import lru_cache
from typing import Annotated, Any

from pydantic import AfterValidator

from chatproof.model.fields import Text

WHOLE = "$"
EVENT_NAME = "$event"
"""This path is not in the data. It names a server-sent event, or the client method that a hub calls."""
# A bare key has no sign of another notation, as in type=end or /a/b, which would only never be found.
_STEP = re.compile(
    r"\[(?P<index>-?[0-9]{1,9})]|\[\"(?P<quoted>[^\"]+)\"]|\['(?P<single>[^']+)']|\.(?P<key>[^.\[\]*=/\s]+)"
)


@lru_cache(1000)  # each event of a stream is looked into many times
def steps_of(path: str) -> list[str | int]:
    """Splits a path into its keys and indexes. Raises ValueError. The list is shared between callers."""
    rest = re.sub(r"^\$(?=$|[.\[])", "", path.strip())
    rest = rest if rest[:1] in ("", ".", "[") else f".{rest}"
    found = list(_STEP.finditer(rest))
    if "".join(step[0] for step in found) != rest:
        raise ValueError('is no path; write one such as "text", "choices[0].delta.content", or "$" for the whole')
    return [int(step["index"]) if step["index"] else step["quoted"] or step["single"] or step["key"] for step in found]


def value_at(data: Any, steps: list[str | int]) -> Any:
    """Returns the value at the end of these steps, or None if the data has none."""
    for step in steps:
        if isinstance(data, dict):
            data = data.get(str(step))
        elif isinstance(data, list) and re.fullmatch("-?[0-9]{1,9}", str(step)) and -len(data) <= int(step) < len(data):
            data = data[int(step)]
        else:
            return None
    return data


def _checked(path: str) -> str:
    steps_of(path)
    return path.strip()


JsonPath = Annotated[Text, AfterValidator(_checked)]
