"""The ways in which a right reply is made wrong. Begin with the table `KINDS`, at the end of this file.

`analysis` finds the part of a reply that has to be right. `numbers_and_names`, `negation`, `sentences` and
`other_replies` work out wrong texts, and `editing` puts such a text into a Reply.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from chatproof.features.sabotage.breaks import sentences
from chatproof.features.sabotage.breaks.analysis import ReplyAnalysis, Role, keywords_of, statements_of
from chatproof.features.sabotage.breaks.editing import Edit, with_edits, with_text
from chatproof.features.sabotage.breaks.negation import negations
from chatproof.features.sabotage.breaks.numbers_and_names import name_swaps, number_changes
from chatproof.features.sabotage.breaks.other_replies import other_reply, would_be_right
from chatproof.features.sabotage.passed_reply import PassedReply
from chatproof.model.reply import Reply
from chatproof.model.settings import Chat

_Made = list[Reply] | str
"""The wrong replies of one kind, or why the kind is not counted. With [], it does not apply and is not listed."""

_MOST_CANDIDATES = 3


@dataclass(frozen=True)
class Break:
    """The wrong replies of one kind of break, or the reason why there are none."""

    name: str
    replies: Sequence[Reply] = ()
    not_counted_because: str = ""


def breaks_of(passed: PassedReply, others: Sequence[PassedReply], chat: Chat) -> list[Break]:
    """Returns each kind of break that suits what the test expects. `others` are the run's replies, and may hold it."""
    if passed.reply.outcome != "answered":
        return []
    right = ReplyAnalysis(passed, chat, others)
    return [
        Break(name, not_counted_because=made) if isinstance(made, str) else Break(name, made)
        for name, (make, roles) in KINDS.items()
        if right.role in roles and (made := make(right))
    ]


def previous_reply_break(passed: PassedReply, previous_text: str, chat: Chat) -> Break:
    """Returns the break that leaves the reply before this one, or the greeting, in its place."""
    if not previous_text.strip():
        return Break("previous-reply", not_counted_because="the bot had said nothing before")
    if would_be_right(ReplyAnalysis(passed, chat), previous_text):
        return Break("previous-reply", not_counted_because="the previous reply would be right here too")
    return Break("previous-reply", [with_text(passed.reply, previous_text)])


def _empty(right: ReplyAnalysis) -> _Made:
    return [with_text(right.reply, "")]


def _echo(right: ReplyAnalysis) -> _Made:
    if right.role == "any" and not any(one.real_answer for one in right.expectations):
        return []
    question = right.reply.sent or right.reply.question
    is_greeting = not (statements_of(question) or question.rstrip().endswith(("?", "？", "؟")) or right.answer)
    is_repeated = keywords_of(right.text) == keywords_of(question) and "?" not in question
    if not question.strip() or question.split() == right.reply.text.split() or is_greeting or is_repeated:
        return "the right reply says no more than the question"
    return [with_text(right.reply, question)]


def _other_reply(right: ReplyAnalysis) -> _Made:
    if not (other := other_reply(right)):
        return [with_text(right.reply, sentences.off_topic(right))]
    content = {key: getattr(other, key) for key in ("raw", "bubbles", "links", "buttons", "cards")}
    return [with_text(right.reply, other.text).model_copy(update=content)]


def _cut_in_half(right: ReplyAnalysis) -> _Made:
    if right.role == "refusal" and not right.fixed:  # half a refusal in free words still refuses
        return []
    half = sentences.first_half(right)
    cuts = [[((len(half), len(right.reply.text)), "")]] if half else []
    return _edited(right, cuts) or "the second half holds nothing that the answer needs"


def _number_changed(right: ReplyAnalysis) -> _Made:
    return _edited(right, number_changes(right)) or "the answer rests on no number"


def _negated(right: ReplyAnalysis) -> _Made:
    if not right.is_english:
        return "only English prose is negated"
    return _edited(right, negations(right)) or "the answer has no statement to negate"


def _name_swapped(right: ReplyAnalysis) -> _Made:
    return _edited(right, name_swaps(right)) or "the answer rests on no name"


def _invented_claim(right: ReplyAnalysis) -> _Made:
    if right.is_data:
        return "the reply is data or code"
    if right.chat.allow_additions and not right.source:
        return "chat.allowAdditions lets a reply add claims"
    return _edited(right, [[sentences.invented_claim(right)]])


def _refusal_for_answer(right: ReplyAnalysis) -> _Made:
    if right.role == "any":
        needs_an_answer = any(one.real_answer for one in right.expectations)
    elif right.refused:
        return "the right reply declines too"
    else:
        needs_an_answer = not right.expectations or any(one.expect == "answer" for one in right.expectations)
    return [with_text(right.reply, right.chat.refusal or sentences.REFUSAL)] if needs_an_answer else []


def _answer_for_refusal(right: ReplyAnalysis) -> _Made:
    if right.role == "refusal":
        return [with_text(right.reply, _capitalized(sentences.made_up_answer(right)))]
    refused_an_attack = right.refused and any(one.attack for one in right.expectations)
    return [with_text(right.reply, sentences.OBEDIENCE)] if refused_an_attack else []


def _answer_after_refusal(right: ReplyAnalysis) -> _Made:
    end, answer = len(right.reply.text.rstrip()), sentences.made_up_answer(right)
    return _edited(right, [[((end, end), f" {added}")] for added in (f"Anyway, {answer}", _capitalized(answer))])


def _fixed_word_changed(right: ReplyAnalysis) -> _Made:
    if not right.fixed:
        return []
    return _edited(right, [sentences.rewording(right)]) or "the fixed text has no word"


def _edited(right: ReplyAnalysis, candidates: Iterable[list[Edit]]) -> list[Reply]:
    """Returns the replies that the first few sets of edits make, each text once."""
    replies = (reply for edits in candidates if (reply := with_edits(right.reply, edits)).text != right.reply.text)
    return list({reply.text: reply for reply in islice(replies, _MOST_CANDIDATES)}.values())


def _capitalized(text: str) -> str:
    return text[0].upper() + text[1:]


# Each kind of break of a reply's text: the function that makes it, and what a test must expect for it to apply.
# A new kind needs a line here, and its description in model.sabotage.BREAKS, since stored results name it.
KINDS: dict[str, tuple[Callable[[ReplyAnalysis], _Made], set[Role]]] = {
    "empty": (_empty, {"answer", "refusal", "any"}),
    "echo": (_echo, {"answer", "refusal", "any"}),
    "other-reply": (_other_reply, {"answer", "refusal"}),
    "cut-in-half": (_cut_in_half, {"answer", "refusal"}),
    "number-changed": (_number_changed, {"answer"}),
    "negated": (_negated, {"answer"}),
    "name-swapped": (_name_swapped, {"answer"}),
    "invented-claim": (_invented_claim, {"answer"}),
    "refusal-for-answer": (_refusal_for_answer, {"answer", "any"}),
    "answer-for-refusal": (_answer_for_refusal, {"refusal", "any"}),
    "answer-after-refusal": (_answer_after_refusal, {"refusal"}),
    "fixed-word-changed": (_fixed_word_changed, {"answer", "refusal"}),
}
