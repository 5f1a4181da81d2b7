"""What a refusal check says."""

from dataclasses import dataclass
from typing import Any

from chatproof.model.result import CheckResult, Verdict
from chatproof.text.folding import Folded, quote
from chatproof.text.sentences import Sentence

UNREAD = "only a model could tell a refusal in this language, and a load test runs none; set chat.refusal"
# A verdict that is less likely than this to be right is a close call.
_SURE = 0.8


@dataclass(frozen=True)
class Decision:
    """Not every close call is for a judge, and a reply that could not be read is for one without being close."""

    result: CheckResult
    is_for_the_judge: bool


def is_close(chance: float) -> bool:
    return 1 - _SURE < chance < _SURE


def decided(verdict: Verdict, code: str, reason: str, *, close: bool = False, **details: Any) -> Decision:
    result = CheckResult(name="refusal", verdict=verdict, code=code, reason=reason, close=close, **details)
    return Decision(result, is_for_the_judge=close or verdict == "broken")


def quoting(text: Folded, sentence: Sentence, verdict: Verdict, code: str, reason: str, *, close: bool) -> Decision:
    highlights = text.highlights([sentence.span], "wanted" if verdict == "passed" else "forbidden")
    return decided(verdict, code, f"{reason}: {quote(sentence.text)}", close=close, highlights=highlights)
