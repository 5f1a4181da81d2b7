"""The configuration's `use`: the browser, and how it gets to the site."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter, model_validator

from chatproof.model.addresses import Url, scheme_of
from chatproof.model.fields import Section, Text, as_list

ACTION_TIMEOUT = 15_000
BrowserName = Literal["chromium", "firefox", "webkit"]
Recording = Literal["on", "off", "retain-on-failure"]
Screenshot = Literal["on", "off", "only-on-failure"]
_HEADER_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_BROWSERS_OWN = re.compile(
    "host|connection|content-length|cookie2|keep-alive|proxy-.*|set-cookie|te|trailer|transfer-encoding|upgrade",
    re.IGNORECASE,
)


def one_or_several(section: type[Section]) -> BeforeValidator:
    """Makes a list of one object, but only once it is valid, so that an error names no position in that list."""
    return BeforeValidator(lambda value: value if isinstance(value, list) else [section.model_validate(value)])


def origin_as_in_a_browser(url: str) -> str:
    """Returns the scheme and the host of an address, with its port unless that is the usual one."""
    parts = urlsplit(url.lower())
    host = parts.netloc.rpartition("@")[2].removesuffix(":443" if parts.scheme == "https" else ":80")
    return f"{parts.scheme}://{host}"


def _secure_origin(url: str) -> str:
    if scheme_of(url) != "https":
        raise ValueError("must begin with https://, as no other address asks for a certificate")
    return origin_as_in_a_browser(url)


def _flag_or_list(value: object) -> object:
    return value if isinstance(value, bool) else as_list(value)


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
    """The size of the page or the screen."""

    width: int = Field(gt=0)
    """The width, in CSS pixels."""
    height: int = Field(gt=0)
    """The height, in CSS pixels."""


class HttpCredentials(Section):
    """The log-in for HTTP authentication."""

    username: str
    """The user name for HTTP authentication."""
    password: str = Field(repr=False)
    """The password for HTTP authentication, written as `${NAME}`."""
    origin: Url | None = None
    """The only origin that gets the credentials; by default, that of `baseURL` and those in `chat.siteHosts`."""
    send: Literal["unauthorized", "always"] | None = None
    """Whether a test's own `page.request` sends them at once, or only after HTTP 401."""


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
    timeout: int = Field(30_000, ge=0)
    """How many milliseconds to wait for the connection; 0 for no limit."""
    expose_network: Text | None = None
    """The hosts that the remote browser reaches through this machine, such as `<loopback>`."""


class Geolocation(Section):
    """Where the visitor is."""

    latitude: float = Field(ge=-90, le=90)
    """The visitor's latitude, in degrees."""
    longitude: float = Field(ge=-180, le=180)
    """The visitor's longitude, in degrees."""
    accuracy: float = Field(0, ge=0)
    """How exact the position is, in metres."""


class ClientCertificate(Section):
    """A TLS certificate with which the visitor proves who they are."""

    origin: Annotated[Url, AfterValidator(_secure_origin)]
    """The only origin that gets the certificate, such as `https://staging.example.com`."""
    cert_path: Text | None = None
    """The certificate's file, in PEM format."""
    key_path: Text | None = None
    """The private key's file, in PEM format."""
    pfx_path: Text | None = None
    """Instead of these two, a PFX or PKCS12 file, which only the browser can use."""
    passphrase: str | None = Field(None, repr=False)
    """The passphrase of the key or the PFX file, written as `${NAME}`."""

    @model_validator(mode="after")
    def _one_kind_of_file(self) -> Self:
        if not bool(self.cert_path) == bool(self.key_path) != bool(self.pfx_path):
            raise ValueError('needs either "certPath" and "keyPath", or "pfxPath"')
        return self


class RecordingOptions(Section):
    """The long form of `trace` and `video`."""

    mode: Literal[
        Recording,
        "on-first-retry",
        "on-all-retries",
        "retain-on-first-failure",
        "retain-on-failure-and-retries",
        "retry-with-trace",
        "retry-with-video",
    ]
    """When the recording is kept."""


