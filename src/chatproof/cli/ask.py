"""`chatproof ask` holds one conversation and prints the replies, with no grading."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, redirect_stdout
from pathlib import Path

from chatproof.console.exiting import Status, terminable
from chatproof.console.option_values import chosen_channel
from chatproof.console.reply_timeout import reply_timeout_ms, timeout_advice, with_reply_timeout
from chatproof.errors import BrokenError
from chatproof.loading.config import Suite, load_suite
from chatproof.loading.discovery import find_config
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, TurnResult, Verdict, worst
from chatproof.redaction.terminal import guard_streams
from chatproof.reports.safe_text import as_json, for_terminal
from chatproof.reports.terminal import conversation_text
from chatproof.runner.backends import backend_of
from chatproof.validators.checks.outcome import check_outcome
from chatproof.web_server import serving

# Prints a reply, given the time at which it was read.
_Show = Callable[[Reply, float], None]


def converse(
    questions: list[str],
    url: str | None,
    channel: str | None,
    project: str | None,
    reply_timeout: str | None,
    wants_json: bool,
) -> Status:
    """Ask the questions in turn, print each reply once it is complete, and return the worst outcome as the status."""
    suite = load_suite(find_config(Path.cwd()), url, project, channel=chosen_channel(channel))
    suite = with_reply_timeout(suite, reply_timeout_ms(reply_timeout))
    guard_streams(suite.secrets, sys.stderr)
    stdout, verdicts = sys.stdout, list[Verdict]()

    def show(reply: Reply, read_at: float) -> None:
        outcome = check_outcome(reply, "answer", None)
        verdicts.append(outcome.verdict)
        turn = suite.secrets.redact_model(TurnResult(reply=reply, checks=[outcome] * (outcome.verdict != "passed")))
        if wants_json:
            text = as_json(turn.reply.model_dump(mode="json") | {"read_at": round(read_at, 3)})
        else:
            text = f"{conversation_text(Attempt(turns=[turn]))}\n"
        print(text, file=stdout, flush=True)

    try:
        # What a page object prints goes where it is redacted, and not among the replies.
        with redirect_stdout(sys.stderr):
            ask = _ask_in_the_browser if suite.channel == "browser" else _ask_the_backend
            warnings = ask(suite, questions, show)
    except BrokenError as error:
        for question in questions[len(verdicts) :] if wants_json else []:
            show(Reply(question=question, outcome=error.outcome, finished_because=str(error)), time.time())
        raise
    for warning in warnings:
        print(for_terminal(f"Warning: {warning}"), file=sys.stderr)
    return Status[worst(verdicts).upper()]


def _ask_in_the_browser(suite: Suite, questions: list[str], show: _Show) -> list[str]:
    """Show each reply only after the next turn, during which more of it may come. Return the warnings."""
    # Only here, as a backend is asked without Playwright.
    from chatproof.browser.chat_page import with_late_text
    from chatproof.browser.session.credentials import collect_open_contexts
    from chatproof.browser.session.site import open_chat
    from chatproof.console.conversation import page_class_of, visiting

    held: list[tuple[Reply, float]] = []

    def show_the_oldest() -> None:
        whole = with_late_text(conversation.chat, [reply for reply, _ in held])[0]
        collect_open_contexts(suite.secrets)
        reply, read_at = held.pop(0)
        show(whole, read_at if whole == reply else time.time())

    with visiting(suite, page_class_of(suite)) as site, site.conversation("ask") as conversation:
        open_chat(conversation.chat)
        for question in questions:
            try:
                held.append((_timed(suite, conversation.chat.ask, question), time.time()))
            except (Exception, KeyboardInterrupt):
                collect_open_contexts(suite.secrets)
                if held:
                    show(*held[0])
                raise
            if len(held) > 1:
                show_the_oldest()
        show_the_oldest()
        return conversation.warnings()


def _ask_the_backend(suite: Suite, questions: list[str], show: _Show) -> list[str]:
    with terminable(), serving(suite.settings.web_server, suite.root), closing(backend_of(suite).chat()) as chat:
        with _advising(suite):
            chat.open()
        for question in questions:
            show(_timed(suite, chat.ask, question), time.time())
        return list(chat.warnings)


def _timed(suite: Suite, ask: Callable[[str], Reply], question: str) -> Reply:
    """Ask the question. If its reply does not come in time, the reason also says how to wait longer."""
    asked_at, reply = time.monotonic(), ask(question)
    advice = timeout_advice(suite.settings.chat.reply_timeout, time.monotonic() - asked_at)
    if reply.outcome == "answered" or not advice:
        return reply
    return reply.model_copy(update={"finished_because": f"{reply.finished_because}. {advice}"})


@contextmanager
def _advising(suite: Suite) -> Iterator[None]:
    """Add the same advice to an error, as connecting to a backend is held to the reply timeout too."""
    began_at = time.monotonic()
    try:
        yield
    except BrokenError as error:
        if advice := timeout_advice(suite.settings.chat.reply_timeout, time.monotonic() - began_at):
            raise BrokenError(f"{error}. {advice}", error.outcome) from None
        raise
