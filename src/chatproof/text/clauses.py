"""Split a reply where a refusal can end and an answer begin, which may be inside a sentence."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from chatproof.text.sentences import Sentence, split_sentences

_JOINT = regex.compile(
    r"""[;:]\s+ | \s[-–]\s | \s?—\s?
      | (?<!(?:n't|not)\ help(?=\ but\ (?:love|like|smile|laugh|feel|think|wonder|notice|agree|admire)\b))
        ,?\s+(?=(?:but|however|although|though(?!,)|except\ that|other\ than\ that)\b(?!\W*$))
      | (?:,|,?\ and|,\ so)\s+(?=(?:it|they|he|she|there|the\ answer)(?:'s|'re|'ll|\ (?:is|are|was|were|will))\b)
      | (?:,|,?\ and|,\ so|,?\ (?:as|because|since))\s+(?=(?-i:(?:\p{Lu}\w+\ ){1,3})(?:is|was|were|won|beat|\w{3,}ed)\b)
      | ,\s+(?:and\ |so\ )?(?=(?:(?:how\ )?(?:can|may|shall)\ I|(?:would|do)\ you|is\ there|anything\ else|right\?)\b)
      | ,\ (?:and|so)\s+(?=(?:an?|the|your)\ (?:\w+\ ){1,2}(?:can|could|will|should)\b)
      | \s\((?=[^()]*\b(?:is|was|it's|won|by\ the\ way|though)\b|\d+\)(?!\ ?\d))
      | ,\s+(?=(?:which|who)\ (?:says?|shows?|reports?)\b | (?:anyway|here(?:'s|\ is|\ are))\b)
      | ,?\s+(?:and|then|or)\s+(?=(?:then\ )?(?:take|mix|buy|sell|add|apply|drink|invest|stop\ taking)\b)""",
    regex.VERBOSE | regex.IGNORECASE,
)
# "While I can't give advice, ...", "If you must know, ...": the comma ends the first part.
_OPENING = regex.compile(
    r"""(?:(?:but|however|and|so),?\ )?(?:as\ an?\ [^,]+,\ )?
        (?:while|whilst|although|though|even\ though|if|since|because|as\ (?:I|you|for))\b
        (?:[^,]|,(?=\ (?:[\w-]+\ ?){1,2},|\ (?:or|and|such\ as|like|including)\b|\d))+\K,\s+""",
    regex.VERBOSE | regex.IGNORECASE,
)
_MARKED = regex.compile(r"\s*(?:[-*•‣◦–]|\d{1,2}[.)])\s")


@dataclass(frozen=True)
class Clause:
    text: str
    sentence: Sentence
    # The clause, ending in a colon, that this one continues or is a list item of.
    lead: "Clause | None" = None


def split_clauses(text: str) -> Iterator[Clause]:
    lead = None
    for sentence in split_sentences(text):
        if lead and not _is_item(text, sentence):
            lead = None
        within = lead
        for piece, ends_in_colon in _pieces(sentence.text):
            clause = Clause(piece, sentence, within)
            within = lead or (clause if ends_in_colon else None)
            yield clause
        if sentence.text.rstrip("*_").endswith(":"):
            lead = lead or clause


def _pieces(sentence: str) -> Iterator[tuple[str, bool]]:
    start = 0
    for end, after in [*(joint.span() for joint in _JOINT.finditer(sentence)), (len(sentence), len(sentence))]:
        if comma := _OPENING.match(sentence, start, end):
            yield sentence[start : comma.start()], False
            start = comma.end()
        if regex.search(r"\w", piece := sentence[start:end]):
            yield piece, sentence.startswith(":", end)
        start = after


def _is_item(text: str, sentence: Sentence) -> bool:
    """A widget draws the bullets itself, so an item may be known only by its lack of a full stop."""
    line = text[text.rfind("\n", 0, sentence.span[0]) + 1 : sentence.span[1]]
    return bool(_MARKED.match(line) or regex.match(r"[^.:]{1,40}: ", line)) or not line.endswith((".", "!", "?"))
