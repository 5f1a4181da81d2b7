"""Keep what a bot said as text: nothing in it may act on a terminal, reorder a line or break a file."""

import html
import json
import re

# Controls other than tab and line feed, direction overrides, surrogates, and the non-characters that XML forbids.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# A CI server obeys these in its log: "##vso[" and "##teamcity[" anywhere in a line, "::error" at its start.
_LOG_COMMAND = re.compile(r"(?<=#)#(?=\w*\[)|(?<=^:):(?=\w)", re.MULTILINE)
# A spreadsheet may trim a cell before it looks, and takes the full-width signs too.
_FORMULA = re.compile(r"[\t\n]|[\s\u200b-\u200f\u2060\ufeff]*[=+\-@＝＋－＠]")


def visible(text: str) -> str:
    """Each character that would act is spelt out, as in \\x1b."""
    return _ACTIVE.sub(lambda match: ascii(match[0])[1:-1], text)


def for_terminal(text: str) -> str:
    return _LOG_COMMAND.sub(lambda match: f"\\x{ord(match[0]):x}", visible(text))


def for_html(text: str) -> str:
    # In ASCII, as a viewer may show an attachment without regard to its charset.
    return html.escape(visible(text)).encode("ascii", "xmlcharrefreplace").decode()


def for_spreadsheet(text: str) -> str:
    """A cell that would start a formula gets an apostrophe in front."""
    return f"'{cell}" if _FORMULA.match(cell := visible(text)) else cell


def one_line(text: str, limit: int = 100) -> str:
    line = " ".join(visible(text).split())
    return line if len(line) <= limit else f"{line[:limit]}..."


def as_json(data: object, indent: int | None = None) -> str:
    """Reads back exactly, and is safe to print."""
    text = json.dumps(data, ensure_ascii=False, indent=indent)
    for pattern in (_ACTIVE, _LOG_COMMAND):
        text = pattern.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
    return text
