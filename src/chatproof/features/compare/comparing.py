"""Compare two runs: give each probe a status, and the whole a conclusion."""

import re
from collections.abc import Sequence
from statistics import fmean

from chatproof.features.compare import significance
from chatproof.features.compare.data import (
    ComparedRun,
    Comparison,
    Difference,
    ProbeComparison,
    ProbeStatus,
    RateChange,
    SampleCounts,
    Slowdown,
    SuiteComparison,
)
from chatproof.features.compare.matching import ProbeSamples, match
from chatproof.features.compare.reply_changes import example_replies, new_violations, reworded_sentences
from chatproof.model.result import Result
from chatproof.model.run import Run
from chatproof.runner.voting import PROHIBITIONS

_STOPPED = "the new run stopped before it"
# These can move a verdict or a reply time. The browser's version changes too often to be news.
_ENVIRONMENT = ("URL", "Workers", "chatproof")
# A local server takes a free port in each run.
_LOOPBACK_PORT = re.compile(r"(://(?:localhost|127(?:\.\d+){3}|\[::1\])):\d+", re.IGNORECASE)
# A reply time of zero would have no logarithm.
_SHORTEST_TIME_S = 0.001

_Pair = tuple[ProbeSamples, ProbeSamples]


def compare(old: Run, new: Run, paths: tuple[str, str] = ("", ""), incomplete: str | None = None) -> Comparison:
    """Compare the runs. `incomplete` is why the new run is not to be trusted, where its tests do not show that."""
    pairs, not_run = match(old, new), set(new.not_run)
    measured, suite = _measure([pair for pair in pairs if all(samples.counts.decided for samples in pair)])
    probes = [_compare_probe(*pair, not_run, *measured.get(pair, (None, None))) for pair in pairs]
    # Of a probe that neither run played, only the name of its test is known.
    played = {result.test for result in old.probes if result.verdict != "skipped"}
    never_run = [test for test in new.not_run if test not in played]
    probes += [ProbeComparison(id=test, status="missing", undecided=True, reason=_STOPPED) for test in never_run]
    has_regressed = any(one and one.status == "regressed" for one in (suite, *probes))
    is_undecided = incomplete or not suite or suite.undecided or any(probe.undecided for probe in probes)
    return Comparison(
        conclusion="regressed" if has_regressed else "undecided" if is_undecided else "no_regression",
        old=ComparedRun(path=paths[0], started_at=old.started_at),
        new=ComparedRun(path=paths[1], started_at=new.started_at),
        incomplete=incomplete,
        differences=_differences(old, new),
        suite=suite,
        probes=probes,
    )


def _measure(pairs: list[_Pair]) -> tuple[dict[_Pair, tuple[RateChange, Slowdown | None]], SuiteComparison | None]:
    """Test the probes that have a verdict in both runs, one by one and together."""
    if not pairs:
        return {}, None
    counts = [(old.counts, new.counts) for old, new in pairs]
    tables = [significance.FailureTable(old.failed, old.decided, new.failed, new.decided) for old, new in counts]
    times = [(_reply_times(old), _reply_times(new)) for old, new in pairs]
    changes = significance.judge_probes(tables)
    together = significance.judge_suite(tables, changes)
    suite = SuiteComparison(
        **dict(together),
        probes=len(pairs),
        old=_total([old for old, _ in counts]),
        new=_total([new for _, new in counts]),
        undecided=significance.is_in_doubt(together),
        slower=significance.slower_suite(times),
    )
    return dict(zip(pairs, zip(changes, significance.slower_probes(times), strict=True), strict=True)), suite


def _reply_times(samples: ProbeSamples) -> list[float]:
    """Return one time for each sample, as the turns of a conversation are not independent. Only answers count."""
    means = []
    for attempt in samples.attempts:
        times = [turn.reply.total_s for turn in attempt.turns if turn.shows_the_bots_speed]
        if known := [max(time, _SHORTEST_TIME_S) for time in times if time is not None]:
            means.append(fmean(known))
    return means


