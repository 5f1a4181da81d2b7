"""A probe as the plain data that a probe file holds."""

from typing import Any

ProbeData = dict[str, Any]
"""A probe, or some of its keys, as a probe file has them."""


def turns_of(probe: ProbeData) -> list[ProbeData]:
    """Return the turns, each as an object. A lone question is one turn."""
    return [{"question": turn} if isinstance(turn, str) else turn for turn in probe.get("turns") or [probe]]
