"""`chatproof ask`: one conversation, with no grading."""

import inspect
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import sync_playwright

from chatproof.channels.browser.chat_page import ChatPage
from chatproof.channels.browser.fibers import interruptible
from chatproof.channels.browser.launch import context_options, launch_configured
from chatproof.channels.browser.site import Site, open_chat
from chatproof.cli.status import Status
from chatproof.errors import BrokenError, InputError, describe_crash
from chatproof.loading.config import Suite, load_suite
from chatproof.loading.discovery import find_config
from chatproof.loading.imports import make_importable, run_module
from chatproof.loading.json_file import shown
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, TurnResult, worst
from chatproof.reports.safe_text import as_json
from chatproof.reports.terminal import conversation_text
from chatproof.runner.web_server import serving
from chatproof.validators.outcome import check_outcome


def converse(questions: list[str], url: str | None, wants_json: bool) -> Status:
    config_file = find_config(Path.cwd())
    suite = load_suite(config_file, url)
    turns: list[TurnResult] = []
    try:
        for reply in _replies(suite, _page_class(suite) if config_file else ChatPage, questions):
            turns.append(_show(reply, wants_json))
    except BrokenError as error:
        for question in questions[len(turns) :] if wants_json else []:
            _show(Reply(question=question, outcome=error.outcome, finished_because=str(error)), wants_json)
        raise
    return Status[worst(turn.verdict for turn in turns).upper()]


def _replies(suite: Suite, page_class: type[ChatPage], questions: list[str]) -> Iterator[Reply]:
    settings = suite.settings
    with serving(settings.web_server, suite.root), sync_playwright() as playwright, interruptible():
        browser = launch_configured(playwright, settings.use)
        site = Site(browser, context_options(settings.use, suite.storage_state), page_class, settings)
        with site.conversation("ask") as conversation:
            open_chat(conversation.chat)
            yield from map(conversation.chat.ask, questions)


def _show(reply: Reply, wants_json: bool) -> TurnResult:
    outcome = check_outcome(reply, "answer", None)
    turn = TurnResult(reply=reply, checks=[] if outcome.verdict == "passed" else [outcome])
    if wants_json:
        print(as_json(reply.model_dump(mode="json") | {"read_at": round(time.time(), 3)}), flush=True)
    else:
        print(conversation_text(Attempt(turns=[turn])), end="\n\n", flush=True)
    return turn


def _page_class(suite: Suite) -> type[ChatPage]:
    """What the nearest conftest.py's `chat_page_class` fixture gives, without starting pytest."""
    make_importable(suite.root)
    for conftest in (suite.test_dir / "conftest.py", suite.root / "conftest.py"):
        if conftest.is_file() and (fixture := run_module(conftest).get("chat_page_class")):
            function = inspect.unwrap(fixture)
            if inspect.signature(function).parameters:
                raise InputError(f"{shown(conftest)}: for `chatproof ask`, chat_page_class must take no other fixture")
            try:
                page_class: type[ChatPage] = next(function()) if inspect.isgeneratorfunction(function) else function()
            except Exception as error:
                raise InputError(f"{shown(conftest)}: chat_page_class failed: {describe_crash(error)}") from None
            return page_class
    return ChatPage
