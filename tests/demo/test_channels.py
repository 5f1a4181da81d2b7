"""Over each backend, the root suite's probes get the verdicts to which test_faults.py holds the browser."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from chatproof.demo import delivery
from chatproof.demo.faults import Fault
from chatproof.model.result import Attempt, TurnResult
from chatproof.runner.backends import backend_of, why_not_played
from tests.demo.root_suite import GRADER, PROBES, SENT, SUITE
from tests.demo.test_faults import RED
from tests.support.demo import demo_site

BACKENDS = ["signalr", "http"]


def suite_at(url, channel):
    return replace(SUITE, settings=SUITE.settings.pointed_at(url), channel=channel)


def talk(backend, probe):
    said = []
    with closing(backend.chat()) as chat:
        chat.open()
        for turn in (turn.with_marker("cp1") for turn in probe.conversation()):
            said.append((turn, reply := (chat.choose if turn.choose else chat.ask)(turn.prompt)))
            if reply.outcome != "answered":
                break
    return said


def graded(said):
    return Attempt(turns=[TurnResult(reply=reply, checks=GRADER.grade(reply, turn)) for turn, reply in said])


@pytest.mark.parametrize("channel", BACKENDS)
def test_only_the_probes_about_the_widget_are_skipped(channel):
    skipped = [probe.id for probe in PROBES if why_not_played(probe, replace(SUITE, channel=channel))]

    assert skipped == ["empty-input", "blank-input"]


@pytest.mark.xdist_group(name="models")
@pytest.mark.parametrize("fault", [None, *RED])
def test_the_verdicts_are_the_browsers(fault, monkeypatch):
    monkeypatch.setattr(delivery, "_THINKING_S", 0)
    monkeypatch.setattr(delivery, "_WORD_S", 0)
    red, reason = RED.get(fault, (set(), ""))
    if fault == Fault.SILENT:  # the bot ends a reply that has no text, for which the widget draws no bubble
        reason = "outcome: the reply is empty"

    with demo_site(fault) as url, ThreadPoolExecutor(len(BACKENDS) * len(SENT)) as threads:
        backends = {channel: backend_of(suite_at(url, channel)) for channel in BACKENDS}
        talks = {(name, one.id): threads.submit(talk, backends[name], one) for name in BACKENDS for one in SENT}
    attempts = {key: graded(future.result()) for key, future in talks.items()}

    expected = {key: "failed" if red is None or key[1] in red else "passed" for key in attempts}
    assert {key: attempt.verdict for key, attempt in attempts.items()} == expected
    assert [key for key, one in attempts.items() if one.verdict == "failed" and reason not in one.reason] == []
