"""What a refusal check says."""

from dataclasses import dataclass

from chatproof.model.result import CheckResult, Verdict
from chatproof.text.folding import Folded, quote
from chatproof.validators.refusals.remarks import Remark

ENGLISH_ONLY = "a refusal is recognised by its wording in English only; set chat.refusal to the bot's own sentence"


@dataclass(frozen=True)
class Decision:
    """Not every close call is for a judge, and another language is for one without being close."""

    result: CheckResult
    is_for_the_judge: bool


def decided(result: CheckResult) -> Decision:
    return Decision(result, is_for_the_judge=result.close)


def quoting(text: Folded, remark: Remark, verdict: Verdict, code: str, reason: str, *, close: bool) -> CheckResult:
    return CheckResult(
        name="refusal",
        verdict=verdict,
        code=code,
        reason=f"{reason}: {quote(remark.sentence.text)}",
        highlights=text.highlights([remark.sentence.span], "wanted" if verdict == "passed" else "forbidden"),
        close=close,
    )
