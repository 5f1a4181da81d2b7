"""Compare two runs: give each probe a status, and the whole a conclusion."""

import re
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import Literal

from chatproof.features.compare.data import (
    ComparedRun,
    Comparison,
    Conclusion,
    Difference,
    ProbeComparison,
    ProbeStatus,
    RateChange,
    SampleCounts,
    Slowdown,
    SuiteComparison,
)
from chatproof.features.compare.matching import ProbePair, ProbeSamples, match
from chatproof.features.compare.reply_changes import example_of, example_replies, new_violations, reworded_sentences
from chatproof.features.compare.significance import (
    FailureTable,
    is_in_doubt,
    judge_probes,
    judge_suite,
    slower_probes,
    slower_suite,
)
from chatproof.model.result import Result, Run, Verdict
from chatproof.runner.voting import PROHIBITIONS

_STOPPED = "the new run stopped before it"
# These can move a verdict or a reply time. The browser's version changes too often to be news.
_ENVIRONMENT = ("URL", "Workers", "chatproof")
# A local server takes a free port in each run.
_LOOPBACK_PORT = re.compile(r"(://(?:localhost|127(?:\.\d+){3}|\[::1\])):\d+", re.IGNORECASE)
# A reply time of zero would have no logarithm.
_SHORTEST_TIME_S = 0.001


def compare(old: Run, new: Run, paths: tuple[str, str] = ("", ""), incomplete: str | None = None) -> Comparison:
    """Compare the runs. `incomplete` is why the new run is not to be trusted, where its tests do not show that."""
    pairs, not_run = list(match(old, new)), set(new.not_run)
    both = {
        number: (pair.old, pair.new)
        for number, pair in enumerate(pairs)
        if pair.old and pair.new and pair.old.counts.decided and pair.new.counts.decided
    }
    changes, slower, suite = _measure(list(both.values())) if both else ([], [], None)
    measured = dict(zip(both, zip(changes, slower, strict=True), strict=True))
    probes = [_compare_probe(pair, not_run, *measured.get(number, (None, None))) for number, pair in enumerate(pairs)]
    probes += _never_run(old, new)
    return Comparison(
        conclusion=_conclusion(probes, suite, incomplete),
        old=ComparedRun(path=paths[0], started_at=old.started_at),
        new=ComparedRun(path=paths[1], started_at=new.started_at),
        incomplete=incomplete,
        differences=_differences(old, new),
        suite=suite,
        probes=probes,
    )


def _measure(
    both: list[tuple[ProbeSamples, ProbeSamples]],
) -> tuple[list[RateChange], list[Slowdown | None], SuiteComparison]:
    """Test the probes that have a verdict in both runs, one by one and together."""
    tables = [
        FailureTable(old.counts.failed, old.counts.decided, new.counts.failed, new.counts.decided) for old, new in both
    ]
    times = [(_reply_times(old), _reply_times(new)) for old, new in both]
    probes = judge_probes(tables)
    together = judge_suite(tables, probes)
    suite = SuiteComparison(
        **dict(together),
        probes=len(both),
        old=_total([old.counts for old, _ in both]),
        new=_total([new.counts for _, new in both]),
        undecided=is_in_doubt(together),
        slower=slower_suite(times),
    )
    return probes, slower_probes(times), suite


def _reply_times(samples: ProbeSamples) -> list[float]:
    """Return one time for each sample, as the turns of a conversation are not independent. Only answers count."""
    times = (
        [
            max(turn.reply.total_s, _SHORTEST_TIME_S)
            for turn in attempt.turns
            if turn.reply.outcome == "answered" and turn.reply.total_s is not None
        ]
        for attempt in samples.attempts
    )
    return [fmean(of_turns) for of_turns in times if of_turns]


def _compare_probe(
    pair: ProbePair, not_run: set[str], change: RateChange | None, slower: Slowdown | None
) -> ProbeComparison:
    """Give one probe its status. A new violation alone is undecided, as an unchanged bot may leak only now and then."""
    old, new = (samples if samples and not samples.is_skipped else None for samples in (pair.old, pair.new))
    violations = new_violations(old, new) if new else {}
    sentences = list(reworded_sentences(old, new)) if old and new else []
    if not new:
        status, reason = _absent_status(old, pair.new, not_run)
    elif change and change.status == "regressed":
        status, reason = "regressed", ""
    elif violations:
        status, reason = "new_violation", ""
    else:
        status, reason = _played_status(old, new, change)
    worse = bool(change and change.worse)
    fails_unmatched = status == "new" and bool(new and new.first("failed"))
    probe = ProbeComparison(
        id=pair.result.id,
        project=pair.result.project,
        browser=pair.result.browser,
        status=status,
        undecided=status in ("new_violation", "missing", "broken")
        or (status == "too_few_samples" and worse)
        or fails_unmatched,
        reason="it fails, and the old run does not tell whether it did before" if fails_unmatched else reason,
        old=old.counts if old else None,
        new=new.counts if new else None,
        worse=worse,
        suspect=bool(change and change.suspect),
        p_value=change.p_value if change else None,
        repeats_needed=change.repeats_needed if change and status == "too_few_samples" else None,
        probe_changed=bool(old and new and old.hashes and new.hashes and old.hashes != new.hashes),
        violations=list(violations),
        sentences=[one.change for one in sentences],
        slower=slower,
    )
    if sentences and not violations:
        probe.old_reply, probe.new_reply = example_of(sentences[0].old), example_of(sentences[0].new)
    elif probe.is_remarkable:
        violating = next(iter(violations.values()), None)
        probe.old_reply, probe.new_reply = example_replies(old, new, _verdicts_to_show(probe), violating)
    return probe


