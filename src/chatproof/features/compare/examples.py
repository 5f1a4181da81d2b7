"""Choose the old and the new reply that show best what changed."""

from chatproof.features.compare.data import Example
from chatproof.features.compare.samples import Samples
from chatproof.model.result import Attempt, TurnResult, Verdict

Examples = tuple[Example | None, Example | None]


def contrast(
    old: Samples | None, new: Samples | None, verdicts: tuple[Verdict, Verdict], chosen: Attempt | None = None
) -> Examples:
    """A sample of each run with its verdict, where there is one. `chosen` is the new run's, if that is settled."""
    before, after = _sample(old, verdicts[0]), chosen or _sample(new, verdicts[1])
    telling = (
        number
        for attempt in filter(None, [after, before])
        for number, turn in enumerate(attempt.turns)
        if turn.verdict != "passed"
    )
    number = next(telling, -1)
    return _example(old, before, number), _example(new, after, number)


def of_turn(turn: TurnResult) -> Example:
    reply, verdict = turn.reply, turn.verdict
    reasons = [f"{check.name}: {check.reason}" for check in turn.checks if check.verdict == verdict != "passed"]
    return Example(
        question=reply.question,
        text=reply.text,
        outcome=reply.outcome,
        verdict=verdict,
        reason="\n".join(reasons),
        total_s=reply.total_s,
    )


def _sample(samples: Samples | None, verdict: Verdict) -> Attempt | None:
    """The one of median length in time, so that it is typical in that too."""
    attempts = samples.attempts if samples else []
    fitting = [attempt for attempt in attempts if attempt.verdict == verdict] or attempts
    fitting = sorted(fitting, key=lambda attempt: sum(turn.reply.total_s or 0 for turn in attempt.turns))
    return fitting[len(fitting) // 2] if fitting else None


def _example(samples: Samples | None, attempt: Attempt | None, number: int) -> Example | None:
    if not samples or samples.is_skipped:
        return None
    turns = attempt.turns if attempt else []
    example = of_turn(turns[min(number, len(turns) - 1)]) if turns else Example(verdict="passed")
    # A test can go wrong outside its turns, and even outside its conversations.
    if attempt and attempt.verdict != "passed" and all(turn.verdict == "passed" for turn in turns):
        example.verdict, example.reason = attempt.verdict, attempt.reason
    for result in samples.results:
        if result.verdict != "skipped" and (result.is_red_outside_its_samples or not attempt):
            example.verdict, example.reason = result.verdict, result.reason
    return example
