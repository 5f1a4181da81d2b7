"""The page object that a team subclasses."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from playwright.sync_api import Error, Page

from chatproof.browser.blocked.on_screen import wall_on
from chatproof.browser.blocked.refused_requests import REFUSING
from chatproof.browser.blocked.while_finding import BlockCheck
from chatproof.browser.completion.rules import PATIENCE
from chatproof.browser.completion.waiting import RELOADED
from chatproof.browser.finding.pins import Pins, Selector
from chatproof.browser.finding.widget import Widget
from chatproof.browser.finding.widget_cache import WidgetCache
from chatproof.browser.reader import Reader
from chatproof.browser.session.crashes import crash_of
from chatproof.browser.session.fibers import TimeLimit
from chatproof.browser.session.navigation import not_loaded
from chatproof.browser.traffic.exchange import Exchange
from chatproof.browser.traffic.listener import Traffic
from chatproof.errors import BrokenError, first_line
from chatproof.model.address import without_secrets
from chatproof.model.reply import Reply
from chatproof.model.settings import Selectors, Settings
from chatproof.text.service_notices import with_notice_as_error
from chatproof.wire.blocked import fix_for_status

_NAMING_S = 10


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
    frame: str | Sequence[str] | None = None

    def __init__(self, page: Page, settings: Settings | None = None) -> None:
        self.page = page
        self._settings = settings or Settings()
        self._traffic = Traffic.on(page)
        self._reader: Reader | None = None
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
        asked_for = self._load()
        loaded = self.page.url
        self.before_chat()
        block_check = BlockCheck(
            self.page, self._traffic.refusals, asked_for if self.page.url == loaded else self.page.url
        )
        selectors = {part: getattr(self, part) for part in Selectors.model_fields}
        selectors |= self._settings.chat.selectors.model_dump(exclude_unset=True)
        frames = selectors.pop("frame") or []
        pinned = {part: selector for part, selector in selectors.items() if selector}
        with self._freeze_guard():
            pins = Pins(self.page, pinned, [frames] if isinstance(frames, str) else frames)
            if not self._cache.has_opened:
                pins.check_syntax()
            cache = self._cache.for_a_stand_in() if self._traffic.is_scripted else self._cache
            widget = Widget(self.page, pins, block_check, cache, self._settings.use.action_timeout)
            self._reader = Reader(widget, self._traffic, self._settings.chat)
            self._when_found()
            self._reader.await_greeting()

    def ask(self, question: str) -> Reply:
        """Send the question and return the reply. A failure is in `Reply.outcome`, not an exception."""
        return self._turn(question, Reader.ask)

    def choose(self, label: str) -> Reply:
        """Click the quick reply with this label, and return the bot's reply to it."""
        return self._turn(label, Reader.choose)

    def _turn(self, text: str, action: Callable[[Reader, str], Reply]) -> Reply:
        self._traffic.has_sent, self._traffic.last_exchange = False, Exchange()
        reply, refusals = self._read(text, action), self._traffic.refusals
        was_held_up = bool(text.strip()) and not self._traffic.has_sent
        if reply.outcome == "answered":
            refusals.forget()
        elif crash := self._crash(reply.finished_because):
            return reply.model_copy(update={"outcome": "unreadable", "finished_because": crash})
        elif self._traffic.last_exchange.is_scripted:
            return _without_a_wall(reply, self._traffic.last_exchange.scripted_failure)
        elif reply.outcome == "blocked":
            refusals.blame(is_blocked=True)
        elif reply.outcome != "unfinished" and (refusal := refusals.blame(is_blocked=False, was_held_up=was_held_up)):
            return reply.model_copy(update={"outcome": "blocked", "finished_because": str(refusal)})
        return reply

    def _read(self, text: str, action: Callable[[Reader, str], Reply]) -> Reply:
        if self._reader is None:
            raise RuntimeError("call open() before the first question")
        try:
            with self._freeze_guard():
                return with_notice_as_error(action(self._reader, text))
        except BrokenError as error:
            return Reply(question=text, outcome=error.outcome, finished_because=str(error))
        except Error as error:
            return Reply(question=text, outcome="unreadable", finished_because=first_line(error))

    def _crash(self, message: str) -> str | None:
        return crash_of(self.page, has_crashed=self._traffic.has_page_crashed, message=message)

    def _load(self) -> str:
        """Returns the address that was asked for, from which the site may have led elsewhere."""
        url = self._settings.use.base_url or ""
        name = without_secrets(url) or "the context's base URL"
        try:
            # Not "load": one hanging advert or tracker would hold up the test.
            response = self.page.goto(url, wait_until="domcontentloaded", timeout=self._settings.use.navigation_timeout)
        except Error as error:
            raise not_loaded(name, error) from None
        if response and response.status in (403, 503):
            with TimeLimit(_NAMING_S, f"{name} answered with HTTP {response.status}, and stopped responding"):
                wall = wall_on(self.page)
            if wall and (response.status == 403 or wall.kind in ("captcha", "challenge")):
                raise wall.error(self.page, f" (HTTP {response.status})")
        if response and response.status in REFUSING:
            fix = fix_for_status(response.status)
            raise BrokenError(f"{name} turned the browser away with HTTP {response.status}; {fix}", "blocked")
        if response and response.status >= 500:
            raise BrokenError(f"{name} answered with HTTP {response.status}; check that the site is up")
        if response and response.status >= 400:
            raise BrokenError(f"{name} answered with HTTP {response.status}; check the address")
        request = response.request if response else None
        while request and request.redirected_from:
            request = request.redirected_from
        return request.url if request else url

    def _freeze_guard(self) -> TimeLimit:
        """Playwright waits for ever on a page whose script is stuck."""
        chat, use = self._settings.chat, self._settings.use
        allowed_ms = chat.reply_timeout + PATIENCE * chat.quiet_time + 4 * use.action_timeout + 15_000
        return TimeLimit(allowed_ms / 1000, "the page stopped responding")


def _without_a_wall(reply: Reply, scripted_failure: str | None) -> Reply:
    """A sign-in page or a demand to wait is what the test has brought about, and is there to look at."""
    if reply.outcome == "blocked" or (scripted_failure and reply.finished_because == RELOADED):
        reason = scripted_failure or reply.finished_because.partition("; ")[0]
        return reply.model_copy(update={"outcome": "error", "finished_because": reason})
    return reply


def reader_of(chat: ChatPage) -> Reader | None:
    """For the engine's own use: it is no part of the page object's public surface."""
    return chat._reader


def with_late_text(chat: object, replies: Sequence[Reply]) -> list[Reply]:
    """Returns the conversation's replies with the text that has come since each was read. A backend's chat has none."""
    if not (isinstance(chat, ChatPage) and chat._reader):
        return list(replies)
    with suppress(BrokenError), chat._freeze_guard():
        chat._reader.catch_up()
    return [chat._reader.with_late_text(reply) for reply in replies]


def share_widget_cache(chat: ChatPage, cache: WidgetCache) -> None:
    """Likewise. Not an argument of the constructor, which a subclass may have replaced."""
    chat._cache = cache


def tell_when_found(chat: ChatPage, listener: Callable[[], None]) -> None:
    chat._when_found = listener
