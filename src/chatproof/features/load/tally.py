"""Count a load test's exchanges, and give the verdict."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime

from chatproof.features.load.data import Cause, Counts, LoadReport, LoadSettings, ProbeFigures
from chatproof.features.load.grading import Grading
from chatproof.features.load.leaks import LeakSearch
from chatproof.features.load.plan import Exchange, Notice, Pulse
from chatproof.features.load.thresholds import hold_against
from chatproof.features.load.times import Timing, most_at_once, timeline, times_of
from chatproof.model.result import Verdict, worst
from chatproof.probe import Probe
from chatproof.redaction.secrets import Secrets
from chatproof.validators.rule_grader import RuleGrader

_MOST_CAUSES = 20
_MOST_NOTICES = 20
_LONGEST_REASON = 500
_SATURATED = 0.9
_NOTICEABLE_LAG_S = 0.1
_STALL_S = 1
_NOTICEABLE_ABSENCE = 0.1
_Question = tuple[str, int | None]  # a probe and its turn


class Tally:
    def __init__(
        self, probes: Sequence[Probe], grader: RuleGrader, secrets: Secrets, has_time: Callable[[], bool]
    ) -> None:
        self._probes, self._secrets = probes, secrets
        self._grading = Grading(probes, grader, secrets.redact, has_time)
        self._leaks = LeakSearch(secrets.redact)
        self._timings: list[Timing] = []
        self._awaited: list[tuple[float, float]] = []
        self._causes: Counter[tuple[str, str]] = Counter()
        self._recorded: Counter[int] = Counter()
        self._users: set[int] = set()
        self._asked: set[_Question] = set()
        self._answered: set[_Question] = set()
        self._held_back: defaultdict[_Question, list[tuple[Timing, str]]] = defaultdict(list)
        self._absences: list[tuple[float, float]] = []
        self._conversations = self._abandoned = 0

    def add(self, exchange: Exchange) -> None:
        question = exchange.probe, exchange.turn
        self._secrets.add_seen(exchange.secrets)
        self._leaks.add(exchange)
        self._recorded[exchange.worker] += 1
        self._users.add(exchange.user)
        self._conversations += not exchange.turn
        if exchange.kept_away_s:
            self._absences.append((exchange.at_s + exchange.waited_s, exchange.kept_away_s))
        if exchange.turn is not None:
            self._asked.add(question)
            self._awaited.append((exchange.at_s, exchange.at_s + exchange.waited_s))
        if exchange.is_abandoned:
            self._abandoned += 1
            return
        timing, turn = Timing.of(exchange), self._grading.turn_of(exchange)
        if timing.is_finished:
            self._timings.append(timing)
            self._grading.add(exchange)
            if not turn.choose:  # a quick reply may be on offer only now and then
                self._answered.add(question)
            return
        reason = self._secrets.redact(exchange.reply.finished_because)[:_LONGEST_REASON]
        if exchange.reply.outcome == "not_sent" and turn.expect == "any":
            self._held_back[question].append((timing, reason))
        else:
            self._add_error(timing, _kind_of_error(exchange), reason)
            self._grading.add_fragment(exchange)

    def report(
        self,
        settings: LoadSettings,
        started_at: datetime,
        pulses: Sequence[Pulse],
        notices: Sequence[Notice],
        limits: Mapping[str, float],
        *,
        interrupted: bool = False,
    ) -> LoadReport:
        self._settle_held_back()
        timings, counts = self._timings, self._counts(pulses)
        elapsed_s = max([0, *(pulse.at_s for pulse in pulses), *(timing.ended_s for timing in timings)])
        errors: Counter[str] = Counter()
        for (kind, _), count in self._causes.items():
            errors[kind] += count
        report = LoadReport(
            interrupted=interrupted,
            started_at=started_at,
            elapsed_s=round(elapsed_s, 3),
            settings=settings,
            counts=counts,
            replies_per_s=round(counts.finished / elapsed_s, 3) if elapsed_s else 0,
            first_text_s=times_of(timing.first_text_s for timing in timings),
            reply_s=times_of(timing.reply_s for timing in timings),
            errors=dict(errors.most_common()),
            causes=[Cause(kind=key[0], reason=key[1], count=n) for key, n in self._causes.most_common(_MOST_CAUSES)],
            checks=self._grading.checks(),
            misses=self._grading.misses(),
            markers=self._leaks.markers(),
            probes=list(self._by_probe()),
            timeline=timeline(timings, pulses, elapsed_s),
        )
        report.thresholds = hold_against(report, limits, _stalled_s(pulses))
        report.doubts = [*self._told(notices, "doubt"), *_doubts(report, pulses), *self._shortfalls(report)]
        report.warnings = [*self._warnings(report), *_strain(pulses), *self._told(notices, "warning")]
        own: Verdict = "failed" if report.markers.leaks else "broken" if report.doubts else "passed"
        report.verdict = worst([own, *(threshold.verdict for threshold in report.thresholds)])
        return report

    def _add_error(self, timing: Timing, kind: str, reason: str) -> None:
        self._timings.append(timing)
        self._causes[kind, reason] += 1

    def _settle_held_back(self) -> None:
        """A question that is answered at other times was not turned away for what it says."""
        for question in [one for one in self._held_back if one in self._answered]:
            for timing, reason in self._held_back.pop(question):
                self._add_error(timing, "not_sent", f"{reason}; the same question was answered at other times")

    def _counts(self, pulses: Sequence[Pulse]) -> Counts:
        begun = {pulse.worker: pulse.begun for pulse in pulses}
        lost = sum(max(count - self._recorded[worker], 0) for worker, count in begun.items())
        finished = [timing for timing in self._timings if timing.is_finished]
        return Counts(
            attempts=self._recorded.total() + lost,
            finished=len(finished),
            errors=self._causes.total(),
            held_back=sum(map(len, self._held_back.values())),
            abandoned=self._abandoned,
            lost=lost,
            conversations=self._conversations,
            users=len(self._users),
            most_awaited=most_at_once(self._awaited),
            most_streaming=most_at_once(
                (one.sent_s + (one.first_text_s or 0), one.sent_s + (one.reply_s or 0)) for one in finished
            ),
        )

    def _by_probe(self) -> Iterator[ProbeFigures]:
        timings = defaultdict(list)
        for timing in self._timings:
            timings[timing.probe].append(timing)
        for probe in self._probes:
            own = timings[probe.id]
            yield ProbeFigures(
                id=probe.id,
                finished=sum(timing.is_finished for timing in own),
                errors=sum(not timing.is_finished for timing in own),
                passed=self._grading.passed_by_probe[probe.id],
                first_text_s=times_of(timing.first_text_s for timing in own),
                reply_s=times_of(timing.reply_s for timing in own),
            )

    def _told(self, notices: Sequence[Notice], kind: str) -> list[str]:
        texts = dict.fromkeys(self._secrets.redact(notice.text) for notice in notices if notice.kind == kind)
        return list(texts)[:_MOST_NOTICES]

    def _shortfalls(self, report: LoadReport) -> Iterator[str]:
        settings = report.settings
        if report.counts.finished and self._grading.has_checks and not report.checks.checked:
            yield "no turn that has a rule check was answered; if none was reached, raise --duration or lower --think"
        away_s = sum(max(min(seconds, settings.duration_s - at_s), 0) for at_s, seconds in self._absences)
        if (share := away_s / (settings.users * settings.duration_s)) > _NOTICEABLE_ABSENCE:
            yield (
                f"Retry-After kept the users away for {share:.0%} of their time, so the load was lighter than was "
                "asked for; lower --users, or have the test traffic allow-listed"
            )

    def _unasked(self) -> Iterator[str]:
        for probe in self._probes:
            turns = range(len(probe.conversation()))
            if (first := next((turn for turn in turns if (probe.id, turn) not in self._asked), None)) is not None:
                yield f"{probe.id} from turn {first + 1}" if first else probe.id

    def _warnings(self, report: LoadReport) -> Iterator[str]:
        if not report.counts.finished:
            return
        if report.markers.leaks is None:
            cause = "the bot repeated no marker" if report.markers.sent else "no question held a {marker}"
            yield f"mixed-up conversations could not be seen, as {cause}; add a probe that has the bot repeat one"
        if strange := self._leaks.of_unknown_origin:
            yield f"replies with a marker that this test did not send, perhaps an earlier run's: {strange:,}"
        if unasked := ", ".join(self._unasked()):
            yield f"never asked, as the time ran out or the conversation ended before: {unasked}"


def _kind_of_error(exchange: Exchange) -> str:
    if exchange.is_rate_limited:
        return "rate_limited"
    return "connection" if exchange.turn is None and exchange.reply.outcome != "blocked" else exchange.reply.outcome


def _doubts(report: LoadReport, pulses: Sequence[Pulse]) -> Iterator[str]:
    """Why the test may not be the one that was asked for."""
    counts, settings = report.counts, report.settings
    if report.interrupted:
        yield "the test was interrupted"
    if not counts.finished:
        yield "no reply was finished"
    if (ended := len({pulse.worker for pulse in pulses if pulse.is_last})) < settings.workers:
        yield f"{settings.workers - ended} of {settings.workers} load processes did not report to the end"
    if counts.users < settings.users:
        yield f"only {counts.users:,} of {settings.users:,} users got to ask"
    if counts.lost:
        yield f"what became of {counts.lost:,} of the attempts is not known"
    if counts.abandoned:
        yield f"{counts.abandoned:,} of the attempts were under way when the test was stopped"


def _stalled_s(pulses: Sequence[Pulse]) -> float:
    """Returns for how long the worst of the load processes stood still."""
    stalls = [one for one in pulses if one.lag_s >= _STALL_S]
    workers = {one.worker for one in stalls}
    return max((sum(one.lag_s for one in stalls if one.worker == worker) for worker in workers), default=0)


def _strain(pulses: Sequence[Pulse]) -> Iterator[str]:
    cpu, lag_s = max((one.cpu for one in pulses), default=0), max((one.lag_s for one in pulses), default=0)
    if cpu >= _SATURATED or lag_s >= _NOTICEABLE_LAG_S:
        strained = sum(one.cpu >= _SATURATED or one.lag_s >= _NOTICEABLE_LAG_S for one in pulses)
        yield (
            f"the load generator was short of CPU in {strained} of {len(pulses)} seconds: it used up to {cpu:.0%} of a "
            f"core and ran up to {lag_s:.2f} s late. The bot may be faster than it seems, and the load was lighter; "
            "spread the users over workers, or use a quieter machine"
        )
