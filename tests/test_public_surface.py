"""What has shipped is kept for good: add to these lists, and never take from them."""

import inspect
import re
from types import SimpleNamespace
from typing import get_args

import pytest
import typer

import chatproof
from chatproof.browser.scripted.script import ScriptedBot
from chatproof.cli import app
from chatproof.console.exiting import Status
from chatproof.model.effect import Effect
from chatproof.model.reply import Outcome
from chatproof.model.settings import Settings
from chatproof.model.trace import CAUSES, WantedCall
from chatproof.plugin import accessibility, fixtures, scripted
from chatproof.plugin.activation import add_options
from chatproof.probe import Turn
from tests.support.suite import ROOT

CHECKS = """expect attack real_answer
    fixed must_have synonyms must_not patterns bad_patterns expected_answer min_similarity checks
    max_first_text_s max_reply_s max_words fuzzy never_claims source source_file cites link_hosts json_schema judge
    never_agrees allow_additions must_call must_not_call must_retrieve effect"""
SETTINGS = """$schema testDir timeout workers maxFailures expect use webServer chat
    baseURL browserName headless channel launchOptions executablePath args slowMo viewport width height locale
    timezoneId userAgent storageState httpCredentials username password origin extraHTTPHeaders ignoreHTTPSErrors
    actionTimeout navigationTimeout trace video screenshot command url port cwd env reuseExistingServer
    selectors launcher input send botMessage userMessage fileInput typing frame
    refusal synonyms probeDir historyDir errorTexts replyTimeout quietTime
    models embedding nli roles multilingual multilingualNli allowAdditions botModel
    judge visitor provider model apiKey temperature maxTokens maxReplyChars concurrency cacheDir
    retries projects name messagesPerMinute maxMessages siteHosts blockHosts secrets device deviceScaleFactor isMobile
    hasTouch proxy server bypass connectOptions wsEndpoint headers exposeNetwork labels acceptedSurvivors
    signalr http method arguments event stream start accessToken skipNegotiation body
    text when done error buttons pieces format keep effects allowHosts traces host file delay propagate
    outputDir repeatEach default gracefulShutdown signal defaultBrowserType contextOptions testIdAttribute mode screen
    colorScheme contrast forcedColors reducedMotion geolocation latitude longitude accuracy permissions bypassCSP
    clientCertificates certPath keyPath pfxPath passphrase serviceWorkers acceptDownloads javaScriptEnabled offline
    ignoreDefaultArgs chromiumSandbox firefoxUserPrefs failOn ticketURL"""


def public(names):
    return {name for name in names if not name.startswith("_")}


def words_in_code(text):
    return set(re.findall(r"[\w$-]+", " ".join(text.replace("```", "`").split("`")[1::2])))


def setting_keys():
    schema = Settings.model_json_schema()
    return {key for section in [schema, *schema["$defs"].values()] for key in section.get("properties", {})}


def commands_and_flags():
    root = typer.main.get_command(app)
    commands = {"chatproof": root} | root.commands
    flags = {f"{name}{flag}" for name, one in commands.items() for it in one.params for flag in it.opts if "--" in flag}
    return {*root.commands, *flags}


def pytest_options():
    names = []
    group = SimpleNamespace(addoption=lambda name, **_: names.append(name))
    add_options(SimpleNamespace(getgroup=lambda _: group))
    return names


def own_fixtures():
    """Those that take a fixture of their own name wrap pytest-playwright's."""
    named = vars(fixtures) | vars(scripted) | vars(accessibility)
    defined = {name: one for name, one in named.items() if type(one) is type(fixtures.chat)}
    return public(name for name, one in defined.items() if name not in inspect.signature(one).parameters)


