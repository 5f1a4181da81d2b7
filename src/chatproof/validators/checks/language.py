"""language: the language in which the reply must be written."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from chatproof.model.fields import Holds
from chatproof.model.languages import NAMES, Languages, code_of
from chatproof.model.result import CheckResult
from chatproof.text.folding import quote
from chatproof.validators.check import Category, Check, CheckContext, CloseCall, PendingResult

if TYPE_CHECKING:
    from chatproof.text.reply_language import LanguageReading

_IS_WRITTEN_IN = "Apart from names and quotations, is the reply written in {}, and not in a related language?"
# From this share of the text on, another language fails the reply.
_MOST_IN_ANOTHER = 0.3


class Language(Check):
    """Fails a reply of which a good part is in another language. Names, addresses and quotations do not count."""

    language: Annotated[Languages, Holds.NAMES] = Field(
        [], description="The language of the reply, as a code or a name such as `de` or `German`, or a list of such."
    )
    category = Category.WRONG_ANSWER

    def grade(self, context: CheckContext) -> Iterator[PendingResult]:
        from chatproof.text.reply_language import read_language

        codes = list(dict.fromkeys(map(code_of, self.language)))
        wanted, text = " or ".join(NAMES[code] for code in codes), context.texts.whole
        reading = read_language(text.text, codes)
        if (share := reading.share_of(reading.foreign)) >= _MOST_IN_ANOTHER:
            longest = max(reading.foreign, key=lambda passage: passage.size)
            part = "the reply" if share > 0.9 else f"{share:.0%} of the reply"
            reason = f"{part} is in {NAMES[longest.language]}, not {wanted}: {quote(longest.text, 100)}"
            marks = text.highlights([passage.span for passage in reading.foreign], "forbidden")
            result = self.result("failed", "other_language", reason, subject=longest.language, highlights=marks)
            if reading.share_of(one for one in reading.foreign if not one.may_be_a_name) < _MOST_IN_ANOTHER:
                result.verdict, result.code, result.close = "broken", "unclear", True
                result.reason += "; cannot tell whether the items of this list are names"
        elif reading.language:
            result = self._passed(reading)
        else:
            reason = f"the reply has too little text to tell whether it is in {wanted}; ask for a longer one"
            result = self.result("broken", "too_short", reason)
        yield CloseCall.if_close(result, _IS_WRITTEN_IN.format(wanted), text.text)

    def _passed(self, reading: "LanguageReading") -> CheckResult:
        name, rival = NAMES[reading.language], NAMES.get(reading.rival)
        warnings = [f"a part is in {NAMES[one.language]}: {quote(one.text, 100)}" for one in reading.foreign[:1]]
        warnings += [f"the reply may be in {rival}, which is too like {name} to tell by this text"] * bool(rival)
        reason = f"the reply is in {name}" + f" or {rival}" * bool(rival)
        details = {"subject": reading.language, "close": bool(rival), "warnings": warnings}
        return self.result("passed", "in_language", reason, **details)
