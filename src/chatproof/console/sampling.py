"""Play probes many times outside pytest, at the pace and within the cap that a run keeps to."""

import math
import os
from collections.abc import Generator, Sequence
from contextlib import ExitStack
from functools import partial

from playwright.sync_api import Playwright, sync_playwright

from chatproof.browser.chat_page import ChatPage
from chatproof.browser.session.fibers import interruptible, sleep
from chatproof.channel import Channel
from chatproof.console.conversation import browsing
from chatproof.errors import BrokenError
from chatproof.loading.config import Suite
from chatproof.model.result import Attempt
from chatproof.probe import Probe
from chatproof.redaction.configuration import note_environment
from chatproof.runner.backend_checks import BackendChecks
from chatproof.runner.dialogue import Player
from chatproof.runner.pacing import Allowance, Pacer
from chatproof.runner.runner import Runner
from chatproof.runner.shared_state import SharedState
from chatproof.tracing.spans.waiting import serving_with_spans
from chatproof.validators.grader import Grader


def sample(
    suite: Suite,
    page_class: type[ChatPage],
    grader: Grader,
    probes: Sequence[Probe],
    repeat: int,
    workers: int | None,
    longest_pause_s: float = math.inf,
) -> Generator[tuple[Probe, Attempt], None, None]:
    """Yield `repeat` samples of each probe, each from a new conversation. Nothing is recorded or redacted."""
    settings, shared = suite.settings, SharedState()
    named = {f"{probe.id} sample {number}": probe for probe in probes for number in range(1, repeat + 1)}
    note_environment(suite.secrets, os.environ)
    with serving_with_spans(suite) as spans, sync_playwright() as playwright, interruptible(), ExitStack() as stack:
        if suite.channel == "browser":
            channel: Channel = stack.enter_context(browsing(playwright, suite, page_class))
        else:
            from chatproof.runner.backend_channel import BackendChannel  # a browser does without its libraries

            channel = BackendChannel(playwright, suite)
        pacer = Pacer(allowance(suite), shared, partial(_pause, playwright, longest_pause_s))
        is_watched = settings.use.headless is False
        runner = Runner(
            Player(playwright, channel, grader, pacer, BackendChecks(suite, spans), settings.timeout, is_watched),
            shared,
            workers=workers or settings.workers,
            retries=settings.retries,
            max_failures=0,
            on_start=suite.secrets.keep_until_reported,
        )
        try:
            runner.queue({name: probe.model_copy(update={"repeat": 1}) for name, probe in named.items()})
            for name, probe in named.items():
                yield probe, runner.result(name)[-1]
        finally:
            runner.stop()


def allowance(suite: Suite) -> Allowance:
    """Return the suite's limits on how many messages are sent, and how fast."""
    return Allowance.of(suite.settings.chat, [suite.address], None)


def _pause(playwright: Playwright, longest_s: float, seconds: float) -> None:
    if seconds > longest_s:
        raise BrokenError(f"the site asks for a pause of {seconds:.0f} s")
    sleep(playwright, seconds)
