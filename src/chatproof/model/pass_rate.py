"""How many of a test's samples passed."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated, Self

from pydantic import BaseModel, Field, computed_field

_Z_95 = 1.959963984540054
# Far above any run's, so that only a damaged file exceeds it.
_Count = Annotated[int, Field(ge=0, le=100_000)]


class PassRate(BaseModel):
    """How many of a test's samples passed."""

    passed: _Count
    """How many samples passed."""
    failed: _Count
    """How many samples failed."""
    broken: _Count = 0
    """How many samples had no verdict."""
    min_pass_rate: Annotated[float, Field(ge=0, le=1)] = 1
    """The share of the samples that must pass."""

    @classmethod
    def of(cls, verdicts: Sequence[str], min_pass_rate: float = 1) -> Self:
        passed, failed, broken = map(verdicts.count, ("passed", "failed", "broken"))
        return cls(passed=passed, failed=failed, broken=broken, min_pass_rate=min_pass_rate)

    @property
    def samples(self) -> int:
        return self.passed + self.failed + self.broken

    @property
    def is_mixed(self) -> bool:
        return 0 < self.passed < self.samples

    @property
    def needed(self) -> int:
        # Exactly, as 0.07 * 100 is more than 7 in floating point.
        return math.ceil(Fraction(str(self.min_pass_rate)) * self.samples)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def low(self) -> float:
        """The lower end of Wilson's 95% interval, over the samples that passed or failed."""
        return round(wilson_interval(self.passed, self.passed + self.failed)[0], 4)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def high(self) -> float:
        """The upper end of Wilson's 95% interval, over the samples that passed or failed."""
        return round(wilson_interval(self.passed, self.passed + self.failed)[1], 4)

    def __str__(self) -> str:
        broken = f", {self.broken} broken" if self.broken else ""
        interval = f"95% interval {self.low:.0%} to {self.high:.0%}; " if self.passed + self.failed else ""
        return f"{self.passed} of {self.samples} passed{broken} ({interval}{self.needed} needed)"


def wilson_interval(passed: int, samples: int) -> tuple[float, float]:
    """Returns Wilson's 95% interval. scipy has it too, but would add a second to every run."""
    if not samples:
        return 0, 1
    centre = passed + _Z_95**2 / 2
    spread = _Z_95 * math.sqrt(passed * (samples - passed) / samples + _Z_95**2 / 4)
    return max((centre - spread) / (samples + _Z_95**2), 0), min((centre + spread) / (samples + _Z_95**2), 1)