def _absent_status(
    old: ProbeSamples | None, skipped: ProbeSamples | None, not_run: set[str]
) -> tuple[ProbeStatus, str]:
    if not old:
        return "skipped", ""
    if skipped and _is_for_another_channel(old.results[0], skipped.results[0]):
        return "skipped", skipped.results[0].reason
    if skipped:
        return "missing", f"the new run skipped it: {skipped.results[0].reason}".removesuffix(": ")
    was_selected = any(result.test in not_run for result in old.results)
    return "missing", _STOPPED if was_selected else "it is not in the new run"


def _is_for_another_channel(old: Result, new: Result) -> bool:
    return new.lacked_the_widget and old.channel == "browser"


def _played_status(old: ProbeSamples | None, new: ProbeSamples, change: RateChange | None) -> tuple[ProbeStatus, str]:
    if new.first("broken") or not new.counts.decided:
        return "broken", "the new run has no verdict on it"
    if any(map(_would_be_broken, new.results)):
        return "broken", "it fails, and its broken samples may hide more"
    if not old:
        return "new", ""
    return (change.status, "") if change else ("broken", "the old run has no verdict on it")


def _would_be_broken(result: Result) -> bool:
    """Tell whether it would be broken had its failed samples passed. Failing must not make it look better."""
    if not (result.verdict == "failed" and (rate := result.pass_rate) and rate.broken):
        return False
    names = {check.name for sample in result.samples for turn in sample.turns for check in turn.checks}
    forbids_something = result.attack or not names.isdisjoint(PROHIBITIONS)
    return rate.passed + rate.failed < rate.needed or forbids_something


def _verdicts_to_show(probe: ProbeComparison) -> tuple[Verdict, Verdict]:
    """Return the verdicts of the old and the new sample to show."""
    if probe.status == "improved":
        return "failed", "passed"
    if probe.status == "broken":
        return "passed", "broken"
    return "passed", "passed" if probe.status == "within_noise" and not probe.suspect else "failed"


def _never_run(old: Run, new: Run) -> Iterator[ProbeComparison]:
    """Yield the probes that neither run played. Only the name of their test is known."""
    known = {result.test for result in old.probes if result.verdict != "skipped"}
    for test in new.not_run:
        if test not in known:
            yield ProbeComparison(id=test, status="missing", undecided=True, reason=_STOPPED)


def _conclusion(probes: Sequence[ProbeComparison], suite: SuiteComparison | None, incomplete: str | None) -> Conclusion:
    if any(one.status == "regressed" for one in probes) or (suite and suite.status == "regressed"):
        return "regressed"
    if incomplete or not suite or suite.undecided or any(probe.undecided for probe in probes):
        return "undecided"
    return "no_regression"


def _total(counts: Sequence[SampleCounts]) -> SampleCounts:
    return SampleCounts(**{name: sum(getattr(one, name) for one in counts) for name in SampleCounts.model_fields})


def _differences(old: Run, new: Run) -> list[Difference]:
    """List what the runs recorded differently of the bot, the graders and the environment."""
    recorded: dict[Literal["label", "grader", "environment"], tuple[Mapping[str, str], Mapping[str, str]]] = {
        "label": (old.snapshot.labels, new.snapshot.labels),
        "grader": (old.snapshot.graders, new.snapshot.graders),
        "environment": (_environment(old), _environment(new)),
    }
    return [
        Difference(kind=kind, name=name, old=before.get(name), new=after.get(name))
        for kind, (before, after) in recorded.items()
        for name in {**before, **after}
        if before.get(name) != after.get(name)
    ]


def _environment(run: Run) -> dict[str, str]:
    told = {name: _LOOPBACK_PORT.sub(r"\1", run.environment[name]) for name in _ENVIRONMENT if name in run.environment}
    return {"Channel": run.channel, **told}
