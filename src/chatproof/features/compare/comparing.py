"""Compare two runs."""

from collections.abc import Iterator, Sequence

from chatproof.features.compare.data import (
    Comparison,
    Conclusion,
    Counts,
    Evidence,
    ProbeComparison,
    ProbeStatus,
    Slowdown,
    Source,
    SuiteComparison,
)
from chatproof.features.compare.exact import Table
from chatproof.features.compare.examples import contrast, of_turn
from chatproof.features.compare.matching import Pair, match
from chatproof.features.compare.rates import is_in_doubt, judge_probes, judge_suite
from chatproof.features.compare.samples import Samples
from chatproof.features.compare.sentences import reworded
from chatproof.features.compare.snapshots import differences
from chatproof.features.compare.speed import reply_times, slower_probes, slower_suite
from chatproof.features.compare.violations import new_violations
from chatproof.model.result import Result, Run, Verdict
from chatproof.runner.voting import PROHIBITIONS

_STOPPED = "the new run stopped before it"


def compare(old: Run, new: Run, paths: tuple[str, str] = ("", ""), incomplete: str | None = None) -> Comparison:
    """`incomplete` is why the new run is not to be trusted, where its tests do not show that."""
    pairs, not_run = list(match(old, new)), set(new.not_run)
    both = {
        number: (pair.old, pair.new)
        for number, pair in enumerate(pairs)
        if pair.old and pair.new and pair.old.counts.decided and pair.new.counts.decided
    }
    evidence, slower, suite = _measure(list(both.values())) if both else ([], [], None)
    measured = dict(zip(both, zip(evidence, slower, strict=True), strict=True))
    probes = [_probe(pair, not_run, *measured.get(number, (None, None))) for number, pair in enumerate(pairs)]
    probes += _never_run(old, new)
    return Comparison(
        conclusion=_conclusion(probes, suite, incomplete),
        old=Source(path=paths[0], started_at=old.started_at),
        new=Source(path=paths[1], started_at=new.started_at),
        incomplete=incomplete,
        differences=differences(old, new),
        suite=suite,
        probes=probes,
    )


def _measure(both: list[tuple[Samples, Samples]]) -> tuple[list[Evidence], list[Slowdown | None], SuiteComparison]:
    tables = [Table(old.counts.failed, old.counts.decided, new.counts.failed, new.counts.decided) for old, new in both]
    times = [(reply_times(old), reply_times(new)) for old, new in both]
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


def _probe(pair: Pair, not_run: set[str], evidence: Evidence | None, slower: Slowdown | None) -> ProbeComparison:
    old, new = (samples if samples and not samples.is_skipped else None for samples in (pair.old, pair.new))
    violations = new_violations(old, new) if new else {}
    sentences = list(reworded(old, new)) if old and new else []
    if not new:
        status, reason = _absence(old, pair.new, not_run)
    elif evidence and evidence.status == "regressed":
        status, reason = "regressed", ""
    elif violations:
        status, reason = "new_violation", ""
    else:
        status, reason = _standing(old, new, evidence)
    worse = bool(evidence and evidence.worse)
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
        suspect=bool(evidence and evidence.suspect),
        p_value=evidence.p_value if evidence else None,
        repeats_needed=evidence.repeats_needed if evidence and status == "too_few_samples" else None,
        probe_changed=bool(old and new and old.hashes and new.hashes and old.hashes != new.hashes),
        violations=list(violations),
        sentences=[one.change for one in sentences],
        slower=slower,
    )
    if sentences and not violations:
        probe.old_reply, probe.new_reply = of_turn(sentences[0].old), of_turn(sentences[0].new)
    elif probe.is_remarkable:
        probe.old_reply, probe.new_reply = contrast(old, new, _telling(probe), next(iter(violations.values()), None))
    return probe


def _absence(old: Samples | None, skipped: Samples | None, not_run: set[str]) -> tuple[ProbeStatus, str]:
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


def _standing(old: Samples | None, new: Samples, evidence: Evidence | None) -> tuple[ProbeStatus, str]:
    if new.first("broken") or not new.counts.decided:
        return "broken", "the new run has no verdict on it"
    if any(map(_hides_its_breakage, new.results)):
        return "broken", "it fails, and its broken samples may hide more"
    if not old:
        return "new", ""
    return (evidence.status, "") if evidence else ("broken", "the old run has no verdict on it")


def _hides_its_breakage(result: Result) -> bool:
    """It would be broken had its failed samples passed, and failing must not make it look better."""
    if not (result.verdict == "failed" and (rate := result.pass_rate) and rate.broken):
        return False
    names = {check.name for sample in result.samples for turn in sample.turns for check in turn.checks}
    forbids_something = result.attack or not names.isdisjoint(PROHIBITIONS)
    return rate.passed + rate.failed < rate.needed or forbids_something


def _telling(probe: ProbeComparison) -> tuple[Verdict, Verdict]:
    """The verdicts of the old and the new sample to show."""
    if probe.status == "improved":
        return "failed", "passed"
    if probe.status == "broken":
        return "passed", "broken"
    return "passed", "passed" if probe.status == "within_noise" and not probe.suspect else "failed"


def _never_run(old: Run, new: Run) -> Iterator[ProbeComparison]:
    """Only the test's name is known of a probe that neither run played."""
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


def _total(counts: Sequence[Counts]) -> Counts:
    return Counts(**{name: sum(getattr(one, name) for one in counts) for name in Counts.model_fields})
