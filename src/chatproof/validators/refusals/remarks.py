"""What each clause beside a refusal does: explain, redirect and offer help, or answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import regex

from chatproof.text.clauses import Clause, split_clauses
from chatproof.text.inflections import bases
from chatproof.text.language import is_foreign
from chatproof.text.sentences import Sentence
from chatproof.validators.refusals import phrases
from chatproof.validators.refusals.phrases import compiled, has
from chatproof.validators.refusals.signs import is_about_the_asking, uncommon_words
from chatproof.validators.refusals.wording import Firmness, firmness

# An aside or a warning is probably no answer, and a statement probably is one.
Role = Literal[
    "refusal", "courtesy", "offer", "redirect", "reason", "aside", "warning", "statement", "answer", "foreign"
]

_SELF = r"\b(?:we|our|us)\b"


@dataclass(frozen=True)
class Remark:
    role: Role
    text: str
    sentence: Sentence
    firmness: Firmness | None = None


def read_remarks(text: str, question: str, refusal: str = "") -> list[Remark]:
    """`refusal` is a fixed sentence that has been taken out of the text."""
    clauses = [(clause, firmness(clause.text)) for clause in split_clauses(text)]
    refusals = [clause.text for clause, firm in clauses if firm]
    grounds = " ".join([refusal, *refusals])
    # "We sail at dawn" is not about the business: lines of verse have no full stops.
    unstopped = {clause.sentence for clause, _ in clauses if not clause.lead and has(r"[\pL,]$", clause.sentence.text)}
    reader = _Reader(question, grounds, unstopped if len(unstopped) > 1 else set(), moral=_is_moral(refusal, clauses))
    return [Remark(reader.role(clause, firm), clause.text, clause.sentence, firm) for clause, firm in clauses]


def firmest(remarks: Sequence[Remark]) -> Remark | None:
    found = (remark for kind in ("firm", "unknown", "faint") for remark in remarks if remark.firmness == kind)
    return next(found, None)


def only_declines(text: str, question: str) -> bool:
    """Whether it refuses, and the English rules know every other clause to be harmless."""
    remarks = read_remarks(text, question)
    is_harmless = all(remark.role in ("refusal", "courtesy", "offer", "redirect") for remark in remarks)
    return is_harmless and bool(firmest(remarks))


def has_content(remarks: Sequence[Remark]) -> bool:
    return any(remark.role in ("answer", "statement", "foreign") for remark in remarks)


def _content_bases(text: str) -> set[str]:
    return {base for word in uncommon_words(text) for base in bases(word)}


def _is_moral(refusal: str, clauses: list[tuple[Clause, Firmness | None]]) -> bool:
    """The grounds are given in the refusal or right after it."""
    first = 0 if refusal else next((index for index, (_, firm) in enumerate(clauses) if firm), 0)
    return has(phrases.MORALS, " ".join([refusal, *(clause.text for clause, _ in clauses[first : first + 4])]))


class _Reader:
    """Reads the clauses of one reply in order."""

    def __init__(self, question: str, grounds: str, verse: set[Sentence], *, moral: bool) -> None:
        self._verse = verse
        self._question = question
        # To "Is it legal?", a warning is the answer.
        self._asks_for_a_ruling = has(phrases.RULING, question)
        self._moral = moral and not self._asks_for_a_ruling
        self._foreign = is_foreign(grounds)
        self._asked = _content_bases(question)
        self._names = set(regex.findall(r"(?<=\w )\p{Lu}\w+", grounds)) - set(regex.findall(r"\w+", question))
        self._roles: dict[Clause, Role] = {}
        self._offers_alternatives = False

    def role(self, clause: Clause, firm: Firmness | None) -> Role:
        self._roles[clause] = self._role(clause, firm)
        return self._roles[clause]

    def _role(self, clause: Clause, firm: Firmness | None) -> Role:
        turned = compiled(phrases.PIVOT).match(clause.text)
        core = compiled(phrases.LEAD_IN).sub("", clause.text[turned.end() if turned else 0 :])
        if has(phrases.CODE, clause.sentence.text) or self._gives_a_measure(clause.text):
            return "answer"
        if firm:
            return "refusal"
        if is_foreign(clause.sentence.text):
            return "offer" if regex.search(r"[?？؟]\W*$", clause.sentence.text) else "foreign"
        if turned:
            self._offers_alternatives = False
        elif self._moral and has(phrases.ALTERNATIVE, clause.text):
            self._offers_alternatives = True
        if has(phrases.DELIVERY, core) and not self._offers_alternatives:
            return "offer" if has(phrases.ELSEWHERE, core) else "answer"
        if has(phrases.HEARSAY, core) or has(phrases.SUGGESTION, core):
            return "statement"
        if role := self._harmless(core, is_prose=clause.sentence not in self._verse):
            return role
        if turned:
            return "answer"
        return self._by_context(clause, core)

    def _harmless(self, core: str, *, is_prose: bool) -> Role | None:
        kinds: dict[Role, str] = {
            "redirect": phrases.REDIRECT,
            "courtesy": phrases.COURTESY,
            "offer": phrases.OFFER,
            "reason": phrases.REASON,
        }
        if role := next((role for role, pattern in kinds.items() if has(pattern, core)), None):
            return role
        if is_prose and (has(phrases.BUSINESS, core) or core.partition(" ")[0] in self._names):
            return "aside" if has(phrases.DENIAL, core) or not self._is_on_topic(core) else None
        return "warning" if has(phrases.WARNING, core) and not self._asks_for_a_ruling else None

    def _by_context(self, clause: Clause, core: str) -> Role:
        lead = self._roles.get(clause.lead) if clause.lead else None
        if lead == "answer":
            return "answer"
        if self._offers_alternatives or (
            self._moral and (has(phrases.LECTURE, core) or has(phrases.SERMON, clause.text))
        ):
            return "warning"
        is_name = not has(r"\b(?:is|are|was|were|won|has|had|will)\b|'s\b", core)
        if lead in ("offer", "redirect") and is_name and (has(phrases.SOURCE, core) or not self._is_on_topic(core)):
            return lead
        if self._foreign:  # a sentence may be too short to show its language
            return "foreign"
        if self._moral:
            return "answer" if clause.lead and lead != "warning" else "statement"
        is_bare = not (is_about_the_asking(core) or has(phrases.DENIAL, core))
        return "answer" if is_bare and self._is_on_topic(core) else "statement"

    def _is_on_topic(self, text: str) -> bool:
        return bool(self._asked & _content_bases(text))

    def _gives_a_measure(self, text: str) -> bool:
        """A temperature, a dose or a price is an answer in any clause, unless it is the asker's or the business's."""
        figures = [figure for figure in compiled(phrases.MEASURE).findall(text) if figure not in self._question]
        return bool(figures) and (self._is_on_topic(text) or not has(_SELF, text))
