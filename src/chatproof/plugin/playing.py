"""What the fixtures of every channel do alike."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import pytest
from playwright.sync_api import Playwright

from chatproof.browser.session.fibers import sleep
from chatproof.channel import Channel
from chatproof.errors import BrokenError
from chatproof.loading.config import Suite
from chatproof.plugin.state import STATE, Record, State, record_of
from chatproof.runner.backend_checks import BackendChecks, TurnObserver
from chatproof.runner.conventions import new_marker
from chatproof.runner.dialogue import Player
from chatproof.runner.pacing import Allowance, Pacer
from chatproof.runner.runner import Runner
from chatproof.tracing.diagnosis.causes import diagnose


@contextmanager
def running(
    playwright: Playwright, channel: Channel, suite: Suite, state: State, config: pytest.Config
) -> Iterator[Runner]:
    settings = suite.settings
    allowance = Allowance.of(settings.chat, [one.address for one in state.suites], state.shard)
    pacer = Pacer(allowance, state.ledger, partial(sleep, playwright))
    is_watched = config.option.headed or settings.use.headless is False or settings.use.video != "off"
    backstage = BackendChecks(suite, state.spans, partial(diagnose, chat=settings.chat), state.prohibitions)
    runner = state.runner = Runner(
        Player(playwright, channel, state.grader, pacer, backstage, settings.timeout, is_watched),
        state.ledger,
        workers=state.at_once or settings.workers,
        retries=settings.retries,
        max_failures=config.option.maxfail or 0,
        on_start=suite.secrets.keep_until_reported,
    )
    yield runner
    state.unclaimed |= runner.unclaimed()
    runner.stop()


def ready_to_chat(request: pytest.FixtureRequest, runner: Runner) -> tuple[Record, TurnObserver]:
    """Returns once a test written by hand may open its conversation."""
    record = record_of(request.node)
    if record.probe:
        raise BrokenError("a probe has a conversation of its own; take `probe` or `chat` in a test, not both")
    record.runner = runner
    if reason := runner.pulse.gave_up_because:
        raise BrokenError(reason)
    record.is_in_a_trial = request.config.stash[STATE].is_in_a_trial
    if not record.is_in_a_trial:  # a broken reply is made from one that had the first token
        record.marker = new_marker()
    backstage = BackendChecks(runner.player.backstage.suite) if record.is_in_a_trial else runner.player.backstage
    record.witness = TurnObserver(backstage, record.marker, has_an_effect=record.has_an_effect)
    request.addfinalizer(record.witness.close)
    runner.player.pacer.await_calm()
    return record, record.witness
