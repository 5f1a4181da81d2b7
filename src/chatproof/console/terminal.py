"""The progress bar, which is alike in every command."""

import sys

from rich.console import Console
from rich.progress import Progress, ProgressColumn


def progress_bar(*columns: str | ProgressColumn, is_wanted: bool = True) -> Progress:
    """Return a progress bar on standard error, which shows only in a terminal."""
    is_shown = is_wanted and sys.stderr.isatty()
    return Progress(*columns, console=Console(stderr=True), transient=True, disable=not is_shown)
