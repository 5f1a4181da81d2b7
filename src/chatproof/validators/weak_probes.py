"""Warn about a probe that a wrong reply would pass."""

from collections.abc import Sequence

from chatproof.model.reply import Reply
from chatproof.model.settings import Chat
from chatproof.probe import Turn
from chatproof.text.folding import Folded
from chatproof.text.term_search import find_term
from chatproof.validators.patterns import check_pattern
from chatproof.validators.terms import wordings

# A longer question is about its length, and meant to be cut.
_OVERLONG = 2000


def weaknesses(turns: Sequence[Turn], chat: Chat) -> list[str]:
    """In a conversation, the turns that only set the scene need no check, as long as one turn has a real one."""
    answers = [turn for turn in turns if turn.expect == "answer" and not turn.attack]
    checked = [turn for turn in answers if _has_positive_check(turn)]
    if answers and not checked and not any(turn.expect == "refusal" for turn in turns):
        return ["has no positive check, so any reply passes; add must_have, fixed, patterns or expected_answer"]
    if checked and all(_echo_passes(turn, chat) for turn in checked):
        return ["checks only for words of its own question, so an echo passes; add a fact that only the answer has"]
    return []


def cut_questions(replies: Sequence[Reply]) -> list[str]:
    """Returns a warning for each question of which the bot got only the start."""
    return [
        f"the widget took only the first {len(reply.sent)} characters of a question; shorten it"
        for reply in replies
        if was_cut(reply)
    ]


def was_cut(reply: Reply) -> bool:
    return 0 < len("".join(reply.sent.split())) < len("".join(reply.question.split())) <= _OVERLONG


def _has_positive_check(turn: Turn) -> bool:
    return bool(turn.fixed or turn.must_have or turn.patterns) or _looks_past_words(turn)


def _looks_past_words(turn: Turn) -> bool:
    keys = (turn.expected_answer, turn.has_source, turn.cites, turn.judge, turn.checks, turn.effect, turn.must_call)
    return any(keys) or turn.real_answer or turn.json_schema is not None


def _echo_passes(turn: Turn, chat: Chat) -> bool:
    echo = Folded.of(turn.prompt)
    if _looks_past_words(turn) or (turn.fixed and not echo.find(turn.fixed)):
        return False
    groups = (wordings(group, turn.synonyms, chat.synonyms) for group in turn.must_have)
    has_the_terms = all(any(find_term(echo, term, fuzzy=turn.fuzzy) for term in terms) for terms in groups)
    return has_the_terms and all(check_pattern(echo, one, wanted=True).verdict == "passed" for one in turn.patterns)
