"""A text as it is searched for secrets: decoded, in lower case, and without what wrapping and colouring put in."""

import html
import re
from bisect import bisect_right
from functools import cached_property
from urllib.parse import unquote

Span = tuple[int, int]

# Besides spacing: the terminal's margin, and the characters in which the two base64 alphabets differ.
_DROPPED = " \t\r\n\xa0\u200b\\│+/_-"
_DROP = str.maketrans({"İ": "i"} | dict.fromkeys(_DROPPED))  # İ alone gets longer in lower case
_PERCENT = "%(?:25){0,2}"
_ESCAPES = rf"""
    \x1b\[[0-9;]*m | \\{{1,8}}(?:x1b|u001b)\[[0-9;]*m | \\{{1,8}}[nrt]
  | \\{{1,8}}u(?P<high>[dD][89abAB][0-9a-fA-F]{{2}})\\{{1,8}}u(?P<low>[dD][c-fC-F][0-9a-fA-F]{{2}})
  | \\{{1,8}}(?:u(?P<unit>[0-9a-fA-F]{{4}})|x(?P<byte>[0-9a-fA-F]{{2}}))
  | (?P<percent>{_PERCENT}[0-9a-fA-F]{{2}}(?:{_PERCENT}[89abAB][0-9a-fA-F]){{0,3}})
  | &(?:amp;){{0,2}}(?P<entity>\#[0-9]{{1,7}}|\#[xX][0-9a-fA-F]{{1,6}}|[a-zA-Z]{{2,8}});
"""
_ESCAPE = re.compile(rf"(?=[\x1b\\%&])(?:{_ESCAPES})", re.VERBOSE)
_CHANGE = re.compile(rf"{_ESCAPES} | (?P<dropped>[{re.escape(_DROPPED)}])", re.VERBOSE)


class PlainView:
    def __init__(self, source: str) -> None:
        self.source = source
        self.text = _folded(_ESCAPE.sub(_decoded, source))

    def source_span(self, start: int, end: int) -> Span:
        return self._origin(start)[0], self._origin(end - 1)[1]

    def _origin(self, index: int) -> Span:
        starts, changes = self._changes
        number = bisect_right(starts, index) - 1
        source_start, source_end, length = changes[number]
        beyond = index - starts[number] - length
        return (source_start, source_end) if beyond < 0 else (source_end + beyond, source_end + beyond + 1)

    @cached_property
    def _changes(self) -> tuple[list[int], list[tuple[int, int, int]]]:
        """Where each starts in the view; its span in the source and its length in the view. Few texts need it."""
        starts, changes, lost = [0], [(0, 0, 0)], 0
        for match in _CHANGE.finditer(self.source):
            start, end = match.span()
            length = 0 if match["dropped"] else len(_folded(_decoded(match)))
            starts.append(start - lost)
            changes.append((start, end, length))
            lost += end - start - length
        return starts, changes


def _folded(text: str) -> str:
    return text.translate(_DROP).lower()


def _decoded(match: re.Match[str]) -> str:
    if match["high"]:
        return bytes.fromhex(match["high"] + match["low"]).decode("utf-16-be")
    if code := match["unit"] or match["byte"]:
        return chr(int(code, 16))
    if match["percent"]:
        return unquote(re.sub(r"%(?:25){1,2}(?=[0-9a-fA-F]{2})", "%", match["percent"]))
    return html.unescape(f"&{match['entity']};") if match["entity"] else ""
