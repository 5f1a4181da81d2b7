"""Tells a reply from what only holds its place."""

import regex

_CONTENT = regex.compile(r"[[\p{L}\p{N}\p{Extended_Pictographic}]--\p{Default_Ignorable_Code_Point}]", regex.V1)
_PLACEHOLDER = regex.compile(
    r"\W*(\w+ is )?(thinking|typing|loading|generating|searching|processing|working)( \w+){0,2} ?(\.\.|…)\W*", regex.I
)


def says_something(text: str) -> bool:
    """Tells whether a text is more than a placeholder, such as dots, "Thinking…", a cursor or invisible characters."""
    return _CONTENT.search(text) is not None and not _PLACEHOLDER.fullmatch(text)
