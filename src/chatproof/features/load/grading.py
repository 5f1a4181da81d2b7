"""Grade the replies of a load test once it is over: by their probes' rule checks, and for mixed-up conversations."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import wait

from chatproof.features.load.protocol import LoadAttempt, texts_of
from chatproof.features.load.results import CheckCounts, CheckFailures, MarkerCounts, MarkerLeak
from chatproof.model.fields import MARKER_TOKEN
from chatproof.model.result import CheckResult, worst
from chatproof.probe import Probe, Turn
from chatproof.redaction.secrets import Secrets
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

    def __init__(self, probes: Sequence[Probe], grader: Grader, secrets: Secrets, has_time: Callable[[], bool]) -> None:
        self.secrets, self._grader, self._has_time = secrets, grader, has_time
        self.turns = {probe.id: probe.conversation() for probe in probes}
        self._all_turns = [turn for turns in self.turns.values() for turn in turns]
        self.has_checks = any(turn.expect != "any" or _has_rules(turn) for turn in self._all_turns)
        self.passed_by_probe: Counter[str] = Counter()
        self._counts: Counter[str] = Counter()
        self._failed: dict[tuple[str, int, str, str], CheckFailures] = {}
        self._cache: dict[tuple[object, ...], list[CheckResult]] = {}

    def add(self, attempt: LoadAttempt, turn: Turn) -> None:
        if not self._has_time() or (results := self._grade(attempt, turn)) is None:
            self._counts["undecided"] += 1
        elif (verdict := worst(result.verdict for result in results)) != "passed":
            self._counts["undecided" if verdict == "broken" else verdict] += 1
            self._count_failures(attempt, results)
        elif turn.expect == "any" and not _has_rules(turn):
            self._counts["unchecked"] += 1
        else:
            self._counts["passed"] += 1
            self._counts["barely_checked"] += turn.expect == "answer" and not _has_rules(turn)
            self.passed_by_probe[attempt.probe] += 1

    def add_unfinished(self, attempt: LoadAttempt, turn: Turn) -> None:
        """Check a reply that broke off for what is forbidden. max-errors may allow the error, but not that."""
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
        keys = [key for turn in self._all_turns for key in turn.check_keys()]
        left_out = Counter(key.removesuffix("_file") for key in keys if key in _NOT_RULES and key not in _MODIFIERS)
        left_out.update("attack" for turn in self._all_turns if turn.attack)  # all but its canary
        return CheckCounts.model_validate({**self._counts, "left_out": left_out})

    def failed_checks(self) -> list[CheckFailures]:
        worst_first = sorted(self._failed.values(), key=lambda one: (one.verdict != "failed", -one.count))
        return worst_first[:_MAX_FAILED_CHECKS]

    def _grade(self, attempt: LoadAttempt, turn: Turn) -> list[CheckResult] | None:
        """Return None if the time is up first."""
        reply, own = attempt.reply, turn.with_marker(attempt.marker)
        if turn.checks:  # in the background, as a team's own check may never return
            future = in_background(lambda: self._grader.grade(reply, own))
            while not wait([future], _POLL_S).done:
                if not self._has_time():
                    return None
            return future.result()
        if any(check.reads_times for check in turn.set_checks()) or own != turn:
            return self._grader.grade(reply, own)
        # A bot under load says the same thing many times.
        key = attempt.probe, attempt.turn, reply.text, reply.raw, tuple(reply.buttons), *reply.links
        if key not in self._cache:
            if len(self._cache) == _MAX_CACHED:
                self._cache.clear()
            self._cache[key] = self._grader.grade(reply, turn)
        return self._cache[key]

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
                    reason=self.secrets.redact(result.reason),
                    reply=self.secrets.redact(attempt.reply.text)[:_LONGEST_EXAMPLE],
                )
            self._failed[key].count += 1


class LeakSearch:
    """Finds replies with another conversation's marker. `owners` has the probe and the user that sent each."""

    def __init__(self, owners: Mapping[str, tuple[str, int]], secrets: Secrets) -> None:
        self._owners, self._secrets = owners, secrets
        self.unknown_markers = 0  # replies with what looks like a marker that this test did not send
        self._repeated = 0
        self._leaks: list[MarkerLeak] = []

    def add(self, attempt: LoadAttempt) -> None:
        texts = [*attempt.unasked, *reversed(texts_of(attempt.reply))]  # the last that has a marker is quoted
        found = {marker.lower(): text for text in texts for marker in _MARKER.findall(text)}
        self._repeated += found.pop(attempt.marker, None) is not None and attempt.reply.outcome == "answered"
        if not (marker := next((one for one in found if one in self._owners), None)):
            self.unknown_markers += bool(found)
            return
        text = self._secrets.redact(found[marker])
        start = max(text.lower().find(marker) - _AROUND_A_LEAK, 0)
        end = start + 2 * _AROUND_A_LEAK + len(marker)
        leak = MarkerLeak(
            at_s=round(attempt.at_s, 3),
            probe=attempt.probe,
            turn=(attempt.turn or 0) + 1,
            user=attempt.user,
            marker=marker,
            from_probe=self._owners[marker][0],
            from_user=self._owners[marker][1],
            reply=f"{'...' * bool(start)}{text[start:end]}{'...' * (end < len(text))}",
        )
        self._leaks.append(leak)

    def markers(self) -> MarkerCounts:
        earliest = sorted(self._leaks, key=lambda leak: leak.at_s)[:_MAX_LEAKS_SHOWN]
        leaks = len(self._leaks) if self._leaks or self._repeated else None
        return MarkerCounts(sent=len(self._owners), repeated=self._repeated, leaks=leaks, examples=earliest)


def _has_rules(turn: Turn) -> bool:
    return any(key not in _NOT_RULES for key in turn.check_keys())
