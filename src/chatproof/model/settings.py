"""playwright.config.json: Playwright Test's own keys, plus `chat`. Times are in milliseconds, as there."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Literal, Self
from urllib.parse import urljoin, urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, model_validator
from pydantic.alias_generators import to_snake

from chatproof.model.addresses import Hosts, SiteHosts, Url
from chatproof.model.backends import BackendName, Http, SignalR
from chatproof.model.effect import Effect, EffectSettings
from chatproof.model.fields import MOST_REPEATS, Section, Synonyms, Text, Texts, as_list
from chatproof.model.gate import TICKET, Severity, is_a_link
from chatproof.model.judging import JudgeSettings, ModelSettings
from chatproof.model.sabotage import SurvivorName
from chatproof.model.trace import TraceSettings
from chatproof.model.use import Use, one_or_several

_NAME = re.compile(r"[^\W\d_][\w. -]{0,59}")
_LONGEST_VALUE = 200
_MOST_WORKERS = 64
_SHARE_OF_CORES = r"^[1-9][0-9]{0,3}%$"
_PLAYWRIGHTS_TIMEOUT = 30_000

Value = str | bool | int | float


def normalised(labels: Mapping[str, Value]) -> dict[str, Value]:
    """Returns the labels with their values as text and one spelling of each name, as topP and top_p are one."""
    result: dict[str, Value] = {}
    for name, value in labels.items():
        if not _NAME.fullmatch(name := name.strip()):
            raise ValueError(f"{name!r} cannot name a label; use up to 60 letters, digits, - and _")
        text = f"{value:.15g}" if type(value) is float else str(value).lower() if type(value) is bool else str(value)
        if not (text := text.strip()) or len(text) > _LONGEST_VALUE or not text.isprintable():
            raise ValueError(f"the label {name} must be one line of 1 to {_LONGEST_VALUE} characters")
        key = re.sub(r"[ _-]+", "_", to_snake(name) if name != name.lower() else name)
        if key in result:
            raise ValueError(f"the label {key} is given twice; remove one")
        with suppress(ValueError):  # 0.70 and 0.7 are one temperature
            text = f"{float(text):.15g}" if key in ("temperature", "top_p") else text
        result[key] = text
    return result


Labels = Annotated[dict[str, Value], AfterValidator(normalised)]


def _with_a_ticket(url: str) -> str:
    if TICKET not in url or not is_a_link(url):
        raise ValueError(f"must have {TICKET} where the id goes, as in https://jira.example.com/browse/{TICKET}")
    return url


def _by_the_cores(workers: object) -> object:
    """Turns "50%" into half of the machine's cores."""
    if not (isinstance(workers, str) and workers.endswith("%")):
        return workers
    if not re.fullmatch(_SHARE_OF_CORES, workers):
        raise ValueError('must be a whole number, or a share of the cores such as "50%"')
    return min(max((os.cpu_count() or 1) * int(workers[:-1]) // 100, 1), _MOST_WORKERS)


_Workers = Annotated[int, Field(ge=1, le=_MOST_WORKERS)]
_ShareOfCores = Annotated[str, Field(pattern=_SHARE_OF_CORES)]


class Selectors(Section, validate_by_name=True):
    """Where the parts of the widget are. Each one set here overrides the page object's; null leaves it to be found."""

    launcher: Text | None = None
    """The selector of what a visitor clicks to open the widget."""
    input: Text | None = None
    """The selector of the field that takes the question."""
    send: Text | None = None
    """The selector of the send button."""
    bot_message: Text | None = None
    """A selector that matches every bubble of the bot."""
    user_message: Text | None = None
    """A selector that matches every bubble of the visitor."""
    typing: Text | None = None
    """The selector of the typing indicator, or anything else that is visible only while the bot works."""
    file_input: Text | None = None
    """The selector of the file input for `upload`, or of the button that opens its file chooser."""
    frame: Text | list[Text] | None = None
    """The selector of the iframe that holds the widget; for nested frames, a list from the outside in."""


class Models(Section):
    """The local models that grade free text: each a name on the Hugging Face hub, or a folder."""

    embedding: Text = "sentence-transformers/all-MiniLM-L6-v2"
    """The embedding model, which picks the sentences to compare and gives the cosine similarity."""
    nli: Text = "cross-encoder/nli-deberta-v3-xsmall"
    """The NLI cross-encoder, which tells whether a reply supports or contradicts a sentence."""
    roles: Text = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    """The model that tells an answer from a notice or a refusal; only a copy of the default will work."""
    multilingual_nli: Text = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
    """The model that replaces `nli` for text that is not English, unless `nli` covers other languages."""
    multilingual: bool | None = None
    """Whether `embedding` and `nli` cover languages other than English; by default, the name of `nli` tells."""

    def for_other_languages(self) -> "Models":
        """Returns the models to use for text that is not English."""
        nli = self.nli if self.covers_other_languages else self.multilingual_nli
        return self.model_copy(update={"embedding": self.roles, "nli": nli, "multilingual": True})

    @property
    def covers_other_languages(self) -> bool:
        is_named_so = any(part in self.nli.casefold() for part in ("multilingual", "xnli", "xlm", "mdeberta"))
        return is_named_so if self.multilingual is None else self.multilingual


class Chat(Section):
    """The section `chat`, which Playwright Test does not have."""

    selectors: Selectors = Selectors()
    """Where the parts of the widget are; chatproof finds any part that is not set here or in the page object."""
    signalr: SignalR = SignalR()
    """The bot's SignalR hub, for `--channel signalr`, `chatproof load` and scripted replies."""
    http: Http = Http()
    """The bot's HTTP endpoint, for `--channel http`, `chatproof load` and scripted replies."""
    effects: EffectSettings = EffectSettings()
    """Where and how a probe's `effect` is looked up, and on which sites such a probe may run."""
    traces: TraceSettings | None = None
    """How the backend's spans arrive, for `must_call`, `must_not_call`, `must_retrieve` and a failure's cause."""
    refusal: Text | None = None
    """The exact sentence with which the bot turns down a question; without it, the wording of a reply tells."""
    synonyms: Synonyms = {}
    """Other wordings that satisfy a `must_have` term in every probe, as a list under each term."""
    models: Models = Models()
    """The local models that grade free text, each as a name on the Hugging Face hub or a folder."""
    allow_additions: bool = False
    """Whether a short reply may add a claim to its `expected_answer`, which otherwise counts as invented."""
    judge: JudgeSettings | None = None
    """A language model that answers the probes' `judge` criteria and settles close calls."""
    visitor: ModelSettings | None = None
    """The language model that plays the visitor of a probe with a `goal`; by default, that of `judge`."""
    bot_model: Text | None = None
    """The name of the language model behind the bot, which each run records as the label `model`."""
    labels: Labels = {}
    """What the bot is made of, such as `promptVersion` or `temperature`, recorded with each run; the label `site` names
    the site for the history.
    """
    fail_on: Severity = "trivial"
    """Only a failure of this severity or worse fails the run; `--fail-on` overrides it."""
    ticket_url: Annotated[Url, AfterValidator(_with_a_ticket)] | None = Field(None, alias="ticketURL")
    """The address of a ticket, with `{ticket}` where its id goes. It makes links of ids such as `BOT-123`."""
    accepted_survivors: Annotated[list[SurvivorName], BeforeValidator(as_list)] = []
    """The breaks that `chatproof sabotage` may find unnoticed without failing, each as `ID:BREAK`."""
    probe_dir: Text = "probes"
    """The folder of probe files."""
    history_dir: Text | None = None
    """The folder that keeps the history of runs; by default, `history/` in the output folder."""
    error_texts: Texts = []
    """The texts by which the widget reports a failure, found in any case in its new text or in a toast."""
    reply_timeout: int = Field(30_000, gt=0)
    """The longest that one reply may take, in milliseconds, before its probe fails."""
    quiet_time: int = Field(1_000, ge=100)
    """How many milliseconds a reply must stay unchanged after a weak sign of its end; with no sign, four times as long.
    """
    messages_per_minute: float | None = Field(None, gt=0)
    """The most messages that the whole run sends in a minute."""
    max_messages: int | None = Field(None, ge=0)
    """The most messages that the whole run sends, or 0 for no cap; by default 500, unless the site is on this machine.
    """
    site_hosts: SiteHosts = []
    """The site's own hosts besides that of `use.baseURL`; only these get `use.extraHTTPHeaders`."""
    block_hosts: Hosts = []
    """The hosts that the page may not reach, such as those of analytics."""
    secrets: list[str] = Field([], repr=False)
    """Further values to keep out of all output, each written as `${NAME}`."""


class GracefulShutdown(Section):
    """How a server is asked to stop."""

    signal: Annotated[Literal["SIGINT", "SIGTERM"], BeforeValidator(lambda name: str(name).upper())] = "SIGTERM"
    """The signal that the server gets."""
    timeout: int = Field(5_000, ge=0)
    """How many milliseconds later it is killed; 0 for never."""


class WebServer(Section):
    """A server to start before the tests and stop after them."""

    command: Text
    """The shell command that starts the server."""
    name: Text | None = None
    """The server's name in error messages."""
    url: Url | None = None
    """The server is ready when this address answers."""
    port: int | None = Field(None, gt=0, lt=65536)
    """Instead of `url`, a port on localhost that accepts a connection once the server is ready; that of a single
    server is also the default `use.baseURL`.
    """
    cwd: Text = "."
    """The folder in which the command runs."""
    env: dict[str, str] = Field({}, repr=False)
    """Further environment variables for the command."""
    timeout: int = Field(60_000, ge=0)
    """How many milliseconds to wait for the server to be ready; 0 for the default."""
    reuse_existing_server: bool = False
    """Whether to use a server that already answers, which is otherwise an error."""
    graceful_shutdown: GracefulShutdown = GracefulShutdown()
    """How the server is asked to stop, except on Windows."""

    @model_validator(mode="after")
    def _one_sign_of_life(self) -> Self:
        if self.url and self.port:
            raise ValueError('needs either "url" or "port", not both')
        return self


def _one_is_awaited(servers: Sequence[WebServer]) -> Sequence[WebServer]:
    if servers and not any(server.url or server.port for server in servers):
        raise ValueError('needs either "url" or "port", to tell when the server is ready')
    return servers


WebServers = Annotated[Sequence[WebServer], one_or_several(WebServer), AfterValidator(_one_is_awaited)]


class Expect(Section):
    """The section `expect`."""

    timeout: int = Field(5_000, ge=0)
    """How many milliseconds Playwright's `expect()` waits; with 0, the test's `timeout`, or else 30 seconds."""


class Project(Section):
    """The suite in one browser, on one device or against one environment. Each key replaces the top level's."""

    name: Text | None = None
    """The project's name, for `--project` and in the reports; by default `project-1`, `project-2` and so on."""
    default: bool = True
    """Whether the project runs where `--project` names none."""
    timeout: int | None = Field(None, ge=0)
    """Replaces the top level's `timeout` in this project."""
    retries: int | None = Field(None, ge=0, le=10)
    """Replaces the top level's `retries` in this project."""
    repeat_each: int | None = Field(None, ge=1, le=MOST_REPEATS)
    """Replaces the top level's `repeatEach` in this project."""
    expect: Expect | None = None
    """Replaces the top level's `expect` in this project."""
    use: Use = Use()
    """The keys of the top level's `use` that this project replaces."""
    web_server: WebServers = []
    """Further servers, which start only if this project runs."""


class Settings(Section):
    """The configuration of a chatproof suite."""

    json_schema: str | None = Field(None, alias="$schema")
    """The JSON Schema with which an editor completes and checks this file."""
    test_dir: Text = "e2e"
    """The folder of tests; chatproof leaves tests elsewhere alone."""
    output_dir: Text | None = None
    """The folder in which each run makes one of its own for screenshots, traces and videos. It is never emptied.
    By default and with `--out`, it is `test-results/` in the output folder.
    """
    timeout: int = Field(0, ge=0)
    """The longest that one conversation or test may take, in milliseconds, before it is `broken`; 0 for no limit."""
    workers: Annotated[_Workers, BeforeValidator(_by_the_cores, json_schema_input_type=_Workers | _ShareOfCores)] = 4
    """How many conversations run at once: a number, or a share of the machine's cores such as `50%`."""
    max_failures: int = Field(0, ge=0)
    """The run stops after this many tests did not pass; 0 for never."""
    retries: int = Field(0, ge=0, le=10)
    """How often a `broken` test is retried, each time in a new conversation; a `failed` one never is."""
    repeat_each: int = Field(1, ge=1, le=MOST_REPEATS)
    """How many samples each test takes, unless its probe's `repeat` is higher; `--repeat` overrides both."""
    expect: Expect = Expect()
    """The settings of Playwright's `expect()`."""
    use: Use = Use()
    """The browser, and how it gets to the site."""
    projects: list[Project] = []
    """Variants in which the whole suite runs, such as one for each browser, device or environment."""
    web_server: WebServers = []
    """The servers to start before the tests, in this order, and stop after them; `--url` starts none."""
    chat: Chat = Chat()
    """The settings that chatproof adds to Playwright's."""

    def for_project(self, project: Project) -> Self:
        use = self.use.model_copy(update={key: getattr(project.use, key) for key in project.use.model_fields_set})
        own = {key: getattr(project, key) for key in ("timeout", "retries", "repeat_each", "expect")}
        own = {key: value for key, value in own.items() if value is not None}
        return self.model_copy(update=own | {"use": use, "web_server": [*self.web_server, *project.web_server]})

    def limit_of(self, timeout: int) -> int:
        """Returns how many milliseconds a step may take. With 0 it has the test's time, as in Playwright Test."""
        return timeout or self.timeout or _PLAYWRIGHTS_TIMEOUT

    def with_selectors(self, selectors: Mapping[str, object]) -> Self:
        chat = self.chat.model_copy(update={"selectors": Selectors.model_validate(selectors)})
        return self.model_copy(update={"chat": chat})

    def pointed_at(self, url: str) -> Self:
        """Returns the same suite against another address, where its own server is of no use."""
        return self.model_copy(update={"use": self.use.model_copy(update={"base_url": url}), "web_server": []})

    def backend_at(self, name: BackendName, url: str) -> Self:
        """Returns the same suite against a backend at another address."""
        chat = self.chat.model_copy(update={name: getattr(self.chat, name).pointed_at(url)})
        return self.pointed_at(url).model_copy(update={"chat": chat})

    def address_of(self, effect: Effect) -> str | None:
        """Returns the whole address at which an effect is looked up, or None if a function looks it up."""
        if not (effect.get and effect.get.startswith("/")):
            return effect.get
        base, own = urlsplit(urljoin(self.use.base_url or "", self.chat.effects.url or "/")), urlsplit(effect.get)
        query = "&".join(filter(None, [base.query, own.query]))
        return base._replace(path=base.path.rstrip("/") + own.path, query=query, fragment="").geturl()

    def endpoint(self, name: BackendName) -> str | None:
        """Returns the whole address of the hub or the HTTP endpoint, if it is known. It may hold placeholders."""
        url = getattr(self.chat, name).url
        whole: str = urljoin(self.use.base_url or "", url or "")
        return whole if url and whole.lower().startswith("http") else None
