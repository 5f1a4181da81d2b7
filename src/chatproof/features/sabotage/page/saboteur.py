"""Watch and break replies in the page, through saboteur.js."""

import json
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from importlib.resources import files
from typing import Literal

from playwright.sync_api import BrowserContext, Error
from pydantic import BaseModel

from chatproof.browser.session.playwright_internals import pause
from chatproof.model.reply import Reply

Action = Literal["blank", "remove", "replace"]

_LOOK_EVERY_MS = 100
# One that watches all the probes is of use for just one of the first.
_MOST_CONTEXTS = 32


@dataclass(frozen=True)
class Plan:
    """The reply to the last of `questions` is broken as it comes, or if the plan `is_held`, at break_now()."""

    questions: Sequence[str]
    action: Action
    text: str = ""
    is_held: bool = False
    spared: Sequence[str] = ()

    @classmethod
    def in_the_page(cls, name: str, questions: Sequence[str], text: str, spared: Sequence[str]) -> "Plan":
        """Returns the plan for the break of this name."""
        action: Action = "blank" if name == "bubble-blanked" else "remove" if name == "bubble-removed" else "replace"
        return cls(questions, action, text, spared=spared)


class SeenTurn(BaseModel):
    """A turn in the page. `text` is the reply, if there is no plan, and `previous` what the bot had said last."""

    id: str
    question: str
    text: str
    previous: str
    is_target: bool
    is_struck: bool


class Saboteur:
    """Breaks a reply in the contexts that it is attached to. Without a plan, it only watches."""

    def __init__(self, plan: Plan | None = None) -> None:
        self.plan = plan
        self._turns: dict[str, SeenTurn] = {}
        self._contexts: list[BrowserContext] = []
        self._changed_at = time.monotonic()

    @property
    def turns(self) -> list[SeenTurn]:
        return list(self._turns.values())

    @property
    def has_seen_its_question(self) -> bool:
        return any(turn.is_target for turn in self.turns)

    @property
    def has_struck(self) -> bool:
        return any(turn.is_struck for turn in self.turns)

    def lines_beside(self, reply: Reply) -> list[str]:
        """Returns what it saw appear with this reply, and the reader left out: a footer, say."""
        whole = "".join(reply.text.split())
        for turn in (turn for turn in self.turns if turn.question.split() == reply.sent.split()):
            lines = [" ".join(line.split()) for line in turn.text.splitlines()]
            if len(others := [line for line in lines if line.replace(" ", "") not in whole]) < len(lines):
                return others
        return []

    def attach(self, context: BrowserContext) -> None:
        if len(self._contexts) >= _MOST_CONTEXTS:
            return
        source = (files(__package__) / "saboteur.js").read_text(encoding="utf-8").replace("\nexport ", "\n")
        context.expose_function("__chatproofSabotage", self._hear)
        context.add_init_script(
            f"(() => {{\n{source}\ninstallSaboteur({json.dumps(self.plan and asdict(self.plan))});}})()"
        )
        self._contexts.append(context)

    def break_now(self) -> None:
        for frame in (frame for context in self._contexts for page in context.pages for frame in page.frames):
            with suppress(Error):  # it has gone, or never loaded
                frame.evaluate("globalThis[Symbol.for('chatproof.strike')]?.()")

    def await_the_reply(self, quiet_s: float, most_s: float, is_under_way: Callable[[], bool]) -> None:
        """A test that needs no reply to pass may end before there is one."""
        deadline = time.monotonic() + most_s
        while (pages := [page for one in self._contexts for page in one.pages]) and time.monotonic() < deadline:
            with suppress(Error):
                pause(pages[0], _LOOK_EVERY_MS)
            is_quiet = time.monotonic() - self._changed_at > quiet_s and not is_under_way()
            if not self._turns or (is_quiet and self.turns[-1].text):
                return

    def _hear(self, news: str) -> None:
        turn = SeenTurn.model_validate_json(news)
        self._turns[turn.id], self._changed_at = turn, time.monotonic()
