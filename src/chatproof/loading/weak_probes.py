"""Warns about a probe that a wrong reply would pass, or that cannot be checked as it is written."""

from collections.abc import Iterator, Sequence

from chatproof.loading.descriptions import DESCRIBED, WRITE_INSTEAD, describes_a_reply
from chatproof.model.reply import Reply
from chatproof.model.settings import Chat
from chatproof.probe import Turn
from chatproof.text.folding import Folded
from chatproof.text.term_search import find_term
from chatproof.validators.checks.patterns import check_pattern
from chatproof.validators.reply_texts import was_cut
from chatproof.validators.terms import wordings


def weaknesses(turns: Sequence[Turn], chat: Chat) -> list[str]:
    """Returns the warnings for a conversation. Turns that set the scene need no check, if another turn has one."""
    answers = [turn for turn in turns if turn.expect == "answer" and not turn.attack]
    checked = [turn for turn in answers if _positive_checks(turn)]
    if answers and not checked and not any(turn.expect == "refusal" for turn in turns):
        return ["has no positive check, so any reply passes; add must_have, fixed, patterns or expected_answer"]
    if checked and all(_echo_passes(turn, chat) for turn in checked):
        return ["checks only for words of its own question, so an echo passes; add a fact that only the answer has"]
    return list(dict.fromkeys(_descriptions(turns, chat)))


def cut_questions(replies: Sequence[Reply]) -> list[str]:
    """Returns a warning for each question of which the bot got only the start."""
    return [
        f"the widget took only the first {len(reply.sent)} characters of a question; shorten it"
        for reply in replies
        if was_cut(reply)
    ]


def _descriptions(turns: Sequence[Turn], chat: Chat) -> Iterator[str]:
    if any(describes_a_reply(turn.expected_answer or "") for turn in turns):
        yield f"its expected_answer seems to describe the reply, so a right one may fail; {WRITE_INSTEAD}"
    if not chat.judge and any(DESCRIBED in turn.judge for turn in turns):
        yield (
            "its expected result describes the reply, which only a judge (chat.judge) can check, so the test is "
            f"broken; in its place, {WRITE_INSTEAD}. If it is the answer, put it in double quotes"
        )


def _positive_checks(turn: Turn) -> set[str]:
    return {check.name for check in turn.set_checks() if check.is_positive}


def _echo_passes(turn: Turn, chat: Chat) -> bool:
    """Whether the visitor's own words would pass as the reply. Only the three checks on wording can be tried so."""
    echo = Folded.of("\n".join([turn.choose or turn.question or "", *turn.fill.values(), *turn.knows.values()]))
    if _positive_checks(turn) - {"fixed", "must_have", "patterns"} or (turn.fixed and not echo.find(turn.fixed)):
        return False
    groups = (wordings(group, turn.synonyms, chat.synonyms) for group in turn.must_have)
    has_the_terms = all(any(find_term(echo, term, fuzzy=turn.fuzzy) for term in terms) for terms in groups)
    return has_the_terms and all(check_pattern(echo, one, wanted=True).verdict == "passed" for one in turn.patterns)
