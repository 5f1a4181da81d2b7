"""The configuration's `use`: the browser, and how it gets to the site."""

import re
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from chatproof.model.address import Url
from chatproof.model.fields import Section, Text

Recording = Literal["on", "off", "retain-on-failure"]
_HEADER_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_BROWSERS_OWN = re.compile(
    "host|connection|content-length|cookie2|keep-alive|proxy-.*|set-cookie|te|trailer|transfer-encoding|upgrade",
    re.IGNORECASE,
)


def _scheme_of(address: str) -> str | None:
    """None unless it has a host, and a valid port or none."""
    try:
        parts = urlsplit(address)
        return parts.scheme if parts.hostname and parts.port != 0 else None
    except ValueError:
        return None


def _proxy_server(written: str) -> str:
    server = written.strip() if "://" in written else f"http://{written.strip()}"
    if _scheme_of(server) not in ("http", "https", "socks4", "socks5"):
        raise ValueError("must be an address such as http://proxy.example.com:3128 or socks5://proxy.example.com:1080")
    return server


def _endpoint(address: str) -> str:
    if _scheme_of(address) not in ("ws", "wss", "http", "https"):
        raise ValueError("must be a whole address, such as ws://browsers.example.com:3000/")
    return address


def _headers(headers: dict[str, str]) -> dict[str, str]:
    for name, value in headers.items():
        if not _HEADER_NAME.fullmatch(name):  # not quoted: it may be a whole line, with the secret in it
            raise ValueError('has a key that is no header name; write each header as "X-Name": "value"')
        if re.search(r"[\0\r\n]", value.strip()):
            raise ValueError(f"the value of {name} has a line break; write it on one line")
    return {name: value.strip() for name, value in headers.items()}


def _page_headers(headers: dict[str, str]) -> dict[str, str]:
    if name := next(filter(_BROWSERS_OWN.fullmatch, headers), None):
        raise ValueError(f"only the browser may set {name}; remove it")
    return headers


Headers = Annotated[dict[str, str], AfterValidator(_headers)]
PageHeaders = Annotated[Headers, AfterValidator(_page_headers)]


class Viewport(Section):
    width: int = Field(gt=0)
    height: int = Field(gt=0)


class HttpCredentials(Section):
    username: str
    password: str = Field(repr=False)
    origin: Url | None = None
    """Send them to this origin only. By default, to that of baseURL and to those in chat.siteHosts."""


class Proxy(Section):
    server: Annotated[Text, AfterValidator(_proxy_server)] = Field(repr=False)
    """Such as http://proxy.example.com:3128 or socks5://proxy.example.com:1080."""
    bypass: Text | None = None
    """Hosts to reach directly, with commas between them."""
    username: str | None = None
    password: str | None = Field(None, repr=False)


class ConnectOptions(Section):
    """A browser on another machine, such as that of `playwright run-server`."""

    ws_endpoint: Annotated[Text, AfterValidator(_endpoint)] = Field(repr=False)
    headers: Headers | None = Field(None, repr=False)
    timeout: int = Field(30_000, gt=0)
    expose_network: Text | None = None
    """Hosts that the browser reaches through this machine, such as "<loopback>"."""


class LaunchOptions(Section):
    executable_path: Text | None = None
    args: list[str] | None = None
    slow_mo: int | None = Field(None, ge=0)


class Use(Section):
    base_url: Url | None = Field(None, alias="baseURL")
    """The page that has the widget."""
    browser_name: Literal["chromium", "firefox", "webkit"] = "chromium"
    headless: bool | None = None
    channel: Text | None = None
    launch_options: LaunchOptions = LaunchOptions()
    connect_options: ConnectOptions | None = None
    proxy: Proxy | None = None
    device: Text | None = None
    """One of Playwright's devices, such as "Pixel 7". The keys beside it override its values."""
    viewport: Viewport | None = None
    device_scale_factor: float | None = Field(None, gt=0)
    is_mobile: bool | None = None
    has_touch: bool | None = None
    locale: Text | None = None
    timezone_id: Text | None = None
    user_agent: Text | None = None
    storage_state: Text | None = None
    """A file of cookies and local storage, as Playwright saves it, that every conversation starts from."""
    http_credentials: HttpCredentials | None = None
    extra_http_headers: PageHeaders | None = Field(None, alias="extraHTTPHeaders", repr=False)
    """Sent to the site's own hosts only; see chat.siteHosts."""
    ignore_https_errors: bool | None = Field(None, alias="ignoreHTTPSErrors")
    action_timeout: int = Field(15_000, gt=0)
    """How long to wait for an element."""
    navigation_timeout: int = Field(30_000, gt=0)
    trace: Recording = "retain-on-failure"
    video: Recording = "off"
    screenshot: Literal["on", "off", "only-on-failure"] = "on"
