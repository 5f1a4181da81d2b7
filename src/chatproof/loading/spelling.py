"""Keys and column headings, however they are spelt."""

import re
from collections.abc import Iterable
from functools import lru_cache

NOTES = {"note", "notes", "comment", "comments", "remark", "remarks", "description", "owner", "author"}
_OTHER_NAMES = {
    **dict.fromkeys(("prompt", "input", "query", "userinput", "utterance"), "question"),
    **dict.fromkeys(("answer", "response", "expectedoutput", "expectedresult", "groundtruth"), "expected_answer"),
    **dict.fromkeys(("keywords", "contains", "mustcontain", "mustinclude"), "must_have"),
    **dict.fromkeys(("forbidden", "mustnotcontain", "mustnothave", "mustnotinclude"), "must_not"),
}


@lru_cache(maxsize=1024)
def folded(name: str) -> str:
    """The same for "Expected Answer", "expectedAnswer" and "expected_answer"."""
    return re.sub(r"[\W_]+", "", name).casefold()


@lru_cache(maxsize=1024)
def is_note(name: str) -> bool:
    """What stands under it is for people."""
    words = re.findall(r"[^\W\d_]+", name.casefold())
    if len(words) == 2 and words[0] not in ("expected", "answer") and words[1] in NOTES:  # "Reviewer notes"
        return True
    return name.lstrip().startswith(("_", "#", "//")) or not NOTES.isdisjoint(words[:1])


def nearest(name: str, known: Iterable[str]) -> str | None:
    from rapidfuzz import fuzz, process  # here, as every pytest run on the machine loads this module

    if (meant := _OTHER_NAMES.get(folded(name))) in (known := list(known)):
        return meant
    match = process.extractOne(name, known, scorer=fuzz.ratio, processor=folded, score_cutoff=75)
    return match[0] if match else None
