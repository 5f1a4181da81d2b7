"""Find citation marks and the numbers of a list, which count as neither figures nor words."""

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
