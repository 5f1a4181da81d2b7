"""Load the site's page, and say why when it does not load."""

import re

from playwright.sync_api import Error, Page

from chatproof.browser.blocked.blockers import blocker_on
from chatproof.browser.blocked.refused_requests import REFUSING
from chatproof.browser.session.fibers import TimeLimit
from chatproof.errors import BrokenError, first_line
from chatproof.model.settings import Settings
from chatproof.redaction.tokens import without_secrets
from chatproof.wire.blocked import fix_for_status

_NAMING_S = 10


def load_page(page: Page, settings: Settings) -> str:
    """Load the page, and return the address that was asked for, from which the site may have led elsewhere."""
    url, timeout = settings.use.base_url or "", settings.limit_of(settings.use.navigation_timeout)
    name = without_secrets(url) or "the context's base URL"
    try:
        # Not "load": one hanging advert or tracker would hold up the test.
        response = page.goto(url, wait_until="domcontentloaded", timeout=timeout)
    except Error as error:
        raise not_loaded(name, error) from None
    if not response:
        return url
    if response.status in (403, 503):
        with TimeLimit(_NAMING_S, f"{name} answered with HTTP {response.status}, and stopped responding"):
            blocker = blocker_on(page)
        if blocker and (response.status == 403 or blocker.kind in ("captcha", "challenge")):
            raise blocker.error(page, f" (HTTP {response.status})")
    if response.status in REFUSING:
        fix = fix_for_status(response.status)
        raise BrokenError(f"{name} turned the browser away with HTTP {response.status}; {fix}", "blocked")
    if response.status >= 500:
        raise BrokenError(f"{name} answered with HTTP {response.status}; check that the site is up")
    if response.status >= 400:
        raise BrokenError(f"{name} answered with HTTP {response.status}; check the address")
    request = response.request
    while request.redirected_from:
        request = request.redirected_from
    return request.url


def not_loaded(name: str, error: Error) -> BrokenError:
    """Make the error for a failed load. `name` is the address without secrets, which Playwright's message has."""
    cause, fix = cause_and_fix(error)
    return BrokenError(f"{name} did not load ({cause}); {fix}")


def cause_and_fix(error: Error) -> tuple[str, str]:
    """Say why a page did not load, and what to check."""
    cause = re.sub(r"^Page\.\w+: | at \w+://.*", "", first_line(error))
    is_proxy = re.search("ERR_(PROXY|TUNNEL|SOCKS)", cause)
    return cause, "check use.proxy" if is_proxy else "check the address, and that the site is up"
