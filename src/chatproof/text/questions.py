"""Turn a question and its yes or no into the statement that they make, which an NLI model can weigh."""

import regex

_QUESTION = regex.compile(
    r"""(?:^|[.!?,]\ +)\W*(?P<verb>do|does|did|is|are|am|was|were|can|could|will|would|may|have|has)
        \ (?:(?P<subject>I|you|we|it|they|there)\ )?(?P<rest>[^?]+?)\ ?(?:\?\W*)?$""",
    regex.VERBOSE | regex.IGNORECASE,
)
# The visitor asks, and the business answers.
_TURNED = {"you": "we", "your": "our", "i": "you", "we": "you", "my": "your", "our": "your", "me": "you", "am": "are"}
_BE = ("is", "are", "was", "were")


def as_statement(question: str, answer: bool) -> str | None:
    """None if it is not a question for a yes or no. The grammar is rough, which the model forgives."""
    if not (match := _QUESTION.search(question)):
        return None
    verb, subject, rest = (_turned(match[part] or "") for part in ("verb", "subject", "rest"))
    verb = verb.casefold() if answer else f"{verb.casefold()} not"
    if subject:
        return f"{subject} {rest}." if verb == "do" else f"{subject} {verb} {rest}."
    # Where the subject ends is not known: "is parking free", "does the hotel have a pool".
    words = rest.split()
    at = len(words) - 1 if verb.split()[0] in _BE else 1 + (words[0].casefold() in ("the", "our", "your", "a", "this"))
    return f"{' '.join([*words[:at], verb, *words[at:]])}."


def _turned(text: str) -> str:
    return regex.sub(r"\b\pL+\b(?!')", lambda word: _TURNED.get(word[0].casefold(), word[0]), text)
