"""Turn the configuration into the options of a browser context, with a User-Agent that marks it as a test."""

from collections.abc import Mapping
from itertools import chain
from typing import Any
from urllib.parse import unquote, urlsplit
from weakref import WeakKeyDictionary, WeakSet

from playwright.sync_api import Browser, Playwright
from rapidfuzz import fuzz, process, utils

from chatproof.errors import InputError
from chatproof.host_rules import HostRules
from chatproof.model.settings import Settings
from chatproof.model.use import ContextOptions, HttpCredentials, Proxy, origin_as_in_a_browser
from chatproof.wire.headers import marked_user_agent

_PREPARED = {"storage_state", "proxy", "http_credentials", "client_certificates", "extra_http_headers"}
_AS_THEY_ARE = ContextOptions.model_fields.keys() - _PREPARED
_with_another_test_id: WeakSet[Playwright] = WeakSet()
_default_user_agents: WeakKeyDictionary[Browser, str] = WeakKeyDictionary()


def configured_context(playwright: Playwright, settings: Settings, storage_state: Any) -> dict[str, Any]:
    """Return the options for Playwright's new_context(), and set the test id's attribute, which is not one of them."""
    use, rules = settings.use, HostRules.of(settings)
    options = _device(playwright, use.device) if use.device else {}
    options |= use.model_dump(include=_AS_THEY_ARE, exclude_none=True)
    if "viewport" in use.model_fields_set and "viewport" not in options:
        options["no_viewport"] = True
        if use.device_scale_factor == 1:  # every desktop device has it, and Playwright takes none without a viewport
            del options["device_scale_factor"]
    if storage_state:
        options["storage_state"] = storage_state
    if use.proxy:
        options["proxy"] = _proxy(use.proxy)
    if use.http_credentials:
        logins = [_credentials(login, rules, use.base_url or "") for login in use.http_credentials]
        options["http_credentials"] = list(chain.from_iterable(logins))
    if use.client_certificates:
        options["client_certificates"] = [
            one.model_dump(by_alias=True, exclude_none=True) for one in use.client_certificates
        ]
    if use.extra_http_headers and rules.is_every_host_own:
        options["extra_http_headers"] = use.extra_http_headers
    _set_test_id(playwright, use.test_id_attribute)
    return options


def with_test_mark(browser: Browser, context_options: Mapping[str, Any]) -> dict[str, Any]:
    """Return the options with the mark of a test in the User-Agent, wherever that is set."""
    headers = marked_headers(context_options.get("extra_http_headers") or {})
    in_headers = next((value for name, value in headers.items() if name.lower() == "user-agent"), None)
    user_agent = marked_user_agent(in_headers or context_options.get("user_agent") or _default_user_agent(browser))
    return {**context_options, "user_agent": user_agent} | ({"extra_http_headers": headers} if headers else {})


def marked_headers(headers: Mapping[str, str]) -> dict[str, str]:
    return {
        name: marked_user_agent(value) if name.lower() == "user-agent" else value for name, value in headers.items()
    }


def _set_test_id(playwright: Playwright, attribute: str | None) -> None:
    """Undo another project's attribute, but leave alone one that conftest.py has set."""
    if attribute or playwright in _with_another_test_id:
        playwright.selectors.set_test_id_attribute(attribute or "data-testid")
        _with_another_test_id.add(playwright)


def _device(playwright: Playwright, name: str) -> dict[str, Any]:
    devices = playwright.devices
    if not (known := next((one for one in devices if one.casefold() == name.strip().casefold()), None)):
        alike = process.extract(name, list(devices), scorer=fuzz.ratio, processor=utils.default_process)
        nearest = [f'"{one}"' for one, *_ in alike]
        raise InputError(f'use.device: Playwright knows no device "{name}"; the nearest are {", ".join(nearest)}')
    return {key: value for key, value in devices[known].items() if key != "default_browser_type"}


def _proxy(proxy: Proxy) -> dict[str, str]:
    """Take the user name and password out of the address, as in HTTPS_PROXY, since Playwright would drop them."""
    parts = urlsplit(proxy.server)
    in_address = {"username": unquote(parts.username or ""), "password": unquote(parts.password or "")}
    server = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    return (in_address if parts.username else {}) | proxy.model_dump(exclude_none=True) | {"server": server}


def _credentials(credentials: HttpCredentials, rules: HostRules, base_url: str) -> list[dict[str, str]]:
    """Tie the credentials to the site's origins. Without one, Playwright would give them to whoever asks."""
    secret = credentials.model_dump(include={"username", "password", "send"}, exclude_none=True)
    if credentials.origin:
        return [secret | {"origin": origin_as_in_a_browser(credentials.origin)}]
    if rules.is_every_host_own:
        return [secret]
    origins = dict.fromkeys(origin for host in rules.own for origin in host.origins())
    is_secure = base_url.lower().startswith("https:")
    return [secret | {"origin": origin} for origin in origins if origin.startswith("https:") or not is_secure]


def _default_user_agent(browser: Browser) -> str:
    if browser not in _default_user_agents:
        if browser.browser_type.name == "chromium":  # which spares a page
            session = browser.new_browser_cdp_session()
            _default_user_agents[browser] = session.send("Browser.getVersion")["userAgent"]
            session.detach()
        else:
            with browser.new_page() as page:
                _default_user_agents[browser] = page.evaluate("navigator.userAgent")
    return _default_user_agents[browser]
