"""The page object that a team subclasses."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from playwright.sync_api import Error, Page

from chatproof.browser.actions.form import fill_form
from chatproof.browser.actions.turn import NotSentError
from chatproof.browser.actions.upload import Upload
from chatproof.browser.actions.wait import wait_for_message
from chatproof.browser.blocked.blockers import BlockCheck, cause_of
from chatproof.browser.completion.rules import PATIENCE
from chatproof.browser.finding.selectors import PinnedSelectors, Selector
from chatproof.browser.finding.widget import Widget
from chatproof.browser.finding.widget_cache import WidgetCache
from chatproof.browser.reader import WidgetReader
from chatproof.browser.session.crashes import crash_of
from chatproof.browser.session.fibers import TimeLimit
from chatproof.browser.session.navigation import load_page
from chatproof.browser.traffic.exchange import NetworkExchange
from chatproof.browser.traffic.listener import Traffic
from chatproof.errors import BrokenError, first_line
from chatproof.model.action import VisitorAction
from chatproof.model.fields import UploadFile
from chatproof.model.reply import Reply
from chatproof.model.settings import Selectors, Settings
from chatproof.model.use import ACTION_TIMEOUT
from chatproof.text.service_notices import with_notice_as_error


class ChatPage:
    """A chat widget on a page.

    Its parts are found unaided. A subclass may say where any one is, as a Playwright selector or as a property that
    returns a Locator. A selector in the configuration overrides the one here.
    """

    launcher: Selector | None = None
    input: Selector | None = None
    send: Selector | None = None
    bot_message: Selector | None = None
    user_message: Selector | None = None
    typing: Selector | None = None
    file_input: Selector | None = None
    frame: str | Sequence[str] | None = None

    def __init__(self, page: Page, settings: Settings | None = None) -> None:
        self.page = page
        self._settings = settings or Settings()
        self._traffic = Traffic.on(page)
        self._reader: WidgetReader | None = None
        self._cache = WidgetCache()
        self._when_found: Callable[[], None] = lambda: None

    def log_in(self) -> None:
        """Hook: sign in on `self.page`, which starts blank. Runs once a run; every conversation gets its cookies."""

    def before_chat(self) -> None:
        """Hook: runs in each conversation once the page has loaded, before the widget is opened."""

    def open(self) -> None:
        """Load the page, open the widget and let it finish its greeting."""
        refusals = self._traffic.refusals
        refusals.forget()
        try:
            self._open()
        except (BrokenError, Error) as error:
            if crash := self._crash(str(error)):
                raise BrokenError(crash) from None
            is_blocked = isinstance(error, BrokenError) and error.outcome == "blocked"
            refusals.blamed = refusals.of_the_chat() if is_blocked else refusals.of_a_missing_widget()
            if is_blocked or not refusals.blamed:
                raise
            raise BrokenError(f"{refusals.blamed}. Without it: {first_line(error)}", "blocked") from None

    def _open(self) -> None:
        asked_for = load_page(self.page, self._settings)
        loaded = self.page.url
        self.before_chat()
        wanted_url = asked_for if self.page.url == loaded else self.page.url
        block_check = BlockCheck(self.page, self._traffic.refusals, wanted_url)
        selectors = {part: getattr(self, part) for part in Selectors.model_fields}
        selectors |= self._settings.chat.selectors.model_dump(exclude_unset=True)
        frames = selectors.pop("frame") or []
        pinned = {part: selector for part, selector in selectors.items() if selector}
        with self._freeze_guard():
            pins = PinnedSelectors(self.page, pinned, [frames] if isinstance(frames, str) else frames)
            if not self._cache.has_opened:
                pins.check_syntax()
            cache = self._cache.for_a_script() if self._traffic.is_scripted else self._cache
            widget = Widget(self.page, pins, block_check, cache, self._settings.use.action_timeout or ACTION_TIMEOUT)
            self._reader = WidgetReader(widget, self._traffic, self._settings.chat)
            self._when_found()
            self._reader.await_greeting()

    def ask(self, question: str) -> Reply:
        """Send the question and return the reply. A failure is in `Reply.outcome`, not an exception."""
        return self._turn(question, WidgetReader.ask)

    def choose(self, label: str) -> Reply:
        """Click the quick reply with this label, and return the bot's reply to it."""
        return self._turn(label, WidgetReader.choose)

    def upload(self, files: str | Path | Sequence[str | Path], question: str = "") -> Reply:
        """Send one or more files, with the question if there is one, and return the bot's reply."""
        action = upload_of(files, question)
        paths = [Path(file.name) for file in action.files]
        # The file may take as long as a reply, and have a reply of its own.
        more_ms = 2 * self._settings.chat.reply_timeout
        return self._turn(action.prompt, lambda reader, prompt: Upload(reader, prompt, paths, question).play(), more_ms)

    def fill_form(self, values: Mapping[str, str]) -> Reply:
        """Fill in the latest form in the chat by the labels of its fields, send it, and return the bot's reply."""
        return self._turn(VisitorAction("fill", values=values).prompt, partial(fill_form, values=values))

    def wait_for_message(self, seconds: float) -> Reply:
        """Send nothing, and return the next message if it begins within that time."""
        return self._turn(VisitorAction("wait").prompt, partial(wait_for_message, seconds=seconds), seconds * 1000)

    def _turn(self, text: str, action: Callable[[WidgetReader, str], Reply], more_ms: float = 0) -> Reply:
        """Play one turn. Where no reply came, a crash or a refused request may be the better explanation."""
        self._traffic.has_sent, self._traffic.last_exchange = False, NetworkExchange()
        reply, refusals = self._read(text, action, more_ms), self._traffic.refusals
        was_held_up = bool(text.strip()) and not self._traffic.has_sent
        if reply.outcome == "answered":
            refusals.forget()
        elif crash := self._crash(reply.finished_because):
            return reply.model_copy(update={"outcome": "unreadable", "finished_because": crash})
        elif self._traffic.last_exchange.is_scripted:
            return _as_scripted(reply, self._traffic.last_exchange)
        elif reply.outcome == "blocked":
            refusals.blame(is_blocked=True)
        elif reply.outcome != "unfinished" and (refusal := refusals.blame(is_blocked=False, was_held_up=was_held_up)):
            return reply.model_copy(update={"outcome": "blocked", "finished_because": str(refusal)})
        return reply

    def _read(self, text: str, action: Callable[[WidgetReader, str], Reply], more_ms: float) -> Reply:
        if self._reader is None:
            raise RuntimeError("call open() before the first question")
        try:
            with self._freeze_guard(more_ms):
                return with_notice_as_error(action(self._reader, text))
        except NotSentError as error:
            self._traffic.last_exchange.ended_because = str(error)
            return Reply(question=text, outcome="not_sent", finished_because=str(error))
        except BrokenError as error:
            self._traffic.last_exchange.ended_because = cause_of(error.args[0])
            return Reply(question=text, outcome=error.outcome, finished_because=str(error))
        except Error as error:
            return Reply(question=text, outcome="unreadable", finished_because=first_line(error))

    def _crash(self, message: str) -> str | None:
        return crash_of(self.page, has_crashed=self._traffic.has_page_crashed, message=message)

    def _freeze_guard(self, more_ms: float = 0) -> TimeLimit:
        """Limit the time of a step, as Playwright waits for ever on a page whose script is stuck."""
        chat, action_ms = self._settings.chat, self._settings.limit_of(self._settings.use.action_timeout)
        allowed_ms = chat.reply_timeout + PATIENCE * chat.quiet_time + 4 * action_ms + 15_000 + more_ms
        return TimeLimit(allowed_ms / 1000, "the page stopped responding")