def _compare_probe(
    old: ProbeSamples, new: ProbeSamples, not_run: set[str], change: RateChange | None, slower: Slowdown | None
) -> ProbeComparison:
    """Give one probe its status. A new violation alone is undecided, as an unchanged bot may leak only now and then."""
    result, violations = (new.results or old.results)[0], new_violations(old, new)
    status, reason = _status(old, new, change, bool(violations)) if new.played else _absent_status(old, new, not_run)
    worse = bool(change and change.worse)
    may_be_worse = (status == "too_few_samples" and worse) or (status == "new" and "failed" in new.verdicts)
    probe = ProbeComparison(
        id=result.id,
        project=result.project,
        browser=result.browser,
        status=status,
        undecided=may_be_worse or status in ("new_violation", "missing", "broken"),
        reason=reason,
        old=old.counts if old.played else None,
        new=new.counts if new.played else None,
        worse=worse,
        suspect=bool(change and change.suspect),
        p_value=change.p_value if change else None,
        repeats_needed=change.repeats_needed if change and status == "too_few_samples" else None,
        probe_changed=bool(old.played and new.played and old.hashes and new.hashes and old.hashes != new.hashes),
        violations=list(violations),
        sentences=list(reworded_sentences(old, new)),
        slower=slower,
    )
    if probe.is_remarkable:
        probe.old_reply, probe.new_reply = example_replies(old, new, probe, next(iter(violations.values()), None))
    return probe


def _absent_status(old: ProbeSamples, new: ProbeSamples, not_run: set[str]) -> tuple[ProbeStatus, str]:
    """Return the status of a probe that the new run did not play, and the reason."""
    if not old.played:
        return "skipped", ""
    if not new.results:
        was_selected = any(result.test in not_run for result in old.results)
        if not was_selected and (wording := old.results[0].wording) and wording.kind == "typos":
            return "skipped", "the new run has other typos, or none"  # --typos and its seed may differ each time
        return "missing", _STOPPED if was_selected else "it is not in the new run"
    if new.results[0].lacked_the_widget and old.results[0].channel == "browser":
        return "skipped", new.results[0].reason
    return "missing", f"the new run skipped it: {new.results[0].reason}".removesuffix(": ")


def _status(old: ProbeSamples, new: ProbeSamples, change: RateChange | None, violates: bool) -> tuple[ProbeStatus, str]:
    """Return the status of a probe that the new run played, and the reason."""
    if change and change.status == "regressed":
        return "regressed", ""
    if violates:
        return "new_violation", ""
    if "broken" in new.verdicts or not new.counts.decided:
        return "broken", "the new run has no verdict on it"
    if any(map(_would_be_broken, new.results)):
        return "broken", "it fails, and its broken samples may hide more"
    if not old.played:
        return "new", "it fails, and the old run does not tell whether it did before" * ("failed" in new.verdicts)
    return (change.status, "") if change else ("broken", "the old run has no verdict on it")


def _would_be_broken(result: Result) -> bool:
    """Tell whether it would be broken had its failed samples passed. Failing must not make it look better."""
    if not (result.verdict == "failed" and (rate := result.pass_rate) and rate.broken):
        return False
    names = {check.name for turn in result.turns for check in turn.checks}
    forbids_something = result.attack or not names.isdisjoint(PROHIBITIONS)
    return rate.passed + rate.failed < rate.needed or forbids_something


def _total(counts: Sequence[SampleCounts]) -> SampleCounts:
    return SampleCounts(**{name: sum(getattr(one, name) for one in counts) for name in SampleCounts.model_fields})


def _differences(old: Run, new: Run) -> list[Difference]:
    """List what the runs recorded differently of the bot, the graders and the environment."""
    before, after = _set_up(old), _set_up(new)
    return [
        Difference(kind=kind, name=name, old=before[kind].get(name), new=after[kind].get(name))
        for kind in before
        for name in before[kind] | after[kind]
        if before[kind].get(name) != after[kind].get(name)
    ]


def _set_up(run: Run) -> dict[str, dict[str, str]]:
    told = {name: _LOOPBACK_PORT.sub(r"\1", run.environment[name]) for name in _ENVIRONMENT if name in run.environment}
    environment = {"Channel": run.channel, **told}
    return {"label": run.snapshot.labels, "grader": run.snapshot.graders, "environment": environment}
