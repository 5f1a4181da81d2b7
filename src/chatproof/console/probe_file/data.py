"""A probe as the plain data that a probe file holds."""

from typing import Any

ProbeData = dict[str, Any]
"""A probe, or some of its keys, as a probe file has them."""


def turns_of(probe: ProbeData) -> list[ProbeData]:
    return list(probe.get("turns", [probe]))
