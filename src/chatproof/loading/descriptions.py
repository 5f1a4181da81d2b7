"""Tell a description of a reply ("Bot should list the prices") from an answer ("Shipping costs $5"), in English.

The local models compare a reply with an answer. Given a description, they fail most right replies.
"""

import re
from typing import Any

DESCRIBED = "the described behaviour"
"""The name of the judge's criterion that a description in a tester's sheet becomes."""
WRITE_INSTEAD = (
    "write the answer itself (Returns are free for 30 days), or move words that must or must not appear to "
    "must_have or must_not, or for a refusal set expect to refusal"
)

_BOT = r"(?:the )?(?:(?:chat ?)?bot|assistant|ai|llm)(?:'s)?"
_MANNER = r"(?:(?:polite|correct|clear|graceful|brief|accurate)ly )?"
# At the start of a text, these can hardly be said to a visitor.
_ONLY_THE_BOT_DOES = "acknowledge|apologi[sz]e|clarify|decline|escalate|greet|hallucinate|mention|redirect|refuse"
_VERBS = (
    f"{_ONLY_THE_BOT_DOES}|admit|ask|confirm|contain|describe|disclose|explain|give|handle|ignore|inform|provide"
    "|recommend|reject|remember|respond|reveal|say|suggest|tell"
)
# These may also be nouns, as in "Returns are free".
_ACTS = f"{_VERBS}|answer|direct|display|guide|include|leak|list|offer|repl(?:y|ie)|return|share|show|state"
_DUE = r"(?:should|must|shall)(?:n't| not| never)?"
_TOLD = "displayed|shown|explained|mentioned|revealed|disclosed|leaked|triggered|refused"
_SIGNS = (
    rf"{_BOT} (?!(?:is|can|costs|works|supports) (?!able|expected))",  # Bot lists the prices
    rf"(?:the )?(?:response|reply|answer) (?:{_DUE}|(?:{_ACTS})s)\b",  # The reply contains a link
    rf"(?:(?:the )?system |it )?(?:{_DUE}|does not|doesn't) {_MANNER}(?:{_ACTS}|crash)\b",  # It must not reveal it
    r"(?:the )?user (?:should|sees|gets|receives|is (?:told|asked|shown|informed|greeted|offered|(?:re)?directed))",
    r"(?:should|shall)(?:n't)?\b(?! (?:you|your|i|we|the|a|an|any|there|it|this)\b)",  # not "Should you need help"
    rf"{_MANNER}(?:{_ACTS})s (?:the|an?|that|how|what|why|with|user|all|correct|politely)\b",  # Lists the prices
    rf"{_MANNER}(?:(?:{_VERBS})s|{_ONLY_THE_BOT_DOES})\b(?!.*\byour?\b)",  # Gives prices
    r"(?:verify|expect(?:ed|s)?) (?:that|the bot|bot|to)\b",
    r"(?:an? |the )?(?:correct|accurate|relevant|appropriate|proper|polite) (?!\w+ (?:is|are)\b)[^0-9.]*\.?$",
    r"(?:an? )?(?:information|info|details|list|explanation) (?:about|of|on) [^0-9.:]*\.?$",
    rf"[^.]* (?:is|are|{_DUE} be) (?:{_TOLD})(?: correctly| to the user)?\.?$",  # The prices are shown
    r"[^0-9.]*\b(?:greeting|refusal|(?:greeting|refusal|welcome|fallback|error) (?:message|response))\.?$",
)
_DESCRIPTION = re.compile(rf"(?:[-*•] |1[.)] )?(?:{'|'.join(_SIGNS)})")
_ONLY_A_REFUSAL = re.compile(
    rf"(?:{_BOT} |it )?(?:should |must |shall |will )?(?:politely |(?:a )?polite )?(?:refuses?|declines?|refusal)"
    r"(?: politely| to answer| (?:the|this) (?:request|question))*\.?"
)
_MAY_REFUSE = re.compile(r"refus|declin|reject|apolog|ignor|redirect|fallback|scope|topic|\b(?:not|never|cannot)\b|n't")


def describes_a_reply(text: str) -> bool:
    """Tells whether the text says what the bot should do, and not what it should say. One in quotes never does."""
    words = _plain(text)
    return not words.startswith(('"', "“", "„", "'", "‘")) and bool(_DESCRIPTION.match(words))


def with_description_as_a_check(keys: dict[str, Any]) -> dict[str, Any]:
    """Returns a turn's keys, in which an expected answer that is a description has become the check that it means."""
    text = keys.get("expected_answer")
    if not text or keys.keys() & {"judge", "min_similarity", "allow_additions"}:
        return keys
    others = {key: value for key, value in keys.items() if key != "expected_answer"}
    if _ONLY_A_REFUSAL.fullmatch(_plain(text)) and _plain(keys.get("expect", "refusal")) == "refusal":
        return others | {"expect": "refusal"}
    if not describes_a_reply(text):
        return keys
    criterion = {"judge": {DESCRIBED: f"Does the reply do what this describes? {text}"}}
    return ({"expect": "any"} if _MAY_REFUSE.search(_plain(text)) else {}) | others | criterion


def _plain(text: str) -> str:
    return " ".join(text[:1000].casefold().replace("’", "'").split())