def upload_of(files: str | Path | Sequence[str | Path], question: str) -> VisitorAction:
    """Return the action of sending these files. A missing one is the test's fault, and raises BrokenError."""
    paths = [Path(file).absolute() for file in ([files] if isinstance(files, str | Path) else files)]
    if not paths:
        raise BrokenError("upload() got no file; give it a path, or a list of paths")
    if missing := next((path for path in paths if not path.is_file()), None):
        raise BrokenError(f"upload(): there is no file {missing}; correct the path")
    return VisitorAction("upload", question, tuple(UploadFile(str(path), path) for path in paths))


def reader_of(chat: ChatPage) -> WidgetReader | None:
    """Return the opened page's reader. This is a function, so that the page object's public surface stays small."""
    return chat._reader


def with_late_text(chat: object, replies: Sequence[Reply]) -> list[Reply]:
    """Returns the conversation's replies with the text that has come since each was read. A backend's chat has none."""
    if not (isinstance(chat, ChatPage) and chat._reader):
        return list(replies)
    with suppress(BrokenError), chat._freeze_guard():
        chat._reader.catch_up()
    return [chat._reader.with_late_text(reply) for reply in replies]


def share_widget_cache(chat: ChatPage, cache: WidgetCache) -> None:
    """Give the page object the run's cache. It is no argument of the constructor, which a subclass may replace."""
    chat._cache = cache


def tell_when_found(chat: ChatPage, listener: Callable[[], None]) -> None:
    """Have the listener called once the widget is found, when only the wait for its greeting is left."""
    chat._when_found = listener


def _as_scripted(reply: Reply, exchange: NetworkExchange) -> Reply:
    """Make an error of a block or a reload that the test's script has brought about, as the test is to look at it."""
    if reply.outcome == "blocked" or (exchange.scripted_failure and exchange.was_cut_by_a_reload):
        reason = exchange.scripted_failure or exchange.ended_because
        return reply.model_copy(update={"outcome": "error", "finished_because": reason})
    return reply
