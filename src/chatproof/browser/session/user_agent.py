"""The browser's own User-Agent, with the mark of a test."""

from collections.abc import Mapping
from typing import Any
from weakref import WeakKeyDictionary

from playwright.sync_api import Browser

from chatproof.wire.marking import marked_user_agent

_defaults: WeakKeyDictionary[Browser, str] = WeakKeyDictionary()


def marked(browser: Browser, context_options: Mapping[str, Any]) -> dict[str, Any]:
    headers = marked_headers(context_options.get("extra_http_headers") or {})
    in_headers = next((value for name, value in headers.items() if name.lower() == "user-agent"), None)
    user_agent = marked_user_agent(in_headers or context_options.get("user_agent") or _default_of(browser))
    return {**context_options, "user_agent": user_agent} | ({"extra_http_headers": headers} if headers else {})


def marked_headers(headers: Mapping[str, str]) -> dict[str, str]:
    return {
        name: marked_user_agent(value) if name.lower() == "user-agent" else value for name, value in headers.items()
    }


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