class ScreenshotOptions(Section):
    """The long form of `screenshot`."""

    mode: Literal[Screenshot, "on-first-failure"]
    """When the screenshot is taken."""


def _by_its_mode(options: type[RecordingOptions | ScreenshotOptions], on_failure: str) -> BeforeValidator:
    """Takes a mode or its long form. A failed test is never retried, so a mode about retries means `on_failure`."""
    modes: Any = options.model_fields["mode"].annotation

    def mode_of(value: object) -> str:
        if isinstance(value, dict):
            mode = options.model_validate(value).mode
        else:
            mode = TypeAdapter(modes).validate_python(value.replace("_", "-") if isinstance(value, str) else value)
        return mode if mode in ("on", "off") else on_failure

    return BeforeValidator(mode_of, json_schema_input_type=modes | options)


class LaunchOptions(Section):
    """The options with which Playwright starts the browser."""

    executable_path: Text | None = None
    """The browser program to start, in place of Playwright's own."""
    args: list[str] | None = None
    """Further command-line arguments for the browser."""
    ignore_default_args: Annotated[bool | list[str], BeforeValidator(_flag_or_list)] | None = None
    """The arguments that Playwright must not give the browser, or `true` for all."""
    env: dict[str, str] | None = Field(None, repr=False)
    """All the environment variables of a browser on this machine; by default, those of chatproof."""
    chromium_sandbox: bool | None = None
    """Whether Chromium runs in its sandbox."""
    firefox_user_prefs: dict[str, Any] | None = None
    """The preferences of Firefox, as in `about:config`."""
    slow_mo: int | None = Field(None, ge=0)
    """How many milliseconds to pause after each action, so that a person can follow it."""
    timeout: int | None = Field(None, ge=0)
    """How many milliseconds to wait for the browser to start; 0 for no limit."""
    headless: bool | None = None
    """Holds where `use.headless` is not set."""
    channel: Text | None = None
    """Holds where `use.channel` is not set."""
    proxy: Proxy | None = None
    """Holds where `use.proxy` is not set."""


class ContextOptions(Section):
    """The keys of `use` that describe the visitor. They may also stand in `use.contextOptions`."""

    base_url: Url | None = Field(None, alias="baseURL")
    """The address of the page that has the widget."""
    proxy: Proxy | None = None
    """A proxy through which the site is reached."""
    viewport: Viewport | None = None
    """The size of the page; with `null`, it is that of the window, or of the `device`."""
    screen: Viewport | None = None
    """The size of the screen, as the page is told it."""
    device_scale_factor: float | None = Field(None, gt=0)
    """How many screen pixels one CSS pixel has."""
    is_mobile: bool | None = None
    """Whether the browser acts as a phone's, and so follows the page's viewport tag."""
    has_touch: bool | None = None
    """Whether the page gets touch events."""
    color_scheme: Literal["light", "dark", "no-preference"] | None = None
    """The colours that the visitor prefers."""
    contrast: Literal["more", "no-preference"] | None = None
    """The contrast that the visitor prefers."""
    forced_colors: Literal["active", "none"] | None = None
    """Whether the visitor's system forces its own colours on the page."""
    reduced_motion: Literal["reduce", "no-preference"] | None = None
    """Whether the visitor prefers less animation."""
    locale: Text | None = None
    """The visitor's language and region, such as `de-DE`."""
    timezone_id: Text | None = None
    """The visitor's time zone, such as `Europe/Berlin`."""
    geolocation: Geolocation | None = None
    """Where the visitor is; the page learns it only if `permissions` has `geolocation`."""
    permissions: list[Text] | None = None
    """What every page may do without asking, such as `geolocation` or `microphone`."""
    user_agent: Text | None = None
    """The browser's `User-Agent`, to which ` chatproof/` and the version are always added."""
    storage_state: Text | dict[str, Any] | None = Field(None, repr=False)
    """The cookies and storage from which every conversation starts: a file of `chatproof login`, or its content."""
    http_credentials: Annotated[Sequence[HttpCredentials], one_or_several(HttpCredentials)] | None = None
    """The log-in for a site behind HTTP authentication, or one for each origin."""
    client_certificates: list[ClientCertificate] | None = None
    """The TLS certificates for sites that ask the visitor for one."""
    extra_http_headers: PageHeaders | None = Field(None, alias="extraHTTPHeaders", repr=False)
    """Further headers, which are sent only to the site's own hosts; see `chat.siteHosts`."""
    ignore_https_errors: bool | None = Field(None, alias="ignoreHTTPSErrors")
    """Whether to accept an invalid TLS certificate, such as a self-signed one."""
    bypass_csp: bool | None = Field(None, alias="bypassCSP")
    """Whether to ignore the page's Content Security Policy, even where it breaks the widget for visitors."""
    service_workers: Literal["allow", "block"] | None = None
    """Whether the page may register service workers, as it may by default."""
    accept_downloads: bool | None = None
    """Whether the page may download files, as it may by default."""
    java_script_enabled: bool | None = None
    """Whether the page runs its scripts, as it does by default; no chat can be read without them."""
    offline: bool | None = None
    """Whether the page has no network."""