SURFACE = {
    "names": (chatproof.__all__, "ChatPage CheckResult Probe Reply"),
    "ChatPage": (
        public(vars(chatproof.ChatPage)),
        "open ask choose upload fill_form wait_for_message log_in before_chat "
        "launcher input send bot_message user_message typing file_input frame",
    ),
    "Reply": (
        chatproof.Reply.model_fields,
        "question sent outcome text raw bubbles links buttons cards form finished_because "
        "first_text_s total_s stalled_s",
    ),
    "CheckResult": (
        chatproof.CheckResult.model_fields,
        "name verdict code subject reason score highlights close review warnings",
    ),
    "Probe": (
        chatproof.Probe.model_fields,
        f"""id question turns tags severity category ticket known_failure skip repeat min_pass_rate phrasings typos
        {CHECKS}""",
    ),
    "turn": (Turn.model_fields, f"question choose phrasings {CHECKS}"),
    "effect": (Effect.model_fields, "get call contains records count within_s none_on_404"),
    "call": (WantedCall.model_fields, "name arguments"),
    "causes": (
        CAUSES,
        "wrong_documents ignored_document invention tool_not_called hidden_tool_failure truncation prompt unknown",
    ),
    "outcomes": (get_args(Outcome), "answered not_sent empty no_reply unfinished error blocked unreadable"),
    "fixtures": (own_fixtures(), "accessibility chat chat_page_class probe scripted_bot"),
    "accessibility": (
        public(vars(accessibility.Accessibility)),
        "verify_wcag_rules verify_keyboard verify_announcement verify_on_screen",
    ),
    "scripted_bot": (public(vars(ScriptedBot)), "reply drop fail raw"),
    "settings": (setting_keys(), SETTINGS),
    "commands": (
        commands_and_flags(),
        """init init--url detect detect--url
        run run--url run--workers run--out ask ask--url ask--json probes probes--json report report--out
        grade grade--json demo demo--port demo--fault chatproof--version login login--url login--project
        ask--project detect--project run--project run--probe run--shard run--retries run--repeat run--label
        sabotage sabotage--url sabotage--accept sabotage--fresh sabotage--probe sabotage--project sabotage--workers
        sabotage--out calibrate calibrate--url calibrate--repeat calibrate--probe calibrate--project calibrate--workers
        calibrate--out calibrate--json compare compare--out compare--json
        run--channel ask--channel sabotage--channel calibrate--channel
        load load--url load--channel load--users load--duration load--ramp-up load--think load--threshold
        load--confirm-host load--expect-workers load--listen load--join load--probe load--project load--out
        load--json grade--spans demo--model demo--model-url demo--log
        init--reply-timeout init--workers ask--reply-timeout detect--reply-timeout
        run--typos run--typo-seed run--fail-on review review--accept review--reject review--note review--out
        harvest harvest--out harvest--top harvest--column harvest--json
        draft draft--out draft--pages draft--probes draft--no-model draft--project
        import import--out save save--probe save--out""",
    ),
    "pytest options": (
        pytest_options(),
        "--project --probe --shard --retries --repeat --label --channel --fail-on --typos --typo-seed",
    ),
}
# The other parts are on the page about the API.
PAGE_OF = dict.fromkeys(["Probe", "turn", "effect", "call"], "reference/probe-keys.md") | {
    "settings": "reference/configuration.md",
    "commands": "reference/commands.md",
    "causes": "how-to/check-what-the-bot-did.md",
    "scripted_bot": "how-to/write-probes.md",
}


@pytest.mark.parametrize("part", SURFACE)
def test_is_pinned(part):
    found, pinned = SURFACE[part]

    may_be_new = set(found) if part in ("Probe", "turn") else set()  # a new check brings its keys
    assert set(found) == set(pinned.split()) | may_be_new


@pytest.mark.parametrize("part", SURFACE)
def test_is_documented(part):
    text = (ROOT / "docs" / PAGE_OF.get(part, "reference/api-and-formats.md")).read_text(encoding="utf-8")

    def is_documented(name):
        if part != "commands":
            return name in words_in_code(text)
        command, _, option = name.partition("--")
        section = text if command == "chatproof" else text.partition(f"## chatproof {command}\n")[2].partition("## ")[0]
        return f"--{option}" in words_in_code(section) if option else bool(section)

    missing = [name for name in SURFACE[part][0] if not is_documented(name)]

    assert missing == []


def test_arguments_and_exit_statuses_are_pinned():
    methods = [getattr(chatproof.ChatPage, name) for name in ("open", "ask", "choose")]

    assert [list(inspect.signature(method).parameters)[1:] for method in methods] == [[], ["question"], ["label"]]
    assert {
        name: list(inspect.signature(one).parameters)[1:] for name, one in vars(ScriptedBot).items() if name[0] != "_"
    } == {
        "reply": ["text", "content_type"],
        "drop": ["text", "content_type"],
        "fail": ["status", "body"],
        "raw": ["chunks", "content_type", "drop"],
    }
    assert list(Status) == [0, 1, 2, 3, 130]
