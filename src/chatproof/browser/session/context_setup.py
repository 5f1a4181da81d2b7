"""The options of a conversation's browser context."""

from typing import Any
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Playwright
from rapidfuzz import fuzz, process, utils

from chatproof.errors import InputError
from chatproof.model.host_rules import HostRules
from chatproof.model.settings import Settings
from chatproof.model.use import HttpCredentials, Proxy

_AS_THEY_ARE = {"base_url", "locale", "timezone_id", "ignore_https_errors"}
_AS_THEY_ARE |= {"viewport", "device_scale_factor", "is_mobile", "has_touch", "user_agent"}


def configured_context(playwright: Playwright, settings: Settings, storage_state: Any) -> dict[str, Any]:
    use, rules = settings.use, HostRules.of(settings)
    options = _device(playwright, use.device) if use.device else {}
    options |= use.model_dump(include=_AS_THEY_ARE, exclude_none=True)
    if storage_state:
        options["storage_state"] = storage_state
    if use.proxy:
        options["proxy"] = _proxy(use.proxy)
    if use.http_credentials:
        options["http_credentials"] = _credentials(use.http_credentials, rules, use.base_url or "")
    if use.extra_http_headers and rules.is_every_host_own:
        options["extra_http_headers"] = use.extra_http_headers
    return options


def _device(playwright: Playwright, name: str) -> dict[str, Any]:
    devices = playwright.devices
    if not (known := next((one for one in devices if one.casefold() == name.strip().casefold()), None)):
        alike = process.extract(name, list(devices), scorer=fuzz.ratio, processor=utils.default_process)
        nearest = [f'"{one}"' for one, *_ in alike]
        raise InputError(f'use.device: Playwright knows no device "{name}"; the nearest are {", ".join(nearest)}')
    return {key: value for key, value in devices[known].items() if key != "default_browser_type"}


def _proxy(proxy: Proxy) -> dict[str, str]:
    """Playwright drops a user name and password that stand in the address, as they do in HTTPS_PROXY."""
    parts = urlsplit(proxy.server)
    in_address = {"username": unquote(parts.username or ""), "password": unquote(parts.password or "")}
    server = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    return (in_address if parts.username else {}) | proxy.model_dump(exclude_none=True) | {"server": server}


def _credentials(credentials: HttpCredentials, rules: HostRules, base_url: str) -> list[dict[str, str]]:
    """Without an origin, Playwright would give them to whoever asks."""
    secret = credentials.model_dump(include={"username", "password"})
    if credentials.origin:
        parts = urlsplit(credentials.origin)
        usual_port = ":443" if parts.scheme == "https" else ":80"
        return [secret | {"origin": f"{parts.scheme}://{parts.netloc.removesuffix(usual_port)}"}]
    if rules.is_every_host_own:
        return [secret]
    origins = dict.fromkeys(origin for host in rules.own for origin in host.origins())
    is_secure = base_url.lower().startswith("https:")
    return [secret | {"origin": origin} for origin in origins if origin.startswith("https:") or not is_secure]
