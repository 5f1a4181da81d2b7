"""Join pieces of text with the white space that the browser channel puts between them."""

import re
from dataclasses import dataclass
from typing import Literal

Spacing = Literal["collapse", "keep breaks", "keep"]

_COLLAPSED = {"collapse": re.compile(r"[ \t\r\n]+"), "keep breaks": re.compile(r"[ \t]+")}
_LETTER = re.compile(r"[^\W\d_]")
_UNIT = re.compile(r"(?<![^\W\d_])([kcdm]m|ft|in|yd|mi|[^\W\d_])$")
_WORD = re.compile(r"[^\W\d_]{2}")


@dataclass(frozen=True)
class _TextRun:
    gap: str
    text: str
    is_button: bool
    is_raised: bool
    starts_code: bool


class Lines:
    """Collects text piece by piece. White space waits in a gap until more text comes, so none is left at the end."""

    def __init__(self) -> None:
        self._pieces: list[_TextRun] = []
        self._gap = ""
        self._starts_code = False
        self._is_held = False

    def __len__(self) -> int:
        return len(self._pieces)

    def write(self, data: str, spacing: Spacing, *, is_button: bool, is_raised: bool) -> None:
        """Adds text. Raised digits get a "^" where they would run into a figure, so 49 with a raised 99 is not 4999."""
        shown = data if spacing == "keep" else _COLLAPSED[spacing].sub(" ", data)
        rest = shown.lstrip()
        self._space(shown[: len(shown) - len(rest)], spacing)
        if not (text := rest.rstrip()):
            return
        if self._starts_code:
            self._gap = self._breaks() + self._gap.rpartition("\n")[2]
        if is_raised and text[0].isdecimal() and not is_button and self._would_join():
            text = f"^{text}"
        self._pieces.append(_TextRun(self._gap, text, is_button, is_raised, self._starts_code))
        self._gap, self._starts_code, self._is_held = "", False, False
        self._space(rest[len(text) :], spacing)

    def separate(self, separator: str) -> None:
        """Puts a space or a line break before the next text. A line break outranks a space."""
        if separator and "\n" not in self._gap and not self._is_held:
            self._gap = separator

    def break_line(self) -> None:
        self._gap = self._gap.replace(" ", "") + "\n"

    def hold_line(self) -> None:
        """Keeps the next text in this line, even if it starts a paragraph."""
        self._is_held = True

    def start_code(self) -> None:
        """Starts a block of code, whose first line keeps its indentation."""
        self._starts_code = True

    def end_code(self) -> None:
        self._gap, self._starts_code = self._breaks(), False

    def text_since(self, start: int) -> str:
        """Returns what was written since `len()` was `start`."""
        return "".join(piece.gap + piece.text for piece in self._pieces[start:]).strip()

    def text(self) -> str:
        lines: list[list[_TextRun]] = []
        for piece in self._pieces:
            if not lines or "\n" in piece.gap:
                lines.append([])
            lines[-1].append(piece)
        text = "".join(map(_without_buttons, lines))
        return text.lstrip("\n" if lines and lines[0][0].starts_code else None)

    def _would_join(self) -> bool:
        """Tells whether raised digits would join the word or figure before them. A unit such as "m2" may take them."""
        last = self._pieces[-1] if self._pieces and not self._gap else None
        return last is not None and not last.is_raised and not _UNIT.search(last.text[-4:])

    def _breaks(self) -> str:
        return "\n" * max(self._gap.count("\n"), 1)

    def _space(self, white: str, spacing: Spacing) -> None:
        if white == " " and spacing != "keep":
            self.separate(" ")
        else:
            self._gap += white


def _without_buttons(line: list[_TextRun]) -> str:
    """Joins a line without its buttons' labels. A button between the words of a sentence is a part of it."""
    if not any(piece.is_button for piece in line):
        return "".join(piece.gap + piece.text for piece in line)
    words = [index for index, piece in enumerate(line) if not piece.is_button and _LETTER.search(piece.text)]
    kept: list[str] = []
    gap = ""
    for index, piece in enumerate(line):
        if piece.is_button and not (words and words[0] < index < words[-1] and _WORD.search(piece.text)):
            gap = gap or piece.gap
        else:
            kept.append(((piece.gap or gap * piece.text[0].isalnum()) if kept else line[0].gap) + piece.text)
            gap = ""
    return "".join(kept)
