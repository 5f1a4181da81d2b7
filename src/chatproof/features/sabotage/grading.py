"""Find out which breaks of a reply its test catches: by its checks, or else by running the test again."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from chatproof.features.sabotage.breaks import Break, breaks_of, previous_reply_break
from chatproof.features.sabotage.breaks.analysis import PassedReply
from chatproof.features.sabotage.breaks.editing import with_text
from chatproof.features.sabotage.page.live import Misreadings
from chatproof.features.sabotage.remedies import remedy_for
from chatproof.model.fields import MARKER, MARKER_TOKEN
from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult
from chatproof.model.sabotage import Fate, Trial
from chatproof.probe import Expectation
from chatproof.validators.checks import keys_needing
from chatproof.validators.checks.outcome import check_outcome
from chatproof.validators.checks.own_checks import run_own_check
from chatproof.validators.grader import Grader

_EMPTY_BUBBLES = ("bubble-blanked", "bubble-removed")
_NOT_IN_THE_PAGE = "the reply to an upload, a form or a wait is not broken in the page"
_WORST_FIRST: tuple[Fate, ...] = ("survived", "undecided", "caught")
_USE_THE_CHECK = "its chat.check() would catch this; make that check on any reply, and let it fail the test"
_PIN_THE_BUBBLES = 'the reader took other text for the reply; pin the bubbles with `chatproof detect "a question"`'
# The first pass leaves these keys out, and "expect" too: whether a reply refuses may take a model.
_SLOW_KEYS = (*keys_needing("models", "judge"), "checks")
_RULES_ONLY = {key: Expectation.model_fields[key].default for key in _SLOW_KEYS} | {"expect": "any"}


@dataclass(frozen=True)
class BreakGrader:
    """Grades the breaks of a run's passed replies, without running their tests again.

    `reader` has what the page object read under each break in the page. Without one there is no page, so no bubble can
    be broken, and the previous reply is graded like any other break.
    """

    passed_replies: Sequence[PassedReply]
    grader: Grader
    reader: Misreadings | None = None

    def grade_breaks(self, passed: PassedReply) -> list[Break]:
        """Makes every break of one reply, and puts each to the checks that the right reply passed."""
        chat, reader, blank = self.grader.chat, self.reader, [with_text(passed.reply, "")]
        graded = [self._grade(passed, one) for one in breaks_of(passed, self.passed_replies, chat)]
        stale = previous_reply_break(passed, passed.previous_text or (reader.greeting if reader else ""), chat)
        if not reader:
            return [*graded, self._grade(passed, stale)]
        if not passed.follows_a_message:
            return [
                *graded,
                *(Break(name, reason=_NOT_IN_THE_PAGE) for name in _EMPTY_BUBBLES),
                self._grade(passed, stale),
            ]
        in_the_page = [*(Break(name, blank) for name in _EMPTY_BUBBLES), stale]
        return [*graded, *(self._grade_as_read(passed, one, reader) for one in in_the_page)]

    def trial(self, passed: PassedReply, graded: Break, *, is_by_hand: bool) -> Trial:
        """Returns the break as it is stored, with a remedy if it survived."""
        text = graded.replies[0].text if graded.replies else ""
        trial = Trial(name=graded.name, turn=passed.turn, fate=graded.fate, text=text, reason=graded.reason)
        if graded.fate != "survived":
            return trial
        if graded.name in _EMPTY_BUBBLES and not is_by_hand:
            trial.remedy = _PIN_THE_BUBBLES
        elif is_by_hand and passed.expectations and fate_of(passed, graded.replies[0], self.grader)[0] == "caught":
            trial.remedy = _USE_THE_CHECK
        else:
            trial.remedy = _remedy_text(remedy_for(passed, graded.name, graded.replies[0], self.grader), is_by_hand)
        return trial

    def _grade(self, passed: PassedReply, broken: Break) -> Break:
        return _with_worst_fate(broken, [(*fate_of(passed, reply, self.grader), reply) for reply in broken.replies])

    def _grade_as_read(self, passed: PassedReply, broken: Break, reader: Misreadings) -> Break:
        """Grades what the reader made of a broken bubble. One reader reads every reply, so one try does for all."""
        read = reader.by_break.get(broken.name, "it was not tried in the page")
        if not broken.replies:
            return broken
        if isinstance(read, str):
            return replace(broken, fate="undecided", reason=read)
        if read.outcome == "not_sent" and any(one.expect == "any" for one in passed.expectations):
            return replace(broken, fate="survived")
        if (outcome := check_outcome(read, "answer", None)).verdict != "passed":
            return replace(broken, fate="caught", reason=f"outcome: {outcome.reason}")
        if broken.name != "previous-reply" or reader.stale_text.split() != read.text.split():
            broken = Break(broken.name, [with_text(passed.reply, read.text)])
        return self._grade(passed, broken)


def grade_by_rerunning(
    passed: PassedReply, graded: Break, rerun: Callable[[str, Reply], tuple[Fate, str]], *, is_free: bool
) -> Break:
    """Grades a break of a test written by hand, whose asserts only a run can try.

    A run `is_free` if it sends the bot nothing. One run shows whether the test heeds a chat.check() that fails.
    """
    fates, is_caught_by_a_check = [], passed.expectations and graded.fate == "caught"
    for reply in graded.replies if is_free and not is_caught_by_a_check else graded.replies[:1]:
        fates.append((*rerun(graded.name, reply), reply))
        if fates[-1][0] == "survived":
            break
    return _with_worst_fate(graded, fates)


def _with_worst_fate(broken: Break, fates: list[tuple[Fate, str, Reply]]) -> Break:
    """A kind of break survives if any of its replies does."""
    if not fates:
        return broken
    fate, reason, _ = min(fates, key=lambda one: _WORST_FIRST.index(one[0]))
    return Break(broken.name, [reply for its, _, reply in fates if its == fate], fate, reason)


def _remedy_text(keys: Mapping[str, object], is_by_hand: bool) -> str:
    """Writes the keys as they would stand in a probe file, or in a test."""
    if not keys:
        return "no key of a probe was found that tells the two apart; write a check of your own, or use a judge"
    values = {key: json.dumps(value, ensure_ascii=False) for key, value in keys.items()}
    values = {key: MARKER_TOKEN.sub(MARKER, value) for key, value in values.items()}  # the next run has another
    if is_by_hand:
        return f"chat.check(reply, {', '.join(f'{key}={value}' for key, value in values.items())})"
    return ", ".join(f'"{key}": {value}' for key, value in values.items())


def fate_of(passed: PassedReply, reply: Reply, grader: Grader) -> tuple[Fate, str]:
    """Returns whether the checks catch a broken reply, and the reason of the one that did, or gave no verdict."""
    undecided = ""
    for result in _check_results(passed, reply, grader):
        if result.verdict == "failed":
            return "caught", f"{result.name}: {result.reason}"
        if result.verdict == "broken":
            undecided = undecided or f"{result.name}: {result.reason}"
    return ("undecided", undecided) if undecided else ("survived", "")


def _check_results(passed: PassedReply, reply: Reply, grader: Grader) -> Iterator[CheckResult]:
    """Yields the cheapest checks first, so that the models and the judge are asked only if none has failed."""
    grade = partial(grader.grade, reply, others=passed.visit)
    yield check_outcome(reply, "answer", None)
    for one in passed.expectations:
        yield from grade(one.model_copy(update=_RULES_ONLY))
    for check in (check for one in passed.expectations for check in one.checks):
        result = run_own_check(check, reply)
        # A check that crashes turns the suite red all the same.
        yield result.model_copy(update={"verdict": "failed"}) if result.verdict == "broken" else result
    for one in passed.expectations:
        yield from grade(one.model_copy(update={"judge": {}, "checks": []}))
    for one in passed.expectations:
        if one.judge:
            yield from grade(one.model_copy(update={"checks": []}))
