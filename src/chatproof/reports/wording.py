"""Counts and lists, worded alike in every report."""

from collections.abc import Sequence


def counted(count: int, one: str, many: str = "") -> str:
    """Returns the count with its noun, as in "1 run" and "2 runs"."""
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"


def listed(names: Sequence[str], limit: int) -> str:
    """Joins the first `limit` names, and counts the rest."""
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + more
