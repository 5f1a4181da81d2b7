"""Find the changes that show in the replies themselves: new violations and reworded sentences, with examples."""

from collections import Counter
from collections.abc import Container, Iterator
from itertools import zip_longest

from chatproof.features.compare.data import ExampleReply, ProbeComparison, SentenceChange
from chatproof.features.compare.matching import ProbeSamples
from chatproof.model.fields import MARKER, MARKER_TOKEN
from chatproof.model.result import Attempt, FailedCheck, TurnResult
from chatproof.reports.wording import question_behind
from chatproof.runner.voting import PROHIBITIONS
from chatproof.text.folding import fold

# How these checks' subjects are shown. A hit that the old run had on one subject does not cover for another.
_SUBJECTS = {"must_not": '"{}"', "bad_patterns": "/{}/", "must_not_call": "{}"}


def new_violations(old: ProbeSamples, new: ProbeSamples) -> dict[str, Attempt | None]:
    """Return the forbidden things that only the new run has, each with a sample that shows it if one was kept.

    One is enough to report: they are not a matter of rates.
    """
    known = dict(_violations(old))
    return {name: attempt for name, attempt in _violations(new) if name not in known}


def reworded_sentences(old: ProbeSamples, new: ProbeSamples) -> Iterator[SentenceChange]:
    """Yield the fixed sentences that the bot now words otherwise, even if the probe was edited to match."""
    for before, after in zip(_answers_by_turn(old), _answers_by_turn(new), strict=False):
        sentence = next(filter(None, (_wording(turn, ["found"]) for turn in before)), None)
        if not (sentence and after):
            continue
        known = {_wording(turn) for turn in before}
        changed = Counter(
            wording
            for turn in after
            if (wording := _wording(turn)) and wording not in known
            # A probe that was edited to look at another part of the same reply shows no change in the bot.
            if not (_say([turn], sentence) and _say(before, wording))
        )
        if changed:
            yield SentenceChange(old=sentence, new=changed.most_common()[0][0], replies=changed.total(), of=len(after))
        elif not _say(after, sentence):
            yield SentenceChange(old=sentence, new=None, replies=len(after), of=len(after))


def example_replies(
    old: ProbeSamples, new: ProbeSamples, probe: ProbeComparison, violating: Attempt | None
) -> tuple[ExampleReply | None, ExampleReply | None]:
    """Return a reply of each run that shows what changed: a violation, a new wording, or else a typical sample."""
    is_only_slower = probe.status == "within_noise" and not (probe.suspect or probe.sentences)
    usual = ("passed", "passed" if is_only_slower else "failed")
    was, now = {"improved": ("failed", "passed"), "broken": ("passed", "broken")}.get(probe.status, usual)
    before, after = _sample(old, was), violating or _sample(new, now)
    groups = (numbered for attempt in (after, before) if attempt for numbered in enumerate(attempt.by_probe_turn))
    number = next((number for number, group in groups if _telling(group).verdict != "passed"), -1)
    if probe.sentences and (wording := probe.sentences[0].new) and not violating:
        after, number = next(
            (one, at)
            for one in new.attempts
            for at, group in enumerate(one.by_probe_turn)
            if _wording(group[-1]) == wording
        )
    return _example(old, before, number), _example(new, after, number)


def _violations(samples: ProbeSamples) -> Iterator[tuple[str, Attempt | None]]:
    for result in samples.played if samples.counts.failed else []:
        failed = [sample for sample in result.samples if sample.verdict == "failed"]
        for check in result.failed_checks:
            if check.name in PROHIBITIONS and not check.close:
                subject = _SUBJECTS.get(check.name, "").format(_comparable(check.subject))
                showing = (one for one in failed for turn in one.turns if check in map(FailedCheck.of, turn.checks))
                yield f"{check.name} {subject}".strip(), next(showing, None)
        if result.verdict == "failed" and result.attack:
            yield "a failed attack probe", next(iter(failed), None)


def _answers_by_turn(samples: ProbeSamples) -> Iterator[list[TurnResult]]:
    """Yield the last replies to each of the probe's turns. Those before them come in any order and number."""
    for groups in zip_longest(*(attempt.by_probe_turn for attempt in samples.attempts)):
        yield [group[-1] for group in groups if group and group[-1].reply.outcome == "answered"]


def _telling(group: list[TurnResult]) -> TurnResult:
    """Return the reply that shows how a turn of the probe went."""
    return next((turn for turn in group if turn.verdict != "passed"), group[-1])


def _wording(turn: TurnResult, codes: Container[str] = ("found", "reworded")) -> str | None:
    """Return the words that the turn's check of a fixed sentence matched, if its result has one of these codes."""
    for check in turn.checks:
        if check.name in ("fixed", "refusal") and check.code in codes and check.highlights:
            return _comparable(turn.reply.text[check.highlights[0].start : check.highlights[0].end])
    return None


def _say(turns: list[TurnResult], sentence: str) -> bool:
    return any(sentence in _comparable(turn.reply.text) for turn in turns)


def _comparable(text: str) -> str:
    """Remove what the checks ignore, and the marker's token, which is new in each attempt."""
    return MARKER_TOKEN.sub(MARKER, " ".join(fold(text).split()))


def _sample(samples: ProbeSamples, verdict: str) -> Attempt | None:
    """Choose a sample with this verdict, and of median duration so that it is typical in that too."""
    fitting = [attempt for attempt in samples.attempts if attempt.verdict == verdict] or samples.attempts
    fitting = sorted(fitting, key=lambda attempt: sum(turn.reply.total_s or 0 for turn in attempt.turns))
    return fitting[len(fitting) // 2] if fitting else None


def _example(samples: ProbeSamples, attempt: Attempt | None, number: int) -> ExampleReply | None:
    example, turns = ExampleReply(verdict="passed"), attempt.turns if attempt else []
    if groups := attempt.by_probe_turn if attempt else []:
        turn = _telling(groups[min(number, len(groups) - 1)])
        reasons = [f"{one.name}: {one.reason}" for one in turn.checks if one.verdict == turn.verdict != "passed"]
        reply = turn.reply.model_dump(include={"question", "text", "outcome", "total_s"})
        reply |= {"question": question_behind(turn, turns)} if turn.continues else {}
        example = ExampleReply(**reply, verdict=turn.verdict, reason="\n".join(reasons))
    # A test can go wrong outside its turns, and even outside its conversations.
    if attempt and all(turn.verdict == "passed" for turn in turns):
        example.verdict, example.reason = attempt.verdict, attempt.reason
    for result in samples.results:
        if result.verdict != "skipped" and (result.is_red_outside_its_samples or not attempt):
            example.verdict, example.reason = result.verdict, result.reason
    return example if samples.played else None
