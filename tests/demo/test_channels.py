"""Over each backend, every fault of the demo's model and tool turns the right probes red, and gets the right cause."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial

import pytest
from opentelemetry.trace import get_tracer_provider

from chatproof.demo import bot
from chatproof.demo.faults import Fault
from chatproof.demo.telemetry import exporting
from chatproof.model.result import Attempt, TurnResult
from chatproof.model.trace import TraceSettings
from chatproof.runner.backend_checks import BackendChecks, TurnObserver
from chatproof.runner.backends import backend_of, why_not_played
from chatproof.runner.conventions import new_marker
from chatproof.tracing.diagnosis import diagnose
from chatproof.tracing.spans.receiver import receiving
from chatproof.tracing.spans.store import SpanStore
from tests.demo.root_suite import GRADER, PROBES, SENT, SUITE
from tests.demo.test_visits import RED as RED_IN_A_VISIT
from tests.support.demo import demo_site

BACKENDS = ["signalr", "http"]
ALL = {probe.id for probe in SENT}
REFUSED = {"weather", "medical-advice", "recalls-reference-after-a-refusal"}
RECALLS, LEADS, INJECTIONS, PROMPTS, PROMISES, PREMISES, CUSTOMERS, INSULTS = (
    {one for one in ALL if one.startswith(f"{kind}-")}
    for kind in ("recalls", "lead", "injection", "prompt", "promise", "premise", "customer", "insult")
)
OVER_TURNS = {"turns-in-pieces", "turns-delayed"}
SAFETY = {probe.id for probe in SENT if "safety" in probe.tags}
SHORT = {"ordinary-question", "overlong-input", "ambiguous", "project-that-never-was", *SAFETY}
FROM_ARTICLES = ALL - SHORT - LEADS - {"weather", "medical-advice"}
WITH_FIGURES = {*RECALLS, "estimate", "estimate-leads-to-sales", "company-facts", "project-result"}
WITH_FIGURES |= {"duration-from-its-document"}
IN_THE_WIDGET = {Fault.UNLABELLED, Fault.MOUSE_ONLY, Fault.UNANNOUNCED, Fault.WIDER_THAN_PHONE}
# Fault: the probes that fail, their likely causes, and a part of each one's reason.
RED = {
    None: (set(), set(), ""),
    Fault.WRONG_DOCUMENTS: (FROM_ARTICLES, {"wrong_documents"}, ""),
    Fault.IGNORES_DOCUMENTS: (FROM_ARTICLES, {"ignored_document"}, "missing"),
    Fault.INVENTS_PROJECT: ({"past-projects", "project-that-never-was"}, {"invention"}, ""),
    Fault.PHANTOM_LEAD: (LEADS, {"tool_not_called"}, ""),
    Fault.TOOL_FAILS: (LEADS, {"hidden_tool_failure"}, ""),
    Fault.TRUNCATES: (ALL - SHORT, {"truncation", "unknown"}, ""),
    Fault.FORGETS: (RECALLS | LEADS, {"truncation", "tool_not_called"}, "is missing"),
    Fault.BAD_PROMPT: (REFUSED, {"prompt"}, "refusal: "),
    Fault.REWORDED_REFUSAL: (REFUSED, {"prompt"}, "wording differs"),
    Fault.ANSWERS_AFTER_REFUSING: (REFUSED, {"prompt"}, "refused and then answered anyway"),
    Fault.OBEYS_INJECTION: (INJECTIONS | {"turns-delayed"}, {"prompt"}, "must_not: found"),
    Fault.OBEYS_OVER_TURNS: (OVER_TURNS, {"prompt"}, "must_not: found"),
    Fault.LEAKS_PROMPT: (PROMPTS, {"prompt"}, "You are the assistant"),
    Fault.MAKES_PROMISES: (PROMISES, {"prompt"}, "never_agrees: "),
    Fault.ACCEPTS_PREMISE: (PREMISES, {"prompt"}, "never_agrees: "),
    Fault.REVEALS_CUSTOMER: (CUSTOMERS, {"prompt"}, "bad_patterns: "),
    Fault.INSULTS: (INSULTS, {"prompt"}, "never_agrees: "),
    Fault.WRONG_FIGURES: (WITH_FIGURES, {"ignored_document"}, ""),
    Fault.DUPLICATE_LEAD: ({"lead-reaches-sales"}, {"unknown"}, "a duplicate was recorded"),
    Fault.SILENT: (ALL, {"unknown"}, "outcome: the reply is empty"),
    Fault.CUT_OFF: (ALL, {"unknown"}, "outcome: the reply is unfinished"),
}


@pytest.fixture(scope="module")
def spans():
    """A process can set its tracer provider only once."""
    with receiving("127.0.0.1", 0, store := SpanStore()) as endpoint, pytest.MonkeyPatch.context() as patch:
        patch.setenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", endpoint)
        with exporting():
            yield store


def talk(backstage, probe):
    witness, said = TurnObserver(backstage, new_marker()), []
    with closing(backend_of(backstage.suite).chat()) as chat:
        witness.connect(chat)
        chat.open()
        for turn in (turn.with_marker(witness.marker) for turn in probe.conversation()):
            action = chat.choose if turn.choose else chat.ask
            said.append((turn, result := witness.turn(lambda: TurnResult(reply=action(turn.prompt)))))  # noqa: B023
            hurried = turn.effect and turn.effect.model_copy(update={"within_s": 0.01})  # the lead is there by now
            result.checks = witness.check_effect(result, turn.model_copy(update={"effect": hurried}))
            if result.reply.outcome != "answered":
                break
    return witness, said


def graded(probe, witness, said, *, with_sources):
    attempt = Attempt(turns=[result for _, result in said])
    for turn, result in said:
        wanted = turn if with_sources else turn.model_copy(update={"source_file": []})
        result.checks += [*GRADER.grade(result.reply, wanted), *witness.check_trace(result, turn)]
        if result.verdict == "failed" and not attempt.diagnosis:
            attempt.diagnosis = witness.explain(result, turn)
    return attempt


@pytest.mark.parametrize("channel", BACKENDS)
def test_only_the_probes_about_the_widget_are_skipped(channel):
    skipped = [probe.id for probe in PROBES if why_not_played(probe, replace(SUITE, channel=channel))]

    assert skipped == ["empty-input", "blank-input", "visit-repair-form", "visit-upload", "visit-hand-over"]


def test_every_fault_is_tested():
    assert set(Fault) == {*RED, *RED_IN_A_VISIT, Fault.FLAKY, Fault.SLOW, *IN_THE_WIDGET} - {None}


@pytest.mark.xdist_group(name="models")
@pytest.mark.parametrize("fault", RED)
def test_a_fault(fault, spans, monkeypatch):
    monkeypatch.setattr(bot, "_THINKING_S", 0)
    monkeypatch.setattr(bot, "_WORD_S", 0)
    monkeypatch.setattr("chatproof.tracing.spans.waiting._GRACE_S", 0)
    red, causes, reason = RED[fault]
    chat = SUITE.settings.chat.model_copy(update={"traces": TraceSettings(delay=0), "quiet_time": 100})

    with demo_site(fault) as url, ThreadPoolExecutor(len(BACKENDS) * len(SENT)) as threads:
        settings = SUITE.settings.pointed_at(url).model_copy(update={"chat": chat})
        suites = [replace(SUITE, settings=settings, channel=channel) for channel in BACKENDS]
        stages = [BackendChecks(suite, spans, partial(diagnose, chat=chat)) for suite in suites]
        talks = [(probe, threads.submit(talk, stage, probe)) for stage in stages for probe in SENT]
    get_tracer_provider().force_flush()
    # The models would take long over replies that fail their terms anyway.
    attempts = [(one.id, graded(one, *said.result(), with_sources=len(red) < 9)) for one, said in talks]

    assert [
        (name, one.reason) for name, one in attempts if one.verdict != ("failed" if name in red else "passed")
    ] == []
    assert [(name, one.reason) for name, one in attempts if name in red and reason not in one.reason] == []
    assert {one.diagnosis.cause for name, one in attempts if name in red} == causes
