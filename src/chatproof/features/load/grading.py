"""Grade the replies of a load test once it is over: by their probes' rule checks, and for mixed-up conversations."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from functools import partial

from chatproof.features.load.protocol import LoadAttempt, texts_of
from chatproof.features.load.results import CheckCounts, CheckFailures, MarkerCounts, MarkerLeak
from chatproof.model.fields import MARKER_TOKEN
from chatproof.model.result import CheckResult, worst
from chatproof.probe import Probe, Turn
from chatproof.system.background import in_background
from chatproof.validators.checks import all_checks
from chatproof.validators.grader import Grader

_MAX_CACHED = 10_000
_MAX_FAILED_CHECKS = 50
_LONGEST_EXAMPLE = 1000
_POLL_S = 0.1
_NOT_RULES = [key for check in all_checks() if check.needs != "nothing" for key in check.keys]
_MODIFIERS = ("min_similarity", "allow_additions")
# A bot may take a marker for a reference number, and write it in capitals.
_MARKER = re.compile(MARKER_TOKEN.pattern, re.IGNORECASE)
_MAX_LEAKS_SHOWN = 20
_AROUND_A_LEAK = 120


class LoadGrader:
    """Counts the verdicts of the rule checks. Once `has_time` says no, a reply is undecided."""

    def __init__(
        self, probes: Sequence[Probe], grader: Grader, redact: Callable[[str], str], has_time: Callable[[], bool]
    ) -> None:
        self.passed_by_probe: Counter[str] = Counter()
        self._turns = {probe.id: probe.conversation() for probe in probes}
        self._grader, self._redact, self._has_time = grader, redact, has_time
        self._counts: Counter[str] = Counter()
        self._failed: dict[tuple[str, int, str, str], CheckFailures] = {}
        self._cache: dict[tuple[object, ...], list[CheckResult]] = {}

    @property
    def has_checks(self) -> bool:
        return any(_is_checked(turn) for turns in self._turns.values() for turn in turns)

    def turn_of(self, attempt: LoadAttempt) -> Turn:
        return self._turns[attempt.probe][attempt.turn or 0]

    def add(self, attempt: LoadAttempt) -> None:
        turn = self.turn_of(attempt)
        if not self._has_time() or (results := self._grade(attempt, turn)) is None:
            self._counts["undecided"] += 1
            return
        verdict = worst(result.verdict for result in results)
        if verdict == "passed" and not _is_checked(turn):
            self._counts["unchecked"] += 1
            return
        self._counts["undecided" if verdict == "broken" else verdict] += 1
        if verdict == "passed":
            self.passed_by_probe[attempt.probe] += 1
            self._counts["barely_checked"] += turn.expect == "answer" and not _has_rules(turn)
        self._count_failures(attempt, results)

    def add_unfinished(self, attempt: LoadAttempt) -> None:
        """Check a reply that broke off for what is forbidden. max-errors may allow the error, but not that."""
        turn = self.turn_of(attempt)
        if not (attempt.reply.text and turn.must_not):
            return
        if not self._has_time():
            self._counts["undecided"] += 1
            return
        results = self._grader.grade(attempt.reply, turn.with_marker(attempt.marker))
        if forbidden := [result for result in results if result.name != "outcome"]:
            self._counts["failed"] += 1
            self._count_failures(attempt, forbidden)

    def checks(self) -> CheckCounts:
        turns = [turn for turns in self._turns.values() for turn in turns]
        keys = [key for turn in turns for key in turn.check_keys()]
        left_out = Counter(key.removesuffix("_file") for key in keys if key in _NOT_RULES and key not in _MODIFIERS)
        left_out.update("attack" for turn in turns if turn.attack)  # all but its canary
        return CheckCounts.model_validate({**self._counts, "left_out": left_out})

    def failed_checks(self) -> list[CheckFailures]:
        worst_first = sorted(self._failed.values(), key=lambda one: (one.verdict != "failed", -one.count))
        return worst_first[:_MAX_FAILED_CHECKS]

    def _grade(self, attempt: LoadAttempt, turn: Turn) -> list[CheckResult] | None:
        reply, own = attempt.reply, turn.with_marker(attempt.marker)
        if turn.checks:
            return self._within_time(partial(self._grader.grade, reply, own))
        if any(check.reads_times for check in turn.set_checks()) or own != turn:
            return self._grader.grade(reply, own)
        # A bot under load says the same thing many times.
        key = attempt.probe, attempt.turn, reply.text, reply.raw, *reply.links
        if key not in self._cache:
            if len(self._cache) == _MAX_CACHED:
                self._cache.clear()
            self._cache[key] = self._grader.grade(reply, turn)
        return self._cache[key]

    def _within_time(self, grade: Callable[[], list[CheckResult]]) -> list[CheckResult] | None:
        """Grade in the background, as a team's own check may never return. Return None when the time is up."""
        future = in_background(grade)
        while not wait([future], _POLL_S).done:
            if not self._has_time():
                return None
        return future.result()

    def _count_failures(self, attempt: LoadAttempt, results: Sequence[CheckResult]) -> None:
        turn = (attempt.turn or 0) + 1
        for result in {one.name: one for one in reversed(results) if one.verdict != "passed"}.values():
            if (key := (attempt.probe, turn, result.name, result.verdict)) not in self._failed:
                self._failed[key] = CheckFailures(
                    probe=attempt.probe,
                    turn=turn,
                    check=result.name,
                    verdict=result.verdict,
                    count=0,
                    reason=self._redact(result.reason),
                    reply=self._redact(attempt.reply.text)[:_LONGEST_EXAMPLE],
                )
            self._failed[key].count += 1


