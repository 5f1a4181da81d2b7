"""`chatproof ask` holds one conversation and prints the replies, with no grading."""

import os
import sys
import time
from collections.abc import Generator
from contextlib import closing, redirect_stdout
from pathlib import Path
from typing import NamedTuple, TextIO

from chatproof.console.exiting import Status, terminable
from chatproof.console.option_values import chosen_channel
from chatproof.errors import BrokenError
from chatproof.loading.config import Suite, load_suite
from chatproof.loading.discovery import find_config
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, TurnResult, worst
from chatproof.redaction.configuration import note_environment
from chatproof.redaction.secrets import Secrets
from chatproof.redaction.terminal import guard_streams
from chatproof.reports.safe_text import as_json, for_terminal
from chatproof.reports.terminal import conversation_text
from chatproof.runner.backends import backend_of
from chatproof.validators.checks.outcome import check_outcome
from chatproof.web_server import serving


class _TimedReply(NamedTuple):
    reply: Reply
    read_at: float


def converse(
    questions: list[str], url: str | None, channel: str | None, project: str | None, wants_json: bool
) -> Status:
    """Ask the questions in turn, print each reply once it is complete, and return the worst outcome as the status."""
    config_file = find_config(Path.cwd())
    suite = load_suite(config_file, url, project, channel=chosen_channel(channel))
    turns: list[TurnResult] = []
    stdout, secrets = sys.stdout, suite.secrets
    guard_streams(secrets, sys.stderr)
    if suite.channel == "browser":
        replies = _ask_in_the_browser(suite, questions, is_configured=config_file is not None)
    else:
        replies = _ask_the_backend(suite, questions)
    try:
        # What a page object prints goes where it is redacted, and not among the replies.
        with redirect_stdout(sys.stderr), closing(replies):
            for timed in replies:
                turns.append(_show(timed, secrets, stdout, wants_json))
    except BrokenError as error:
        for question in questions[len(turns) :] if wants_json else []:
            unasked = Reply(question=question, outcome=error.outcome, finished_because=str(error))
            _show(_TimedReply(unasked, time.time()), secrets, stdout, wants_json)
        raise
    return Status[worst(turn.verdict for turn in turns).upper()]


def _ask_in_the_browser(
    suite: Suite, questions: list[str], *, is_configured: bool
) -> Generator[_TimedReply, None, None]:
    # Only here, as a backend is asked without Playwright.
    from chatproof.browser.chat_page import ChatPage, with_late_text
    from chatproof.browser.session.credentials import collect_open_contexts
    from chatproof.browser.session.site import open_chat
    from chatproof.console.conversation import page_class_of, visiting

    page_class = page_class_of(suite) if is_configured else ChatPage
    note_environment(suite.secrets, os.environ)
    with visiting(suite, page_class) as site, site.conversation("ask") as conversation:
        open_chat(conversation.chat)
        held: list[_TimedReply] = []  # more of a reply may come during the next turn

        def complete() -> list[_TimedReply]:
            replies = with_late_text(conversation.chat, [one.reply for one in held])
            collect_open_contexts(suite.secrets)
            return [
                one if reply == one.reply else _TimedReply(reply, time.time())
                for one, reply in zip(held, replies, strict=True)
            ]

        for question in questions:
            try:
                held.append(_TimedReply(conversation.chat.ask(question), time.time()))
            except (Exception, KeyboardInterrupt):
                collect_open_contexts(suite.secrets)
                yield from held
                raise
            if len(held) > 1:
                yield complete()[0]
                del held[0]
        yield from complete()
        _warn(conversation.warnings())


def _ask_the_backend(suite: Suite, questions: list[str]) -> Generator[_TimedReply, None, None]:
    note_environment(suite.secrets, os.environ)
    with terminable(), serving(suite.settings.web_server, suite.root), closing(backend_of(suite).chat()) as chat:
        chat.open()
        yield from (_TimedReply(chat.ask(question), time.time()) for question in questions)
        _warn(chat.warnings)


def _warn(warnings: list[str]) -> None:
    for warning in warnings:
        print(for_terminal(f"Warning: {warning}"), file=sys.stderr)


def _show(timed: _TimedReply, secrets: Secrets, stdout: TextIO, wants_json: bool) -> TurnResult:
    reply = timed.reply
    outcome = check_outcome(reply, "answer", None)
    turn = secrets.redact_model(TurnResult(reply=reply, checks=[] if outcome.verdict == "passed" else [outcome]))
    if wants_json:
        print(
            as_json(turn.reply.model_dump(mode="json") | {"read_at": round(timed.read_at, 3)}), file=stdout, flush=True
        )
    else:
        print(conversation_text(Attempt(turns=[turn])), end="\n\n", file=stdout, flush=True)
    return turn
