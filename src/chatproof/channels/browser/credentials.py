"""Learn the secrets that a browser context is given and gets."""

from playwright.sync_api import BrowserContext

from chatproof.model.secrets import Secrets


def watch_credentials(context: BrowserContext, secrets: Secrets, *, is_log_in: bool = False) -> None:
    """Call before the context has a page."""


def collect_credentials(context: BrowserContext, secrets: Secrets) -> None:
    """Call before the context is closed."""
