"""Grade the finished replies of a load test, once it is over."""

from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from functools import partial

from chatproof.features.load.data import Checks, Miss
from chatproof.features.load.plan import Exchange
from chatproof.model.result import CheckResult, worst
from chatproof.probe import Probe, Turn
from chatproof.system.background import in_background
from chatproof.validators.rule_grader import NOT_RULES, RuleGrader

_MOST_REMEMBERED = 10_000
_MOST_MISSES = 50
_LONGEST_EXAMPLE = 1000
_LOOK_S = 0.1
_MODIFIERS = ("min_similarity", "allow_additions")


class Grading:
    """Once `has_time` says no, a reply is undecided."""

    def __init__(
        self, probes: Sequence[Probe], grader: RuleGrader, redact: Callable[[str], str], has_time: Callable[[], bool]
    ) -> None:
        self.passed_by_probe: Counter[str] = Counter()
        self._turns = {probe.id: probe.conversation() for probe in probes}
        self._grader, self._redact, self._has_time = grader, redact, has_time
        self._counts: Counter[str] = Counter()
        self._misses: dict[tuple[str, int, str, str], Miss] = {}
        self._remembered: dict[tuple[object, ...], list[CheckResult]] = {}

    @property
    def has_checks(self) -> bool:
        return any(_is_checked(turn) for turns in self._turns.values() for turn in turns)

    def turn_of(self, exchange: Exchange) -> Turn:
        return self._turns[exchange.probe][exchange.turn or 0]

    def add(self, exchange: Exchange) -> None:
        turn = self.turn_of(exchange)
        if not self._has_time() or (results := self._grade(exchange, turn)) is None:
            self._counts["undecided"] += 1
            return
        verdict = worst(result.verdict for result in results)
        if verdict == "passed" and not _is_checked(turn):
            self._counts["unchecked"] += 1
            return
        self._counts["undecided" if verdict == "broken" else verdict] += 1
        if verdict == "passed":
            self.passed_by_probe[exchange.probe] += 1
            self._counts["barely_checked"] += turn.expect == "answer" and not _has_rules(turn)
        self._note_misses(exchange, results)

    def add_fragment(self, exchange: Exchange) -> None:
        """max-errors may allow a reply to break off, but not what it let slip before that."""
        turn = self.turn_of(exchange)
        if not (exchange.reply.text and turn.must_not):
            return
        if not self._has_time():
            self._counts["undecided"] += 1
            return
        results = self._grader.grade(exchange.reply, turn.with_marker(exchange.marker))
        if slips := [result for result in results if result.name != "outcome"]:
            self._counts["failed"] += 1
            self._note_misses(exchange, slips)

    def checks(self) -> Checks:
        turns = [turn for turns in self._turns.values() for turn in turns]
        keys = [key for turn in turns for key in turn.check_keys()]
        left_out = Counter(key.removesuffix("_file") for key in keys if key in NOT_RULES and key not in _MODIFIERS)
        left_out.update("attack" for turn in turns if turn.attack)  # all but its canary
        return Checks.model_validate({**self._counts, "left_out": left_out})

    def misses(self) -> list[Miss]:
        return sorted(self._misses.values(), key=lambda miss: (miss.verdict != "failed", -miss.count))[:_MOST_MISSES]

    def _grade(self, exchange: Exchange, turn: Turn) -> list[CheckResult] | None:
        reply, own = exchange.reply, turn.with_marker(exchange.marker)
        if turn.checks:
            return self._in_time(partial(self._grader.grade, reply, own))
        if turn.max_first_text_s or turn.max_reply_s or own != turn:
            return self._grader.grade(reply, own)
        # A bot under load says the same thing many times.
        key = exchange.probe, exchange.turn, reply.text, reply.raw, *reply.links
        if key not in self._remembered:
            if len(self._remembered) == _MOST_REMEMBERED:
                self._remembered.clear()
            self._remembered[key] = self._grader.grade(reply, turn)
        return self._remembered[key]

    def _in_time(self, grade: Callable[[], list[CheckResult]]) -> list[CheckResult] | None:
        """A team's own check may never return."""
        future = in_background(grade)
        while not wait([future], _LOOK_S).done:
            if not self._has_time():
                return None
        return future.result()

    def _note_misses(self, exchange: Exchange, results: Sequence[CheckResult]) -> None:
        number = exchange.turn or 0
        for result in {one.name: one for one in reversed(results) if one.verdict != "passed"}.values():
            key = exchange.probe, number, result.name, result.verdict
            self._misses[key] = self._misses.get(key) or self._miss(exchange, number, result)
            self._misses[key].count += 1

    def _miss(self, exchange: Exchange, number: int, result: CheckResult) -> Miss:
        return Miss(
            probe=exchange.probe,
            turn=number + 1,
            check=result.name,
            verdict=result.verdict,
            count=0,
            reason=self._redact(result.reason),
            reply=self._redact(exchange.reply.text)[:_LONGEST_EXAMPLE],
        )


def _has_rules(turn: Turn) -> bool:
    return any(key not in NOT_RULES for key in turn.check_keys())


def _is_checked(turn: Turn) -> bool:
    return turn.expect != "any" or _has_rules(turn)
