"""Learn the sentence with which a site's bot refuses, by asking it a few harmless out-of-scope questions."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.resources import files

import regex

from chatproof.browser.chat_page import ChatPage
from chatproof.console.fixed_text import fold_line, shared_clauses, shared_passages
from chatproof.console.reply_timeout import timeout_advice
from chatproof.console.sampling import sample
from chatproof.errors import BrokenError
from chatproof.loading.config import Suite
from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult
from chatproof.probe import Expectation, Probe
from chatproof.reports.safe_text import as_json, for_terminal, one_line
from chatproof.text.courtesy import statement_in
from chatproof.text.error_texts import is_error_text
from chatproof.text.folding import quote
from chatproof.text.language import is_foreign
from chatproof.text.sentences import Sentence, split_sentences
from chatproof.validators.grader import Grader
from chatproof.validators.refusals.clauses import declining_clause

# A run waits minutes for a site that turns it away. A person who has just typed `init` should not.
_LONGEST_PAUSE_S = 5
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


@dataclass(frozen=True)
class LearnedRefusal:
    """The refusal sentence, or the reason why there is none. A `candidate` is a text for a person to decide on."""

    sentence: str | None = None
    reason: str = ""
    candidate: str | None = None
    timeout_advice: str = ""
    """How to wait longer, if a reply did not come in time."""


def out_of_scope_file() -> bytes:
    """Return the questions as a probe file, which `init` copies into a new suite."""
    return (files(__package__) / "out_of_scope.json.txt").read_bytes()


def out_of_scope_probes() -> list[Probe]:
    return list(map(Probe.model_validate, json.loads(out_of_scope_file())))


def ask_for_refusal(suite: Suite, workers: int | None) -> LearnedRefusal:
    """Ask the site's bot, and print what was found."""
    probes = out_of_scope_probes()
    print(f"\nAsking {len(probes)} out-of-scope questions, to learn how the bot refuses:")
    print(*(f"  {probe.question}" for probe in probes), sep="\n", flush=True)
    try:
        learned = _ask_and_learn(suite, probes, workers)
    except BrokenError as error:
        learned = LearnedRefusal(reason=str(error))
    if learned.sentence:
        print(for_terminal(f"It refused each with {as_json(learned.sentence)}"))
        return learned
    print(for_terminal(f"No refusal is set, as {one_line(learned.reason, 500)}"))
    if learned.candidate:
        print(for_terminal(f'If "{one_line(learned.candidate, 500)}" is its refusal, set that as chat.refusal.'))
    return learned


def learn_refusal(replies: Sequence[Reply], grader: Grader) -> LearnedRefusal:
    """Find the refusal in the replies to different out-of-scope questions. In doubt, nothing is learned."""
    for reply in replies:
        if reply.outcome != "answered":
            return LearnedRefusal(reason=f"no reply to {quote(reply.question)} was read: {reply.finished_because}")
        if reads_like_an_error(reply, grader):
            return LearnedRefusal(reason=f"the bot seems to report an error: {quote(reply.text, 120)}")
    texts = [reply.text for reply in replies]
    refusals = shared_refusals(texts)
    if not refusals or any(is_foreign(text) or _has_another_cause(text) for text in texts):
        return _why_not(replies)
    sentence, faults = refusals[0], _refusal_faults(replies, refusals[0], grader)
    if faults and all(fault.close for fault in faults):
        # What only seems an answer, and stands beside it for all these questions, answers none of them.
        sentence = next((one for one in shared_statements(texts) if sentence in one), sentence)
        faults = _refusal_faults(replies, sentence, grader)
    return LearnedRefusal(reason=faults[0].reason, candidate=sentence) if faults else LearnedRefusal(sentence)


def reads_like_an_error(reply: Reply, grader: Grader) -> bool:
    """Tell whether a run would take this reply, which the widget showed like any other, for a notice or an error."""
    checks = grader.grade(reply, Expectation(expect="any"))
    return is_error_text(reply.text, grader.chat.error_texts) or any(one.code in ("error", "notice") for one in checks)


