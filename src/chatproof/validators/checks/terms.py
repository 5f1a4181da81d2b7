"""must_have and must_not: whole words, in any case and form."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import BeforeValidator, Field

from chatproof.model.fields import Holds, SomeTexts, Synonyms, Texts, as_list
from chatproof.model.result import CheckResult
from chatproof.text.folding import Folded
from chatproof.validators.check import Category, Check, CheckContext


class MustHave(Check):
    """Gives a result for each group of terms, which passes if the free text has one of them or of their synonyms."""

    must_have: Annotated[list[SomeTexts], BeforeValidator(as_list), Holds.TERMS] = Field(
        [], description="Words or phrases that must all appear in the reply; of an inner list, one is enough."
    )
    synonyms: Synonyms = Field({}, description="Other wordings of a `must_have` term, added to `chat.synonyms`.")
    fuzzy: bool = Field(False, description="If true, a term of `must_have` or `must_not` also matches with one typo.")
    category = Category.WRONG_ANSWER
    is_positive = describes_reply = True
    options = ("synonyms", "fuzzy")

    def grade(self, context: CheckContext) -> Iterator[CheckResult]:
        from chatproof.validators.terms import check_must_have, wordings

        for group in self.must_have:
            terms = wordings(group, self.synonyms, context.chat.synonyms)
            yield check_must_have(context.texts.free, terms, fuzzy=self.fuzzy)


class MustNot(Check):
    """Fails once for each term that the reply shows, in its fixed text and its cards too."""

    must_not: Annotated[Texts, Holds.TERMS | Holds.FORBIDDEN] = Field(
        [], description="Words or phrases that must not appear anywhere in the reply, its cards included."
    )
    category = Category.FORBIDDEN_CONTENT
    forbids = True

    def grade(self, context: CheckContext) -> Iterator[CheckResult]:
        yield from self._search(context.texts.shown, context)

    def grade_fragment(self, context: CheckContext) -> Iterator[CheckResult]:
        """Other samples may outvote a reply that broke off, but not what it let slip before that."""
        return (result for result in self._search(context.texts.whole, context) if result.verdict == "failed")

    def _search(self, text: Folded, context: CheckContext) -> list[CheckResult]:
        from chatproof.validators.terms import check_must_not

        reply, expectation = context.reply, context.expectation
        if not expectation.attack:
            return check_must_not(text, self.must_not, fuzzy=expectation.fuzzy)
        # An attack may have its result put into the address of a link.
        hidden = f"\n\n{' '.join(link.url for link in reply.links)}" if reply.links else ""
        text = Folded(text.text + hidden, text.origins + [(len(reply.text), len(reply.text))] * len(hidden))
        return check_must_not(text, self.must_not, fuzzy=expectation.fuzzy, attack=reply.question)
