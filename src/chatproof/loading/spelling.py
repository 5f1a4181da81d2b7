"""Keys and column headings, however they are spelt."""

import re


def folded(name: str) -> str:
    """The same for "Expected Answer", "expectedAnswer" and "expected_answer"."""
    return re.sub(r"[\W_]+", "", name).casefold()
