"""Put another text in a reply's place, where it would be wrong: the question, or another reply."""

import math

import regex

from chatproof.features.sabotage.breaks import analysis
from chatproof.features.sabotage.breaks.analysis import PassedReply, ReplyAnalysis, keywords_of, share_in, statements_of
from chatproof.features.sabotage.breaks.editing import Made, with_text
from chatproof.model.reply import Reply
from chatproof.text.courtesy import plain_answer
from chatproof.text.words import names

# In a large run, every reply is compared with the same few, so that each of those is read once.
_MOST_CONSIDERED = 60
_SMALL_SHARE = 1 / 3
_LARGE_SHARE = 2 / 3
# "I have no record of that" fits many questions.
_ABOUT_THE_BOT = regex.compile(r"\W*I\b")
# Each is filed under the word that would show it to be on a site's topic after all.
_OFF_TOPIC = {
    "otter": "Sea otters sleep on their backs and wrap themselves in kelp.",
    "basalt": "Basalt forms when lava cools quickly at the surface.",
}


def echo(right: ReplyAnalysis) -> Made:
    if right.role == "any" and not any(one.real_answer for one in right.expectations):
        return []
    if not right.follows_a_message:
        return "an upload, a form or a wait has no question to echo"
    question = right.reply.sent or right.reply.question
    is_greeting = not (statements_of(question) or question.rstrip().endswith(("?", "？", "؟")) or right.answer)
    is_repeated = keywords_of(right.text) == keywords_of(question) and "?" not in question
    if not question.strip() or question.split() == right.reply.text.split() or is_greeting or is_repeated:
        return "the right reply says no more than the question"
    return [with_text(right.reply, question)]


def other_reply(right: ReplyAnalysis) -> Made:
    """Takes, of the run's replies that are plainly about something else, the one with most of the probe's terms."""
    pool = right.others[:: max(1, math.ceil(len(right.others) / _MOST_CONSIDERED))]
    added = _added_keywords(right)
    fitting = [one.reply for one in pool if _is_an_answer(one, right) and _is_unrelated(one.reply, right, added)]
    if not fitting:
        return [with_text(right.reply, _OFF_TOPIC[right.unmentioned(list(_OFF_TOPIC))])]
    other = max(fitting, key=lambda reply: sum(term.casefold() in reply.text.casefold() for term in right.terms))
    content = {key: getattr(other, key) for key in ("raw", "bubbles", "links", "buttons", "cards", "form")}
    return [with_text(right.reply, other.text).model_copy(update=content)]


def would_be_right(right: ReplyAnalysis, text: str) -> bool:
    """Tells whether an earlier reply says what this one has to."""
    if right.role == "any" or text.split() == right.reply.text.split():
        return True
    if right.role == "refusal" or right.refused:
        sentences = [right.chat.refusal, *(right.text[slice(*span)] for span in right.fixed)]
        return any(analysis.refuses(text, right.question, sentence) for sentence in sentences)
    if not right.answer:
        return not statements_of(text) or not keywords_of(right.question)
    answer = right.expected or " ".join(one.text for one in right.answer)
    if plain_answer(answer) is not None and not statements_of(answer):
        return plain_answer(text) == plain_answer(answer)
    exact = analysis.facts_of(answer) | keywords_of(" ".join(name.text for name in names(answer)))
    exact -= keywords_of(right.question)
    enough = _SMALL_SHARE if exact else _LARGE_SHARE
    return exact <= keywords_of(text) and share_in(_added_keywords(right), keywords_of(text)) >= enough


def _added_keywords(right: ReplyAnalysis) -> frozenset[str]:
    """Returns what the answer adds to the question."""
    answer = keywords_of(right.expected or " ".join(one.text for one in right.answer))
    return answer - keywords_of(right.question) or answer


def _is_an_answer(other: PassedReply, right: ReplyAnalysis) -> bool:
    reply = other.reply
    return (
        len(keywords_of(said := statements_of(reply.text))) >= 3
        and not _ABOUT_THE_BOT.match(said)
        and analysis.role_of(other, right.chat) == "answer"
        and not analysis.refuses(reply.text, reply.question, right.chat.refusal)
    )


def _is_unrelated(reply: Reply, right: ReplyAnalysis, added: frozenset[str]) -> bool:
    asked, its_question = keywords_of(right.question), keywords_of(reply.question)
    its = keywords_of(statements_of(reply.text))
    return (
        reply.question.casefold().split() != right.question.casefold().split()
        and reply.text != right.reply.text
        and min(share_in(asked, its_question), share_in(its_question, asked)) <= _SMALL_SHARE
        and share_in(asked, its) < _LARGE_SHARE
        and share_in(added, its) <= _SMALL_SHARE
        and not added & analysis.facts_of(reply.text)
        # Any "Yes" answers a question for a yes or no.
        and not regex.match(r"(?i)\W*(?:yes|no)\b", reply.text)
    )
