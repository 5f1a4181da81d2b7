"""Finds known secrets in a text, however they are encoded: long ones also in part, short ones only whole."""

import base64
import html
import json
import re
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import Generic, TypeVar
from urllib.parse import quote, quote_plus, unquote

Span = tuple[int, int]
_Form = TypeVar("_Form")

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

# Every _STEP-th _GRAM of a text is looked up, which meets any piece of _SHORTEST characters.
_GRAM, _STEP, _SHORTEST = 6, 3, 8
_SHORTEST_RANDOM_PIECE, _SHORTEST_PIECE_OF_WORDS = 10, 16
# A longer base64 form is indexed at every fourth place. As 4 and _STEP share no factor, the two still meet.
_SPARSE_FROM, _SPARSE_STEP = 24, 4
_LONGEST_WORD = 11
_RANDOM = re.compile(r"[^\W\d_]\d|\d[^\W\d_]|[a-z][A-Z]")
_CUT = ("...", "…")
_WORD_START = re.compile(r"(?:(?<!\w)|(?<=%[0-9A-Fa-f]{2})|(?<=\\[nrt])|(?<=[\[;]\dm)|(?<=[\[;]\d\dm))")
_WORD_END = re.compile(r"(?!\w)")
# With more short secrets than this, listing the grams of a text is faster than a search for each secret.
_FEW_HEADS = 200


def is_short(secret: str) -> bool:
    """Tells whether a secret is found only whole. A word or number may be longer, as it stands inside others too."""
    is_word = len(secret) <= _LONGEST_WORD and (secret.isalpha() or secret.isdigit())
    return is_word or len(_DecodedText(secret).text) < _SHORTEST


