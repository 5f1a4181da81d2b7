"""playwright.config.json: Playwright Test's own keys, plus "chat". Times are in milliseconds, as there."""

from typing import Literal, Self

from pydantic import ConfigDict, Field, model_validator

from chatproof.model.address import Url
from chatproof.model.fields import Section, Synonyms, Text, Texts
from chatproof.model.judging import JudgeSettings

Recording = Literal["on", "off", "retain-on-failure"]


class Selectors(Section):
    """Where the parts of the widget are. Each one set here overrides the page object's; null leaves it to be found."""

    model_config = ConfigDict(validate_by_name=True)

    launcher: Text | None = None
    """What to click to open the widget."""
    input: Text | None = None
    """The field that takes the question."""
    send: Text | None = None
    """The send button."""
    bot_message: Text | None = None
    """Every bubble of the bot."""
    user_message: Text | None = None
    """Every bubble of the visitor."""
    typing: Text | None = None
    """Whatever is visible only while the bot is at work."""
    frame: Text | list[Text] | None = None
    """The iframe that holds the widget; for nested frames, a list from the outside in."""


class Models(Section):
    """The local models that grade free text: each a name on the Hugging Face hub, or a folder."""

    embedding: Text = "sentence-transformers/all-MiniLM-L6-v2"
    """Picks the sentences to compare, and gives the cosine."""
    nli: Text = "cross-encoder/nli-deberta-v3-xsmall"
    """A cross-encoder that tells entailment from contradiction."""
    multilingual: bool | None = None
    """Whether the two cover other languages than English. By default, that is told from the name of the second."""

    @property
    def covers_other_languages(self) -> bool:
        is_named_so = any(part in self.nli.casefold() for part in ("multilingual", "xnli", "xlm", "mdeberta"))
        return is_named_so if self.multilingual is None else self.multilingual


class Chat(Section):
    selectors: Selectors = Selectors()
    refusal: Text | None = None
    """The sentence with which the bot turns down a question. Compared literally."""
    synonyms: Synonyms = {}
    """Other wordings that satisfy a must_have term, in every probe."""
    models: Models = Models()
    allow_additions: bool = False
    """Let a short reply add a claim to the expected answer, which otherwise counts as invented."""
    judge: JudgeSettings | None = None
    """A language model that answers the probes' judge criteria, and settles close calls."""
    bot_model: Text | None = None
    """The language model behind the bot under test."""
    probe_dir: Text = "probes"
    """The folder of probe files."""
    history_dir: Text | None = None
    """Where earlier results are kept. By default, history/ in the output folder."""
    error_texts: Texts = []
    """Texts by which the widget reports a failure."""
    reply_timeout: int = Field(30_000, gt=0)
    """The longest that one reply may take."""
    quiet_time: int = Field(1_000, ge=100)
    """How long a reply must stand still after a weak sign of its end, and a quarter of how long with none."""


class Viewport(Section):
    width: int = Field(gt=0)
    height: int = Field(gt=0)


class HttpCredentials(Section):
    username: str
    password: str = Field(repr=False)
    origin: Url | None = None
    """Send them to this origin only."""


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
    viewport: Viewport | None = None
    locale: Text | None = None
    timezone_id: Text | None = None
    user_agent: Text | None = None
    storage_state: Text | None = None
    """A file of cookies and local storage, as Playwright saves it, that every conversation starts from."""
    http_credentials: HttpCredentials | None = None
    extra_http_headers: dict[str, str] | None = Field(None, alias="extraHTTPHeaders", repr=False)
    ignore_https_errors: bool | None = Field(None, alias="ignoreHTTPSErrors")
    action_timeout: int = Field(15_000, gt=0)
    """How long to wait for an element."""
    navigation_timeout: int = Field(30_000, gt=0)
    trace: Recording = "retain-on-failure"
    video: Recording = "off"
    screenshot: Literal["on", "off", "only-on-failure"] = "on"


class WebServer(Section):
    """A server to start before the tests and stop after them."""

    command: Text
    url: Url | None = None
    """The server is ready when this address answers."""
    port: int | None = Field(None, gt=0, lt=65536)
    """Instead of url: the server is ready when this port on localhost accepts a connection."""
    cwd: Text = "."
    env: dict[str, str] = Field({}, repr=False)
    timeout: int = Field(60_000, gt=0)
    reuse_existing_server: bool = False

    @model_validator(mode="after")
    def _one_sign_of_life(self) -> Self:
        if (self.url is None) == (self.port is None):
            raise ValueError('needs either "url" or "port", to tell when the server is ready')
        return self


class Expect(Section):
    timeout: int = Field(5_000, gt=0)
    """How long Playwright's expect() waits."""


class Settings(Section):
    """The configuration of a chatproof suite."""

    json_schema: str | None = Field(None, alias="$schema")
    test_dir: Text = "e2e"
    """The folder of tests. chatproof leaves every other test alone."""
    timeout: int = Field(0, ge=0)
    """The longest that one conversation or test may take; 0 for no limit."""
    workers: int = Field(4, ge=1, le=64)
    """How many conversations run at once."""
    max_failures: int = Field(0, ge=0)
    """Stop after this many tests did not pass; 0 for never."""
    expect: Expect = Expect()
    use: Use = Use()
    web_server: WebServer | None = None
    chat: Chat = Chat()

    def pointed_at(self, url: str) -> Self:
        """The same suite against another address, where its own server is of no use."""
        return self.model_copy(update={"use": self.use.model_copy(update={"base_url": url}), "web_server": None})
