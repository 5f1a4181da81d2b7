"""Run synchronous Playwright code many at a time, in one thread.

Playwright's sync API runs an asyncio loop in a greenlet, and switches to it whenever a call waits. A greenlet
that is started from that loop gets the same treatment. Here it is called a fiber, and each conversation
runs in one. Only this module relies on that design, and test_fibers.py fails if an upgrade changes it.
"""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from greenlet import getcurrent, greenlet
from playwright.sync_api import BrowserContext, Page, Playwright

from chatproof.browser.session.playwright_internals import run_loop_until
from chatproof.errors import BrokenError
from chatproof.system.background import in_background
from chatproof.system.signals import on_termination

T = TypeVar("T")
# One interruption often comes as several signals, and the later ones must not cut the cleaning up short.
_CLEANING_UP_S = 5


class Cancelled(BaseException):
    """Stops a fiber. It is no Exception, so that a hook's `except Exception` cannot swallow it."""


class Fiber:
    """A function that runs whenever the other code of this thread waits for Playwright."""

    def __init__(self, function: Callable[[], None]) -> None:
        self._loop = asyncio.get_running_loop()
        self._function = function
        self._greenlet: greenlet | None = None
        self._is_cancelled = False
        self.done: asyncio.Future[None] = self._loop.create_future()
        self._loop.call_soon(self._start)

    def cancel(self) -> None:
        self._is_cancelled = True
        self._loop.call_soon(lambda: self._greenlet and self._greenlet.throw(Cancelled))

    def _start(self) -> None:
        self._greenlet = greenlet(self._run)
        self._greenlet.switch()

    def _run(self) -> None:
        try:
            if not self._is_cancelled:
                self._function()
        except Cancelled:
            pass
        finally:
            self.done.set_result(None)


def wait(playwright: Playwright | BrowserContext | Page, future: "asyncio.Future[T]") -> T:
    """Wait for the future while the fibers go on."""
    return run_loop_until(playwright, asyncio.shield(future))


def sleep(playwright: Playwright | BrowserContext | Page, seconds: float) -> None:
    """Sleep while the fibers go on."""
    loop = asyncio.get_running_loop()
    done: asyncio.Future[None] = loop.create_future()
    loop.call_later(seconds, done.set_result, None)
    wait(playwright, done)


def in_thread(playwright: Playwright, function: Callable[[], T]) -> T:
    """Run slow code that does not touch the browser, without holding up the fibers."""
    loop = asyncio.get_running_loop()
    done: asyncio.Future[None] = loop.create_future()

    def tell(_: object) -> None:
        with suppress(RuntimeError):  # the run was stopped, and the loop is closed
            loop.call_soon_threadsafe(done.set_result, None)

    outcome = in_background(function)
    outcome.add_done_callback(tell)
    wait(playwright, done)
    return outcome.result()


@contextmanager
def interruptible() -> Iterator[None]:
    """Raise Ctrl-C and SIGTERM in this greenlet. Raised inside the loop, they would leave nothing to clean up with."""
    main, deaf_until = getcurrent(), 0.0

    def interrupt(*_: object) -> None:
        nonlocal deaf_until
        if time.monotonic() < deaf_until:
            return
        deaf_until = time.monotonic() + _CLEANING_UP_S
        if getcurrent() is not main:
            with suppress(RuntimeError):  # no loop is running
                asyncio.get_running_loop().call_soon_threadsafe(main.throw, KeyboardInterrupt())
                return
        raise KeyboardInterrupt

    with on_termination(interrupt, and_ctrl_c=True):
        yield


class TimeLimit:
    """Interrupts the block, in whichever Playwright call it waits, with an error. 0 seconds is no limit."""

    def __init__(self, seconds: float, reason: str, error: type[Exception] = BrokenError) -> None:
        self._left = seconds or float("inf")
        self._error = error(reason)
        self._signal = Cancelled()
        self._timer: asyncio.TimerHandle | None = None

    def __enter__(self) -> "TimeLimit":
        self._resumed_at = time.monotonic()
        with suppress(RuntimeError):  # no loop: a test that has not started Playwright
            if self._left != float("inf"):
                self._timer = asyncio.get_running_loop().call_later(self._left, getcurrent().throw, self._signal)
        return self

    def __exit__(self, kind: Any, error: BaseException | None, traceback: Any) -> None:
        self._stop()
        if error is self._signal or (error is None and self._left < 0):
            raise self._error from None

    @contextmanager
    def paused(self) -> Iterator[None]:
        self._stop()
        try:
            yield
        finally:
            self.__enter__()

    def _stop(self) -> None:
        self._left -= time.monotonic() - self._resumed_at
        if self._timer:
            self._timer.cancel()
