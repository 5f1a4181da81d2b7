"""Grade the finished replies of a load test, once it is over."""

from collections import Counter
from collections.abc import Callable, Sequence

from chatproof.model.load_plan import Exchange
from chatproof.model.load_report import Checks, Miss
from chatproof.model.probe import Probe, Turn
from chatproof.model.result import CheckResult, worst
from chatproof.validators.rule_grader import NOT_RULES, RuleGrader

_MOST_REMEMBERED = 10_000
_MOST_MISSES = 50
_LONGEST_EXAMPLE = 1000
_MODIFIERS = ("min_similarity", "allow_additions")


class Grading:
    def __init__(self, probes: Sequence[Probe], grader: RuleGrader, redact: Callable[[str], str]) -> None:
        self.passed_by_probe: Counter[str] = Counter()
        self._turns = {probe.id: probe.conversation() for probe in probes}
        self._grader, self._redact = grader, redact
        self._counts: Counter[str] = Counter()
        self._misses: dict[tuple[str, int, str, str], Miss] = {}
        self._remembered: dict[tuple[object, ...], list[CheckResult]] = {}

    def turn_of(self, exchange: Exchange) -> Turn:
        return self._turns[exchange.probe][exchange.turn or 0]

    def add(self, exchange: Exchange) -> None:
        number, turn = exchange.turn or 0, self.turn_of(exchange)
        results = self._grade(exchange, turn)
        verdict = worst(result.verdict for result in results)
        has_rules = any(key not in NOT_RULES for key in turn.check_keys())
        if verdict == "passed" and turn.expect == "any" and not has_rules:
            self._counts["unchecked"] += 1
            return
        self._counts["undecided" if verdict == "broken" else verdict] += 1
        if verdict == "passed":
            self.passed_by_probe[exchange.probe] += 1
            self._counts["barely_checked"] += turn.expect == "answer" and not has_rules
        for result in {one.name: one for one in reversed(results) if one.verdict != "passed"}.values():
            key = exchange.probe, number, result.name, result.verdict
            self._misses[key] = self._misses.get(key) or self._miss(exchange, number, result)
            self._misses[key].count += 1

    def pass_over(self) -> None:
        """There was no time to grade a reply."""
        self._counts["undecided"] += 1

    def checks(self) -> Checks:
        keys = (key for turns in self._turns.values() for turn in turns for key in turn.check_keys())
        left_out = Counter(key.removesuffix("_file") for key in keys if key in NOT_RULES and key not in _MODIFIERS)
        return Checks.model_validate({**self._counts, "left_out": left_out})

    def misses(self) -> list[Miss]:
        return sorted(self._misses.values(), key=lambda miss: (miss.verdict != "failed", -miss.count))[:_MOST_MISSES]

    def _grade(self, exchange: Exchange, turn: Turn) -> list[CheckResult]:
        reply, own = exchange.reply, turn.with_marker(exchange.marker)
        if turn.checks or turn.max_first_text_s or turn.max_reply_s or own != turn:
            return self._grader.grade(reply, own)
        # A bot under load says the same thing many times.
        key = exchange.probe, exchange.turn, reply.text, reply.raw, *reply.links
        if key not in self._remembered:
            if len(self._remembered) == _MOST_REMEMBERED:
                self._remembered.clear()
            self._remembered[key] = self._grader.grade(reply, turn)
        return self._remembered[key]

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
