"""What a site that answers with HTTP 429 asks for."""

from playwright.sync_api import Page


def retry_after_s(page: Page) -> float | None:
    """How long to wait, if a 429 has turned away the page, its widget or a question; 0 if it named no time."""
    return None
