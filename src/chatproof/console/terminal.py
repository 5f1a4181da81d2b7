"""What the commands show alike."""

import sys

from rich.console import Console
from rich.progress import Progress, ProgressColumn


def has_colour(console: Console) -> bool:
    return console.color_system is not None and not console.no_color


def progress_bar(*columns: str | ProgressColumn, is_wanted: bool = True) -> Progress:
    """On standard error, and only in a terminal."""
    is_shown = is_wanted and sys.stderr.isatty()
    return Progress(*columns, console=Console(stderr=True), transient=True, disable=not is_shown)
