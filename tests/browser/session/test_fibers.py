"""These lean on how Playwright's sync API is built. If they fail after an upgrade, mend fibers.py first."""

import threading
import time

import pytest

from chatproof.browser.session.fibers import Fiber, TimeLimit, in_thread, wait
from chatproof.errors import BrokenError

FOR_EVER = "() => new Promise(() => {})"


def test_fibers_wait_side_by_side(playwright, page):
    """The first can end only once the second has run."""
    seen = []
    first = Fiber(lambda: seen.append(page.evaluate("() => new Promise(done => window.release = done)")))
    second = Fiber(lambda: page.wait_for_function("() => window.release && [release('released')]"))

    with TimeLimit(60, "the fibers ran one after the other"):
        wait(playwright, first.done)
        wait(playwright, second.done)

    assert seen == ["released"]


def test_a_cancelled_fiber_cleans_up_with_playwright(playwright, page):
    seen = []

    def work():
        try:
            page.evaluate("() => new Promise(() => window.started = true)")
        finally:
            seen.append(page.evaluate("'cleaned up'"))

    fiber = Fiber(work)
    page.wait_for_function("() => window.started")
    fiber.cancel()
    wait(playwright, fiber.done)

    assert seen == ["cleaned up"]


def test_fibers_go_on_while_a_thread_works(playwright, page):
    ran = threading.Event()
    Fiber(lambda: page.evaluate("true") and ran.set())

    assert in_thread(playwright, lambda: ran.wait(60))
    with pytest.raises(ZeroDivisionError):
        in_thread(playwright, lambda: 1 / 0)


def test_a_time_limit_interrupts_a_call_and_leaves_playwright_usable(page):
    with pytest.raises(BrokenError, match="too long"), TimeLimit(0.1, "too long"):
        page.evaluate(FOR_EVER)

    assert page.evaluate("1 + 1") == 2


def test_paused_time_is_not_counted(page):
    with TimeLimit(2, "too long") as limit, limit.paused():
        page.wait_for_timeout(2100)
    with pytest.raises(BrokenError), TimeLimit(0.05, "too long"):
        time.sleep(0.1)
