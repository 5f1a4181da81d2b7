"""Recognise keys and column headings, however they are spelt."""

import re
from collections.abc import Iterable
from functools import lru_cache

NOTES = {"note", "notes", "comment", "comments", "remark", "remarks", "description", "owner", "author"}
# Keys that people also use for their own ends, as in a title "Language: German" or a sheet of personas. Such a word
# is read as a key in a probe, but is no sign that something is a probe or a check.
EVERYDAY_KEYS = {"language", "buttons", "goal", "persona", "knows", "fill", "upload"}
# Nor is a word that only looks like one of these, such as "Languages", "File" or "Messages".
NEAR_EVERYDAY_WORDS = EVERYDAY_KEYS | {"max_messages", "wait_s", "live_links"}
# What other tools, and people, call the keys.
_QUESTIONS = (
    *("prompt", "input", "query", "userinput", "utterance", "usermessage", "usersays"),
    *("frage", "pregunta", "pergunta", "domanda", "vraag", "otázka", "pytanie", "soru", "вопрос", "问题", "質問"),
)
_OTHER_NAMES = {
    **dict.fromkeys(_QUESTIONS, "question"),
    **dict.fromkeys(("answer", "response", "expectedoutput", "expectedresult", "groundtruth"), "expected_answer"),
    "priority": "severity",
    **dict.fromkeys(("jira", "bug", "defect"), "ticket"),
    **dict.fromkeys(("knownissue", "xfail"), "known_failure"),
    **dict.fromkeys(("keywords", "contains", "mustcontain", "mustinclude"), "must_have"),
    **dict.fromkeys(("forbidden", "mustnotcontain", "mustnothave", "mustnotinclude"), "must_not"),
}
_CHECK_WORDS = re.compile(
    r"\b(?:must|should|never|expect|assert|forbid|banned|ideal|gold(?:en)?\b|ground ?truth|rubric|criteri|threshold"
    r"|contains?\b|keywords?\b|reference (?:answer|output)|erwart|attendu|esperad|verwacht)"
)
# promptfoo's columns that check a reply or change the question.
_RESERVED_ELSEWHERE = ("__config", "__prefix", "__suffix")


@lru_cache(maxsize=1024)
def folded(name: str) -> str:
    """Returns one spelling for "Expected Answer", "expectedAnswer" and "expected_answer"."""
    return re.sub(r"[\W_]+", "", name).casefold()


@lru_cache(maxsize=1024)
def is_note(name: str) -> bool:
    """Tells whether what stands under a key or a heading is for people. One that sounds like a check is not."""
    name, words = name.lstrip(), _words(name)
    if name.startswith("__"):
        return not (sounds_like_a_check(name) or name.casefold().startswith(_RESERVED_ELSEWHERE))
    if name.startswith(("_", "#", "//")):
        return True
    if sounds_like_a_check(name) and words[1:2] not in (["on"], ["about"]):  # "Forbidden comments"
        return False
    is_named_second = len(words) == 2 and words[0] != "answer" and words[1] in NOTES  # "Reviewer notes"
    return is_named_second or not NOTES.isdisjoint(words[:1])


def sounds_like_a_check(name: str) -> bool:
    """Tells whether a key or a heading says what a reply must be like, in the words of any tool."""
    return bool(_CHECK_WORDS.search(" ".join(_words(name))))


def sounds_like_a_question(name: str) -> bool:
    """Tells whether a key or a heading is that of what the bot is asked, in the words of any tool."""
    return folded(name) in ("question", *_QUESTIONS)


def nearest(name: str, known: Iterable[str]) -> str | None:
    """Returns the known key that a misspelt name, or another tool's, most likely means."""
    from rapidfuzz import fuzz, process  # here, as every pytest run on the machine loads this module

    if (meant := _OTHER_NAMES.get(folded(name))) in (known := list(known)):
        return meant
    match = process.extractOne(name, known, scorer=fuzz.ratio, processor=folded, score_cutoff=75)
    return match[0] if match else None


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())
