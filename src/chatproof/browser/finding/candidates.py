"""List a page's fields, launchers and banner buttons, and weigh the evidence that js/ gives for each.

A wrong click is cheap; a question in the wrong form is not. The composer is the field that takes the question.
"""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from playwright.sync_api import Error, Page

from chatproof.browser.element import Element, frames_with_surroundings
from chatproof.browser.scripts import evaluate

STRONG_LAUNCHER = 3
WEAK_LAUNCHER = 0.8
_FIELD_WEIGHTS = {"named": 3, "asks": 2, "log": 2, "titled": 2, "sends": 2}
_LAUNCHER_WEIGHTS = {
    **{"chat": 3, "corner": 3, "reveals": 3, "in_chat": 1, "asks": 1, "helps": 1, "unfolds": 1},
    **{"far_side": 0.4, "worded": -0.1, "question": -0.2, "leaves": -2},
}


@dataclass(frozen=True)
class Candidate(Element):
    """An element that may be the composer, the launcher, or the button that dismisses a banner."""

    selector: str = field(compare=False)
    label: str = field(compare=False)
    evidence: list[str] = field(compare=False)
    veto: str | None = field(default=None, compare=False)

    def has(self, *evidence: str) -> bool:
        return all(one in self.evidence for one in evidence)

    def has_any(self, *evidence: str) -> bool:
        return any(one in self.evidence for one in evidence)

    def __str__(self) -> str:
        return self.selector + (f' ("{self.label}")' if self.label else "")


@dataclass
class Candidates:
    """What all the shown frames offer at one moment."""

    fields: list[Candidate] = field(default_factory=list)
    launchers: list[Candidate] = field(default_factory=list)
    banner_buttons: list[Candidate] = field(default_factory=list)
    floating_area: int = 0


def find_candidates(page: Page) -> Candidates:
    found = Candidates()
    for frame, surroundings in frames_with_surroundings(page):
        with suppress(Error):  # it is loading, or has gone
            seen = evaluate(frame, "findCandidates(argument)", surroundings)
            found.floating_area += seen.pop("floating_area")
            for kind, entries in seen.items():
                getattr(found, kind).extend(Candidate(frame, **entry) for entry in entries)
    return found


def sure_composers(fields: Sequence[Candidate], opened: Collection[Candidate]) -> list[Candidate]:
    """Return the best fields that are surely a chat's; several are a tie. A launcher brought up those `opened`."""
    set_apart = [one for one in fields if one.has_any("floats", "multiline") or one in opened]
    sure = [one for one in fields if one.has("transcript") or (one.has("named") and one in set_apart)]
    return _best(sure, lambda one: one.has("transcript") + (one in opened))


def likely_composers(fields: Sequence[Candidate], opened: Collection[Candidate]) -> list[Candidate]:
    """Return the best of the fields that belong to no other form, as the user has said that the page has a chat."""
    return _best(fields, lambda one: one in opened)


def launcher_weight(launcher: Candidate) -> float:
    weight = sum(_LAUNCHER_WEIGHTS.get(evidence, 0) for evidence in launcher.evidence)
    # The teaser beside the button goes after a while.
    weight += 3.5 * (launcher.has("corner", "chat") and not launcher.has("worded"))
    return weight + 2 * launcher.has("floats", "asks") + 2 * launcher.has("in_chat", "floats", "starts")


def says_nothing_of_chat(launcher: Candidate) -> bool:
    """Tell whether its words give no hint. They may be in a language that is not listed, or be for something else."""
    has_a_hint = launcher.has_any("chat", "reveals", "unfolds", "in_chat", "asks", "helps", "question")
    return launcher.has("worded") and not has_a_hint


def entrances(launchers: Sequence[Candidate], opened: Collection[Candidate]) -> list[Candidate]:
    """Return what leads from a widget's home screen to the conversation, but no suggested question."""
    offered = [one for one in launchers if one in opened and not one.has_any("question", "leaves")]
    offered = [one for one in offered if one.has_any("floats", "in_chat", "chat", "asks")]
    worded = [one for one in offered if one.has("worded")]

    def weight(one: Candidate) -> int:
        return 2 * one.has("worded", "chat") + 2 * one.has("asks") + one.has("starts") + one.has("worded")

    named = sorted((one for one in offered if weight(one) >= 2), key=weight, reverse=True)
    return named or (worded if len(worded) == 1 else [])


def _best(fields: Sequence[Candidate], rank: Callable[[Candidate], int]) -> list[Candidate]:
    """Return the fields without a veto that have the highest rank, and among those the weightiest evidence."""
    scores = {one: (rank(one), sum(_FIELD_WEIGHTS.get(it, 1) for it in one.evidence)) for one in fields if not one.veto}
    return [one for one, score in scores.items() if score == max(scores.values())]
