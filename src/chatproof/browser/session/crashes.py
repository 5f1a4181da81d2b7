"""Tell that the page or the browser is gone, from an error that may say something else."""

from playwright.sync_api import Error, Page

_PAGE = "the page crashed"
_BROWSER = "the browser crashed or was closed"


def crash_of(page: Page, *, has_crashed: bool, message: str) -> str | None:
    """`message` is the reason that was found so far: the error can come before the event."""
    if has_crashed or any(words in message for words in ("Target crashed", "Page crashed")):
        return _PAGE
    if not page.is_closed() and "has been closed" not in message:
        return None
    try:
        page.context.cookies()  # pages are closed a moment before their browser counts as disconnected
    except Error:
        return _BROWSER
    return "the page was closed"
