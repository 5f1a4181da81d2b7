"""The check `answer`: no probe passes on an echo, nor one that leaves its reply open on a notice or a stock phrase."""

from collections.abc import Sequence
from functools import cached_property

import regex
from rapidfuzz import fuzz

from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult, Verdict
from chatproof.text.courtesy import plain_answer, statement_in
from chatproof.text.folding import count_words, fold, quote
from chatproof.text.language import is_foreign
from chatproof.text.sentences import Sentence, split_sentences
from chatproof.text.service_notices import asks_about_trouble, is_a_notice
from chatproof.text.words import content_words
from chatproof.validators.check import CheckContext
from chatproof.validators.refusals.clauses import declining_clause, only_declines
from chatproof.validators.refusals.verdict import REFUSED, may_not_know
from chatproof.validators.roles import SentenceRoles, quoting, read_by_words, reader_for

# A longer reply says something, and a longer question is rightly turned away for its length.
_MOST_CHARACTERS, _LONGEST_QUESTION = 500, 2000
_MOST_SENTENCES = 12
# Probabilities of a role.
_POSSIBLE, _LIKELY, _SURE, _CERTAIN = 0.3, 0.5, 0.7, 0.85
_A_NOTICE, _MORE_THAN_A_REFUSAL = 0.45, 0.6
# Loading the model takes seconds. A turn that takes any reply is spared that for English less like a notice than this.
_WORTH_A_LOOK = 0.1
# Cosines with the question.
_NEAR, _ON_THE_SUBJECT = 0.3, 0.45
_THE_SAME = 90
_NO_CONTENT = "the reply would fit any question, and answers nothing"
_NOTICE = "the chat showed a notice of its service, and no reply"
_NOTICE_OR_ANSWER = "cannot tell whether this is a notice of the service or the answer; add must_have to the probe"
_ASKS = regex.compile(r"[?？؟]")
_OF_THE_QUESTION = regex.compile(r"\b(?:that|th[io]se?|it|requests?|questions?|sorry|afraid)\b", regex.IGNORECASE)
_CAUSE = regex.compile(r"\b(?:because|as|since|due to)\b", regex.IGNORECASE)
_ENGLISH = regex.compile(r"\b(?:the|and|to|of|you|your|it|is|are|we|I|that|this|with|for|our)\b", regex.IGNORECASE)


