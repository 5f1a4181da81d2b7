"""A suite's backend, and what cannot be asked of it."""

from typing import TYPE_CHECKING

from chatproof.loading.config import Suite
from chatproof.model.result import SkipReason
from chatproof.probe import Expectation, Probe
from chatproof.validators.checks.buttons import Buttons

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
    if suite.channel == "browser":
        return None
    if expectation.expect == "not_sent":
        return SkipReason.of("needs_widget", "it expects input to be held back")
    return _why_no_buttons("it checks the buttons", suite) if Buttons(expectation).is_set else None


def why_not_chosen(suite: Suite) -> str | None:
    return _why_no_buttons("it chooses a quick reply", suite)


def _why_no_buttons(need: str, suite: Suite) -> str | None:
    if getattr(suite.settings.chat, suite.channel).buttons:
        return None
    return SkipReason.of("needs_widget", f"{need}; set chat.{suite.channel}.buttons to play it")
