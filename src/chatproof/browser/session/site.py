"""Conversations with the site under test, each in a browser context of its own."""

import hashlib
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from operator import call
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from playwright.sync_api import Browser, BrowserContext, Error, Page, StorageState

from chatproof.browser.blocked.rate_limit import has_fresh_429, retry_after_s
from chatproof.browser.chat_page import ChatPage, reader_of, share_widget_cache, tell_when_found
from chatproof.browser.finding.widget_cache import WidgetCache
from chatproof.browser.session.context_setup import with_test_mark
from chatproof.browser.session.crashes import is_gone, on_each_start
from chatproof.browser.session.credentials import CredentialWatch, collect_credentials
from chatproof.browser.session.interception import Interception
from chatproof.browser.session.playwright_internals import untraced
from chatproof.browser.session.propagation import Propagation
from chatproof.browser.session.screenshots import masked_screenshot
from chatproof.browser.traffic.listener import Traffic
from chatproof.errors import BrokenError, describe_crash, first_line
from chatproof.model.result import Attachment
from chatproof.model.settings import Settings
from chatproof.model.use import Use
from chatproof.redaction.secrets import Secrets
from chatproof.system.writing import replacing

_SCREENSHOT_MS = 5000
_RECORDING_OPTIONS = ("record_video_", "record_har_")


@dataclass(frozen=True)
class EvidenceFolder:
    """Where screenshots, traces and videos are kept. `scrubbed` returns a trace without secrets, if it can."""

    folder: Path
    scrubbed: Callable[[bytes, Secrets], bytes | None]


@dataclass(frozen=True)
class BrowserConversation:
    """The browser's side of channel.Conversation."""

    chat: ChatPage
    propagator: Propagation
    use: Use
    evidence: EvidenceFolder | None
    secrets: Secrets
    network_warnings: list[str]

    def is_lost(self) -> bool:
        return self.chat.page.is_closed() or Traffic.on(self.chat.page).has_page_crashed

    def when_idle(self, listener: Callable[[], None]) -> None:
        tell_when_found(self.chat, listener)

    def warnings(self) -> list[str]:
        of_reader = reader.warnings() if (reader := reader_of(self.chat)) else []
        return [*of_reader, *self.network_warnings]

    def retry_after_s(self) -> float | None:
        return retry_after_s(self.chat.page)

    def may_be_turned_away(self) -> bool:
        return has_fresh_429(self.chat.page)

    def finish(self, *, passed: bool) -> list[Attachment]:
        if not self.evidence:
            return []
        page, folder = self.chat.page, self.evidence.folder
        files: dict[Literal["screenshot", "trace", "video"], Path] = {
            "screenshot": folder / "screenshot.png",
            "trace": folder / "trace.zip",
            "video": folder / "video.webm",
        }
        kept = {kind for kind in files if (mode := getattr(self.use, kind)) == "on" or (mode != "off" and not passed)}
        # Each may fail on a crashed page, and the verdict stands without it.
        if "screenshot" in kept and (reader := reader_of(self.chat)):
            reader.outline()
        with suppress(Error):
            screen = collect_credentials(page.context, self.secrets).get(page)
            if "screenshot" in kept:
                shoot = partial(page.screenshot, timeout=_SCREENSHOT_MS, caret="initial")
                take = shoot if "trace" in kept else partial(untraced, shoot)
                _write(files["screenshot"], masked_screenshot(page, take, self.secrets, screen, is_at_rest=passed))
        if "trace" in kept:
            # The raw trace stays out of the output folder, which CI uploads even after a kill.
            with suppress(Error), TemporaryDirectory(prefix="chatproof-") as private:
                page.context.tracing.stop(path=(raw := Path(private, "trace.zip")))
                if raw.is_file() and (trace := self.evidence.scrubbed(raw.read_bytes(), self.secrets)):
                    _write(files["trace"], trace)
        if "video" in kept and page.video:
            with suppress(Error):
                page.context.close()
                page.video.save_as(files["video"])
        return [Attachment(kind=kind, path=str(path)) for kind, path in files.items() if path.is_file()]


