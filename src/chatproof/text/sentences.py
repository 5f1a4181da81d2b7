"""Split text into sentences, each with its place."""

from dataclasses import dataclass

import regex

from chatproof.text.citations import CITATION, find_list_numbers
from chatproof.text.dates import MONTH_AFTER_A_STOP
from chatproof.text.folding import Span

# After these a full stop ends nothing, even before a capital.
_NEVER_ENDS = r"""Mr|Mrs|Ms|Dr|Prof|St|Mt|Ft|Gen|Sen|Gov|Rev|Capt|Lt|Sgt|Col|[Vv]s|[Cc]f|[Ee]\.g|[Ii]\.e|[Aa]pprox|[Cc]a
    |[Ii]ncl|[Ee]xcl|[Ee]xt|[Tt]el|z\.\s?B|Mio|Mrd|\p{Lu}"""
# Nor after these, before a number.
_BEFORE_NUMBER = r"No|Nr|Vol|Art|Fig|Sec|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec|pp?|c|[Mm]in|[Mm]ax|Rs"
# German writes an ordinal with a full stop.
_ORDINAL = rf"(?<=\b\d\d?)\.\ {MONTH_AFTER_A_STOP}|(?<=\b(?i:am|im|vom|zum|zur|de[mnrs])\ \d\d?)\.\ "
_ORDINAL += r"|(?<=\b\d\d?)\.\ (?:Jahrhundert|(?:und|oder|bis)\b)"
_END = regex.compile(
    rf"""(?: [!?…]+
           | (?=\.) (?<!(?<![\w/°&+#-])(?:{_NEVER_ENDS})) (?!(?<=\b(?:{_BEFORE_NUMBER}))\.\s+\d|{_ORDINAL}) \.+ )
         ["')\]*_]* (?:\ ?{CITATION}|[⁰¹²³⁴⁵⁶⁷⁸⁹])* (?=\s|$)
       | [。！？]+ | (?=\n)""",
    regex.VERBOSE,
)
_BULLET = regex.compile(rf"\s*(?:(?:[-*•‣◦–>]|#{{1,6}}|\d{{1,2}}[.)](?! {MONTH_AFTER_A_STOP}))(?:\s+|$))*")
_NEW_SENTENCE = regex.compile(r"(?<!\S)\d+[.)] +\p{Lu}")
# These may end a sentence, but not before a small letter.
_AFTER_ABBREVIATION = regex.compile(
    r"(?<=\b(?:\pL\.\pL|etc|Inc|Ltd|Co|Corp|Jr|Sr|Ave|Rd|hrs?|mins?|lbs?|oz)\.) +\p{Ll}"
)


@dataclass(frozen=True)
class Sentence:
    """A sentence and its place in the text."""

    text: str
    span: Span


def split_sentences(text: str) -> list[Sentence]:
    """Returns the sentences, without bullets and the numbers of a list. A line break ends a sentence too."""
    # In a list on one line, "1. Tea 2. Coffee", a sentence ends before each number.
    items = [span for span in find_list_numbers(text) if _NEW_SENTENCE.match(text, span[0])]
    ends = {match.end() for match in _END.finditer(text)} | {start for start, _ in items}
    found, start = [], 0
    for end in sorted([*(ends - {end for _, end in items}), len(text)]):
        if end <= start or _AFTER_ABBREVIATION.match(text, end):
            continue
        bullet = _BULLET.match(text, start, end)
        first = bullet.end() if bullet else start
        # "42." at the end of the text is an answer, not the number of a list item.
        if first == end and not text[end:].partition("\n")[0].strip():
            first = end - len(text[start:end].lstrip())
        if regex.search(r"\w", piece := text[first:end].rstrip()):
            found.append(Sentence(piece, (first, first + len(piece))))
        start = end
    return found
