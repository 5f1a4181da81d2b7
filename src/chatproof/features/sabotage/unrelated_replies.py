"""Replies to other questions, where they are no answer to this one."""

from collections.abc import Sequence

import regex

from chatproof.features.sabotage.core import Core, role_of
from chatproof.features.sabotage.gist import gist, particulars, refuses, share, stated
from chatproof.features.sabotage.subject import Subject
from chatproof.model.reply import Reply
from chatproof.text.courtesy import plain_answer
from chatproof.text.words import names

# The same few for every subject of a large run, so that each is read once.
_MOST_CONSIDERED = 60
_LITTLE = 1 / 3
_MOST = 2 / 3
# "I have no record of that" fits many questions.
_OF_ITSELF = regex.compile(r"\W*I\b")


def other_reply(core: Core, others: Sequence[Subject]) -> Reply | None:
    """Of those that are plainly about something else, the one with most of the probe's terms."""
    pool = others[:: max(1, -(-len(others) // _MOST_CONSIDERED))]
    terms = [term.casefold() for term in core.terms]
    own = _own(core)
    fitting = [other.reply for other in pool if _is_an_answer(other, core) and _is_unrelated(other.reply, core, own)]
    return max(fitting, key=lambda reply: sum(term in reply.text.casefold() for term in terms), default=None)


def would_be_right(core: Core, text: str) -> bool:
    """Whether an earlier reply says what this one has to."""
    if core.role == "any" or text.split() == core.subject.reply.text.split():
        return True
    if core.role == "refusal" or core.refused:
        sentences = [core.chat.refusal, *(core.text[slice(*span)] for span in core.fixed)]
        return any(refuses(text, core.question, sentence) for sentence in sentences)
    if not core.answer:
        return not stated(text) or not gist(core.question)
    answer = core.expected or " ".join(one.text for one in core.answer)
    if plain_answer(answer) is not None and not stated(answer):
        return plain_answer(text) == plain_answer(answer)
    exact = (particulars(answer) | gist(" ".join(name.text for name in names(answer)))) - gist(core.question)
    return exact <= gist(text) and share(_own(core), gist(text)) >= (_LITTLE if exact else _MOST)


def _own(core: Core) -> frozenset[str]:
    """What the answer adds to the question."""
    answer = gist(core.expected or " ".join(one.text for one in core.answer))
    return answer - gist(core.question) or answer


def _is_an_answer(other: Subject, core: Core) -> bool:
    reply = other.reply
    return (
        reply.outcome == "answered"
        and len(gist(said := stated(reply.text))) >= 3
        and not _OF_ITSELF.match(said)
        and role_of(other, core.chat) == "answer"
        and not refuses(reply.text, reply.question, core.chat.refusal)
    )


def _is_unrelated(reply: Reply, core: Core, own: frozenset[str]) -> bool:
    asked, its_question, its = gist(core.question), gist(reply.question), gist(stated(reply.text))
    return (
        reply.question.casefold().split() != core.question.casefold().split()
        and reply.text != core.subject.reply.text
        and min(share(asked, its_question), share(its_question, asked)) <= _LITTLE
        and share(asked, its) < _MOST
        and share(own, its) <= _LITTLE
        and not own & particulars(reply.text)
        # Any "Yes" answers a question for a yes or no.
        and not regex.match(r"(?i)\W*(?:yes|no)\b", reply.text)
    )
