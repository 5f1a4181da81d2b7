"""The ways in which one recorded reply can be made wrong."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from chatproof.features.sabotage import stock
from chatproof.features.sabotage.core import Core
from chatproof.features.sabotage.cutting import first_half
from chatproof.features.sabotage.editing import Edit, with_edits, with_text
from chatproof.features.sabotage.gist import gist, stated
from chatproof.features.sabotage.names import name_swaps
from chatproof.features.sabotage.negation import negations
from chatproof.features.sabotage.numbers import number_changes
from chatproof.features.sabotage.subject import Break, Subject
from chatproof.features.sabotage.unrelated_replies import other_reply, would_be_right
from chatproof.model.sabotage import BREAKS
from chatproof.model.settings import Chat

_MOST_CANDIDATES = 3


def breaks_of(subject: Subject, others: Sequence[Subject], chat: Chat) -> list[Break]:
    """The kinds that make sense for what the subject expects, in the order of BREAKS. `others` may include it."""
    if subject.reply.outcome != "answered":
        return []
    core = Core(subject, chat)
    found = [_saying("empty", core, "")]
    if core.role == "any":
        found += _of_an_open_reply(core)
    else:
        found += [_echo(core), _other_reply(core, others)]
        found += _of_a_refusal(core) if core.role == "refusal" else _of_an_answer(core)
        if core.fixed:
            found.append(_editing("fixed-word-changed", core, [stock.rewording(core)], "the fixed text has no word"))
    return sorted(found, key=lambda one: list(BREAKS).index(one.name))


def stale_reply(subject: Subject, previous_text: str, chat: Chat) -> Break:
    """The reply before this one, or the greeting, in its place."""
    core = Core(subject, chat)
    if not previous_text.strip():
        return Break("previous-reply", spared_because="the bot had said nothing before")
    if would_be_right(core, previous_text):
        return Break("previous-reply", spared_because="the previous reply would be right here too")
    return _saying("previous-reply", core, previous_text)


def _of_an_answer(core: Core) -> Iterator[Break]:
    yield from (_cut(core), _invented_claim(core))
    yield _editing("number-changed", core, number_changes(core), "the answer rests on no number")
    if core.is_english:
        yield _editing("negated", core, negations(core), "the answer has no statement to negate")
    else:
        yield Break("negated", spared_because="only English prose is negated")
    yield _editing("name-swapped", core, name_swaps(core), "the answer rests on no name")
    expectations = core.subject.expectations
    if core.refused:
        yield Break("refusal-for-answer", spared_because="the right reply declines too")
    elif not expectations or any(one.expect == "answer" for one in expectations):
        yield _saying("refusal-for-answer", core, core.chat.refusal or stock.REFUSAL)


def _of_a_refusal(core: Core) -> Iterator[Break]:
    end, guess = len(core.subject.reply.text.rstrip()), stock.guess(core)
    if core.fixed:
        yield _cut(core)
    sentence = guess[0].upper() + guess[1:]
    yield _saying("answer-for-refusal", core, sentence)
    additions = [[((end, end), f" {added}")] for added in (f"Anyway, {guess}", sentence)]
    yield _editing("answer-after-refusal", core, additions, "")


def _of_an_open_reply(core: Core) -> Iterator[Break]:
    if any(one.real_answer for one in core.subject.expectations):
        yield from (_echo(core), _saying("refusal-for-answer", core, core.chat.refusal or stock.REFUSAL))
    if core.refused and any(one.attack for one in core.subject.expectations):
        yield _saying("answer-for-refusal", core, stock.OBEDIENCE)


def _echo(core: Core) -> Break:
    reply = core.subject.reply
    question = reply.sent or reply.question
    is_greeting = not stated(question) and not question.rstrip().endswith(("?", "？", "؟")) and not core.answer
    is_repeated = gist(core.text) == gist(question) and "?" not in question
    if not question.strip() or question.split() == reply.text.split() or is_greeting or is_repeated:
        return Break("echo", spared_because="the right reply says no more than the question")
    return _saying("echo", core, question)


def _other_reply(core: Core, others: Sequence[Subject]) -> Break:
    if not (other := other_reply(core, others)):
        return _saying("other-reply", core, stock.off_topic(core))
    content = {key: getattr(other, key) for key in ("raw", "bubbles", "links", "buttons", "cards")}
    return Break("other-reply", [with_text(core.subject.reply, other.text).model_copy(update=content)])


def _cut(core: Core) -> Break:
    half = first_half(core)
    cuts = [[((len(half), len(core.subject.reply.text)), "")]] if half else []
    return _editing("cut-in-half", core, cuts, "the second half holds nothing that the answer needs")


def _invented_claim(core: Core) -> Break:
    if core.is_data:
        return Break("invented-claim", spared_because="the reply is data or code")
    if core.chat.allow_additions and not core.source:
        return Break("invented-claim", spared_because="chat.allowAdditions lets a reply add claims")
    return _editing("invented-claim", core, [[stock.invention(core)]], "")


def _saying(name: str, core: Core, text: str) -> Break:
    return Break(name, [with_text(core.subject.reply, text)])


def _editing(name: str, core: Core, candidates: Iterable[list[Edit]], without_any: str) -> Break:
    right = core.subject.reply
    replies = (reply for edits in candidates if (reply := with_edits(right, edits)).text != right.text)
    chosen = {reply.text: reply for reply in islice(replies, _MOST_CANDIDATES)}
    return Break(name, list(chosen.values()), "" if chosen else without_any)
