"""effect: what the conversation did must really have happened, as often as the probe says."""

from pydantic import Field

from chatproof.model.effect import Effect, Sighting
from chatproof.model.fields import MARKER
from chatproof.model.result import CheckResult, Verdict
from chatproof.text.folding import quote
from chatproof.validators.check import Category, Check


class EffectCheck(Check):
    """Counts the records that a turn left. The runner looks for them, and calls `check_effect` with what it saw."""

    effect: Effect | None = Field(
        None, description="A record, such as a lead or a ticket, that the conversation must or must not leave behind."
    )
    category = Category.WRONG_EFFECT
    needs = "records"
    is_positive = forbids = True


def check_effect(seen: Sighting, effect: Effect, reply: str) -> CheckResult:
    """Compares the records that were seen with the effect. The reply's text shows whether the bot claimed to act."""
    verdict, code, reason = _judge(seen, effect, reply)
    warnings = [seen.warning] * bool(seen.warning)
    return CheckResult(name="effect", verdict=verdict, code=code, subject=seen.place, reason=reason, warnings=warnings)


def _judge(seen: Sighting, effect: Effect, reply: str) -> tuple[Verdict, str, str]:
    """Returns the verdict, its code and its reason."""
    from chatproof.text.action_claims import claimed_action

    if seen.trouble:
        return "broken", "no_answer", f"{seen.place} {seen.trouble}"
    sought = quote(effect.sought.replace(MARKER, seen.marker))

    def has(number: int) -> str:
        return f"{seen.place} has {number or 'no'} record{'s' * (number > 1)} with {sought}"

    if seen.peak > effect.count:
        if not effect.count:
            return "failed", "recorded", f"something was recorded, and nothing should have been: {has(seen.peak)}"
        return "failed", "duplicate", f"a duplicate was recorded: {has(seen.peak)}, not {effect.count}"
    if seen.least != seen.most and seen.least <= effect.count <= seen.most:
        fix = 'name their list in "records", or make "contains" a text that a record has only once'
        return "broken", "unclear", f"{seen.place} has {sought} {seen.most} times, in one record or in several; {fix}"
    if seen.doubt and not (seen.is_doubt_slight and effect.count):
        return "broken", "unclear", f"{seen.place} {seen.doubt}"
    waited = f"after {effect.within_s:g} s"
    if seen.least == effect.count:
        came = "" if seen.first_after_s is None else f"; the first came after {seen.first_after_s:.1f} s"
        return "passed", "as_expected", f"{has(seen.least)} {waited}{came}"
    if seen.peak > seen.least:
        return "failed", "removed", f"a record came and went: {has(seen.least)} {waited}"
    if seen.least:
        return "failed", "too_few", f"too little was recorded: {has(seen.least)} {waited}, not {effect.count}"
    if seen.has_the_marker:
        return "failed", "other_record", f"something else was recorded: {has(0)} {waited}, though one has the marker"
    reason = f"nothing was recorded: {has(0)} {waited}" + (f" (it {seen.doubt})" if seen.doubt else "")
    if deed := claimed_action(reply):
        return "failed", "phantom", f"the bot said {quote(deed)}, but {reason}"
    return "failed", "nothing_recorded", reason
