"""playwright.config.json: Playwright Test's own keys, plus "chat". Times are in milliseconds, as there."""

from collections.abc import Mapping
from typing import Annotated, Self
from urllib.parse import urljoin, urlsplit

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from chatproof.model.address import Url
from chatproof.model.backends import BackendName, Http, SignalR
from chatproof.model.effect import Effect, EffectSettings
from chatproof.model.fields import Section, Synonyms, Text, Texts, as_list
from chatproof.model.hosts import Hosts, SiteHosts
from chatproof.model.judging import JudgeSettings
from chatproof.model.labels import Labels
from chatproof.model.sabotage import SurvivorName
from chatproof.model.trace import TraceSettings
from chatproof.model.use import Use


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
    roles: Text = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    """Tells an answer from a notice or a refusal, in any language. Only a copy of the default will do."""
    multilingual_nli: Text = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
    """Takes the place of `nli` for text in another language than English, unless that covers it."""
    multilingual: bool | None = None
    """Whether `embedding` and `nli` cover other languages than English. By default, the name of `nli` tells."""

    def for_other_languages(self) -> "Models":
        nli = self.nli if self.covers_other_languages else self.multilingual_nli
        return self.model_copy(update={"embedding": self.roles, "nli": nli, "multilingual": True})

    @property
    def covers_other_languages(self) -> bool:
        is_named_so = any(part in self.nli.casefold() for part in ("multilingual", "xnli", "xlm", "mdeberta"))
        return is_named_so if self.multilingual is None else self.multilingual


class Chat(Section):
    selectors: Selectors = Selectors()
    signalr: SignalR = SignalR()
    http: Http = Http()
    effects: EffectSettings = EffectSettings()
    traces: TraceSettings | None = None
    """Receive the backend's spans, for must_call, must_not_call, must_retrieve and the likely cause of a failure."""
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
    labels: Labels = {}
    """What the bot is made of, such as promptVersion, temperature and topP. Each run records them."""
    accepted_survivors: Annotated[list[SurvivorName], BeforeValidator(as_list)] = []
    """Breaks that `chatproof sabotage` may find unnoticed without failing, each as ID:BREAK."""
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
    messages_per_minute: float | None = Field(None, gt=0)
    """The most that the whole run sends in a minute."""
    max_messages: int | None = Field(None, ge=0)
    """The most that the whole run sends; 0 for no cap. By default 500, unless the site is on this machine."""
    site_hosts: SiteHosts = []
    """The site's own hosts, beside that of use.baseURL. Only these get use.extraHTTPHeaders."""
    block_hosts: Hosts = []
    """Hosts that the page may not reach, such as those of analytics."""
    secrets: list[str] = Field([], repr=False)
    """Further values to keep out of all output, each written as ${NAME}."""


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


class Project(Section):
    """The suite in one browser, on one device or against one environment. Each key replaces the top level's."""

    name: Text
    timeout: int | None = Field(None, ge=0)
    retries: int | None = Field(None, ge=0, le=10)
    use: Use = Use()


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
    retries: int = Field(0, ge=0, le=10)
    """How often a broken test is tried again, each time in a new conversation. A failed one never is."""
    expect: Expect = Expect()
    use: Use = Use()
    projects: list[Project] = []
    web_server: WebServer | None = None
    chat: Chat = Chat()

    def for_project(self, project: Project) -> Self:
        use = self.use.model_copy(update={key: getattr(project.use, key) for key in project.use.model_fields_set})
        return self.model_copy(
            update=project.model_dump(include={"timeout", "retries"}, exclude_none=True) | {"use": use}
        )

    def with_selectors(self, selectors: Mapping[str, object]) -> Self:
        chat = self.chat.model_copy(update={"selectors": Selectors.model_validate(selectors)})
        return self.model_copy(update={"chat": chat})

    def pointed_at(self, url: str) -> Self:
        """The same suite against another address, where its own server is of no use."""
        return self.model_copy(update={"use": self.use.model_copy(update={"base_url": url}), "web_server": None})

    def backend_at(self, name: BackendName, url: str) -> Self:
        chat = self.chat.model_copy(update={name: getattr(self.chat, name).pointed_at(url)})
        return self.pointed_at(url).model_copy(update={"chat": chat})

    def address_of(self, effect: Effect) -> str | None:
        if not (effect.get and effect.get.startswith("/")):
            return effect.get
        base, own = urlsplit(urljoin(self.use.base_url or "", self.chat.effects.url or "/")), urlsplit(effect.get)
        query = "&".join(filter(None, [base.query, own.query]))
        return base._replace(path=base.path.rstrip("/") + own.path, query=query, fragment="").geturl()

    def endpoint(self, name: BackendName) -> str | None:
        """The whole address of the hub or of the HTTP endpoint, if it is known. It may hold placeholders."""
        url = getattr(self.chat, name).url
        whole: str = urljoin(self.use.base_url or "", url or "")
        return whole if url and whole.lower().startswith("http") else None
