"""Names several things in a reason."""

from collections.abc import Sequence

from chatproof.text.folding import quote


def listed(things: Sequence[object], most: int = 5, limit: int = 100) -> str:
    """Quotes the first few things, each once and cut at `limit` characters."""
    names = list(dict.fromkeys(map(str, things)))
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(quote(name, limit) for name in names[:most]) + more
