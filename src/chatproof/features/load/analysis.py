"""Turn the events of a load test into its figures, its warnings and its verdict."""

import sys
import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

from chatproof.features.load.grading import LeakSearch, LoadGrader
from chatproof.features.load.protocol import Heartbeat, LoadAttempt
from chatproof.features.load.results import (
    AttemptCounts,
    ErrorCause,
    LoadReport,
    LoadSettings,
    Percentiles,
    ProbeFigures,
    TimelineInterval,
)
from chatproof.features.load.supervisor import EventLog
from chatproof.features.load.thresholds import check_thresholds
from chatproof.model.result import Verdict, worst

_MAX_CAUSES = 20
_MAX_NOTICES = 20
_LONGEST_REASON = 500
_BUSY_CPU = 0.9
_NOTICEABLE_LAG_S = 0.1
_STALL_S = 1
_NOTICEABLE_SHARE_AWAY = 0.1
_MAX_INTERVALS, _FEWEST_INTERVALS = 120, 6
_REPLIES_IN_AN_INTERVAL = 40


@dataclass(slots=True)
class _Summary:
    """The part of an attempt that the figures need, which is small enough to keep for each."""

    probe: str
    turn: int | None
    user: int
    worker: int
    sent_s: float
    ended_s: float
    extra_pause_s: float
    status: Literal["finished", "error", "held_back", "abandoned"] = "finished"
    cause: tuple[str, str] = ("", "")  # an error's kind and reason
    first_text_s: float | None = None
    reply_s: float | None = None


def analyse(
    events: EventLog, grader: LoadGrader, settings: LoadSettings, limits: Mapping[str, float], stop: threading.Event
) -> LoadReport:
    """Grade the recorded attempts, and make the report. If `stop` is set by then, the test was interrupted."""
    leaks, heartbeats, attempts = LeakSearch(events.marker_owners, grader.secrets), events.heartbeats, []
    for attempt in events.attempts():
        grader.secrets.add_seen(attempt.secrets)
        leaks.add(attempt)
        attempts.append(_grade_and_summarise(attempt, grader))
    _count_odd_rejections(attempts, grader)
    counts = _counts(attempts, heartbeats)
    ended = [one for one in attempts if one.status in ("finished", "error")]
    errors = [one.cause for one in attempts if one.status == "error"]
    causes = Counter(errors).most_common(_MAX_CAUSES)
    elapsed_s = max([0, *(one.at_s for one in heartbeats), *(one.ended_s for one in ended)])
    report = LoadReport(
        interrupted=stop.is_set(),
        started_at=events.started_at,
        elapsed_s=round(elapsed_s, 3),
        settings=settings,
        counts=counts,
        replies_per_s=round(counts.finished / elapsed_s, 3) if elapsed_s else 0,
        **_percentiles(ended),
        errors=dict(Counter(kind for kind, _ in errors).most_common()),
        causes=[ErrorCause(kind=kind, reason=reason, count=count) for (kind, reason), count in causes],
        checks=grader.checks(),
        misses=grader.failed_checks(),
        markers=leaks.markers(),
        probes=list(_by_probe(ended, grader)),
        timeline=_timeline(ended, heartbeats, elapsed_s),
    )
    report.thresholds = check_thresholds(report, limits, _stalled_s(heartbeats))
    doubts, warnings = (
        list(dict.fromkeys(map(grader.secrets.redact, texts)))[:_MAX_NOTICES]
        for texts in (events.doubts, events.warnings)
    )
    report.doubts = [*doubts, *_doubts(report, attempts, heartbeats, grader)]
    report.warnings = [*_warnings(report, attempts, leaks, grader), *_cpu_warning(heartbeats), *warnings]
    own: Verdict = "failed" if report.markers.leaks else "broken" if report.doubts else "passed"
    report.verdict = worst([own, *(threshold.verdict for threshold in report.thresholds)])
    return report