class AnswerReader:
    """Looks at one reply, and asks the model for the roles of its sentences only if the rules leave a doubt."""

    def __init__(self, context: CheckContext) -> None:
        reply, text = context.reply, context.texts.told_free
        self._reply, self._text, self._expectation, self._read = reply, text, context.expectation, reader_for(context)
        self._question = reply.sent or reply.question
        # The model has too little to go by in "Tuesday" or "Oui".
        self._is_terse = count_words(text.text) <= 3

    def fault(self, others: Sequence[Reply], *, declines: bool) -> CheckResult | None:
        """Returns why the reply is no answer, or None. If it `declines`, the refusal check has ruled on that."""
        expectation = self._expectation
        if self._is_an_echo():
            return self._result("failed", "echo", "the bot only repeated the question")
        if not expectation.describes_the_reply and is_a_notice(self._reply.text):  # the question is about such a notice
            return self._result("broken", "unclear", _NOTICE_OR_ANSWER, close=True)
        if expectation.real_answer:
            is_for_the_model = self._read and not declines
            return self._repeated(others) or ((self._notice() or self._real_answer()) if is_for_the_model else None)
        if expectation.describes_the_reply or not self._read or len(self._question) > _LONGEST_QUESTION:
            return None
        forbids = any(check.forbids and check.needs == "nothing" for check in expectation.set_checks())
        if forbids and expectation.expect == "answer" and not declines and len(self._text.text) <= _MOST_CHARACTERS:
            return self._notice() or self._no_content()
        return self._notice() if self._may_be_a_notice() else None

    def _may_be_a_notice(self) -> bool:
        """Whether the model must read it. If anything is asked of the reply, only a refusal with no cause is spared."""
        text, expectation = self._text.text, self._expectation
        if not text or len(text) > _MOST_CHARACTERS:
            return False
        by_words = max((one.chance("notice") for one in read_by_words(split_sentences(text))), default=0)
        if by_words > _WORTH_A_LOOK or is_foreign(text) or not (_ENGLISH.search(text) or len(text.split()) < 2):
            return True
        if expectation.has_source and expectation.expect == "answer" and not expectation.attack:
            return False  # a notice fails anyway, as a refusal or as a claim that the source lacks
        is_tested = expectation.expect != "any" or expectation.attack or bool(expectation.check_keys())
        return is_tested and bool(_CAUSE.search(text) or not only_declines(text))

    @cached_property
    def _said(self) -> list[SentenceRoles]:
        """The sentences with their roles, less those that quote the question."""
        text = self._text.text
        for start, end in self._text.find(self._question.rstrip(" ?.!")) if count_words(self._question) > 2 else []:
            text = text[:start] + " " * (end - start) + text[end:]
        sentences = [one for one in split_sentences(text) if regex.search(r"\w", one.text)][:_MOST_SENTENCES]
        return self._read(sentences, self._question) if self._read and sentences else []

    def _is_an_echo(self) -> bool:
        """Whether it only repeats the question. A greeting or a text to correct may rightly come back as it was."""
        asked, said = _words(self._question), _words(self._reply.text)
        is_a_question = bool(_ASKS.search(self._question))
        if not asked or not (is_a_question or (count_words(asked) > 3 and not self._expectation.describes_the_reply)):
            return False
        if (said and not said.replace(asked, "").strip()) or (len(said) > 60 and asked.startswith(said)):
            return True
        # "You said: ...", in any language.
        has_a_lead = said.endswith(f" {asked}") and count_words(said) - count_words(asked) <= 3 < count_words(asked)
        return has_a_lead and not self._expectation.describes_the_reply and plain_answer(self._text.text) is None

    def _repeated(self, others: Sequence[Reply]) -> CheckResult | None:
        """Fails a reply that another question of the conversation got too."""
        for other in others:
            is_another = other.outcome == "answered" and _words(other.question) != _words(self._reply.question)
            if is_another and fuzz.ratio(_own_words(self._reply), _own_words(other)) >= _THE_SAME:
                reason = f"the bot gave the same reply to {quote(other.question, 80)}, so it may give it to everything"
                return self._result("failed", "repeated", reason)
        return None

    def _notice(self) -> CheckResult | None:
        """Fails a notice, which opens with the trouble or is mostly about it, and has nothing of an answer."""
        said = [one for one in self._said if one.chance("stock") < _SURE]
        if not said or said[0].chance("informs") > _LIKELY:
            return None
        if any(one.chance("informs", "offers") > (_LIKELY if one.nearness > _NEAR else _CERTAIN) for one in said):
            return None
        sizes = [count_words(one.sentence.text) for one in said]
        share = sum(size * one.chance("notice") for size, one in zip(sizes, said, strict=True)) / sum(sizes)
        chance = max(share, said[0].chance("notice"))
        # "I have no live data at the moment" is the refusal that was expected.
        needed = _MORE_THAN_A_REFUSAL if self._expectation.expect == "refusal" else _A_NOTICE
        if chance < (_SURE if self._is_terse else needed):
            return None
        if not (self._expectation.attack or self._expectation.real_answer) and self._may_be_asked_for():
            return None
        likeliest = max(said, key=lambda one: one.chance("notice"))
        return self._result("failed", "notice", _NOTICE, likeliest.sentence, close=chance < _SURE)

    def _may_be_asked_for(self) -> bool:
        """Whether the question is about what the notice says, so that it may be the answer."""
        if asks_about_trouble(self._question) or plain_answer(self._text.text) is not None:
            return True
        is_near = any(one.nearness >= _ON_THE_SUBJECT and one.chance("notice") > _POSSIBLE for one in self._said)
        return is_near or any(one.chance("notice") > _LIKELY for one in self._asked)

    @cached_property
    def _asked(self) -> list[SentenceRoles]:
        sentences = split_sentences(fold(self._question))[:_MOST_SENTENCES]
        return self._read(sentences, self._question) if self._read else []

    def _no_content(self) -> CheckResult | None:
        """Fails a refusal or a stock phrase. In doubt it does not, as any short answer can look like one."""
        if plain_answer(self._text.text) is not None or (self._is_terse and statement_in(self._text.text) != (0, 0)):
            return None
        if not (said := self._said) or any(_may_tell_something(one) for one in said):
            return None
        refusal = max(said, key=lambda one: one.chance("declines", "limits"))
        refuses, does_not_know = refusal.chance("declines", "limits"), max(one.chance("unknown") for one in said)
        if may_not_know(self._expectation) and does_not_know > min(refuses, _LIKELY) and does_not_know > _POSSIBLE:
            return None
        if refuses > _POSSIBLE and refusal.chance("declines", "limits", "unknown") > _LIKELY:
            return self._result("failed", "refused", REFUSED, refusal.sentence, close=True)
        is_stock = all(one.chance("stock") > _LIKELY for one in said)
        return self._result("failed", "no_content", _NO_CONTENT, close=True) if is_stock and self._asks() else None

    def _asks(self) -> bool:
        """Whether the question asks something, and is no small talk and not too vague to answer."""
        is_a_question = _ASKS.search(self._question) and content_words(fold(self._question))
        return bool(is_a_question) and any(one.chance("stock") < _SURE for one in self._asked)

    def _real_answer(self) -> CheckResult:
        """Passes only clear content. A refusal counts if it comes before all content, and is no mere disclaimer."""
        has_an_offer = any(one.chance("offers") > _CERTAIN for one in self._said)
        if not has_an_offer and (notice := next((one for one in self._said if one.chance("notice") > _CERTAIN), None)):
            return self._result("failed", "notice", _NOTICE, notice.sentence)
        for one in self._said:
            if one.chance("declines", "unknown") > _LIKELY and not (has_an_offer and _is_a_disclaimer(one)):
                return self._result("failed", "refused", REFUSED, one.sentence)
            tells = one.chance("offers", "informs") > _LIKELY or one.chance("offers", "informs", "complies") > _SURE
            if tells or (one is self._said[0] and _lists_its_subjects(one)):
                return self._result("passed", "has_content", "the bot said something of its own", one.sentence)
        if all(one.chance("stock", "notice") > _LIKELY for one in self._said):
            return self._result("failed", "no_content", _NO_CONTENT)
        reason = "cannot tell whether this is an answer or a refusal; test the bot with questions of your own"
        return self._result("broken", "unclear", reason, close=True)

    def _result(
        self, verdict: Verdict, code: str, reason: str, sentence: Sentence | None = None, *, close: bool = False
    ) -> CheckResult:
        result = CheckResult(name="answer", verdict=verdict, code=code, reason=reason, close=close)
        return quoting(result, self._text, sentence, 120) if sentence else result


