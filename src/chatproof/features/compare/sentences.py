"""Fixed sentences that the bot now words otherwise, whether or not the probe was edited to match."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from chatproof.features.compare.data import SentenceChange
from chatproof.features.compare.samples import Samples, comparable
from chatproof.model.result import CheckResult, TurnResult


@dataclass(frozen=True)
class Reworded:
    change: SentenceChange
    old: TurnResult
    new: TurnResult


@dataclass(frozen=True)
class _Said:
    """`wording` is what the check matched, or nearly."""

    turn: TurnResult
    wording: str | None
    is_exact: bool

    def has(self, sentence: str) -> bool:
        return sentence in comparable(self.turn.reply.text)


def reworded(old: Samples, new: Samples) -> Iterator[Reworded]:
    checks = (check for attempt in old.attempts for turn in attempt.turns for check in turn.checks)
    if not any(map(_is_literal, checks)):
        return
    olds, news = _by_turn(old), _by_turn(new)
    for number, before in olds.items():
        found = next((said for said in before if said.is_exact), None)
        if found and found.wording and (after := news.get(number)):
            yield from _changes(found.wording, found.turn, before, after)


def _changes(sentence: str, turn: TurnResult, before: list[_Said], after: list[_Said]) -> Iterator[Reworded]:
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
        yield Reworded(change, turn, next(said.turn for said in changed if said.wording == wording))
    elif not any((said.is_exact and said.wording == sentence) or said.has(sentence) for said in after):
        yield Reworded(SentenceChange(old=sentence, new=None, replies=len(after), of=len(after)), turn, after[0].turn)


def _by_turn(samples: Samples) -> dict[int, list[_Said]]:
    turns = defaultdict(list)
    for attempt in samples.attempts:
        for number, turn in enumerate(attempt.turns):
            if turn.reply.outcome == "answered":
                turns[number].append(_said(turn))
    return turns


def _said(turn: TurnResult) -> _Said:
    for check in turn.checks:
        if _is_literal(check) and check.highlights:
            span = check.highlights[0]
            return _Said(turn, comparable(turn.reply.text[span.start : span.end]), check.verdict == "passed")
    return _Said(turn, None, is_exact=False)


def _is_literal(check: CheckResult) -> bool:
    return check.name in ("fixed", "refusal") and check.code in ("found", "reworded")
