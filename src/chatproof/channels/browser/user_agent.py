"""Mark the traffic as a test's, so that a site can tell it from its visitors'."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from typing import Any
from weakref import WeakKeyDictionary

from playwright.sync_api import Browser

_defaults: WeakKeyDictionary[Browser, str] = WeakKeyDictionary()


def marked(browser: Browser, context_options: Mapping[str, Any]) -> dict[str, Any]:
    headers = marked_headers(context_options.get("extra_http_headers") or {})
    in_headers = next((value for name, value in headers.items() if name.lower() == "user-agent"), None)
    user_agent = _with_mark(in_headers or context_options.get("user_agent") or _default_of(browser))
    return {**context_options, "user_agent": user_agent} | ({"extra_http_headers": headers} if headers else {})


def marked_headers(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: _with_mark(value) if name.lower() == "user-agent" else value for name, value in headers.items()}


def _with_mark(user_agent: str) -> str:
    return user_agent.removesuffix(_mark()) + _mark()


@cache
def _mark() -> str:
    return f" chatproof/{version('chatproof')}"


def _default_of(browser: Browser) -> str:
    if browser not in _defaults:
        if browser.browser_type.name == "chromium":  # which spares a page
            session = browser.new_browser_cdp_session()
            _defaults[browser] = session.send("Browser.getVersion")["userAgent"]
            session.detach()
        else:
            with browser.new_page() as page:
                _defaults[browser] = page.evaluate("navigator.userAgent")
    return _defaults[browser]
