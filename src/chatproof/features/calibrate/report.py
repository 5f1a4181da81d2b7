"""A calibration as text: what the bot holds fixed, what it varies, and the proposal."""

import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from chatproof.features.calibrate.data import Calibration, Seen, Spread, TurnStudy
from chatproof.reports.safe_text import as_json, for_terminal, one_line
from chatproof.reports.turns import SIGNS

_MOST_ROWS = 5
_MOST_IN_A_ROW = 12
_LONGEST_TEXT = 160
_SURE_ENOUGH = 0.95

_Row = tuple[str, list[str]]


def calibration_text(calibration: Calibration, options: Sequence[str] = ()) -> str:
    """`options` lead `chatproof run` to the same site."""
    rows = [row for turn in calibration.turns for row in _turn_rows(turn)]
    rows += [
        ("Findings", [f"{SIGNS[one.verdict]} {one_line(one.reason, 1000)}" for one in calibration.findings]),
        ("Proposal", _object_lines(calibration.proposal) if calibration.proposal else []),
        ("Proof", list(_proof(calibration))),
        ("Notes", [one_line(note, 1000) for note in calibration.notes]),
    ]
    # The bar on every line keeps a reply from posing as the report's own output.
    lines = [f"{'' if at else label:>10} │ {line}" for label, texts in rows for at, line in enumerate(texts)]
    title = f"{calibration.id}: {calibration.answered} of {calibration.samples} samples were answered"
    return for_terminal("\n".join([title, *lines, *_next_steps(calibration, options)]))


def probe_file_text(proposal: dict[str, Any]) -> str:
    return "\n".join(["[", *(f"  {line}" for line in _object_lines(proposal)), "]", ""])


def _object_lines(probe: dict[str, Any]) -> list[str]:
    """JSON with a key, or a turn, to a line, as a person would write it."""
    members = [
        ",\n".join(f"    {as_json(turn)}" for turn in value).join(['  "turns": [\n', "\n  ]"])
        if key == "turns"
        else f"  {as_json(key)}: {as_json(value)}"
        for key, value in probe.items()
    ]
    return ["{", *",\n".join(members).split("\n"), "}"]


def _turn_rows(turn: TurnStudy) -> list[_Row]:
    total = turn.studied
    is_unvaried = len(turn.wordings) == 1
    facts = [seen.text for seen in turn.facts if seen.count == total]
    always = [*facts, *(seen.text for seen in turn.terms)]
    sometimes = [seen for seen in turn.facts if seen.count < total] + turn.unsteady_terms
    sometimes.sort(key=lambda seen: -seen.count)
    times = [("first text", turn.first_text_s), ("finished", turn.total_s)]
    return [
        ("Question", [one_line(turn.prompt, _LONGEST_TEXT)]),
        ("Wordings", _listed(turn.wordings, turn.answered)),
        ("Verbatim", [] if is_unvaried else _listed([one for one in turn.sentences if one.count == total], total)),
        ("Always", [f"{_share(total, total)}  {' · '.join(map(one_line, always))}"] * bool(always)),
        ("In turn", [_in_a_row(group, total, " or ") for group in turn.synonyms]),
        ("Sometimes", [_in_a_row(sometimes, total, " · ")] * bool(sometimes)),
        ("Similarity", [f"{_range(turn.similarity, '')} to {turn.similarity_to}"] if turn.similarity else []),
        ("Time", [f"{event} after {_range(spread, ' s')}" for event, spread in times if spread]),
    ]


def _listed(found: Sequence[Seen], total: int) -> list[str]:
    lines = [f"{_share(seen.count, total)}  {one_line(seen.text, _LONGEST_TEXT)}" for seen in found[:_MOST_ROWS]]
    return lines + [f"and {len(found) - len(lines)} more; --json has them all"] * (len(found) > len(lines))


def _in_a_row(found: Sequence[Seen], total: int, joint: str) -> str:
    parts = [f"{one_line(seen.text)} ({seen.count}/{total})" for seen in found[:_MOST_IN_A_ROW]]
    return joint.join(parts + [f"{len(found) - len(parts)} more"] * (len(found) > len(parts)))


def _share(count: int, total: int) -> str:
    return f"{count:>{len(str(total))}}/{total}"


def _range(spread: Spread, unit: str) -> str:
    return f"{spread.least:.2f} to {spread.most:.2f}{unit} (median {spread.median:.2f})"


def _proof(calibration: Calibration) -> Iterator[str]:
    if calibration.passed_as_it_stands is not None:
        yield f"the probe as it stands passes {calibration.passed_as_it_stands} of {calibration.samples} samples"
    if (passed := calibration.passed_as_proposed) is not None:
        yield f"the proposal passes {passed} of {calibration.answered} answered samples"
        if passed and passed == calibration.answered:
            unseen = 1 - (1 - _SURE_ENOUGH) ** (1 / passed)
            yield f"{passed} samples can miss a wording that the bot uses up to {unseen:.0%} of the time"


def _next_steps(calibration: Calibration, options: Sequence[str]) -> Iterator[str]:
    if calibration.refusal:
        yield "\nIf the bot refuses every such question so, set this in playwright.config.json:"
        yield f'  "chat": {as_json({"refusal": calibration.refusal})}'
    if calibration.file:
        yield f"\nWrote {calibration.file}. It has what the bot said, which need not be true: review it."
        yield f"To try it on fresh replies: chatproof run {shlex.join([calibration.file, *options])}"
