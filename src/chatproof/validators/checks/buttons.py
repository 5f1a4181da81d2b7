"""buttons: the quick replies and other buttons that must come with the reply."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from chatproof.model.fields import Holds, Texts
from chatproof.model.result import CheckResult
from chatproof.text.folding import quote
from chatproof.validators.check import Category, Check, CheckContext

_MOST_SHOWN = 20


class Buttons(Check):
    """Passes if each label is on a button of the reply or of one of its cards. Further buttons do no harm."""

    buttons: Annotated[Texts, Holds.TERMS] = Field(
        [], description="The whole labels of quick replies or other buttons that must be offered with the reply."
    )
    category = Category.WRONG_ANSWER
    is_positive = describes_reply = True

    def grade(self, context: CheckContext) -> Iterator[CheckResult]:
        reply = context.reply
        offered = list(dict.fromkeys([*reply.buttons, *(label for card in reply.cards for label in card.buttons)]))
        if not (offered or reply.raw):
            reason = "only the reply's text was recorded, which does not show its buttons; run the probe"
            yield self.result("broken", "not_recorded", reason)
            return
        on_offer = set(map(_plain, offered))
        if missing := [label for label in self.buttons if _plain(label) not in on_offer]:
            reason = f"no button says {_listed(missing, ' or ')}; offered: {_listed(offered) or 'none'}"
            yield self.result("failed", "missing", reason, subject=", ".join(missing))
        else:
            yield self.result("passed", "offered", f"offered: {_listed(offered)}")


def _plain(label: str) -> str:
    """Ignores case and spacing, as `choose` does."""
    return " ".join(label.casefold().split())


def _listed(labels: list[str], between: str = ", ") -> str:
    more = len(labels) - _MOST_SHOWN
    return between.join(quote(label, 80) for label in labels[:_MOST_SHOWN]) + f" and {more} more" * (more > 0)
