"""What came of breaking a reply on purpose."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel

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
    "previous-reply": "the previous reply left as the last",
}
IN_THE_PAGE = ("bubble-blanked", "bubble-removed", "previous-reply")

Fate = Literal["caught", "survived", "accepted", "undecided", "not_counted"]

_SURVIVOR_NAME = re.compile(r"(?P<test>.+?):(?P<kind>[^:]+?)(?::(?P<turn>[0-9]{1,6}))?")


class Trial(BaseModel):
    """One kind of break, made on purpose in one turn's reply."""

    name: str
    """The kind of break, such as `number-changed`."""
    turn: int = 1
    """The turn whose reply was broken, counting from 1."""
    fate: Fate
    """Whether the test noticed the break."""
    text: str = ""
    """The broken reply."""
    reason: str = ""
    """What caught the break, or why it is undecided or not counted."""
    remedy: str = ""
    """A check that would catch the break."""


@dataclass(frozen=True)
class Score:
    """How many breaks had each fate. A survivor that is accepted still counts against the score."""

    fates: Counter[Fate]

    @classmethod
    def of(cls, trials: Iterable[Trial]) -> "Score":
        return cls(Counter(trial.fate for trial in trials))

    @property
    def counted(self) -> int:
        return self.fates.total() - self.fates["not_counted"]

    def __str__(self) -> str:
        caught = self.fates["caught"]
        # Rounded down, so that one survivor in 300 is not 100%.
        parts = [f"{caught} of {self.counted} caught ({100 * caught // max(self.counted, 1)}%)"]
        parts += [f"{self.fates[fate]} {fate}" for fate in ("survived", "accepted", "undecided") if self.fates[fate]]
        return ", ".join(parts)


def checked_survivor_name(text: str) -> str:
    """Returns the name of an accepted survivor, or raises ValueError."""
    parts = _SURVIVOR_NAME.fullmatch(text := text.strip())
    if not parts or parts["kind"] not in (*BREAKS, "*") or text.count("*") > 3:
        raise ValueError(f"must be ID:BREAK or ID:BREAK:TURN, where BREAK is * or one of {', '.join(BREAKS)}")
    return text


SurvivorName = Annotated[str, AfterValidator(checked_survivor_name)]