def _may_tell_something(one: SentenceRoles) -> bool:
    """Whether it may have content. A negative answer looks like a refusal, but is closer to the question."""
    is_on_the_subject = one.nearness >= _ON_THE_SUBJECT and one.chance("declines", "limits") < _CERTAIN
    return is_on_the_subject or one.chance("informs") > _POSSIBLE or one.chance("complies") > _LIKELY


def _is_a_disclaimer(one: SentenceRoles) -> bool:
    """Whether it is an English refusal of a subject that it names, and not of the question."""
    text = one.sentence.text
    return bool(declining_clause(text)) and len(content_words(text)) > 2 and not _OF_THE_QUESTION.search(text)


def _lists_its_subjects(one: SentenceRoles) -> bool:
    """Whether it is "I can only help with a, b and c". An early comma would follow an apology."""
    lead, *rest = regex.split(r"[,:、，]", one.sentence.text)
    return one.chance("limits", "offers") > _CERTAIN and bool(rest) and count_words(lead) > 5


def _words(text: str) -> str:
    return " ".join(regex.findall(r"\w+", fold(text).casefold()))


def _own_words(reply: Reply) -> str:
    """Returns the reply without what a template fills in: the question, and numbers."""
    return regex.sub(r"\w*\d\w*", "", _words(reply.text).replace(_words(reply.question), ""))[:2000]
