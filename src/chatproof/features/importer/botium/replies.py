"""Turn the #bot steps that follow one message into checks. A step is one bubble, and chatproof reads them as one."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from html import unescape

from chatproof.features.importer.botium.scripts import Line, Step
from chatproof.features.importer.converted import ConvertedTurn, NoEquivalentError
from chatproof.features.importer.patterns import any_of, from_javascript, literal, with_flags

Resolve = Callable[[str], list[str]]
"""Returns the utterances that a text stands for."""

_MODE = re.compile(r"(regexp|wildcardExact|wildcard|include|equals)(IgnoreCase|LowerCase)?")
_TEXT_ASSERTER = re.compile(r"TEXT(?:_(CONTAINS|WILDCARD|WILDCARDEXACT|REGEXP)_(ANY|ALL)|_EQUALS)?(_IC)?")
_MODES = {"CONTAINS": "include", "WILDCARD": "wildcard", "WILDCARDEXACT": "wildcardExact", "REGEXP": "regexp"}
_ANCHOR = re.compile(r"(?<![\\\[])[$^]")
_ONE_OF_SEVERAL = "it is about the whole of one message among several"


@dataclass(frozen=True)
class _Matching:
    """How Botium compares a text with a message, in which it takes any white space for one space."""

    kind: str
    ignores_case: bool

    @property
    def is_exact(self) -> bool:
        return self.kind in ("equals", "wildcardExact")

    def body(self, text: str) -> str:
        text = " ".join(unescape(re.sub(r"<[^>]*>", "", re.sub(r"</?(?:p|br)\b[^>]*>", " ", text))).split())
        if self.kind == "regexp":
            return from_javascript(text, any_space=True)
        pieces = text.split("*") if self.kind.startswith("wildcard") else [text]
        return ".*".join(literal(piece, any_space=True) for piece in pieces)

    def pattern(self, *bodies: str) -> str:
        """Returns the whole pattern for messages that follow one another."""
        joined = "^" + r"\s*".join(bodies) + "$" if self.is_exact else ".*".join(bodies)
        return with_flags(joined, ignore_case=self.ignores_case, as_one_line=True) if joined else ""


def add_replies(turn: ConvertedTurn, steps: list[Step], mode: str, resolve: Resolve) -> None:
    """Adds the checks of the steps. `mode` is Botium's matching mode."""
    is_alone, in_order = len(steps) == 1, list[tuple[_Matching, str]]()
    all_have_a_text = all(any(not (line.name or line.is_negated) for line in step.lines) for step in steps)
    for line in (line for step in steps for line in step.lines):
        with turn.converting(line.name or "#bot", str(line)):
            if line.is_optional and not is_alone:
                raise NoEquivalentError("a reply is read as a whole, so no message of it can be optional")
            if line.name == "BUTTONS":
                turn.check(buttons=_labels(line, resolve))
                continue
            matching, needs_all = _matching(line, mode)
            bodies = [matching.body(text) for argument in line.arguments for text in resolve(argument)]
            if not bodies or not all(bodies):
                raise NoEquivalentError("it has no text")
            can_be_joined = all_have_a_text and not (line.name or line.is_negated)
            is_anchored = matching.kind == "regexp" and any(map(_ANCHOR.search, bodies))
            if not is_alone and (is_anchored or (matching.is_exact and not can_be_joined)):
                raise NoEquivalentError(_ONE_OF_SEVERAL)
            if line.is_negated:
                turn.check(bad_patterns=[matching.pattern(any_of([body])) for body in bodies])
            elif line.name:
                groups = [[body] for body in bodies] if needs_all else [bodies]
                turn.check(patterns=[matching.pattern(any_of(group)) for group in groups])
            else:
                in_order.append((matching, any_of(bodies)))
    if in_order:
        with turn.converting("#bot", " ".join(body for _, body in in_order)):
            turn.check(patterns=[in_order[0][0].pattern(*(body for _, body in in_order))])


def _labels(line: Line, resolve: Resolve) -> list[str]:
    """Returns the labels of the buttons that must be offered."""
    labels = [resolve(argument) for argument in line.arguments]
    if line.is_negated or line.is_optional or not labels or any(len(one) > 1 or "*" in one[0] for one in labels):
        raise NoEquivalentError("only buttons that must be offered, each under one whole label, are checked")
    return [label for (label,) in labels]


def _matching(line: Line, mode: str) -> tuple[_Matching, bool]:
    """Returns how the line is matched, and whether all of its texts must match."""
    if line.name:
        if not (found := _TEXT_ASSERTER.fullmatch(line.name)):
            raise NoEquivalentError
        return _Matching(_MODES.get(found[1], "equals"), bool(found[3])), found[2] == "ALL"
    if not (found := _MODE.fullmatch(mode)):
        raise NoEquivalentError(f"the matching mode is {mode}")
    return _Matching(found[1], bool(found[2])), False
