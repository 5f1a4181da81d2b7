"""Read the details under `knows` and `fill` where they are written as text: "order number: A-1042", one to a line."""

import re
from collections.abc import Iterable, Iterator

from chatproof.loading.parsers.tree import Unquoted

_QUOTED = r'"(?:[^"]|"")*+"|[“„][^“”]*+[”“]'
_DETAIL = re.compile(
    rf"""\s*(?:[-*•]\s+)?
    (?P<name>{_QUOTED}|(?:\([^()\n]*+\)|[^:=：;；\n])*+) [^\S\n]*+ (?P<sign>:(?!//)|[=：]) [^\S\n]*+
    (?:(?P<quoted>{_QUOTED})[^\S\n]*+|(?P<bare>[^;；\n]*+)) (?:[;；\n][\s;]*+|\Z)""",
    re.VERBOSE,
)
_ANOTHER_DETAIL = re.compile(r"[,|，]\s*[^\W\d][^,|:=/]{0,40}(?::(?!//)(?!\d\d\b)|[=：])")
_EXAMPLE = '"order number: A-1042"'


def as_details(value: object) -> object:
    """Returns a text, an object or a list of either as one object. Raises ValueError if it can be read in two ways."""
    items = value if isinstance(value, list) else [value]
    if len(readable := [item for item in items if isinstance(item, str | dict)]) < len(items):
        return value
    details: dict[object, object] = {}
    for name, detail in (pair for item in readable for pair in _pairs(item)):
        if name in details:
            raise ValueError(f'"{name}" is given twice; keep one')
        is_yaml = isinstance(detail, Unquoted)
        if isinstance(detail, Unquoted) and detail.lower() in ("true", "false", "null", "~", ""):
            detail = detail.as_data()
        if detail in (None, ""):
            raise ValueError(
                f'"{name}" has no value; give it one' + ", and put a value with a comma in quotes" * is_yaml
            )
        details[name] = detail
    return details


def _pairs(item: str | dict[object, object]) -> Iterable[tuple[object, object]]:
    return item.items() if isinstance(item, dict) else _pairs_in(item.strip())


def _pairs_in(text: str) -> Iterator[tuple[str, str]]:
    """No message quotes a value, as it may be a password."""
    position, number = 0, 0
    while position < len(text):
        number += 1
        found = _DETAIL.match(text, position)
        if not found or not re.search(r"[^\W\d]", found["name"]) or re.match(r"\d:\d", text[found.end("name") - 1 :]):
            fix = "put a value that has a ; or a line break in double quotes"
            raise ValueError(f"item {number} is not a name with its value, such as {_EXAMPLE}; {fix}")
        name, bare = _unquoted(found["name"].strip()), (found["bare"] or "").strip()
        if _ANOTHER_DETAIL.search(bare):
            fix = "give each detail a line of its own, or put the one value in double quotes"
            raise ValueError(f'the value of "{name}" may hold another detail; {fix}')
        if found["sign"] != "=" and re.search(r"(?:^| )= ", bare):
            raise ValueError(f'the name "{name}" may end at the : or at the =; put the value in double quotes')
        yield name, _unquoted(found["quoted"]) if found["quoted"] else bare
        position = found.end()


def _unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, text) else text
