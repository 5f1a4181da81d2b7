"""Tells a reply from what only holds its place."""

import json

import regex

_CONTENT = regex.compile(r"[[\p{L}\p{N}\p{Extended_Pictographic}]--\p{Default_Ignorable_Code_Point}]", regex.V1)
_PLACEHOLDER = regex.compile(
    r"\W*(\w+ is )?(thinking|typing|loading|generating|searching|processing|working)( \w+){0,2} ?(\.\.|…)\W*", regex.I
)

_WORDLESS_JSON = regex.compile(r"""[\s`]*+(?:(?i:json)\s++)?(?P<value>["\[{][^\p{L}\p{N}`]{1,200}+)[\s`]*+""")


def says_something(text: str) -> bool:
    """Tells whether a text is more than a placeholder, such as dots, "Thinking…", a cursor or invisible characters."""
    return (_CONTENT.search(text) is not None and not _PLACEHOLDER.fullmatch(text)) or is_empty_json(text)


def is_empty_json(text: str) -> bool:
    """Tells whether a text is only JSON that has no word or number, such as [], {} or "", even in a code fence."""
    match = _WORDLESS_JSON.fullmatch(text)
    if not match or _CONTENT.search(match["value"]):
        return False
    try:
        value = json.loads(match["value"].replace("\xa0", " "))
    except ValueError:
        return False
    return not (isinstance(value, str) and value)  # "..." in quotes is a placeholder still
