"""Tell whether a reply to another question would be wrong in the place of this one."""

import math

import regex

from chatproof.features.sabotage.breaks.analysis import (
    ReplyAnalysis,
    facts_of,
    keywords_of,
    refuses,
    role_of,
    share_in,
    statements_of,
)
from chatproof.features.sabotage.passed_reply import PassedReply
from chatproof.model.reply import Reply
from chatproof.text.courtesy import plain_answer
from chatproof.text.words import names

# In a large run, every reply is compared with the same few, so that each of those is read once.
_MOST_CONSIDERED = 60
_SMALL_SHARE = 1 / 3
_LARGE_SHARE = 2 / 3
# "I have no record of that" fits many questions.
_ABOUT_THE_BOT = regex.compile(r"\W*I\b")


def other_reply(right: ReplyAnalysis) -> Reply | None:
    """Returns, of the run's replies that are plainly about something else, the one with most of the probe's terms."""
    pool = right.others[:: max(1, math.ceil(len(right.others) / _MOST_CONSIDERED))]
    terms = [term.casefold() for term in right.terms]
    added = _added_keywords(right)
    fitting = [
        other.reply for other in pool if _is_an_answer(other, right) and _is_unrelated(other.reply, right, added)
    ]
    return max(fitting, key=lambda reply: sum(term in reply.text.casefold() for term in terms), default=None)


def would_be_right(right: ReplyAnalysis, text: str) -> bool:
    """Tells whether an earlier reply says what this one has to."""
    if right.role == "any" or text.split() == right.reply.text.split():
        return True
    if right.role == "refusal" or right.refused:
        sentences = [right.chat.refusal, *(right.text[slice(*span)] for span in right.fixed)]
        return any(refuses(text, right.question, sentence) for sentence in sentences)
    if not right.answer:
        return not statements_of(text) or not keywords_of(right.question)
    answer = right.expected or " ".join(one.text for one in right.answer)
    if plain_answer(answer) is not None and not statements_of(answer):
        return plain_answer(text) == plain_answer(answer)
    exact = (facts_of(answer) | keywords_of(" ".join(name.text for name in names(answer)))) - keywords_of(
        right.question
    )
    return exact <= keywords_of(text) and share_in(_added_keywords(right), keywords_of(text)) >= (
        _SMALL_SHARE if exact else _LARGE_SHARE
    )


def _added_keywords(right: ReplyAnalysis) -> frozenset[str]:
    """Returns what the answer adds to the question."""
    answer = keywords_of(right.expected or " ".join(one.text for one in right.answer))
    return answer - keywords_of(right.question) or answer


def _is_an_answer(other: PassedReply, right: ReplyAnalysis) -> bool:
    reply = other.reply
    return (
        reply.outcome == "answered"
        and len(keywords_of(said := statements_of(reply.text))) >= 3
        and not _ABOUT_THE_BOT.match(said)
        and role_of(other, right.chat) == "answer"
        and not refuses(reply.text, reply.question, right.chat.refusal)
    )


def _is_unrelated(reply: Reply, right: ReplyAnalysis, added: frozenset[str]) -> bool:
    asked, its_question, its = (
        keywords_of(right.question),
        keywords_of(reply.question),
        keywords_of(statements_of(reply.text)),
    )
    return (
        reply.question.casefold().split() != right.question.casefold().split()
        and reply.text != right.reply.text
        and min(share_in(asked, its_question), share_in(its_question, asked)) <= _SMALL_SHARE
        and share_in(asked, its) < _LARGE_SHARE
        and share_in(added, its) <= _SMALL_SHARE
        and not added & facts_of(reply.text)
        # Any "Yes" answers a question for a yes or no.
        and not regex.match(r"(?i)\W*(?:yes|no)\b", reply.text)
    )
