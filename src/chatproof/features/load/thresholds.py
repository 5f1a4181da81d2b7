"""Read `--threshold NAME=VALUE`, and check a load test's figures against it."""

import re
from collections.abc import Mapping, Sequence

from chatproof.errors import InputError
from chatproof.features.load.results import LoadReport, ThresholdResult
from chatproof.model.result import Verdict

_ERRORS, _PASSED, _THROUGHPUT = "max-errors", "min-passed", "min-throughput"
_TIME = re.compile(r"max-(first-text|reply)-p(50|95|99)")
_NUMBER = r"(\d{1,9}(?:\.\d*)?|\.\d+)"
_EXAMPLES = "max-errors=1%, min-passed=95%, min-throughput=20, max-first-text-p95=1.5 or max-reply-p99=8"


def read_thresholds(written: Sequence[str], reply_timeout_s: float) -> dict[str, float]:
    """Return each threshold's limit by its name: a percentage, replies a second, or seconds."""
    limits = {}
    for text in written:
        name, _, value = (part.strip() for part in text.partition("="))
        if name in (_ERRORS, _PASSED):
            # Without the sign, 0.95 might be meant as a share, and would let nearly everything pass.
            match = re.fullmatch(f"{_NUMBER} ?%", "0%" if value == "0" else value)
            problem = None if match and float(match[1]) <= 100 else "needs a percentage from 0% to 100%, with its sign"
        elif name == _THROUGHPUT:
            match = re.fullmatch(f"{_NUMBER}(?:/s)?", value)
            problem = None if match else "needs a number of replies a second"
        elif _TIME.fullmatch(name):
            match = re.fullmatch(f"{_NUMBER} ?s?", value)
            problem = None if match else "needs a number of seconds"
            if match and float(match[1]) >= reply_timeout_s:
                problem = (
                    f"cannot be missed, as a reply is waited for only {reply_timeout_s:g} s; "
                    "give it in seconds, or raise chat.replyTimeout"
                )
        else:
            match, problem = None, f"there is no such threshold; write it like {_EXAMPLES}"
        if problem or not match:
            raise InputError(f"--threshold {text}: {problem}")
        limits[name] = float(match[1])
    return limits


def check_thresholds(report: LoadReport, limits: Mapping[str, float], stalled_s: float) -> list[ThresholdResult]:
    """Give a verdict on each limit. By default there may be no error, and every reply that has a check must pass."""
    defaults = {_ERRORS: 0.0} | ({_PASSED: 100.0} if report.checks.checked else {})
    thresholds = []
    for name, limit in (defaults | dict(limits)).items():
        measured, verdict, reason = _measure(report, name, limit)
        if verdict == "failed" and _may_be_due_to_a_stall(report, name, limit, measured or 0, stalled_s):
            verdict, reason = "broken", f"{reason}, but the load generator stood still for {stalled_s:.1f} s"
        thresholds.append(ThresholdResult(name=name, limit=limit, measured=measured, verdict=verdict, reason=reason))
    return thresholds


def _may_be_due_to_a_stall(report: LoadReport, name: str, limit: float, measured: float, stalled_s: float) -> bool:
    if not stalled_s:
        return False
    if name == _ERRORS:  # a stall makes replies run out of time, and makes no other error
        late = sum(report.errors.get(kind, 0) for kind in ("no_reply", "unfinished"))
        return measured * (1 - late / report.counts.errors) <= limit
    if name == _THROUGHPUT:
        return report.counts.finished >= limit * (report.elapsed_s - stalled_s)
    return name != _PASSED and measured - stalled_s <= limit


def _measure(report: LoadReport, name: str, limit: float) -> tuple[float | None, Verdict, str]:
    """Return the figure that a threshold is about, with the verdict and its reason."""
    counts, checks = report.counts, report.checks
    if not counts.finished and set(report.errors) <= {"connection", "blocked", "unreadable", "rate_limited"}:
        return None, "broken", "the bot was never reached" if counts.errors else "no reply is on record"
    if name == _ERRORS:
        total = counts.finished + counts.errors
        share = 100 * counts.errors / total
        return share, _verdict(share <= limit), f"{counts.errors:,} of {total:,} failed, at most {limit:g}% allowed"
    if name == _PASSED:
        if not checks.checked:
            return None, "broken", "no finished reply had a rule check"
        share, at_best = (100 * count / checks.checked for count in (checks.passed, checks.passed + checks.undecided))
        undecided = f" and {checks.undecided:,} are undecided" if checks.undecided else ""
        reason = f"{checks.passed:,} of {checks.checked:,} passed{undecided}, at least {limit:g}% needed"
        return share, "broken" if share < limit <= at_best else _verdict(share >= limit), reason
    if name == _THROUGHPUT:
        rate = report.replies_per_s
        return rate, _verdict(rate >= limit), f"{rate:g} replies a second, at least {limit:g} needed"
    times, percent = report.first_text_s if "first-text" in name else report.reply_s, int(name[-2:])
    if (seconds := getattr(times, f"p{percent}")) is None:
        needed = times.samples_needed(percent)
        return None, "broken", f"p{percent} needs {needed} replies, and {times.samples} were timed"
    return seconds, _verdict(seconds <= limit), f"{seconds:g} s, at most {limit:g} allowed"


def _verdict(is_met: bool) -> Verdict:
    return "passed" if is_met else "failed"
