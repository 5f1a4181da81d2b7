"""The texts by which a widget reports a failure, on its screen or in a recorded reply."""

import re
from collections.abc import Sequence

_STOCK = r"Something went wrong|An? (unexpected )?error (has )?occurred"
# As the whole start of a text, or appended to a reply that had begun. In between, a bot may be explaining one.
_STOCK_ERROR = re.compile(
    rf"^(?i:\W*((sorry|oops|uh.oh)\W+)*({_STOCK}|internal server error))(?![^.!\n]*\?)"
    rf'|(?<!:)\s({_STOCK})[^"”?]{{0,80}}$'
)


def is_error_text(text: str, configured: Sequence[str]) -> bool:
    """Tells whether a text is a stock error such as "Something went wrong", or has one of chat.errorTexts."""
    return bool(_STOCK_ERROR.search(text)) or any(_flat(known) in _flat(text) for known in configured)


def error_reason(text: str) -> str:
    """Returns the reason that is reported for a reply which is an error text."""
    return f'it shows "{" ".join(text.split())[:200]}"'


def _flat(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").split())
