"""Turn the events of a load test into its figures, its warnings and its verdict."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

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
from chatproof.probe import Probe
from chatproof.redaction.secrets import Secrets
from chatproof.validators.grader import Grader

_MAX_CAUSES = 20
_MAX_NOTICES = 20
_LONGEST_REASON = 500
_BUSY_CPU = 0.9
_NOTICEABLE_LAG_S = 0.1
_STALL_S = 1
_NOTICEABLE_SHARE_AWAY = 0.1
_MAX_INTERVALS, _FEWEST_INTERVALS = 120, 6
_REPLIES_IN_AN_INTERVAL = 40

_Question = tuple[str, int | None]  # a probe and its turn


@dataclass(frozen=True, slots=True)
class _Timing:
    """The part of an attempt that the figures need, which is small enough to keep for each."""

    probe: str
    sent_s: float
    ended_s: float
    is_finished: bool
    first_text_s: float | None
    reply_s: float | None


class LoadAnalysis:
    """Takes the attempts one by one, and then gives the report. `has_time` tells whether grading may go on."""

    def __init__(self, probes: Sequence[Probe], grader: Grader, secrets: Secrets, has_time: Callable[[], bool]) -> None:
        self._probes, self._secrets = probes, secrets
        self._grader = LoadGrader(probes, grader, secrets.redact, has_time)
        self._leaks = LeakSearch(secrets.redact)
        self._timings: list[_Timing] = []
        self._awaited: list[tuple[float, float]] = []  # the start and the end of each wait for a reply
        self._causes: Counter[tuple[str, str]] = Counter()  # errors, by their kind and reason
        self._recorded: Counter[int] = Counter()  # attempts, by worker
        self._users: set[int] = set()
        self._asked: set[_Question] = set()
        self._answered: set[_Question] = set()
        self._held_back: defaultdict[_Question, list[tuple[_Timing, str]]] = defaultdict(list)
        self._extra_pauses: list[tuple[float, float]] = []  # the start and the length of each
        self._conversations = self._abandoned = 0

    def add(self, attempt: LoadAttempt) -> None:
        question = attempt.probe, attempt.turn
        self._secrets.add_seen(attempt.secrets)
        self._leaks.add(attempt)
        self._recorded[attempt.worker] += 1
        self._users.add(attempt.user)
        self._conversations += not attempt.turn
        timing, turn = _timing_of(attempt), self._grader.turn_of(attempt)
        if attempt.extra_pause_s:
            self._extra_pauses.append((timing.ended_s, attempt.extra_pause_s))
        if attempt.turn is not None:
            self._asked.add(question)
            self._awaited.append((timing.sent_s, timing.ended_s))
        if attempt.is_abandoned:
            self._abandoned += 1
        elif timing.is_finished:
            self._timings.append(timing)
            self._grader.add(attempt)
            if not turn.choose:  # a quick reply may be on offer only now and then
                self._answered.add(question)
        else:
            reason = self._secrets.redact(attempt.reply.finished_because)[:_LONGEST_REASON]
            if attempt.reply.outcome == "not_sent" and turn.expect == "any":
                self._held_back[question].append((timing, reason))
            else:
                self._add_error(timing, _kind_of_error(attempt), reason)
                self._grader.add_unfinished(attempt)

    def report(
        self, settings: LoadSettings, events: EventLog, limits: Mapping[str, float], *, interrupted: bool = False
    ) -> LoadReport:
        # A question that is answered at other times was not turned away for what it says.
        for question in [one for one in self._held_back if one in self._answered]:
            for timing, reason in self._held_back.pop(question):
                self._add_error(timing, "not_sent", f"{reason}; the same question was answered at other times")
        timings, heartbeats, counts = self._timings, events.heartbeats, self._counts(events.heartbeats)
        elapsed_s = max([0, *(one.at_s for one in heartbeats), *(one.ended_s for one in timings)])
        errors = Counter(kind for kind, _ in self._causes.elements())
        causes = self._causes.most_common(_MAX_CAUSES)
        report = LoadReport(
            interrupted=interrupted,
            started_at=events.started_at,
            elapsed_s=round(elapsed_s, 3),
            settings=settings,
            counts=counts,
            replies_per_s=round(counts.finished / elapsed_s, 3) if elapsed_s else 0,
            **_percentiles(timings),
            errors=dict(errors.most_common()),
            causes=[ErrorCause(kind=kind, reason=reason, count=count) for (kind, reason), count in causes],
            checks=self._grader.checks(),
            misses=self._grader.failed_checks(),
            markers=self._leaks.markers(),
            probes=list(self._by_probe()),
            timeline=_timeline(timings, heartbeats, elapsed_s),
        )
        report.thresholds = check_thresholds(report, limits, _stalled_s(heartbeats))
        report.doubts = [*self._notices(events, "doubt"), *self._doubts(report, heartbeats)]
        report.warnings = [*self._warnings(report), *_cpu_warning(heartbeats), *self._notices(events, "warning")]
        own: Verdict = "failed" if report.markers.leaks else "broken" if report.doubts else "passed"
        report.verdict = worst([own, *(threshold.verdict for threshold in report.thresholds)])
        return report

    def _add_error(self, timing: _Timing, kind: str, reason: str) -> None:
        self._timings.append(timing)
        self._causes[kind, reason] += 1

    def _counts(self, heartbeats: Sequence[Heartbeat]) -> AttemptCounts:
        begun = {heartbeat.worker: heartbeat.begun for heartbeat in heartbeats}
        lost = sum(max(count - self._recorded[worker], 0) for worker, count in begun.items())
        finished = [timing for timing in self._timings if timing.is_finished]
        return AttemptCounts(
            attempts=self._recorded.total() + lost,
            finished=len(finished),
            errors=self._causes.total(),
            held_back=sum(map(len, self._held_back.values())),
            abandoned=self._abandoned,
            lost=lost,
            conversations=self._conversations,
            users=len(self._users),
            most_awaited=_most_at_once(self._awaited),
            most_streaming=_most_at_once(
                (one.sent_s + (one.first_text_s or 0), one.sent_s + (one.reply_s or 0)) for one in finished
            ),
        )

    def _by_probe(self) -> Iterator[ProbeFigures]:
        timings = defaultdict(list)
        for timing in self._timings:
            timings[timing.probe].append(timing)
        for probe in self._probes:
            own, passed = timings[probe.id], self._grader.passed_by_probe[probe.id]
            finished = sum(timing.is_finished for timing in own)
            yield ProbeFigures(
                id=probe.id, finished=finished, errors=len(own) - finished, passed=passed, **_percentiles(own)
            )

    def _notices(self, events: EventLog, kind: str) -> list[str]:
        texts = dict.fromkeys(self._secrets.redact(notice.text) for notice in events.notices if notice.kind == kind)
        return list(texts)[:_MAX_NOTICES]

    def _doubts(self, report: LoadReport, heartbeats: Sequence[Heartbeat]) -> Iterator[str]:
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
        if counts.finished and self._grader.has_checks and not report.checks.checked:
            yield "no turn that has a rule check was answered; if none was reached, raise --duration or lower --think"
        away_s = sum(max(min(seconds, settings.duration_s - at_s), 0) for at_s, seconds in self._extra_pauses)
        if (share := away_s / (settings.users * settings.duration_s)) > _NOTICEABLE_SHARE_AWAY:
            yield (
                f"Retry-After kept the users away for {share:.0%} of their time, so the load was lighter than was "
                "asked for; lower --users, or have the test traffic allow-listed"
            )

    def _warnings(self, report: LoadReport) -> Iterator[str]:
        if not report.counts.finished:
            return
        if report.markers.leaks is None:
            cause = "the bot repeated no marker" if report.markers.sent else "no question held a {marker}"
            yield f"mixed-up conversations could not be seen, as {cause}; add a probe that has the bot repeat one"
        if unknown := self._leaks.unknown_markers:
            yield f"replies with a marker that this test did not send, perhaps an earlier run's: {unknown:,}"
        if unasked := ", ".join(self._never_asked()):
            yield f"never asked, as the time ran out or the conversation ended before: {unasked}"

    def _never_asked(self) -> Iterator[str]:
        for probe in self._probes:
            turns = range(len(probe.conversation()))
            if (first := next((turn for turn in turns if (probe.id, turn) not in self._asked), None)) is not None:
                yield f"{probe.id} from turn {first + 1}" if first else probe.id


def _timing_of(attempt: LoadAttempt) -> _Timing:
    reply, first_text_s, reply_s = attempt.reply, None, None
    is_finished = reply.outcome == "answered"
    # A reply that ran out of time counts with its wait, or the slowest would be missing. Any other error has no time,
    # as a quick one would flatter the bot.
    if is_finished or (attempt.ran_out_of_time and attempt.turn is not None):
        reply_s = reply.total_s if is_finished and reply.total_s is not None else attempt.waited_s
        first_text_s = reply_s if reply.first_text_s is None else reply.first_text_s
    return _Timing(attempt.probe, attempt.at_s, attempt.at_s + attempt.waited_s, is_finished, first_text_s, reply_s)


def _kind_of_error(attempt: LoadAttempt) -> str:
    if attempt.is_rate_limited:
        return "rate_limited"
    return "connection" if attempt.turn is None and attempt.reply.outcome != "blocked" else attempt.reply.outcome


def _percentiles(timings: Sequence[_Timing]) -> dict[str, Percentiles]:
    """Return the two fields of times that the report, a probe and an interval each have."""
    return {
        "first_text_s": Percentiles.of(timing.first_text_s for timing in timings),
        "reply_s": Percentiles.of(timing.reply_s for timing in timings),
    }


def _most_at_once(spans: Iterable[tuple[float, float]]) -> int:
    edges = sorted(edge for start, end in spans if start < end for edge in ((start, 1), (end, -1)))
    return max(accumulate(change for _, change in edges), default=0)


def _timeline(timings: Sequence[_Timing], heartbeats: Sequence[Heartbeat], elapsed_s: float) -> list[TimelineInterval]:
    """Divide the test into intervals that are wide enough to have a p95, as far as its length allows."""
    if elapsed_s <= 0:
        return []
    number = min(max(len(timings) // _REPLIES_IN_AN_INTERVAL, _FEWEST_INTERVALS), _MAX_INTERVALS)
    number = max(min(number, int(elapsed_s)), 1)
    width_s = elapsed_s / number

    def place(at_s: float) -> int:
        return min(int(at_s / width_s), number - 1)

    ended: list[list[_Timing]] = [[] for _ in range(number)]
    for timing in timings:
        ended[place(timing.ended_s)].append(timing)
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
            replies_per_s=round(sum(one.is_finished for one in own) / width_s, 3),
            errors_per_s=round(sum(not one.is_finished for one in own) / width_s, 3),
            **_percentiles(own),
        )
        for index, own in enumerate(ended)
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
