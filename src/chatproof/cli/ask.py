"""`chatproof ask`: one conversation, with no grading."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path

from chatproof.channels.browser.chat_page import ChatPage
from chatproof.channels.browser.site import open_chat
from chatproof.cli.conversation import page_class_of, visiting
from chatproof.cli.status import Status
from chatproof.errors import BrokenError
from chatproof.loading.config import Suite, load_suite
from chatproof.loading.discovery import find_config
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, TurnResult, worst
from chatproof.reports.safe_text import as_json, for_terminal
from chatproof.reports.terminal import conversation_text
from chatproof.validators.outcome import check_outcome


def converse(questions: list[str], url: str | None, project: str | None, wants_json: bool) -> Status:
    config_file = find_config(Path.cwd())
    suite = load_suite(config_file, url, project)
    turns: list[TurnResult] = []
    try:
        for reply in _replies(suite, page_class_of(suite) if config_file else ChatPage, questions):
            turns.append(_show(reply, wants_json))
    except BrokenError as error:
        for question in questions[len(turns) :] if wants_json else []:
            _show(Reply(question=question, outcome=error.outcome, finished_because=str(error)), wants_json)
        raise
    return Status[worst(turn.verdict for turn in turns).upper()]


def _replies(suite: Suite, page_class: type[ChatPage], questions: list[str]) -> Iterator[Reply]:
    with visiting(suite, page_class) as site, site.conversation("ask") as conversation:
        open_chat(conversation.chat)
        yield from map(conversation.chat.ask, questions)
        for warning in conversation.warnings():
            print(for_terminal(f"Warning: {warning}"), file=sys.stderr)


def _show(reply: Reply, wants_json: bool) -> TurnResult:
    outcome = check_outcome(reply, "answer", None)
    turn = TurnResult(reply=reply, checks=[] if outcome.verdict == "passed" else [outcome])
    if wants_json:
        print(as_json(reply.model_dump(mode="json") | {"read_at": round(time.time(), 3)}), flush=True)
    else:
        print(conversation_text(Attempt(turns=[turn])), end="\n\n", flush=True)
    return turn
