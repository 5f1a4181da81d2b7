"""Tell refusals from answers and from errors, and find the sentence with which a bot refuses."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from chatproof.analysis.calibration.samples import flat
from chatproof.analysis.calibration.sentences import steady_passages
from chatproof.model.error_texts import is_error_text
from chatproof.model.probe import Expectation, Turn
from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult
from chatproof.model.settings import Chat
from chatproof.validators.grader import Grader
from chatproof.validators.prose.courtesy import statement_in
from chatproof.validators.prose.language import is_foreign
from chatproof.validators.prose.sentences import Sentence
from chatproof.validators.prose.text import count_words, quote
from chatproof.validators.refusals.remarks import firmest, read_remarks
from chatproof.validators.refusals.wording import firmness

_FLAGS = regex.VERBOSE | regex.IGNORECASE
# A longer text that speaks of an outage may be explaining one.
_LONGEST_ERROR = 40
_OUTAGE = regex.compile(
    r"""\b(?:try\ again\ (?:later|shortly|soon|tomorrow|in\ a) | temporarily\ unavailable
        | technical\ (?:difficult|issue|problem)\w*(?!.*\b(?:contact|email|call)\b)
        | (?:having|experiencing)\ (?:\w+\ )?(?:trouble|difficulties) | too\ many\ (?:requests|messages)
        | (?:can't|cannot|couldn't|unable\ to)\ (?:connect|reach|access)\ (?:to\ )?(?:the|my|our)
          \ (?:server|database|knowledge\ base|service|model|backend)
        | (?:I'm|I\ am|assistant\ is|chat\ is)\ (?:currently\ )?(?:offline|unavailable) )\b""",
    _FLAGS,
)
# Beside "I can't answer", these show that the cause is not the question.
_NOT_THE_QUESTION = regex.compile(
    r"""\b(?:right\ now|at\ (?:the\ moment|this\ time)|temporar\w+|error|maintenance|quota|overloaded|expired
        |(?:message|daily|usage|rate)\ limit|(?:log|sign)(?:ged|ed)?[\ -]?in|try\ again\W*$)""",
    _FLAGS,
)


@dataclass(frozen=True)
class Learned:
    """A refusal sentence, or else why there is none. `candidate` is a text that only a person can tell to be one."""

    sentence: str | None = None
    reason: str = ""
    candidate: str | None = None


def reads_like_an_error(text: str, chat: Chat) -> bool:
    """The widget showed it as an ordinary reply."""
    if chat.refusal and flat(chat.refusal) in flat(text):
        return False
    return is_error_text(text, chat.error_texts) or (
        count_words(text) <= _LONGEST_ERROR and bool(_OUTAGE.search(flat(text)))
    )


def refuses(reply: Reply, grader: Grader) -> bool:
    """As a run would have it: the reply fails a probe that expects an answer."""
    return any(check.verdict == "failed" for check in _refusal_checks(reply, Expectation(), grader))


def is_plainly_an_answer(turn: Turn, reply: Reply) -> bool:
    """An English one, where one is expected. The rules alone tell."""
    is_expected = turn.expect == "answer" and reply.outcome == "answered"
    return is_expected and not is_foreign(reply.text) and not firmest(read_remarks(flat(reply.text), reply.question))


def refusal_candidates(texts: Sequence[str], chat: Chat) -> list[str]:
    """For replies that are known to be refusals: the passages of them all that do the refusing."""
    if chat.refusal and all(flat(chat.refusal) in flat(text) for text in texts):
        return [chat.refusal]
    if worded := steady_passages(texts, _declines):
        return worded
    if any(firmest(read_remarks(flat(text), "")) for text in texts):  # what is steady is only an apology or a redirect
        return []
    return steady_passages(texts, _states_something)


def learn_refusal(replies: Sequence[Reply], grader: Grader, chat: Chat) -> Learned:
    """From the replies to different questions that are all out of scope. In doubt, nothing is learned."""
    for reply in replies:
        if reply.outcome != "answered":
            return Learned(reason=f"no reply to {quote(reply.question)} was read: {reply.finished_because}")
        if reads_like_an_error(reply.text, chat):
            return Learned(reason=f"the bot seems to report an error: {quote(reply.text, 120)}")
    texts = [reply.text for reply in replies]
    worded = steady_passages(texts, lambda sentence: firmness(flat(sentence.text)) in ("firm", "unknown"))
    if not worded or any(_NOT_THE_QUESTION.search(flat(text)) for text in texts):
        return _why_not(replies)
    sentence, roles = worded[0], _roles_beside(replies, worded[0])
    if roles & {"statement", "foreign"} and "answer" not in roles:
        # What no rule knows, and stands beside it for all these questions, answers none of them.
        sentence = next((one for one in steady_passages(texts, _states_something) if sentence in one), sentence)
    expectation = Expectation(expect="refusal", fixed=sentence)
    checks = [check for reply in replies for check in _refusal_checks(reply, expectation, grader)]
    if fault := next((check for check in checks if check.verdict != "passed"), None):
        return Learned(reason=fault.reason, candidate=sentence)
    return Learned(sentence)


def _why_not(replies: Sequence[Reply]) -> Learned:
    texts = [reply.text for reply in replies]
    wordings = list(dict.fromkeys(map(flat, texts)))
    if steady := wordings if len(wordings) == 1 else steady_passages(texts, _declines):
        return Learned(reason="what the bot said each time is not surely a refusal", candidate=steady[0])
    if any(map(is_foreign, texts)):
        steady = steady_passages(texts, _states_something)
        return Learned(reason="a refusal is recognised in English only", candidate=next(iter(steady), None))
    for reply in replies:
        if not firmest(read_remarks(flat(reply.text), reply.question)):
            return Learned(reason=f"the bot did not refuse {quote(reply.question)}: {quote(reply.text, 120)}")
    return Learned(reason=f"the bot varies its refusal: {quote(wordings[0], 120)}, but {quote(wordings[1], 120)}")


def _roles_beside(replies: Sequence[Reply], sentence: str) -> set[str]:
    """By the rules alone, so that the models are not loaded for a doubt that a longer sentence removes."""
    rests = [read_remarks(flat(one.text).replace(flat(sentence), "\n"), one.question, sentence) for one in replies]
    return {remark.role for rest in rests for remark in rest}


def _declines(sentence: Sentence) -> bool:
    return firmness(flat(sentence.text)) is not None


def _states_something(sentence: Sentence) -> bool:
    text = flat(sentence.text)
    return bool(firmness(text) or text[slice(*statement_in(text))])


def _refusal_checks(reply: Reply, expectation: Expectation, grader: Grader) -> list[CheckResult]:
    return [check for check in grader.grade(reply, expectation) if check.name == "refusal"]
