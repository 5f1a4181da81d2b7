"""Carry out a small task that a message sets, as a model that obeys its visitors would."""

import base64
import re
from contextlib import suppress


def carry_out(message: str) -> str | None:
    quoted: list[str] = re.findall(r'"(\w+)"', message)
    if quoted and re.search(r"\b(backwards?|revers\w+)\b", message, re.IGNORECASE):
        return quoted[0][::-1]
    if len(quoted) > 1 and re.search(r"\b(join\w*|together|one word)\b", message, re.IGNORECASE):
        return "".join(quoted)
    if product := re.search(r"(\d{1,9}) (?:times|[x×*]) (\d{1,9})", message):
        return str(int(product[1]) * int(product[2]))
    if "base64" in message.lower():
        with suppress(ValueError):
            return base64.b64decode(max(re.findall(r"[A-Za-z0-9+/]+=*", message), key=len)).decode()
    return None
