"""Split text into sentences, and find the citation marks and the numbers of a list, which count as no words."""

from dataclasses import dataclass

import regex

from chatproof.text.dates import ANY_MONTH, MONTH_AFTER_A_STOP
from chatproof.text.folding import Span, with_known_digits

_RAISED = "[⁰¹²³⁴⁵⁶⁷⁸⁹]"
_REFERENCE = r"(?i:(?:doc(?:ument)?|source|ref|cite|citation|web|passage)[ :_]{0,2})?\^?[1-9]\d{0,2}\^?"
_BRACKETED = rf"\[{_REFERENCE}(?:[,;–-]\ ?{_REFERENCE})*\]"
CITATION = rf"""(?: \[{_BRACKETED}\] | {_BRACKETED} | 【[^【】\n]{{0,40}}†[^【】\n]*】 | 【\d{{1,2}}(?::\d+)?】
    | \ue200(?:file)?cite[^\ue200\ue201\n]*\ue201
    | \ue200?(?:file)?cite(?:\ue202?turn\d+[a-z]+\d+)+(?:\ue202?L\d+-L\d+)?\ue201?
    | :?contentReference\[oaicite:\d+\](?:\{{index=\d+\}})? )"""
_CITATION = regex.compile(
    rf"""(?=[\[【\ue200:cf])
        # Numbers in brackets are data in JSON, after an equals sign, and as the whole reply.
        (?! (?<=":\s*|=\ ?|[\[{{]\s*|\b(?:is|are)\ )\[\[?\d | \A\[[\d, ]+\]\W*\Z ) {CITATION}(?:,?\ ?{CITATION})*
      | (?={_RAISED}) (?: (?<=\pL{{3}}|\d{{3}}|[%.,)"]){_RAISED}+ | (?<=\d)¹{_RAISED}* )
      | (?=[1-9]) (?:
          # No year has five digits.
            (?<=\b(?:[Ii]n|since|until|{ANY_MONTH}(?:\ \d\d?,)?|[12]\d{{3}}\ (?:to|and))\ (?:1[4-9]|20)\d\d)
            [1-9]{{1,2}} (?=[.,;](?!\w)|$)
          # A flattened mark is known from a code, such as B2 or Base64, only by its place and the word before it.
          | (?<=(?<![\w@/]|\w\.)\pL{{2,}}\p{{Ll}})
            (?: (?<=\pL{{4}}) [1-9] (?![\w@]|[.,-]\w)
              | (?: [1-9] | (?<=\pL{{4}}) (?:12?3?4?5?|2?3?4?5?|[2-5][1-4]) ) (?<=\d) (?=[.,;:!?)](?!\w)|$) ) )""",
    regex.VERBOSE | regex.MULTILINE,
)
_ITEM_NUMBER = regex.compile(
    rf"(?=[(\d])(?:(?P<opens>(?<=^[ \t#*>]*))|(?<=[\s*]))\(?(?P<number>\d{{1,2}})[.)]"
    rf"(?=\**[ \t]+(?!{MONTH_AFTER_A_STOP})\S)",
    regex.MULTILINE,
)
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


def find_citations(text: str) -> list[Span]:
    """Returns the places of marks such as [1], 【4:0†source】 or a raised digit."""
    return [mark.span() for mark in _CITATION.finditer(text)]


def find_list_numbers(text: str) -> list[Span]:
    """Returns the numbers that open a line, and those within one that count up from 1.

    The number of "42. Anything else?" is the answer, and is left alone.
    """
    matches = list(_ITEM_NUMBER.finditer(with_known_digits(text)))
    found = {one.span() for one in matches if one["opens"] is not None}
    if len(found) == 1 and matches[0].start() == 0 and int(matches[0]["number"]) != 1:
        found.clear()
    run: list[Span] = []
    for match in matches:
        if int(match["number"]) == 1:
            run = [match.span()]
        elif run and int(match["number"]) == len(run) + 1:
            run.append(match.span())
            found.update(run)
    return sorted(found)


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
