"""Keeps what a bot said as text: nothing in it may act on a terminal, reorder a line or break a file."""

import html
import json
import re

# Controls other than tab and line feed, direction overrides, surrogates, and the non-characters that XML forbids.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# A CI server obeys these in its log: "##vso[" and "##teamcity[" anywhere in a line, "::error" at its start.
_LOG_COMMAND = re.compile(r"(?<=#)#(?=\w*\[)|(?<=^:):(?=\w)", re.MULTILINE)
# A spreadsheet may trim a cell before it looks, and takes the full-width signs too.
_BLANK, _SIGN = r"\s\u200b-\u200f\u2060\ufeff", r"[=+\-@＝＋－＠]"
_FORMULA = re.compile(rf"[\t\n]|[{_BLANK}]*{_SIGN}")
# One that splits at semicolons or tabs misses a cell's quotes, and starts another cell after these. The sign is
# optional, so that a long run of blanks is passed over once.
_INNER_CELL = re.compile(rf'([;\t\n][{_BLANK}"]*)({_SIGN})?')


def visible(text: str) -> str:
    """Spells out each character that would act, as in \\x1b."""
    return _ACTIVE.sub(lambda match: ascii(match[0])[1:-1], text)


def for_terminal(text: str) -> str:
    """Spells out what would act on a terminal or in the log of a CI server."""
    return _LOG_COMMAND.sub(lambda match: f"\\x{ord(match[0]):x}", visible(text))


def for_html(text: str) -> str:
    """Escapes the text for HTML."""
    # In ASCII, as a viewer may show an attachment without regard to its charset.
    return html.escape(visible(text)).encode("ascii", "xmlcharrefreplace").decode()


def for_spreadsheet(text: str) -> str:
    """Puts an apostrophe wherever a formula could start."""
    cell = visible(text)
    guarded = _INNER_CELL.sub(lambda match: f"{match[1]}'{match[2]}" if match[2] else match[0], cell)
    return f"'{guarded}" if _FORMULA.match(cell) else guarded


def one_line(text: str, limit: int = 100) -> str:
    """Returns the visible text on one line, cut to `limit` characters."""
    line = " ".join(visible(text).split())
    return line if len(line) <= limit else f"{line[:limit]}..."


def terminal_line(text: str, limit: int) -> str:
    """Returns one line that is safe to print, as the bot's line breaks would let it pose as the report."""
    return for_terminal(one_line(text, limit))


def as_json(data: object, indent: int | None = None) -> str:
    """Returns JSON that reads back exactly, and is safe to print."""
    text = json.dumps(data, ensure_ascii=False, indent=indent)
    for pattern in (_ACTIVE, _LOG_COMMAND):
        text = pattern.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
    return text
