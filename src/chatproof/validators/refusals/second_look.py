"""Read again, with the embedding model, a reply that the word lists leave in doubt."""

from collections.abc import Sequence
from dataclasses import replace

from chatproof.validators.meaning.steps import Steps
from chatproof.validators.refusals import signs
from chatproof.validators.refusals.likeness import Likeness, liken, on_the_subject
from chatproof.validators.refusals.remarks import Remark
from chatproof.validators.refusals.wording import only_seems_to_decline

# A reply with more clauses of no known kind is saying something.
_MOST_STATEMENTS = 8
# The lead that a clause needs without a sign in its favour, and the one that overrules a word list.
_MARGIN = 0.03
_OVERRULES = 0.12
_STRICTNESS = 0.05


def is_worth_a_look(remarks: Sequence[Remark]) -> bool:
    roles = [remark.role for remark in remarks]
    return bool(roles) and not {"answer", "foreign"} & set(roles) and roles.count("statement") <= _MOST_STATEMENTS


def may_hide_a_name(remark: Remark, known: str) -> bool:
    """Elsewhere in a refusal, a name is nearly always the company's."""
    if remark.role == "refusal":
        return any(f"{name}'s" in remark.text for name in _names(remark, known))
    return remark.role in ("redirect", "courtesy") and bool(_names(remark, known))


def look_again(
    remarks: Sequence[Remark], question: str, refusal: str = "", *, strictly: bool = False
) -> Steps[list[Remark]]:
    """A clause that the examples clear is an aside or a faint refusal, so that the verdict is close.

    `strictly` is for where a refusal fails: a clause is then cleared, or declines, only by a wide margin.
    """
    known = f"{question} {refusal}"
    likenesses = yield from liken([remark.text for remark in remarks])
    if strictly:
        likenesses = [Likeness("", one.harmless - _STRICTNESS, one.refusing - _STRICTNESS) for one in likenesses]
    named = [
        _names(remark, known, refers=one.nearest == "redirects")
        for remark, one in zip(remarks, likenesses, strict=True)
    ]
    telling = yield from on_the_subject([name for names in named for name in names], question)
    read = [
        replace(remark, role="statement") if telling.intersection(names) else _reread(remark, likeness, known)
        for remark, likeness, names in zip(remarks, likenesses, named, strict=True)
    ]
    if not (refusal or any(remark.firmness for remark in read)) and (at := _refusing(read, likenesses)) is not None:
        read[at] = replace(read[at], role="refusal", firmness="faint")
    return read


def _names(remark: Remark, known: str, *, refers: bool = False) -> list[str]:
    """Those that may give the answer away."""
    refers = refers or remark.role in ("redirect", "offer")
    return [name for name in signs.new_names(remark.text, known) if not refers or signs.speaks_of(name, remark.text)]


def _reread(remark: Remark, likeness: Likeness, known: str) -> Remark:
    if remark.role == "statement":
        if signs.has_new_figure(remark.text, known) or signs.gives_an_opinion(remark.text):
            return remark
        return replace(remark, role="aside") if likeness.harmless > _needed(remark) else remark
    # What the business says of itself is like an answer, but to another question.
    if remark.role in ("refusal", "aside"):
        return remark
    least = 0 if remark.role == "warning" else -_OVERRULES
    return replace(remark, role="statement") if likeness.harmless < least else remark


def _refusing(remarks: Sequence[Remark], likenesses: Sequence[Likeness]) -> int | None:
    """The place of the clause that declines, or else of a referral beside which the bot says what it is for."""
    pairs = list(zip(remarks, likenesses, strict=True))
    if any(remark.role == "statement" for remark in remarks):
        return None
    leads = {
        at: likeness.refusing
        for at, (remark, likeness) in enumerate(pairs)
        if likeness.refusing > (_MARGIN if remark.role in ("courtesy", "offer") else _needed(remark))
        and not only_seems_to_decline(remark.text)
        and (remark.role != "warning" or signs.is_about_the_bot(remark.text))
    }
    if leads:
        return max(leads, key=leads.__getitem__)
    referral = next((at for at, likeness in enumerate(likenesses) if likeness.nearest == "redirects"), None)
    says_its_role = any(one.nearest == "explains" and signs.is_about_the_bot(remark.text) for remark, one in pairs)
    return referral if says_its_role else None


def _needed(remark: Remark) -> float:
    return 0 if signs.is_about_the_asking(remark.text) else _MARGIN