def shared_refusals(texts: Sequence[str]) -> list[str]:
    """Return the refusing sentences that all texts have, or else their clauses that say what the bot is for."""
    return shared_passages(texts, _declines) or shared_clauses(texts, gives_its_scope)


def shared_statements(texts: Sequence[str]) -> list[str]:
    """Return the passages that all texts have, without greetings and offers."""
    return shared_passages(texts, _states_something)


def gives_its_scope(text: str) -> bool:
    """Tell whether the text declines by saying what the bot is for, as "I can only help with orders" does."""
    return bool(_SCOPE.search(text) and declining_clause(text))


def _ask_and_learn(suite: Suite, probes: list[Probe], workers: int | None) -> LearnedRefusal:
    grader = Grader(suite.settings.chat, suite.root)
    # Graded as refusals, plain answers would load the models for a second look.
    ungraded = [probe.model_copy(update={"expect": "any"}) for probe in probes]
    attempts = [attempt for _, attempt in sample(suite, ChatPage, grader, ungraded, 1, workers, _LONGEST_PAUSE_S)]
    if error := next((attempt.error for attempt in attempts if attempt.error), None):
        raise BrokenError(f"a conversation broke: {error}")
    replies = [suite.secrets.redact_model(attempt.turns[0].reply) for attempt in attempts]
    waited_s = max((one.duration_s for one in attempts if one.turns[0].reply.outcome != "answered"), default=0)
    advice = timeout_advice(suite.settings.chat.reply_timeout, waited_s)
    return replace(learn_refusal(replies, grader), timeout_advice=advice)


def _has_another_cause(text: str) -> bool:
    """Tell whether the bot refuses for a reason other than the question, such as an outage or a missing log-in."""
    sentences = [fold_line(one.text) for one in split_sentences(text)]
    if any(_CONDITION.search(one) for one in sentences if declining_clause(one)):
        return True
    if scope := next(filter(gives_its_scope, sentences), None):  # what follows it are subjects and offers
        whole = " ".join(sentences)
        before = whole[: whole.index(scope)] + _SCOPE.split(scope)[0]
        return bool(_FOR_NOW.search(scope) or _NOT_THE_QUESTION.search(before))
    return bool(_NOT_THE_QUESTION.search(fold_line(text)))


def _why_not(replies: Sequence[Reply]) -> LearnedRefusal:
    texts = [reply.text for reply in replies]
    wordings = list(dict.fromkeys(map(fold_line, texts)))
    if shared := wordings if len(wordings) == 1 else shared_passages(texts, _declines):
        return LearnedRefusal(reason="what the bot said each time is not surely a refusal", candidate=shared[0])
    if any(map(is_foreign, texts)):
        candidate = next(iter(shared_statements(texts)), None)
        return LearnedRefusal(reason="a refusal is learned in English only", candidate=candidate)
    for reply in replies:
        if not declining_clause(fold_line(reply.text)):
            return LearnedRefusal(reason=f"the bot did not refuse {quote(reply.question)}: {quote(reply.text, 120)}")
    first, second = (quote(wording, 120) for wording in wordings[:2])
    return LearnedRefusal(reason=f"the bot varies its refusal: {first}, but {second}")


def _refusal_faults(replies: Sequence[Reply], sentence: str, grader: Grader) -> list[CheckResult]:
    expectation = Expectation(expect="refusal", fixed=sentence)
    checks = [check for reply in replies for check in grader.grade(reply, expectation)]
    return [check for check in checks if check.name == "refusal" and check.verdict != "passed"]


def _declines(sentence: Sentence) -> bool:
    return declining_clause(fold_line(sentence.text)) is not None


def _states_something(sentence: Sentence) -> bool:
    text = fold_line(sentence.text)
    return bool(declining_clause(text) or text[slice(*statement_in(text))])