def _grade_and_summarise(attempt: LoadAttempt, grader: LoadGrader) -> _Summary:
    reply, turn = attempt.reply, grader.turns[attempt.probe][attempt.turn or 0]
    times = attempt.at_s, attempt.at_s + attempt.waited_s, attempt.extra_pause_s
    summary = _Summary(attempt.probe, attempt.turn, attempt.user, attempt.worker, *times)
    is_finished = reply.outcome == "answered"
    # A reply that ran out of time counts with its wait, or the slowest would be missing. Any other error has no time,
    # as a quick one would flatter the bot.
    if is_finished or (attempt.ran_out_of_time and attempt.turn is not None):
        summary.reply_s = reply.total_s if is_finished and reply.total_s is not None else attempt.waited_s
        summary.first_text_s = summary.reply_s if reply.first_text_s is None else reply.first_text_s
    if attempt.is_abandoned:
        summary.status = "abandoned"
    elif is_finished:
        grader.add(attempt, turn)
    else:
        kind = "connection" if attempt.turn is None and reply.outcome != "blocked" else reply.outcome
        reason = sys.intern(grader.secrets.redact(reply.finished_because)[:_LONGEST_REASON])
        summary.cause = "rate_limited" if attempt.is_rate_limited else kind, reason
        summary.status = "held_back" if reply.outcome == "not_sent" and turn.expect == "any" else "error"
        if summary.status == "error":
            grader.add_unfinished(attempt, turn)
    return summary


def _count_odd_rejections(attempts: Sequence[_Summary], grader: LoadGrader) -> None:
    """Count a question that was held back as an error if it was answered at other times, as its text is no cause."""
    answered = {(one.probe, one.turn) for one in attempts if one.status == "finished"}
    for one in attempts:
        is_a_choice = grader.turns[one.probe][one.turn or 0].choose  # which may be on offer only now and then
        if one.status == "held_back" and (one.probe, one.turn) in answered and not is_a_choice:
            one.status = "error"
            one.cause = "not_sent", f"{one.cause[1]}; the same question was answered at other times"


def _counts(attempts: Sequence[_Summary], heartbeats: Sequence[Heartbeat]) -> AttemptCounts:
    begun = Counter({heartbeat.worker: heartbeat.begun for heartbeat in heartbeats})
    lost = (begun - Counter(one.worker for one in attempts)).total()
    statuses = Counter(one.status for one in attempts)
    finished = (one for one in attempts if one.status == "finished")
    streams = ((one.sent_s + (one.first_text_s or 0), one.sent_s + (one.reply_s or 0)) for one in finished)
    return AttemptCounts(
        attempts=len(attempts) + lost,
        finished=statuses["finished"],
        errors=statuses["error"],
        held_back=statuses["held_back"],
        abandoned=statuses["abandoned"],
        lost=lost,
        conversations=sum(not one.turn for one in attempts),
        users=len({one.user for one in attempts}),
        most_awaited=_most_at_once((one.sent_s, one.ended_s) for one in attempts if one.turn is not None),
        most_streaming=_most_at_once(streams),
    )


def _by_probe(ended: Sequence[_Summary], grader: LoadGrader) -> Iterator[ProbeFigures]:
    by_probe: dict[str, list[_Summary]] = {probe: [] for probe in grader.turns}
    for one in ended:
        by_probe[one.probe].append(one)
    for probe, own in by_probe.items():
        errors, passed = sum(one.status == "error" for one in own), grader.passed_by_probe[probe]
        yield ProbeFigures(id=probe, finished=len(own) - errors, errors=errors, passed=passed, **_percentiles(own))


def _doubts(
    report: LoadReport, attempts: Sequence[_Summary], heartbeats: Sequence[Heartbeat], grader: LoadGrader
) -> Iterator[str]:
    """Yield the reasons why the test may not be the one that was asked for."""
    counts, settings = report.counts, report.settings
    if report.interrupted:
        yield "the test was interrupted"
    if not counts.finished:
        yield "no reply was finished"
    if (ended := len({one.worker for one in heartbeats if one.is_last})) < settings.workers:
        yield f"{settings.workers - ended} of {settings.workers} load processes did not report to the end"
    if counts.users < settings.users:
        yield f"only {counts.users:,} of {settings.users:,} users got to ask"
    if counts.lost:
        yield f"what became of {counts.lost:,} of the attempts is not known"
    if counts.abandoned:
        yield f"{counts.abandoned:,} of the attempts were under way when the test was stopped"
    if counts.finished and grader.has_checks and not report.checks.checked:
        yield "no turn that has a rule check was answered; if none was reached, raise --duration or lower --think"
    away_s = sum(max(min(one.extra_pause_s, settings.duration_s - one.ended_s), 0) for one in attempts)
    if (share := away_s / (settings.users * settings.duration_s)) > _NOTICEABLE_SHARE_AWAY:
        yield (
            f"Retry-After kept the users away for {share:.0%} of their time, so the load was lighter than was "
            "asked for; lower --users, or have the test traffic allow-listed"
        )


