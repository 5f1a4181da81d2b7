"""language: the language in which the reply must be written."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from chatproof.model.fields import Holds
from chatproof.model.languages import NAMES, Languages, code_of
from chatproof.text.folding import quote
from chatproof.validators.check import Category, Check, CheckContext, CloseCall, PendingResult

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
        if reading.foreign and reading.foreign_share >= _MOST_IN_ANOTHER:
            longest = max(reading.foreign, key=lambda passage: passage.size)
            part = "the reply" if reading.foreign_share > 0.9 else f"{reading.foreign_share:.0%} of the reply"
            reason = f"{part} is in {NAMES[longest.language]}, not {wanted}: {quote(longest.text, 100)}"
            marks = text.highlights([passage.span for passage in reading.foreign], "forbidden")
            yield self.result("failed", "other_language", reason, subject=longest.language, highlights=marks)
        elif not reading.language:
            reason = f"the reply has too little text to tell whether it is in {wanted}; ask for a longer one"
            yield self.result("broken", "too_short", reason)
        else:
            name, rival = NAMES[reading.language], NAMES.get(reading.rival)
            result = self.result("passed", "in_language", f"the reply is in {name}", subject=reading.language)
            result.warnings = [
                f"a part is in {NAMES[one.language]}: {quote(one.text, 100)}" for one in reading.foreign[:1]
            ]
            if rival:
                result.close, result.reason = True, f"the reply is in {name} or {rival}"
                result.warnings.append(f"the reply may be in {rival}, which is too like {name} to tell by this text")
            yield CloseCall.if_close(result, f"Is the reply written in {wanted}, rather than in {rival}?", text.text)