class Use(ContextOptions):
    """The section `use`, at the top level or in a project."""

    browser_name: BrowserName = "chromium"
    """The browser engine to test in."""
    default_browser_type: BrowserName | None = None
    """Holds where `browserName` is not set; Playwright's devices have this key."""
    headless: bool | None = None
    """Whether the browser runs without a window, as it does by default."""
    channel: Text | None = None
    """An installed browser to use in place of Playwright's own, such as `chrome` or `msedge`."""
    device: Text | None = None
    """One of Playwright's devices, such as `Pixel 7`; the keys beside it override its values."""
    launch_options: LaunchOptions = LaunchOptions()
    """How the browser is started."""
    connect_options: ConnectOptions | None = None
    """A browser on another machine, such as that of `playwright run-server`, to use instead of starting one."""
    context_options: ContextOptions = ContextOptions()
    """Keys that hold where `use` itself does not set them."""
    test_id_attribute: Text | None = None
    """The attribute that `get_by_test_id()` looks for, in place of `data-testid`."""
    action_timeout: int = Field(ACTION_TIMEOUT, ge=0)
    """How many milliseconds to wait for an element, and to look for the widget. With 0, an element gets the test's
    `timeout`, or else 30 seconds.
    """
    navigation_timeout: int = Field(30_000, ge=0)
    """How many milliseconds to wait for the page to load; with 0, the test's `timeout`, or else 30 seconds."""
    trace: Annotated[Recording, _by_its_mode(RecordingOptions, "retain-on-failure")] = "retain-on-failure"
    """When a Playwright trace of a conversation is kept. Each mode but `on` and `off` means `retain-on-failure`."""
    video: Annotated[Recording, _by_its_mode(RecordingOptions, "retain-on-failure")] = "off"
    """When a video is kept, as for `trace`; it needs `playwright install ffmpeg`, and secrets in it are not masked."""
    screenshot: Annotated[Screenshot, _by_its_mode(ScreenshotOptions, "only-on-failure")] = "on"
    """When a screenshot is taken at the end of a conversation; `on-first-failure` means `only-on-failure`."""

    def with_fallbacks(self) -> Self:
        """Fills each key that is not set from the other place where Playwright takes it. Only `use` is read later."""
        launch, context = self.launch_options, self.context_options
        fallbacks = {"browser_name": self.default_browser_type} if self.default_browser_type else {}
        fallbacks |= {key: getattr(launch, key) for key in launch.model_fields_set & Use.model_fields.keys()}
        fallbacks |= {key: getattr(context, key) for key in context.model_fields_set}
        return self.model_copy(update={key: fallbacks[key] for key in fallbacks.keys() - self.model_fields_set})