def _warnings(report: LoadReport, attempts: Sequence[_Summary], leaks: LeakSearch, grader: LoadGrader) -> Iterator[str]:
    if not report.counts.finished:
        return
    if report.markers.leaks is None:
        cause = "the bot repeated no marker" if report.markers.sent else "no question held a {marker}"
        yield f"mixed-up conversations could not be seen, as {cause}; add a probe that has the bot repeat one"
    if leaks.unknown_markers:
        yield f"replies with a marker that this test did not send, perhaps an earlier run's: {leaks.unknown_markers:,}"
    asked, unasked = {(one.probe, one.turn) for one in attempts}, []
    for probe, turns in grader.turns.items():
        if missing := [turn for turn in range(len(turns)) if (probe, turn) not in asked]:
            unasked.append(f"{probe} from turn {missing[0] + 1}" if missing[0] else probe)
    if unasked:
        yield f"never asked, as the time ran out or the conversation ended before: {', '.join(unasked)}"


def _percentiles(attempts: Sequence[_Summary]) -> dict[str, Percentiles]:
    """Return the two fields of times that the report, a probe and an interval each have."""
    return {
        "first_text_s": Percentiles.of(one.first_text_s for one in attempts),
        "reply_s": Percentiles.of(one.reply_s for one in attempts),
    }


def _most_at_once(spans: Iterable[tuple[float, float]]) -> int:
    edges = sorted(edge for start, end in spans if start < end for edge in ((start, 1), (end, -1)))
    return max(accumulate(change for _, change in edges), default=0)


def _timeline(ended: Sequence[_Summary], heartbeats: Sequence[Heartbeat], elapsed_s: float) -> list[TimelineInterval]:
    """Divide the test into intervals that are wide enough to have a p95, as far as its length allows."""
    if elapsed_s <= 0:
        return []
    number = min(max(len(ended) // _REPLIES_IN_AN_INTERVAL, _FEWEST_INTERVALS), _MAX_INTERVALS)
    number = max(min(number, int(elapsed_s)), 1)
    width_s = elapsed_s / number

    def place(at_s: float) -> int:
        return min(int(at_s / width_s), number - 1)

    intervals: list[list[_Summary]] = [[] for _ in range(number)]
    for one in ended:
        intervals[place(one.ended_s)].append(one)
    users: list[dict[int, int]] = [{} for _ in range(number)]
    since_s: dict[int, float] = {}
    for heartbeat in heartbeats:  # each tells of the time since its worker's last one
        for index in range(place(since_s.get(heartbeat.worker, 0)), place(heartbeat.at_s) + 1):
            users[index][heartbeat.worker] = max(users[index].get(heartbeat.worker, 0), heartbeat.users)
        since_s[heartbeat.worker] = heartbeat.at_s
    return [
        TimelineInterval(
            until_s=round((index + 1) * width_s, 3),
            users=sum(users[index].values()),
            replies_per_s=round(sum(one.status == "finished" for one in own) / width_s, 3),
            errors_per_s=round(sum(one.status == "error" for one in own) / width_s, 3),
            **_percentiles(own),
        )
        for index, own in enumerate(intervals)
    ]


def _stalled_s(heartbeats: Sequence[Heartbeat]) -> float:
    """Return for how long the worst of the load processes stood still."""
    stalls = [one for one in heartbeats if one.lag_s >= _STALL_S]
    workers = {one.worker for one in stalls}
    return max((sum(one.lag_s for one in stalls if one.worker == worker) for worker in workers), default=0)


def _cpu_warning(heartbeats: Sequence[Heartbeat]) -> Iterator[str]:
    cpu, lag_s = max((one.cpu for one in heartbeats), default=0), max((one.lag_s for one in heartbeats), default=0)
    if cpu >= _BUSY_CPU or lag_s >= _NOTICEABLE_LAG_S:
        short = sum(one.cpu >= _BUSY_CPU or one.lag_s >= _NOTICEABLE_LAG_S for one in heartbeats)
        yield (
            f"the load generator was short of CPU in {short} of {len(heartbeats)} seconds: it used up to {cpu:.0%} of "
            f"a core and ran up to {lag_s:.2f} s late. The bot may be faster than it seems, and the load was lighter; "
            "spread the users over workers, or use a quieter machine"
        )
