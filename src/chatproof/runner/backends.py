"""A suite's backend, and what cannot be asked of it."""

from typing import TYPE_CHECKING

from chatproof.loading.config import Suite
from chatproof.model.result import SkipReason
from chatproof.probe import Expectation, Probe

if TYPE_CHECKING:
    from chatproof.backend.backend import Backend

WIDGET_TAG = "widget"


def backend_of(suite: Suite) -> "Backend":
    from chatproof.backend.backend import Backend  # a browser's run does without its libraries

    if suite.channel == "browser":
        raise ValueError("the browser is no backend")
    return Backend(suite.channel, suite.settings, suite.storage_state, suite.secrets)


def why_not_played(probe: Probe, suite: Suite) -> str | None:
    """Why the probe is skipped on the suite's channel, if it is."""
    if suite.channel == "browser":
        return None
    if WIDGET_TAG in probe.tags:
        return SkipReason.of("needs_widget", f"it is tagged {WIDGET_TAG}")
    turns = probe.conversation()
    reasons = [why_not_expected(turn, suite) for turn in turns]
    reasons += [why_not_chosen(suite) for turn in turns if turn.choose]
    reasons += [
        SkipReason.of("needs_widget", f"it has the key {key}")
        for turn in turns
        for key in ("upload", "fill", "wait_s")
        if getattr(turn, key)
    ]
    return next(filter(None, reasons), None)


def why_not_expected(expectation: Expectation, suite: Suite) -> str | None:
    needs_the_widget = suite.channel != "browser" and expectation.expect == "not_sent"
    return SkipReason.of("needs_widget", "it expects input to be held back") if needs_the_widget else None


def why_not_chosen(suite: Suite) -> str | None:
    if getattr(suite.settings.chat, suite.channel).buttons:
        return None
    return SkipReason.of("needs_widget", f"it chooses a quick reply; set chat.{suite.channel}.buttons to play it")
