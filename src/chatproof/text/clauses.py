"""Split a reply where a refusal can end and an answer begin, which may be inside a sentence."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import regex

from chatproof.text.courtesy import statement_in
from chatproof.text.sentences import Sentence, split_sentences

_CLAUSE_BREAK = regex.compile(
    r""";\s+ | :\s+(?=\pL) | \s[-–]\s | \s?—\s? | \s(?=\([^()]*(?:\b(?:is|was|though)\b|\d(?:,\ |\)$)))
      | (?:,|(?<!\bhelp))\s+(?=(?:but|however|although|anyway|aber|mais|pero|maar|ma|mas)\b(?!\W*$))
      | (?:,|(?=\ and\b))\s+(?=(?:(?:and|so)\ )?(?:it|they|he|she|there|here)
          (?:'s|'re|'ll|\ (?:is|are|was|were|will))\b)
      | ,\s+(?=(?:and|so)\ an?\ |which\ says) | \s(?=and\ take\b)
      | ^(?:while|although|though|since)\b[^,]+\K,\s+(?!or\b|and\b)""",
    regex.VERBOSE | regex.IGNORECASE,
)
_LEAD_IN = regex.compile(r"\w+(?: \w+)?, |As an AI[\w ]*, ")
_MARKED = regex.compile(r"\s*(?:[-*•‣◦–]|\d{1,2}[.)])\s")


@dataclass(frozen=True)
class Clause:
    """A part of a sentence."""

    text: str
    sentence: Sentence
    # The clause, ending in a colon, that this one continues or is a list item of.
    lead: "Clause | None" = None


def split_clauses(text: str) -> Iterator[Clause]:
    """Yields the clauses of a text, each with the one that introduces it, if there is one."""
    lead = None
    for sentence in split_sentences(text):
        within = lead = lead if lead and _is_item(text, sentence) else None
        for start, end in pairwise([0, *_cuts(sentence.text), len(sentence.text)]):
            if regex.search(r"\w", piece := sentence.text[start:end].strip(" ,;—–-")):
                yield (clause := Clause(piece, sentence, within))
                within = within or (clause if piece.rstrip("*_").endswith(":") else None)
        if sentence.text.rstrip("*_").endswith(":"):
            lead = within


def _cuts(sentence: str) -> list[int]:
    """Returns where to cut: at each break and around a courtesy, but not after a lead-in such as "That said,"."""
    around = [at for at in statement_in(sentence) if "," in sentence[max(at - 2, 0) : at + 1]]
    cuts = {*around, *(clause_break.end() for clause_break in _CLAUSE_BREAK.finditer(sentence))}
    return sorted(at for at in cuts if not _LEAD_IN.fullmatch(sentence, 0, at))


def _is_item(text: str, sentence: Sentence) -> bool:
    """Tells whether a sentence is in a list. Widgets draw the bullets, so the only sign may be a missing full stop."""
    line = text[text.rfind("\n", 0, sentence.span[0]) + 1 : sentence.span[1]]
    return bool(_MARKED.match(line) or regex.match(r"[^.:]{1,40}: ", line)) or not line.endswith((".", "!", "?"))