class LeakSearch:
    """Finds replies with another conversation's marker. It decides at the end, as the owner may be reported later."""

    def __init__(self, redact: Callable[[str], str]) -> None:
        self._redact = redact
        self._owners: dict[str, tuple[str, int]] = {}
        self._repeated = 0
        self._suspects: list[list[MarkerLeak]] = []

    def add(self, attempt: LoadAttempt) -> None:
        reply = attempt.reply
        if attempt.marker in reply.question:
            self._owners[attempt.marker] = attempt.probe, attempt.user
        texts = [*attempt.unasked, *reversed(texts_of(reply))]  # the last that has a marker is quoted
        found = {marker.lower(): text for text in texts for marker in _MARKER.findall(text)}
        self._repeated += found.pop(attempt.marker, None) is not None and reply.outcome == "answered"
        if found:
            self._suspects.append([self._leak(attempt, marker, text) for marker, text in found.items()])

    @property
    def unknown_markers(self) -> int:
        """Count the replies with what looks like a marker that this test did not send."""
        return sum(all(leak.marker not in self._owners for leak in leaks) for leaks in self._suspects)

    def markers(self) -> MarkerCounts:
        proven = [[leak for leak in leaks if leak.marker in self._owners] for leaks in self._suspects]
        leaks = sorted((leaks[0] for leaks in proven if leaks), key=lambda leak: leak.at_s)
        for leak in leaks:
            leak.from_probe, leak.from_user = self._owners[leak.marker]
        return MarkerCounts(
            sent=len(self._owners),
            repeated=self._repeated,
            leaks=len(leaks) if leaks or self._repeated else None,
            examples=leaks[:_MAX_LEAKS_SHOWN],
        )

    def _leak(self, attempt: LoadAttempt, token: str, text: str) -> MarkerLeak:
        text = self._redact(text)
        start = max(text.lower().find(token) - _AROUND_A_LEAK, 0)
        end = start + 2 * _AROUND_A_LEAK + len(token)
        return MarkerLeak(
            at_s=round(attempt.at_s, 3),
            probe=attempt.probe,
            turn=(attempt.turn or 0) + 1,
            user=attempt.user,
            marker=token,
            from_probe="",
            from_user=0,
            reply=f"{'...' * bool(start)}{text[start:end]}{'...' * (end < len(text))}",
        )


def _has_rules(turn: Turn) -> bool:
    return any(key not in _NOT_RULES for key in turn.check_keys())


def _is_checked(turn: Turn) -> bool:
    return turn.expect != "any" or _has_rules(turn)
