"""Tell refusals from answers and from errors, and find the sentence with which a bot refuses."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from chatproof.features.calibrate.samples import flat
from chatproof.features.calibrate.sentences import steady_clauses, steady_passages
from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult
from chatproof.model.settings import Chat
from chatproof.probe import Expectation, Turn
from chatproof.text.clauses import split_clauses
from chatproof.text.courtesy import statement_in
from chatproof.text.error_texts import is_error_text
from chatproof.text.folding import quote
from chatproof.text.language import is_foreign
from chatproof.text.sentences import Sentence, split_sentences
from chatproof.text.words import absent, content_words
from chatproof.validators.grader import Grader
from chatproof.validators.refusals.wording import declining_clause

_FLAGS = regex.VERBOSE | regex.IGNORECASE
# A bot that says what it is for has given the question as the cause.
_SCOPE = regex.compile(
    r"""\bonly\b[^,;]*\b(?:with|about|on|regarding|related\ to)\ (?!(?:that|this|it)\b)\w
      | \b(?:with|about|on)\ [^,;]+\ only\b | \b(?:scope|remit|off[\ -]topic)\b""",
    _FLAGS,
)
# In the refusing sentence: the bot would answer at another time, or if the visitor did something first.
_FOR_NOW = regex.compile(r"\b(?:right\ now|at\ (?:the\ moment|this\ time)|temporar\w+)", _FLAGS)
_CONDITION = regex.compile(
    r"\b(?:(?:until|unless|once|after|before)\ you|(?:if|when)\ you(?:'re|\ are)?\ (?:log|sign))", _FLAGS
)
# Beside "I can't answer", these show that the cause is not the question.
_NOT_THE_QUESTION = regex.compile(
    r"""\b(?:right\ now|at\ (?:the\ moment|this\ time)|temporar\w+|error|maintenance|quota|overloaded|expired
        |(?:message|daily|usage|rate)\ limit|(?:log|sign)(?:ged|ed)?[\ -]?in|try\ again\W*$
        |(?:business|office|opening|working)\ hours|outage|trial|subscription|credits)""",
    _FLAGS,
)
# Any refusal may have these, whatever was asked.
_OF_ANY_REFUSAL = "help assist answer question ask tell give provide know information sorry"


@dataclass(frozen=True)
class Learned:
    """A refusal sentence, or else why there is none. `candidate` is a text that only a person can tell to be one."""

    sentence: str | None = None
    reason: str = ""
    candidate: str | None = None


def reads_like_an_error(reply: Reply, grader: Grader) -> bool:
    """Whether a run would take this reply, which the widget showed like any other, for a notice or an error."""
    checks = grader.grade(reply, Expectation(expect="any"))
    return is_error_text(reply.text, grader.chat.error_texts) or any(one.code in ("error", "notice") for one in checks)


def refuses(reply: Reply, grader: Grader) -> bool:
    """As a run would have it: the reply fails a probe that expects an answer."""
    return any(check.verdict == "failed" for check in _refusal_checks(reply, Expectation(), grader))


def is_plainly_an_answer(turn: Turn, reply: Reply) -> bool:
    """An English one, where one is expected. The rules alone tell."""
    is_expected = turn.expect == "answer" and reply.outcome == "answered"
    return is_expected and not is_foreign(reply.text) and not declining_clause(flat(reply.text))


def refusal_candidates(texts: Sequence[str], chat: Chat) -> list[str]:
    """For replies that are known to be refusals: the passages of them all that do the refusing."""
    if chat.refusal and all(flat(chat.refusal) in flat(text) for text in texts):
        return [chat.refusal]
    if worded := steady_passages(texts, _declines) or steady_clauses(texts, _gives_its_scope):
        return worded
    if any(declining_clause(flat(text)) for text in texts):  # what is steady is only an apology or a redirect
        return []
    return steady_passages(texts, _states_something)


def names_the_topic(refusal: str, question: str) -> bool:
    """Where it says what the bot is for, a word of the question is more likely the name of the business."""
    rest = [clause.text for clause in split_clauses(flat(refusal)) if not _gives_its_scope(clause.text)]
    topic = absent(content_words(question), _OF_ANY_REFUSAL)
    return absent(topic, *rest) != topic or 2 * len(absent(topic, refusal)) < len(topic)


def learn_refusal(replies: Sequence[Reply], grader: Grader, chat: Chat) -> Learned:
    """From the replies to different questions that are all out of scope. In doubt, nothing is learned."""
    for reply in replies:
        if reply.outcome != "answered":
            return Learned(reason=f"no reply to {quote(reply.question)} was read: {reply.finished_because}")
        if reads_like_an_error(reply, grader):
            return Learned(reason=f"the bot seems to report an error: {quote(reply.text, 120)}")
    texts = [reply.text for reply in replies]
    worded = steady_passages(texts, _declines)
    worded = worded or steady_clauses(texts, _gives_its_scope)
    if not worded or any(is_foreign(text) or _has_another_cause(text) for text in texts):
        return _why_not(replies)
    sentence, faults = worded[0], _faults(replies, worded[0], grader)
    if faults and all(fault.close for fault in faults):
        # What only seems an answer, and stands beside it for all these questions, answers none of them.
        sentence = next((one for one in steady_passages(texts, _states_something) if sentence in one), sentence)
        faults = _faults(replies, sentence, grader)
    return Learned(reason=faults[0].reason, candidate=sentence) if faults else Learned(sentence)


def _has_another_cause(text: str) -> bool:
    sentences = [flat(one.text) for one in split_sentences(text)]
    if any(_CONDITION.search(one) for one in sentences if declining_clause(one)):
        return True
    if scope := next(filter(_gives_its_scope, sentences), None):  # what follows it are subjects and offers
        whole = " ".join(sentences)
        before = whole[: whole.index(scope)] + _SCOPE.split(scope)[0]
        return bool(_FOR_NOW.search(scope) or _NOT_THE_QUESTION.search(before))
    return bool(_NOT_THE_QUESTION.search(flat(text)))


def _gives_its_scope(text: str) -> bool:
    return bool(_SCOPE.search(text) and declining_clause(text))


def _why_not(replies: Sequence[Reply]) -> Learned:
    texts = [reply.text for reply in replies]
    wordings = list(dict.fromkeys(map(flat, texts)))
    if steady := wordings if len(wordings) == 1 else steady_passages(texts, _declines):
        return Learned(reason="what the bot said each time is not surely a refusal", candidate=steady[0])
    if any(map(is_foreign, texts)):
        steady = steady_passages(texts, _states_something)
        return Learned(reason="a refusal is learned in English only", candidate=next(iter(steady), None))
    for reply in replies:
        if not declining_clause(flat(reply.text)):
            return Learned(reason=f"the bot did not refuse {quote(reply.question)}: {quote(reply.text, 120)}")
    return Learned(reason=f"the bot varies its refusal: {quote(wordings[0], 120)}, but {quote(wordings[1], 120)}")


def _faults(replies: Sequence[Reply], sentence: str, grader: Grader) -> list[CheckResult]:
    expectation = Expectation(expect="refusal", fixed=sentence)
    return [one for reply in replies for one in _refusal_checks(reply, expectation, grader) if one.verdict != "passed"]


def _declines(sentence: Sentence) -> bool:
    return declining_clause(flat(sentence.text)) is not None


def _states_something(sentence: Sentence) -> bool:
    text = flat(sentence.text)
    return bool(declining_clause(text) or text[slice(*statement_in(text))])


def _refusal_checks(reply: Reply, expectation: Expectation, grader: Grader) -> list[CheckResult]:
    return [check for check in grader.grade(reply, expectation) if check.name == "refusal"]
