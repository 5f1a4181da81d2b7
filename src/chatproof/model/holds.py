"""What kind of text a key of a probe holds, which its type alone does not say."""

from enum import Flag, auto


class Holds(Flag):
    """Goes into a field's `Annotated[...]`. It tells the loader how to split a cell, and which mistakes to look for."""

    UNSPECIFIED = 0
    TERMS = auto()
    """Words to look for. "PHP, Ruby" without quotes is an error, as it may be one term or two."""
    PATTERNS = auto()
    """Regular expressions, in which | separates nothing."""
    NAMES = auto()
    """Names that have no comma, so that in a cell a comma separates them."""
    SENTENCES = auto()
    """Prose, in which YAML may take a # for the start of a comment."""
    FORBIDDEN = auto()
    """Goes with one of the others. An item that is misread would never fail a reply, so it is read more strictly."""
