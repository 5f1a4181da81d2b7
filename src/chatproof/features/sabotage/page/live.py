"""Break replies in the live page: set the browser's next contexts up for it, and see what the page object reads."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from playwright.sync_api import BrowserContext

from chatproof.browser.completion.rules import PATIENCE
from chatproof.browser.session.site import Site
from chatproof.errors import BrokenError, describe_crash
from chatproof.features.sabotage.page.playback import TrafficPlayback, TrafficRecording
from chatproof.features.sabotage.page.saboteur import Plan, Saboteur
from chatproof.model.reply import Reply
from chatproof.model.sabotage import IN_THE_PAGE
from chatproof.runner.dialogue import Player, time_limit


@dataclass
class Attached:
    """What a browser context is set up with. The caller says how many `questions` were asked in it."""

    saboteur: Saboteur | None
    traffic: TrafficRecording | TrafficPlayback | None
    questions: int = 0


class ContextSetup:
    """Sets up the site's next contexts, and counts the questions that really reach the bot."""

    def __init__(self) -> None:
        self.messages_sent = self.messages_played_back = 0
        self._attached = Attached(None, None)
        self._site: Site | None = None

    def take(self, site: Site) -> None:
        self._site, site.on_context = site, self._attach

    @contextmanager
    def with_short_timeout(
        self, name: str, playback: TrafficPlayback | None, replies: Sequence[Reply]
    ) -> Iterator[None]:
        """A reply that is played back comes at once, so one that was made to vanish need not be awaited for long."""
        if not (self._site and playback and name in IN_THE_PAGE):
            yield
            return
        site, usual = self._site, self._site.settings
        enough_ms = round(1000 * max(reply.total_s or 0 for reply in replies)) + (PATIENCE + 2) * usual.chat.quiet_time
        chat = usual.chat.model_copy(update={"reply_timeout": min(usual.chat.reply_timeout, enough_ms)})
        site.settings = usual.model_copy(update={"chat": chat})
        try:
            yield
        finally:
            site.settings = usual

    def _attach(self, context: BrowserContext) -> None:
        for part in filter(None, [self._attached.saboteur, self._attached.traffic]):
            part.attach(context)

    @contextmanager
    def attaching(self, saboteur: Saboteur, traffic: TrafficRecording | TrafficPlayback | None) -> Iterator[Attached]:
        attached = self._attached = Attached(saboteur, traffic)
        if isinstance(traffic, TrafficPlayback):
            traffic.played = 0
        try:
            yield attached
        finally:
            played = traffic.played if isinstance(traffic, TrafficPlayback) else 0
            self.messages_sent += max(attached.questions - played, 0)
            self.messages_played_back += played
            self._attached = Attached(None, None)


@dataclass
class ReaderBreaks:
    """Breaks one reply in each way. `misreadings` has what was read under each break, or why that is not known."""

    player: Player
    setup: ContextSetup
    right: Reply
    is_a_quick_reply: bool
    misreadings: dict[str, Reply | str] = field(default_factory=dict)
    greeting: str = ""
    stale_text: str = ""

    def ask_for_real(self) -> tuple[Saboteur, TrafficRecording]:
        """Asks the bot, where `right` is from an earlier run whose traffic is gone."""
        self.right = self._read(watcher := Saboteur(), recording := TrafficRecording())
        return watcher, recording

    def run(self, watcher: Saboteur, recording: TrafficRecording, earlier_reply: str) -> None:
        """Tries the breaks. `earlier_reply` stands in as the previous one where the widget does not greet."""
        if self.right.outcome != "answered":
            self.misreadings = dict.fromkeys(IN_THE_PAGE, _why_not(self.right))
            return
        playback, spared = recording.playback_of([self.right]), watcher.lines_beside(self.right)
        # A playback that does not work would pass for a reader that notices everything.
        if playback and not (
            self._read(Saboteur(), playback).text == self.right.text and playback.was_played_to_its_end
        ):
            playback = None
        for name in IN_THE_PAGE:
            self.stale_text = self.greeting or earlier_reply
            if name != "previous-reply" or self.stale_text:
                saboteur = Saboteur(Plan.in_the_page(name, [self.right.sent], self.stale_text, spared))
                with self.setup.with_short_timeout(name, playback, [self.right]):
                    read = self._read(saboteur, playback)
                self.misreadings[name] = read if saboteur.has_struck else _why_not(read)

    def _read(self, saboteur: Saboteur, traffic: TrafficRecording | TrafficPlayback | None) -> Reply:
        with self.setup.attaching(saboteur, traffic) as attached:
            try:
                reply = self._ask(attached)
            except Exception as error:  # as a page object's own reading may, where there is nothing to read
                reason = str(error) if isinstance(error, BrokenError) else describe_crash(error)
                reply = Reply(question=self.right.question, outcome="unreadable", finished_because=reason)
        self.greeting = next((turn.previous for turn in saboteur.turns if turn.previous), self.greeting)
        return reply

    def _ask(self, attached: Attached) -> Reply:
        player = self.player
        player.pacer.await_no_pause()
        with (
            player.channel.conversation("sabotage") as conversation,
            player.paced_turns(conversation.retry_after_s, conversation.may_be_turned_away) as paced,
            time_limit(player.timeout_ms) as limit,
        ):
            chat = conversation.chat
            chat.open()
            reply = paced.turn(
                chat.choose if self.is_a_quick_reply else chat.ask, self.right.question, limit.paused()
            ).reply
            attached.questions = int(reply.outcome != "not_sent")
            return reply


def _why_not(read: Reply) -> str:
    if read.outcome == "answered":
        return "the reply's text was not found in the page, so it could not be broken there"
    return f"no reply came to be broken in the page: {read.finished_because}"