class Site:
    """The site under test. It logs in when it is made, unless `once` has. Without `evidence`, it records nothing."""

    def __init__(
        self,
        browser: Browser,
        context_options: Mapping[str, Any],
        page_class: type[ChatPage],
        settings: Settings,
        secrets: Secrets,
        evidence: EvidenceFolder | None = None,
        once: Callable[[Callable[[], StorageState]], StorageState] = call,
    ) -> None:
        if not (isinstance(page_class, type) and issubclass(page_class, ChatPage)):
            raise BrokenError("chat_page_class in conftest.py must return a subclass of chatproof.ChatPage")
        self.page_class = page_class
        self.settings = settings
        self.cache = WidgetCache()
        self.secrets = secrets
        self.on_context: Callable[[BrowserContext], None] = lambda _: None
        """This is called for each new context, but not for that of the log-in."""
        self._browser = browser
        self._context_options = context_options
        self._evidence = evidence
        self._interception = Interception(settings)
        on_each_start(browser, self._interception.start)
        self._logged_in: StorageState | None = None
        if page_class.log_in is not ChatPage.log_in:
            self._logged_in = once(self._log_in)

    def prepare(self, context: BrowserContext, *, is_log_in: bool = False) -> BrowserContext:
        """Give a new context the timeouts, the blocked hosts and the log-in, and watch it for secrets."""
        CredentialWatch(context, self.secrets, is_log_in=is_log_in)
        self._interception.cover(context)
        context.set_default_timeout(self.settings.limit_of(self.settings.use.action_timeout))
        context.set_default_navigation_timeout(self.settings.limit_of(self.settings.use.navigation_timeout))
        if self._logged_in:
            context.set_storage_state(self._logged_in)
        if not is_log_in:
            self.on_context(context)
        return context

    @contextmanager
    def conversation(self, name: str) -> Iterator[BrowserConversation]:
        evidence = self._evidence and replace(self._evidence, folder=self._evidence.folder / _folder_name(name))
        is_traced = evidence and self.settings.use.trace != "off"
        with self._new_page(self._context_options, trace_title=name if is_traced else None) as page:
            with _opening():
                chat = self.page_class(page, self.settings)
            share_widget_cache(chat, self.cache)
            warnings = self._interception.warnings_of(chat.page)
            propagation = Propagation(chat.page, self.settings)
            yield BrowserConversation(chat, propagation, self.settings.use, evidence, self.secrets, warnings)

    def log_in_page(self) -> AbstractContextManager[Page]:
        """Open a blank page of which nothing is recorded."""
        return self._new_page(self._unrecorded_options(), is_log_in=True)

    def unrecorded_context(self, **options: Any) -> AbstractContextManager[BrowserContext]:
        """Open a context that is logged in, and of which nothing is recorded. `options` override the suite's."""
        return self._new_context(self._unrecorded_options() | options)

    def _unrecorded_options(self) -> dict[str, Any]:
        return {key: value for key, value in self._context_options.items() if not key.startswith(_RECORDING_OPTIONS)}

    def _log_in(self) -> StorageState:
        try:
            with self.log_in_page() as page:
                self.page_class(page, self.settings).log_in()
                return page.context.storage_state(indexed_db=True)
        except Exception as error:
            reason = f"{self.page_class.__name__}.log_in() failed: {describe_crash(error)}"
            raise BrokenError(reason, "blocked") from None

    @contextmanager
    def _new_page(
        self, options: Mapping[str, Any], *, is_log_in: bool = False, trace_title: str | None = None
    ) -> Iterator[Page]:
        with self._new_context(options, is_log_in=is_log_in) as context:
            with _opening():
                if trace_title is not None:
                    # Snapshots show every step; a film strip as well would cost more CPU than the test.
                    context.tracing.start(title=trace_title, snapshots=True)
                page = context.new_page()
            yield page

    @contextmanager
    def _new_context(self, options: Mapping[str, Any], *, is_log_in: bool = False) -> Iterator[BrowserContext]:
        with _opening():
            context = self._browser.new_context(**with_test_mark(self._browser, options))
        try:
            with _opening():
                self.prepare(context, is_log_in=is_log_in)
            yield context
        finally:
            with suppress(Error):
                context.close()


def open_chat(chat: ChatPage) -> None:
    """Open the chat, and turn a crash in a hook or in the browser into a reason of one line."""
    try:
        chat.open()
    except BrokenError:
        raise
    except Exception as error:
        raise BrokenError(describe_crash(error)) from None


@contextmanager
def _opening() -> Iterator[None]:
    """Explain the errors with which a context or a page may fail to open."""
    try:
        yield
    except Error as error:
        if is_gone(error):
            raise BrokenError("the browser crashed or was closed while the conversation was being opened") from None
        cause = re.sub(r"^\w+\.\w+: ", "", first_line(error))
        if "storage state" in cause:
            detail = " ".join(error.message.partition("storage state:")[2].split())[:200]
            raise BrokenError(f"the browser refused use.storageState ({detail}); run `chatproof login` again") from None
        if "ffmpeg" in error.message:
            raise BrokenError("video needs ffmpeg; run `playwright install ffmpeg`, or turn use.video off") from None
        raise BrokenError(f"the browser could not open a page ({cause}); check `use` in the configuration") from None


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.write_bytes(content)


def _folder_name(name: str) -> str:
    readable = re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-")[-80:]
    return f"{readable}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"
