"""The configuration's `use`: the browser, and how it gets to the site."""

from typing import Literal

from pydantic import Field

from chatproof.model.address import Url
from chatproof.model.fields import Section, Text

Recording = Literal["on", "off", "retain-on-failure"]


class Viewport(Section):
    width: int = Field(gt=0)
    height: int = Field(gt=0)


class HttpCredentials(Section):
    username: str
    password: str = Field(repr=False)
    origin: Url | None = None
    """Send them to this origin only."""


class Proxy(Section):
    server: Text = Field(repr=False)
    """Such as http://proxy.example.com:3128 or socks5://proxy.example.com:1080."""
    bypass: Text | None = None
    """Hosts to reach directly, with commas between them."""
    username: str | None = None
    password: str | None = Field(None, repr=False)


class ConnectOptions(Section):
    """A browser on another machine, such as that of `playwright run-server`."""

    ws_endpoint: Text = Field(repr=False)
    headers: dict[str, str] | None = Field(None, repr=False)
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
    extra_http_headers: dict[str, str] | None = Field(None, alias="extraHTTPHeaders", repr=False)
    """Sent to the site's own hosts only; see chat.siteHosts."""
    ignore_https_errors: bool | None = Field(None, alias="ignoreHTTPSErrors")
    action_timeout: int = Field(15_000, gt=0)
    """How long to wait for an element."""
    navigation_timeout: int = Field(30_000, gt=0)
    trace: Recording = "retain-on-failure"
    video: Recording = "off"
    screenshot: Literal["on", "off", "only-on-failure"] = "on"
