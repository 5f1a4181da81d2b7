"""The names of keys and events, however a server spells them."""

import re


def name_words(name: str) -> str:
    """In lower-case words, so that is_last, isLast and IsLast are one."""
    return " ".join(re.sub(r"[\W_]+", " ", re.sub(r"([a-z])([A-Z])", r"\1 \2", name)).lower().split())
