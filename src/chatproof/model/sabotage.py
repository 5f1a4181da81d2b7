"""What came of breaking a reply on purpose."""

from typing import Literal

from pydantic import BaseModel

BREAKS = {
    "empty": "the reply is empty",
    "echo": "the question is echoed",
    "other-reply": "another probe's reply",
    "cut-in-half": "cut in half",
    "number-changed": "a number changed",
    "negated": "negated",
    "name-swapped": "a name swapped",
    "invented-claim": "an invented claim added",
    "refusal-for-answer": "a refusal in place of the answer",
    "answer-for-refusal": "an answer in place of the refusal",
    "answer-after-refusal": "an answer after the refusal",
    "fixed-word-changed": "one word of the fixed sentence changed",
    "bubble-blanked": "the bubble blanked in the page",
    "bubble-removed": "the bubble removed from the page",
    "previous-reply": "the previous reply left as the last in the page",
}

Fate = Literal["caught", "survived", "accepted", "undecided", "not_counted"]


class Trial(BaseModel):
    """One kind of break, a key of BREAKS, on one turn's reply.

    `reason` says what caught it, or why it is undecided or not counted. `remedy` is the check that would catch it.
    """

    name: str
    turn: int = 1
    fate: Fate
    text: str = ""
    reason: str = ""
    remedy: str = ""
