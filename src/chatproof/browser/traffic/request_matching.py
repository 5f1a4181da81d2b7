"""Tell whether a message to the server holds the question, and decode a body."""

import json
from contextlib import suppress
from urllib.parse import unquote_plus, urlsplit

DISTINCT_LENGTH = 12
_FROM_WINDOWS_1252 = {ord(one): code for code in range(128, 160) for one in bytes([code]).decode("cp1252", "ignore")}


def carries(question: str, payload: str | bytes) -> bool:
    """Tell whether the payload holds the question, as plain text, JSON or form data."""
    if not question:
        return False
    text = payload.decode(errors="replace") if isinstance(payload, bytes) else payload
    spellings = [question[:80], *(json.dumps(question[:80], ensure_ascii=only)[1:-1] for only in (False, True))]
    if len(question) < DISTINCT_LENGTH:  # "hi" is in half of all requests: it must be a whole value
        ends = ['""', "=&", "\n\r", ('"', '\\"'), (chr(len(question.encode())), "")]
        spellings = [start + one + end for one in spellings for start, end in ends]
    return text == question or any(one in body for one in spellings for body in (text, f"{unquote_plus(text)}&"))


def is_in_request(question: str, url: str, body: bytes) -> bool:
    return carries(question, body) or carries(question, urlsplit(url).query)


def text_of_body(content: bytes) -> str:
    body = content.decode(errors="replace")
    with suppress(UnicodeError):  # Chromium reads a stream that names no charset as Windows-1252
        return body.translate(_FROM_WINDOWS_1252).encode("latin-1").decode()
    return body
