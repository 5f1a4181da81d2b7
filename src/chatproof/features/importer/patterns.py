"""Write other tools' text checks as regular expressions.

`must_have` and `must_not` would give other verdicts: they match whole words, in any case and form.
"""

import re
from collections.abc import Sequence

from chatproof.features.importer.converted import NoEquivalentError

_SPECIAL = re.compile(r"[\\^$.|?*+()\[\]{}]")
_SPACES = {"\n": r"\n", "\r": r"\r", "\t": r"\t"}
_ESCAPE = r"\\(?:x[0-9a-fA-F]{2}|u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|.?)"
_IN_A_CLASS = re.compile(rf"{_ESCAPE}|.", re.DOTALL)
_CLASS, _GROUP, _COUNT = r"\[(?:\\.|[^\]\\])*+\]", r"\(\?(?:[:=!]|<[=!]|<\w+>)?", r"\{[0-9]+(?:,[0-9]*)?\}"
_TOKEN = re.compile(f"{_ESCAPE}|{_CLASS}|{_GROUP}|{_COUNT}| +|.", re.DOTALL)
_SAME_ESCAPE = re.compile(r"\\(?:[dDwWsSbBnrtfv1-9]|[xu].+|[^0-9A-Za-z])", re.DOTALL)
_ASCII_IN_JAVASCRIPT = re.compile(r"(?<!\\)(?:\\\\)*\\[dDwWbB]")
_LARGE_COUNT = re.compile(r"\{[0-9,]*[0-9]{5}")


def literal(text: str, *, any_space: bool = False) -> str:
    """Returns the pattern that matches just this text. With `any_space`, a line break may stand for a space."""
    escaped = _SPECIAL.sub(r"\\\g<0>", text)
    if any_space:
        return r"\s+".join(re.split(r"\s+", escaped))
    # A table's cell would lose a space at either end.
    return re.sub(r"\A | \Z|[\n\r\t]", lambda found: _SPACES.get(found[0], "[ ]"), escaped)


def from_javascript(source: str, *, any_space: bool = False) -> str:
    """Translates a JavaScript regular expression that has no flag u. Pass the result through `with_flags`."""
    tokens = _TOKEN.findall(source)
    parts = []
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        if token == "(?" or _LARGE_COUNT.match(token):
            raise NoEquivalentError(f"{token} cannot be translated from JavaScript")
        if token[0] == "[" and len(token) > 1:
            parts.append(_character_class(token, any_space=any_space))
        elif token[0] == " " and any_space:
            parts.append(r"(?:\s+)" if following[:1] in ("*", "+", "?", "{") else r"\s+")
        else:
            parts.append(_escape(token) if token[0] == "\\" else "\\" * (token in ("{", "}")) + token)
    return re.sub(r"\A |(?<!\\) \Z", "[ ]", "".join(parts))


def any_of(patterns: Sequence[str]) -> str:
    """Returns a pattern for one of these, which may stand beside others."""
    if len(patterns) > 1 and any(re.search(r"\\[1-9]", one) for one in patterns):
        raise NoEquivalentError("the groups of several regular expressions cannot be joined")
    return patterns[0] if len(patterns) == 1 and "|" not in patterns[0] else f"(?:{'|'.join(patterns)})"


def all_of(patterns: Sequence[str]) -> str:
    """Returns a pattern that matches if each of these does, in any order."""
    return r"\A" + "".join(rf"(?=[\s\S]*{any_of([one])})" for one in patterns)


def with_flags(pattern: str, *, ignore_case: bool = False, as_one_line: bool = False) -> str:
    """Adds the flags to a whole pattern. In JavaScript, \\w, \\d and \\b know only ASCII."""
    is_ascii = bool(_ASCII_IN_JAVASCRIPT.search(pattern))
    if is_ascii and ignore_case and not pattern.isascii():
        raise NoEquivalentError("the case of its letters cannot be ignored as JavaScript does")
    has_a_dot = "." in re.sub(r"\\.", "", pattern)
    flags = "a" * is_ascii + "i" * ignore_case + "s" * (as_one_line and has_a_dot)
    return f"(?{flags}){pattern}" if flags else pattern


def _character_class(token: str, *, any_space: bool) -> str:
    if token == "[^]":
        return r"[\s\S]"
    if token == "[]" or max(token) > "\uffff":  # JavaScript would match each half of an emoji
        raise NoEquivalentError(f"{token} cannot be translated from JavaScript")
    replaced = {"[": r"\[", "{": r"\{", "}": r"\}"} | ({" ": r"\s"} if any_space and " -" not in token else {})
    members = (_escape(one) if one[0] == "\\" else replaced.get(one, one) for one in _IN_A_CLASS.findall(token[1:-1]))
    return f"[{''.join(members)}]"


def _escape(token: str) -> str:
    if not _SAME_ESCAPE.fullmatch(token):
        raise NoEquivalentError(f"{token} means something else in JavaScript")
    return token
