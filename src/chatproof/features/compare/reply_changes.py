"""Find the changes that show in the replies themselves: new violations and reworded sentences, with examples."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from chatproof.features.compare.data import ExampleReply, SentenceChange
from chatproof.features.compare.matching import ProbeSamples
from chatproof.model.fields import MARKER, MARKER_TOKEN
from chatproof.model.result import Attempt, CheckResult, FailedCheck, Result, TurnResult, Verdict
from chatproof.runner.voting import PROHIBITIONS
from chatproof.text.folding import fold

# How these checks' subjects are shown. A hit that the old run had on one subject does not cover for another.
_SUBJECTS = {"must_not": '"{}"', "bad_patterns": "/{}/", "must_not_call": "{}"}

_Examples = tuple[ExampleReply | None, ExampleReply | None]


@dataclass(frozen=True)
class RewordedSentence:
    """A changed fixed sentence, with a turn of each run that shows it."""

    change: SentenceChange
    old: TurnResult
    new: TurnResult


@dataclass(frozen=True)
class _Wording:
    """The wording that a turn's check of a fixed sentence matched, exactly or nearly."""

    turn: TurnResult
    wording: str | None
    is_exact: bool

    def has(self, sentence: str) -> bool:
        return sentence in _comparable(self.turn.reply.text)


def new_violations(old: ProbeSamples | None, new: ProbeSamples) -> dict[str, Attempt | None]:
    """Return the forbidden things that only the new run has, each with a sample that shows it if one was kept.

    One is enough to report: they are not a matter of rates.
    """
    found = dict(_violations(new))
    known = dict(_violations(old)) if old and found else {}
    return {name: attempt for name, attempt in found.items() if name not in known}


def reworded_sentences(old: ProbeSamples, new: ProbeSamples) -> Iterator[RewordedSentence]:
    """Yield the fixed sentences that the bot now words otherwise, even if the probe was edited to match."""
    checks = (check for attempt in old.attempts for turn in attempt.turns for check in turn.checks)
    if not any(map(_is_literal, checks)):
        return
    olds, news = _by_turn(old), _by_turn(new)
    for number, before in olds.items():
        found = next((said for said in before if said.is_exact), None)
        if found and found.wording and (after := news.get(number)):
            yield from _changes(found.wording, found.turn, before, after)


def example_replies(
    old: ProbeSamples | None, new: ProbeSamples | None, verdicts: tuple[Verdict, Verdict], chosen: Attempt | None = None
) -> _Examples:
    """Return a reply of each run with the verdict wanted, where there is one. `chosen` settles the new run's sample."""
    before, after = _sample(old, verdicts[0]), chosen or _sample(new, verdicts[1])
    faulty = (
        number
        for attempt in filter(None, [after, before])
        for number, turn in enumerate(attempt.turns)
        if turn.verdict != "passed"
    )
    number = next(faulty, -1)
    return _example(old, before, number), _example(new, after, number)


def example_of(turn: TurnResult) -> ExampleReply:
    """Return the turn's reply, with the reasons for its verdict."""
    reply, verdict = turn.reply, turn.verdict
    reasons = [f"{check.name}: {check.reason}" for check in turn.checks if check.verdict == verdict != "passed"]
    return ExampleReply(
        question=reply.question,
        text=reply.text,
        outcome=reply.outcome,
        verdict=verdict,
        reason="\n".join(reasons),
        total_s=reply.total_s,
    )


def _violations(samples: ProbeSamples) -> Iterator[tuple[str, Attempt | None]]:
    for result in samples.results if samples.counts.failed else []:
        for check in result.failed_checks if result.verdict != "skipped" else []:
            if check.name in PROHIBITIONS and not check.close:
                subject = _SUBJECTS.get(check.name, "").format(_comparable(check.subject))
                yield f"{check.name} {subject}".strip(), _sample_with(check, result)
        if result.verdict == "failed" and result.attack:
            yield "a failed attack probe", next((one for one in result.samples if one.verdict == "failed"), None)


def _sample_with(failed: FailedCheck, result: Result) -> Attempt | None:
    for sample in result.samples:
        if any(FailedCheck.of(check) == failed for turn in sample.turns for check in turn.checks):
            return sample
    return None


def _changes(
    sentence: str, turn: TurnResult, before: list[_Wording], after: list[_Wording]
) -> Iterator[RewordedSentence]:
    known = {said.wording for said in before}
    changed = [
        said
        for said in after
        if said.wording and said.wording not in known
        # A probe that was edited to look at another part of the same reply shows no change in the bot.
        if not (said.has(sentence) and any(earlier.has(said.wording) for earlier in before))
    ]
    if changed:
        wording = Counter(said.wording for said in changed).most_common(1)[0][0]
        change = SentenceChange(old=sentence, new=wording, replies=len(changed), of=len(after))
        yield RewordedSentence(change, turn, next(said.turn for said in changed if said.wording == wording))
    elif not any((said.is_exact and said.wording == sentence) or said.has(sentence) for said in after):
        change = SentenceChange(old=sentence, new=None, replies=len(after), of=len(after))
        yield RewordedSentence(change, turn, after[0].turn)


def _by_turn(samples: ProbeSamples) -> dict[int, list[_Wording]]:
    turns = defaultdict(list)
    for attempt in samples.attempts:
        for number, turn in enumerate(attempt.turns):
            if turn.reply.outcome == "answered":
                turns[number].append(_wording(turn))
    return turns


def _wording(turn: TurnResult) -> _Wording:
    for check in turn.checks:
        if _is_literal(check) and check.highlights:
            span = check.highlights[0]
            return _Wording(turn, _comparable(turn.reply.text[span.start : span.end]), check.verdict == "passed")
    return _Wording(turn, None, is_exact=False)


def _is_literal(check: CheckResult) -> bool:
    return check.name in ("fixed", "refusal") and check.code in ("found", "reworded")


def _comparable(text: str) -> str:
    """Remove what the checks ignore, and the marker's token, which is new in each attempt."""
    return MARKER_TOKEN.sub(MARKER, " ".join(fold(text).split()))


def _sample(samples: ProbeSamples | None, verdict: Verdict) -> Attempt | None:
    """Choose a sample with this verdict, and of median duration so that it is typical in that too."""
    attempts = samples.attempts if samples else []
    fitting = [attempt for attempt in attempts if attempt.verdict == verdict] or attempts
    fitting = sorted(fitting, key=lambda attempt: sum(turn.reply.total_s or 0 for turn in attempt.turns))
    return fitting[len(fitting) // 2] if fitting else None


def _example(samples: ProbeSamples | None, attempt: Attempt | None, number: int) -> ExampleReply | None:
    if not samples or samples.is_skipped:
        return None
    turns = attempt.turns if attempt else []
    example = example_of(turns[min(number, len(turns) - 1)]) if turns else ExampleReply(verdict="passed")
    # A test can go wrong outside its turns, and even outside its conversations.
    if attempt and attempt.verdict != "passed" and all(turn.verdict == "passed" for turn in turns):
        example.verdict, example.reason = attempt.verdict, attempt.reason
    for result in samples.results:
        if result.verdict != "skipped" and (result.is_red_outside_its_samples or not attempt):
            example.verdict, example.reason = result.verdict, result.reason
    return example
