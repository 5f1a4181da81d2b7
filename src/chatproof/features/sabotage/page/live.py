"""Break replies in the live page, through saboteur.js, and see what the page object then reads."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from functools import partial
from importlib.resources import files

from playwright.sync_api import BrowserContext, Error
from pydantic import BaseModel

from chatproof.browser.completion.rules import PATIENCE
from chatproof.browser.session.playwright_internals import pause
from chatproof.browser.session.site import Site
from chatproof.errors import BrokenError, describe_crash
from chatproof.features.sabotage.page.playback import TrafficPlayback, TrafficRecording
from chatproof.model.reply import Reply
from chatproof.model.sabotage import IN_THE_PAGE
from chatproof.runner.dialogue import Player, time_limit

Traffic = TrafficRecording | TrafficPlayback | None
_LOOK_EVERY_MS = 100
# One that watches all the probes is of use for just one of the first.
_MOST_CONTEXTS = 32


@dataclass(frozen=True)
class Plan:
    """The reply to the last of `questions` is broken as it comes, or if the plan `is_held`, at break_now()."""

    questions: Sequence[str]
    name: str
    text: str = ""
    spared: Sequence[str] = ()
    is_held: bool = False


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
        plan = json.dumps(self.plan and asdict(self.plan))
        context.expose_function("__chatproofSabotage", self._hear)
        context.add_init_script(f"(() => {{\n{source}\ninstallSaboteur({plan});}})()")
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


class ContextSetup:
    """Sets up the site's next contexts, and counts the questions that really reach the bot."""

    def __init__(self) -> None:
        self.site: Site | None = None
        self.messages_sent = self.messages_played_back = 0
        self._parts: list[Saboteur | Traffic] = []

    def attach(self, context: BrowserContext) -> None:
        for part in filter(None, self._parts):
            part.attach(context)

    @contextmanager
    def attaching(self, saboteur: Saboteur, traffic: Traffic) -> Iterator[None]:
        site, self._parts = self.site, [saboteur, traffic]
        usual = site and site.settings
        if site and isinstance(traffic, TrafficPlayback):
            traffic.played = 0
            # A reply that is played back comes at once, so one that was made to vanish need not be awaited for long.
            if saboteur.plan and saboteur.plan.name in IN_THE_PAGE:
                chat = site.settings.chat
                timeout = min(chat.reply_timeout, round(1000 * traffic.longest_s) + (PATIENCE + 2) * chat.quiet_time)
                chat = chat.model_copy(update={"reply_timeout": timeout})
                site.settings = site.settings.model_copy(update={"chat": chat})
        try:
            yield
        finally:
            self._parts = []
            if site and usual:
                site.settings = usual

    def count(self, questions: int, traffic: Traffic = None) -> None:
        played = traffic.played if isinstance(traffic, TrafficPlayback) else 0
        self.messages_sent += max(questions - played, 0)
        self.messages_played_back += played


@dataclass
class Misreadings:
    """What the page object read under each break, or why that is not known. `stale_text` stood as the last reply."""

    by_break: dict[str, Reply | str] = field(default_factory=dict)
    greeting: str = ""
    stale_text: str = ""


@dataclass
class ReaderBreaks:
    """Breaks the reply to one question in the page, in each way."""

    player: Player
    setup: ContextSetup
    right: Reply
    is_a_quick_reply: bool
    _found: Misreadings = field(default_factory=Misreadings)

    def run(self, watched: tuple[Saboteur, TrafficRecording] | None, earlier_reply: str) -> Misreadings:
        """Tries the breaks. `earlier_reply` stands in as the previous one where the widget does not greet.

        Unless the right reply was `watched` as it came, the bot is asked again, as there is no traffic to play back.
        """
        found, (watcher, recording) = self._found, watched or (Saboteur(), TrafficRecording())
        right = self.right if watched else self._read(watcher, recording)
        if right.outcome != "answered":
            found.by_break = dict.fromkeys(IN_THE_PAGE, _why_not(right))
            return found
        playback, spared = recording.playback_of([right]), watcher.lines_beside(right)
        # A playback that does not work would pass for a reader that notices everything.
        if playback and not (self._read(Saboteur(), playback).text == right.text and playback.was_played_to_its_end):
            playback = None
        for name in IN_THE_PAGE:
            found.stale_text = found.greeting or earlier_reply
            if name != "previous-reply" or found.stale_text:
                read = self._read(saboteur := Saboteur(Plan([right.sent], name, found.stale_text, spared)), playback)
                found.by_break[name] = read if saboteur.has_struck else _why_not(read)
        return found

    def _read(self, saboteur: Saboteur, traffic: Traffic) -> Reply:
        player, question = self.player, self.right.question
        try:
            player.pacer.await_no_pause()
            with (
                self.setup.attaching(saboteur, traffic),
                player.channel.conversation("sabotage") as conversation,
                player.paced_turns(conversation.retry_after_s, conversation.may_be_turned_away) as paced,
                time_limit(player.timeout_ms) as limit,
            ):
                chat = conversation.chat
                chat.open()
                reply = paced.turn(
                    partial(chat.choose if self.is_a_quick_reply else chat.ask, question), limit.paused()
                ).reply
            self.setup.count(reply.outcome != "not_sent", traffic)
        except Exception as error:  # as a page object's own reading may, where there is nothing to read
            reason = str(error) if isinstance(error, BrokenError) else describe_crash(error)
            reply = Reply(question=question, outcome="unreadable", finished_because=reason)
            self.setup.count(len(saboteur.turns), traffic)
        self._found.greeting = next((turn.previous for turn in saboteur.turns if turn.previous), self._found.greeting)
        return reply


def _why_not(read: Reply) -> str:
    if read.outcome == "answered":
        return "the reply's text was not found in the page, so it could not be broken there"
    return f"no reply came to be broken in the page: {read.finished_because}"
