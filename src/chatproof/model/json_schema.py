"""The shape that a reply's JSON must have."""

from typing import Any

JsonSchema = dict[str, Any]
