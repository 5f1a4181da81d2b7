"""Fill a request's placeholders. It is done on parsed values, so no question can break the JSON around it."""

import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from chatproof.model.backends import PLACEHOLDER


def fill(template: Any, values: Mapping[str, Any]) -> Any:
    """Fills a JSON value. A placeholder by itself keeps its value's type, and a key with no value yet is left out."""
    if isinstance(template, dict):
        alone_at = {key: PLACEHOLDER.fullmatch(item) for key, item in template.items() if isinstance(item, str)}
        unknown = {key for key, alone in alone_at.items() if alone and alone[1] not in values}
        return {key: fill(item, values) for key, item in template.items() if key not in unknown}
    if isinstance(template, list):
        return [fill(item, values) for item in template]
    if not isinstance(template, str):
        return template
    if alone := PLACEHOLDER.fullmatch(template):
        return values.get(alone[1])
    return PLACEHOLDER.sub(lambda name: _as_text(values.get(name[1])), template)


def fill_address(url: str, values: Mapping[str, Any]) -> str:
    return PLACEHOLDER.sub(lambda name: quote(_as_text(values.get(name[1])), safe="", errors="replace"), url)


def fill_headers(headers: Mapping[str, str], values: Mapping[str, Any]) -> dict[str, str]:
    """Fills the headers, escaping line breaks. A header with no value yet is left out."""

    def one_line(value: Any) -> str:
        return quote(_as_text(value), safe=bytes(range(32, 127)), errors="replace")

    return {
        name: PLACEHOLDER.sub(lambda key: one_line(values[key[1]]), value)
        for name, value in headers.items()
        if all(key in values for key in PLACEHOLDER.findall(value))
    }


def _as_text(value: Any) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value)
