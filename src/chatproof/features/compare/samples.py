"""What one run saw of one probe."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from chatproof.features.compare.data import Counts
from chatproof.model.placeholders import MARKER, MARKER_TOKEN
from chatproof.model.result import Attempt, Result
from chatproof.text.folding import fold


@dataclass(frozen=True)
class Samples:
    """There are several results if several tests played the probe."""

    results: list[Result]

    @cached_property
    def counts(self) -> Counts:
        seen = Counter(verdict for result in self.results for verdict in result.sample_verdicts)
        return Counts(passed=seen["passed"], failed=seen["failed"], broken=seen["broken"])

    @cached_property
    def attempts(self) -> list[Attempt]:
        return [attempt for result in self.results if result.verdict != "skipped" for attempt in result.samples]

    @property
    def is_skipped(self) -> bool:
        return all(result.verdict == "skipped" for result in self.results)

    @property
    def hashes(self) -> set[str]:
        return {result.probe_hash for result in self.results if result.probe_hash}

    def first(self, verdict: str) -> Result | None:
        return next((result for result in self.results if result.verdict == verdict), None)


def comparable(text: str) -> str:
    """Without what the checks ignore, and without the marker's token, which is new in each attempt."""
    return MARKER_TOKEN.sub(MARKER, " ".join(fold(text).split()))
