"""Find secrets in a text, however they are encoded: long ones also in part, short ones only whole."""

import base64
import html
import json
import re
from collections.abc import Iterator
from typing import TypeVar
from urllib.parse import quote, quote_plus

from chatproof.redaction.decoding import PlainView, Span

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
_FEW_HEADS = 200

Form = TypeVar("Form")


def is_short(secret: str) -> bool:
    """A word or a number counts as short for longer, since it also stands inside other words and numbers."""
    is_word = len(secret) <= _LONGEST_WORD and (secret.isalpha() or secret.isdigit())
    return is_word or len(PlainView(secret).text) < _SHORTEST


class LongSecrets:
    """Neither a search nor a change costs more as the secrets get more. A search may run in another thread."""

    def __init__(self) -> None:
        self._forms_by_gram: dict[str, tuple[str, ...]] = {}

    def add(self, secret: str) -> None:
        for gram, form in _entries(secret):
            self._forms_by_gram[gram] = (*self._forms_by_gram.get(gram, ()), form)

    def remove(self, secret: str) -> None:
        for gram, form in _entries(secret):
            _take_out(self._forms_by_gram, gram, form)

    def find(self, text: str) -> Iterator[Span]:
        if not self._forms_by_gram or len(text) < _SHORTEST:
            return
        view, index, covered = PlainView(text), self._forms_by_gram, 0
        plain = view.text
        for at in [at for at in range(0, len(plain), _STEP) if plain[at : at + _GRAM] in index]:
            for form in index.get(plain[at : at + _GRAM], ()) if at + _GRAM > covered else ():
                for start, end in _shared_stretches(plain, at, form):
                    span = view.source_span(start, end)
                    if end - start == len(form) or _gives_away(text, span, end - start):
                        covered = max(covered, end)
                        yield span


class ShortSecrets:
    """Each is looked for by its first characters, so that these too may be many."""

    def __init__(self) -> None:
        # By their first _GRAM characters in lower case: each form, and whether it must stand as a word of its own.
        self._forms_by_head: dict[str, tuple[tuple[str, bool], ...]] = {}

    def add(self, secret: str) -> None:
        for form in _short_forms(secret):
            self._forms_by_head[form[0][:_GRAM]] = (*self._forms_by_head.get(form[0][:_GRAM], ()), form)

    def remove(self, secret: str) -> None:
        for form in _short_forms(secret):
            _take_out(self._forms_by_head, form[0][:_GRAM], form)

    def find(self, text: str) -> Iterator[Span]:
        if not (index := self._forms_by_head):
            return
        lowered = text.replace("İ", "i").lower()
        for head, at in self._heads_in(lowered):
            for form, is_word in index.get(head, ()):
                end = at + len(form)
                if lowered.startswith(form, at) and (not is_word or _stands_alone(text, at, end)):
                    yield at, end

    def _heads_in(self, text: str) -> Iterator[tuple[str, int]]:
        heads = list(self._forms_by_head)
        if len(heads) > _FEW_HEADS:
            grams = {text[at : at + _GRAM] for at in range(len(text))}
            heads = [head for head in heads if len(head) < _GRAM or head in grams]
        for head in heads:
            at = -1
            while (at := text.find(head, at + 1)) >= 0:
                yield head, at


def _short_forms(secret: str) -> set[tuple[str, bool]]:
    is_word = len(secret) < 5 or secret.isalpha() or secret.isdigit()
    forms = {(form, is_word) for form in _spellings(secret)} | {(base64.b64encode(_bytes(secret)).decode(), True)}
    forms |= {(form, False) for form in _base64_forms(secret) if len(form) >= _GRAM}
    return {(form.replace("İ", "i").lower(), is_word) for form, is_word in forms}


def _stands_alone(text: str, start: int, end: int) -> bool:
    return _WORD_START.match(text, start) is not None and _WORD_END.match(text, end) is not None


def _take_out(index: dict[str, tuple[Form, ...]], key: str, form: Form) -> None:
    forms = index[key]
    if len(forms) == 1:
        del index[key]
    else:
        at = forms.index(form)
        index[key] = forms[:at] + forms[at + 1 :]


def _entries(secret: str) -> Iterator[tuple[str, str]]:
    spelt = {PlainView(form).text for form in _spellings(secret)}
    for form in spelt | {PlainView(form).text for form in _base64_forms(secret)}:
        step = _SPARSE_STEP if form not in spelt and len(form) >= _SPARSE_FROM else 1
        for gram in {form[at : at + _GRAM] for at in range(0, len(form) - _GRAM + 1, step)}:
            yield gram, form


def _spellings(secret: str) -> set[str]:
    data, escaped = _bytes(secret), html.escape(secret)
    in_json = {json.dumps(secret, ensure_ascii=is_ascii)[1:-1] for is_ascii in (True, False)}
    in_html = {escaped, escaped.replace("&#x27;", "&#39;"), html.escape(secret, quote=False)}
    in_url = {quote(data), quote(data, safe=""), quote(data, safe="!*'()"), quote_plus(data)}
    return {secret, secret.casefold(), repr(secret)[1:-1], repr(data)[2:-1], *in_json, *in_html, *in_url}


def _base64_forms(secret: str) -> Iterator[str]:
    """At each alignment, the characters that do not depend on what stands around it."""
    data = _bytes(secret)
    for offset, skipped in enumerate((0, 2, 3)):
        yield base64.b64encode(bytes(offset) + data).decode()[skipped : (offset + len(data)) * 4 // 3]


def _bytes(secret: str) -> bytes:
    return secret.encode(errors="replace")


def _shared_stretches(text: str, at: int, form: str) -> Iterator[Span]:
    """What the text and the form have in common around the gram at `at`."""
    gram, place = text[at : at + _GRAM], -1
    while (place := form.find(gram, place + 1)) >= 0:
        before = _shared_start(text[max(at - place, 0) : at][::-1], form[:place][::-1])
        after = _shared_start(text[at : at + len(form) - place], form[place:])
        if before + after >= _SHORTEST:
            yield at - before, at + after


def _shared_start(one: str, other: str) -> int:
    differences = (at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(differences, min(len(one), len(other)))


def _gives_away(text: str, span: Span, length: int) -> bool:
    """Whether this part of a secret is more than a word or two that any text might share with it."""
    start, end = span
    is_cut = text.startswith(_CUT, end) or text.endswith(_CUT, 0, start)
    is_random = length >= _SHORTEST_RANDOM_PIECE and _RANDOM.search(text, start, end) is not None
    return is_cut or is_random or length >= _SHORTEST_PIECE_OF_WORDS
