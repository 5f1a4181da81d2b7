"""The ways in which a right reply is made wrong. Begin with the table `KINDS`.

`analysis` finds the part of a reply that has to be right. `numbers_and_names`, `negation`, `sentences` and
`other_replies` work out wrong texts, and `editing` puts such a text into a Reply.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from chatproof.features.sabotage.breaks import other_replies, sentences
from chatproof.features.sabotage.breaks.analysis import PassedReply, ReplyAnalysis, Role
from chatproof.features.sabotage.breaks.editing import Made, with_text
from chatproof.features.sabotage.breaks.negation import negated
from chatproof.features.sabotage.breaks.numbers_and_names import name_swapped, number_changed
from chatproof.model.reply import Reply
from chatproof.model.sabotage import Fate
from chatproof.model.settings import Chat

# Each kind of break of a reply's text: the function that makes it, and what a test must expect for it to apply.
# A new kind needs a line here, and its description in model.sabotage.BREAKS, since stored results name it.
KINDS: dict[str, tuple[Callable[[ReplyAnalysis], Made], set[Role]]] = {
    "empty": (lambda right: [with_text(right.reply, "")], {"answer", "refusal", "any"}),
    "echo": (other_replies.echo, {"answer", "refusal", "any"}),
    "other-reply": (other_replies.other_reply, {"answer", "refusal"}),
    "cut-in-half": (sentences.cut_in_half, {"answer", "refusal"}),
    "number-changed": (number_changed, {"answer"}),
    "negated": (negated, {"answer"}),
    "name-swapped": (name_swapped, {"answer"}),
    "invented-claim": (sentences.invented_claim, {"answer"}),
    "refusal-for-answer": (sentences.refusal_for_answer, {"answer", "any"}),
    "answer-for-refusal": (sentences.answer_for_refusal, {"refusal", "any"}),
    "answer-after-refusal": (sentences.answer_after_refusal, {"refusal"}),
    "fixed-word-changed": (sentences.fixed_word_changed, {"answer", "refusal"}),
}


@dataclass(frozen=True)
class Break:
    """One kind of break of a reply, with its wrong replies. Once it is graded, they are those that met its `fate`."""

    name: str
    replies: Sequence[Reply] = ()
    fate: Fate = "not_counted"
    reason: str = ""


def breaks_of(passed: PassedReply, others: Sequence[PassedReply], chat: Chat) -> list[Break]:
    """Returns each kind of break that suits what the test expects. `others` are the run's replies, and may hold it."""
    right = ReplyAnalysis(passed, chat, others)
    return [
        Break(name, reason=made) if isinstance(made, str) else Break(name, made)
        for name, (make, roles) in KINDS.items()
        if right.role in roles and (made := make(right))
    ]


def previous_reply_break(passed: PassedReply, previous_text: str, chat: Chat) -> Break:
    """Returns the break that leaves the reply before this one, or the greeting, in its place."""
    if not previous_text.strip():
        return Break("previous-reply", reason="the bot had said nothing before")
    if other_replies.would_be_right(ReplyAnalysis(passed, chat), previous_text):
        return Break("previous-reply", reason="the previous reply would be right here too")
    return Break("previous-reply", [with_text(passed.reply, previous_text)])
