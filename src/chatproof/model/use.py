"""The configuration's `use`: the browser, and how it gets to the site."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from chatproof.model.addresses import Url, scheme_of
from chatproof.model.fields import Section, Text

Recording = Literal["on", "off", "retain-on-failure"]
_HEADER_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_BROWSERS_OWN = re.compile(
    "host|connection|content-length|cookie2|keep-alive|proxy-.*|set-cookie|te|trailer|transfer-encoding|upgrade",
    re.IGNORECASE,
)


def _proxy_server(written: str) -> str:
    server = written.strip() if "://" in written else f"http://{written.strip()}"
    if scheme_of(server) not in ("http", "https", "socks4", "socks5"):
        raise ValueError("must be an address such as http://proxy.example.com:3128 or socks5://proxy.example.com:1080")
    return server


def _endpoint(address: str) -> str:
    if scheme_of(address) not in ("ws", "wss", "http", "https"):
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
    """The size of the page."""

    width: int = Field(gt=0)
    """The page's width, in CSS pixels."""
    height: int = Field(gt=0)
    """The page's height, in CSS pixels."""


class HttpCredentials(Section):
    """The log-in for HTTP authentication."""

    username: str
    """The user name for HTTP authentication."""
    password: str = Field(repr=False)
    """The password for HTTP authentication, written as `${NAME}`."""
    origin: Url | None = None
    """The only origin that gets the credentials; by default, that of `baseURL` and those in `chat.siteHosts`."""


class Proxy(Section):
    """A proxy between chatproof and the site."""

    server: Annotated[Text, AfterValidator(_proxy_server)] = Field(repr=False)
    """The proxy's address, such as `http://proxy.example.com:3128` or `socks5://proxy.example.com:1080`."""
    bypass: Text | None = None
    """The hosts to reach without the proxy, separated by commas."""
    username: str | None = None
    """The user name for the proxy."""
    password: str | None = Field(None, repr=False)
    """The password for the proxy, written as `${NAME}`."""


class ConnectOptions(Section):
    """A browser on another machine, such as that of `playwright run-server`."""

    ws_endpoint: Annotated[Text, AfterValidator(_endpoint)] = Field(repr=False)
    """The remote browser's address, such as `ws://browsers.example.com:3000/`."""
    headers: Headers | None = Field(None, repr=False)
    """The headers to send when connecting to the remote browser."""
    timeout: int = Field(30_000, gt=0)
    """How many milliseconds to wait for the connection."""
    expose_network: Text | None = None
    """The hosts that the remote browser reaches through this machine, such as `<loopback>`."""


class LaunchOptions(Section):
    """The options with which Playwright starts the browser."""

    executable_path: Text | None = None
    """The browser program to start, in place of Playwright's own."""
    args: list[str] | None = None
    """Further command-line arguments for the browser."""
    slow_mo: int | None = Field(None, ge=0)
    """How many milliseconds to pause after each action, so that a person can follow it."""


class Use(Section):
    """The section `use`, at the top level or in a project."""

    base_url: Url | None = Field(None, alias="baseURL")
    """The address of the page that has the widget."""
    browser_name: Literal["chromium", "firefox", "webkit"] = "chromium"
    """The browser engine to test in."""
    headless: bool | None = None
    """Whether the browser runs without a window, as it does by default."""
    channel: Text | None = None
    """An installed browser to use in place of Playwright's own, such as `chrome` or `msedge`."""
    launch_options: LaunchOptions = LaunchOptions()
    """How the browser is started."""
    connect_options: ConnectOptions | None = None
    """A browser on another machine, such as that of `playwright run-server`, to use instead of starting one."""
    proxy: Proxy | None = None
    """A proxy through which the site is reached."""
    device: Text | None = None
    """One of Playwright's devices, such as `Pixel 7`; the keys beside it override its values."""
    viewport: Viewport | None = None
    """The size of the page."""
    device_scale_factor: float | None = Field(None, gt=0)
    """How many screen pixels one CSS pixel has."""
    is_mobile: bool | None = None
    """Whether the browser acts as a phone's, and so follows the page's viewport tag."""
    has_touch: bool | None = None
    """Whether the page gets touch events."""
    locale: Text | None = None
    """The visitor's language and region, such as `de-DE`."""
    timezone_id: Text | None = None
    """The visitor's time zone, such as `Europe/Berlin`."""
    user_agent: Text | None = None
    """The browser's `User-Agent`, to which ` chatproof/` and the version are always added."""
    storage_state: Text | None = None
    """A file of cookies and storage, as `chatproof login` saves it, from which every conversation starts."""
    http_credentials: HttpCredentials | None = None
    """The log-in for a site behind HTTP authentication."""
    extra_http_headers: PageHeaders | None = Field(None, alias="extraHTTPHeaders", repr=False)
    """Further headers, which are sent only to the site's own hosts; see `chat.siteHosts`."""
    ignore_https_errors: bool | None = Field(None, alias="ignoreHTTPSErrors")
    """Whether to accept an invalid TLS certificate, such as a self-signed one."""
    action_timeout: int = Field(15_000, gt=0)
    """How many milliseconds to wait for an element, and to look for the widget."""
    navigation_timeout: int = Field(30_000, gt=0)
    """How many milliseconds to wait for the page to load."""
    trace: Recording = "retain-on-failure"
    """When a Playwright trace of a conversation is kept."""
    video: Recording = "off"
    """When a video of a conversation is kept; it needs `playwright install ffmpeg`, and secrets in it are not masked.
    """
    screenshot: Literal["on", "off", "only-on-failure"] = "on"
    """When a screenshot is taken at the end of a conversation."""