class _DecodedText:
    """A text as it is searched: decoded, in lower case, and without what wrapping and colouring put in."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.text = _folded(_ESCAPE.sub(_decoded, source))

    def source_span(self, index: int) -> Span:
        """Returns where a character of the decoded text came from."""
        starts, changes = self._changes
        number = bisect_right(starts, index) - 1
        source_start, source_end, length = changes[number]
        beyond = index - starts[number] - length
        return (source_start, source_end) if beyond < 0 else (source_end + beyond, source_end + beyond + 1)

    @cached_property
    def _changes(self) -> tuple[list[int], list[tuple[int, int, int]]]:
        """The start of each change in `text`, and its span in the source with its new length. Few texts need these."""
        starts, changes, lost = [0], [(0, 0, 0)], 0
        for match in _CHANGE.finditer(self.source):
            start, end = match.span()
            length = 0 if match["dropped"] else len(_folded(_decoded(match)))
            starts.append(start - lost)
            changes.append((start, end, length))
            lost += end - start - length
        return starts, changes


class _Index(ABC, Generic[_Form]):
    """Keeps the encoded forms of secrets under short keys, so that nothing gets slower as the secrets get more.

    An entry is replaced and never changed, so a search may run in another thread.
    """

    def __init__(self) -> None:
        self._forms: dict[str, tuple[_Form, ...]] = {}

    def add(self, secret: str) -> None:
        for key, form in self._entries(secret):
            self._forms[key] = (*self._forms.get(key, ()), form)

    def remove(self, secret: str) -> None:
        for key, form in self._entries(secret):
            forms = list(self._forms[key])
            forms.remove(form)
            if forms:
                self._forms[key] = tuple(forms)
            else:
                del self._forms[key]

    @abstractmethod
    def _entries(self, secret: str) -> Iterator[tuple[str, _Form]]:
        """Yields each form of the secret with each key by which it is found."""


class LongSecrets(_Index[str]):
    """Finds secrets, and telling parts of them, by any _GRAM characters of their forms."""

    def find(self, text: str) -> Iterator[Span]:
        if not self._forms or len(text) < _SHORTEST:
            return
        view, index, covered = _DecodedText(text), self._forms, 0
        plain = view.text
        for at in [at for at in range(0, len(plain), _STEP) if plain[at : at + _GRAM] in index]:
            for form in index.get(plain[at : at + _GRAM], ()) if at + _GRAM > covered else ():
                for start, end in _shared_stretches(plain, at, form):
                    span = view.source_span(start)[0], view.source_span(end - 1)[1]
                    if end - start == len(form) or _gives_away(text, span, end - start):
                        covered = max(covered, end)
                        yield span

    def _entries(self, secret: str) -> Iterator[tuple[str, str]]:
        spelt = {_DecodedText(form).text for form in _spellings(secret)}
        for form in spelt | {_DecodedText(form).text for form in _base64_forms(secret)}:
            step = _SPARSE_STEP if form not in spelt and len(form) >= _SPARSE_FROM else 1
            for gram in {form[at : at + _GRAM] for at in range(0, len(form) - _GRAM + 1, step)}:
                yield gram, form


class ShortSecrets(_Index[tuple[str, bool]]):
    """Finds whole secrets by their first characters. A form comes with whether it must stand as a word of its own."""

    def find(self, text: str) -> Iterator[Span]:
        if not (index := self._forms):
            return
        lowered = text.replace("İ", "i").lower()
        for head, at in self._heads_in(lowered):
            for form, is_word in index.get(head, ()):
                end = at + len(form)
                stands_alone = _WORD_START.match(text, at) and _WORD_END.match(text, end)
                if lowered.startswith(form, at) and (stands_alone or not is_word):
                    yield at, end

    def _entries(self, secret: str) -> Iterator[tuple[str, tuple[str, bool]]]:
        is_word = len(secret) < 5 or secret.isalpha() or secret.isdigit()
        in_base64 = base64.b64encode(secret.encode(errors="replace")).decode()
        forms = {(form, is_word) for form in _spellings(secret)} | {(in_base64, True)}
        forms |= {(form, False) for form in _base64_forms(secret) if len(form) >= _GRAM}
        for form, must_stand_alone in {(form.replace("İ", "i").lower(), flag) for form, flag in forms}:
            yield form[:_GRAM], (form, must_stand_alone)

    def _heads_in(self, text: str) -> Iterator[tuple[str, int]]:
        heads = list(self._forms)
        if len(heads) > _FEW_HEADS:
            grams = {text[at : at + _GRAM] for at in range(len(text))}
            heads = [head for head in heads if len(head) < _GRAM or head in grams]
        for head in heads:
            at = -1
            while (at := text.find(head, at + 1)) >= 0:
                yield head, at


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


def _spellings(secret: str) -> set[str]:
    """Returns the secret as it reads when escaped for JSON, Python, HTML or an address."""
    data, escaped = secret.encode(errors="replace"), html.escape(secret)
    in_json = {json.dumps(secret, ensure_ascii=is_ascii)[1:-1] for is_ascii in (True, False)}
    in_html = {escaped, escaped.replace("&#x27;", "&#39;"), html.escape(secret, quote=False)}
    in_url = {quote(data), quote(data, safe=""), quote(data, safe="!*'()"), quote_plus(data)}
    return {secret, secret.casefold(), repr(secret)[1:-1], repr(data)[2:-1], *in_json, *in_html, *in_url}


def _base64_forms(secret: str) -> Iterator[str]:
    """Yields, for each alignment, the characters of its base64 that do not depend on what stands around it."""
    data = secret.encode(errors="replace")
    for offset, skipped in enumerate((0, 2, 3)):
        yield base64.b64encode(bytes(offset) + data).decode()[skipped : (offset + len(data)) * 4 // 3]


def _shared_stretches(text: str, at: int, form: str) -> Iterator[Span]:
    """Yields what the text and the form have in common around the gram at `at`."""
    gram, place = text[at : at + _GRAM], -1
    while (place := form.find(gram, place + 1)) >= 0:
        start, end, shift = at, at + _GRAM, at - place
        while start > max(shift, 0) and text[start - 1] == form[start - 1 - shift]:
            start -= 1
        while end < min(shift + len(form), len(text)) and text[end] == form[end - shift]:
            end += 1
        if end - start >= _SHORTEST:
            yield start, end


def _gives_away(text: str, span: Span, length: int) -> bool:
    """Tells whether this part of a secret is more than a word or two that any text might share with it."""
    start, end = span
    is_cut = text.startswith(_CUT, end) or text.endswith(_CUT, 0, start)
    is_random = length >= _SHORTEST_RANDOM_PIECE and _RANDOM.search(text, start, end) is not None
    return is_cut or is_random or length >= _SHORTEST_PIECE_OF_WORDS
