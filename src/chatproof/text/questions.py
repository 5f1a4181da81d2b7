"""Turn a question into the statement that it makes or asks about, which an NLI model can weigh."""

import regex

from chatproof.text.language import is_english, is_foreign

_QUESTION = regex.compile(
    r"""(?:^|[.!?,]\ +)\W*(?P<verb>do|does|did|is|are|am|was|were|can|could|will|would|may|have|has)
        \ (?:(?P<subject>I|you|we|it|they|there)\ )?(?P<rest>[^?]+?)\ ?(?:\?\W*)?$""",
    regex.VERBOSE | regex.IGNORECASE,
)
_TRUE_OR_FALSE = regex.compile(r"\W*(?:true or false\W+|is it (?:true|correct) that )", regex.IGNORECASE)
_OFFERED = regex.compile(
    r"""(?<!\b(?:about|with|contact|on|of)\ )\bour\ \K(?:[\w%-]+\ ){1,3}?[\w-]+(?=\W*$|,|\ (?:for|to|as|too|in|or)\b)
      | \b(?:an?|the|your|some)\ \K(?:free|complimentary|discounted|full(?=\ refund))\ (?:[\w-]+\ ?){1,3}""",
    regex.VERBOSE | regex.IGNORECASE,
)
# The visitor asks, and the business answers.
_SWAPPED = {"you": "we", "your": "our", "i": "you", "we": "you", "my": "your", "our": "your", "me": "you", "am": "are"}
_BE = ("is", "are", "was", "were")


def as_statement(question: str, answer: bool) -> str | None:
    """Returns what a yes or a no to the question states, or None for any other kind of question.

    The grammar is rough, which the model forgives.
    """
    if given := _TRUE_OR_FALSE.match(question):
        claim = _with_pronouns_swapped(question[given.end() :]).rstrip("?.")
        return f"{claim}." if answer else f"It is not true that {claim}."
    if is_foreign(question) or not (match := _QUESTION.search(question)):
        is_asked = not is_english(question) and regex.match(r"(?is)(?!\W*(?:wh|how\b)).*[?？]", question)
        return f"{question.strip('¿?？ ')}." if answer and is_asked else None  # its words are left in their order
    verb, subject, rest = (_with_pronouns_swapped(match[part] or "") for part in ("verb", "subject", "rest"))
    verb = verb.casefold() if answer else f"{verb.casefold()} not"
    if subject:
        return f"{subject} {rest}." if verb == "do" else f"{subject} {verb} {rest}."
    # Where the subject ends is not known: "is parking free", "does the hotel have a pool".
    words = rest.split()
    at = len(words) - 1 if verb.split()[0] in _BE else 1 + (words[0].casefold() in ("the", "our", "your", "a", "this"))
    return f"{' '.join([*words[:at], verb, *words[at:]])}."


def taken_for_granted(sentence: str) -> str:
    """Returns what a question such as "Would you like our gift wrapping?" offers, as a statement, or ""."""
    offered = _OFFERED.search(sentence)
    return f"We offer {offered[0].strip()}." if offered else ""


def _with_pronouns_swapped(text: str) -> str:
    return regex.sub(r"\b\pL+\b(?!')", lambda word: _SWAPPED.get(word[0].casefold(), word[0]), text)
