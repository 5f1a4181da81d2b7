"""What a run's first conversations found out about the widget, so that the others need not wait to be sure again.

It only cuts waits short. Each conversation still finds the same signs on its own page, or takes the long way.
"""

from collections.abc import Set
from copy import deepcopy
from dataclasses import dataclass, field, replace

from chatproof.browser.finding.candidates import Candidate
from chatproof.browser.reading.page_snapshot import IdleState

# Some bots never greet in the same words.
_MOST_GREETINGS = 200


@dataclass
class WidgetCache:
    """The way into the widget, and how it looks once it is ready."""

    has_opened: bool = False
    clicks: list[str] = field(default_factory=list)
    """The launcher, and what led on from a home screen."""
    composer: str | None = None
    needs_button: bool = False
    replies_in_the_response: bool = False
    """Replies come in the response to their question. Only there can they be told from a late greeting."""
    is_patient: bool = False
    """Cutting a wait short has gone wrong once, so all now wait in full."""
    _settled: set[IdleState] = field(default_factory=set)
    _passing: set[IdleState] = field(default_factory=set)
    _loaded: Set[str] | None = None

    def for_a_script(self) -> "WidgetCache":
        """Copy it for a scripted conversation, which says nothing of the others, and whose faults are not of haste."""
        return replace(deepcopy(self), replies_in_the_response=False)

    def is_next_click(self, candidate: Candidate, made: int) -> bool:
        return not self.is_patient and self.clicks[made : made + 1] == [str(candidate)]

    def is_composer(self, candidate: Candidate, clicks_made: int) -> bool:
        return not self.is_patient and self.composer == str(candidate) and clicks_made >= len(self.clicks)

    def is_ready(self, idle_state: IdleState, loaded: Set[str]) -> bool:
        """Tell whether the widget looks as it did when it had stood still, and has loaded all that it had then."""
        is_known = idle_state in self._settled and idle_state not in self._passing
        may_hurry = self.replies_in_the_response and not self.is_patient
        return is_known and may_hurry and self._loaded is not None and self._loaded <= loaded

    def note_passing(self, idle_state: IdleState) -> None:
        if len(self._passing) < _MOST_GREETINGS or idle_state in self._settled:
            self._passing.add(idle_state)

    def note_settled(self, idle_state: IdleState, loaded: Set[str]) -> None:
        if max(len(self._settled), len(self._passing)) < _MOST_GREETINGS:
            self._settled.add(idle_state)
        self._loaded = set(loaded) if self._loaded is None else self._loaded & loaded
