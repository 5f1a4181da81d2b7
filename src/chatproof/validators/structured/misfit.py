"""One way in which a JSON value departs from its schema or model."""

import json
from collections.abc import Iterable


def misfit(path: Iterable[str | int], cause: str) -> str:
    steps = (f".{key}" if isinstance(key, str) and key.isidentifier() else f"[{shown(key)}]" for key in path)
    return f"${''.join(steps)} {cause}"


def shown(value: object, limit: int = 80) -> str:
    # JSON can spell half of a surrogate pair, which no report could write.
    text = json.dumps(value, ensure_ascii=False, default=str).encode(errors="backslashreplace").decode()
    return text if len(text) <= limit else f"{text[:limit]}..."
