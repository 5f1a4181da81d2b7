"""Show a calibration as text, and write its proposal to a probe file that loads from where it is."""

import inspect
import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from chatproof.errors import InputError
from chatproof.features.calibrate.data import Calibration, Spread, TextCount, TurnSummary
from chatproof.loading.files import shown
from chatproof.probe import Expectation, Probe
from chatproof.reports.safe_text import as_json, for_terminal, one_line
from chatproof.reports.wording import SIGNS
from chatproof.system.writing import write_new

_MOST_ROWS = 5
_MOST_IN_A_ROW = 12
_LONGEST_TEXT = 160
_SURE_ENOUGH = 0.95
_FIRST_KEYS = ["id", "question", "choose", "upload", "fill", "goal", "persona", "knows", "wait_s", "turns"]
_LONGEST_NAME = 80

_Row = tuple[str, list[str]]


def calibration_text(calibration: Calibration, options: Sequence[str] = ()) -> str:
    """Return the report on one probe. `options` are those that lead `chatproof run` to the same site."""
    rows = [row for turn in calibration.turns for row in _turn_rows(turn)]
    rows += [
        ("Findings", [f"{SIGNS[one.verdict]} {one_line(one.reason, 1000)}" for one in calibration.findings]),
        ("Proposal", _object_lines(calibration.proposal) if calibration.proposal else []),
        ("Proof", list(_pass_counts(calibration))),
        ("Notes", [one_line(note, 1000) for note in calibration.notes]),
    ]
    # The bar on every line keeps a reply from posing as the report's own output.
    lines = [f"{'' if at else label:>10} │ {line}" for label, texts in rows for at, line in enumerate(texts)]
    title = f"{calibration.id}: {calibration.answered} of {calibration.samples} samples were answered"
    return for_terminal("\n".join([title, *lines, *_next_steps(calibration, options)]))


def as_written(probe: Probe, root: Path) -> tuple[dict[str, Any], list[str]]:
    """Return the probe's keys as a person would write them, and notes on what JSON cannot hold."""
    notes: list[str] = []
    written = _keys_of(probe, root, notes)
    if probe.turns:
        written["turns"] = [_keys_of(turn, root, notes) for turn in probe.turns]
    return written, notes


def probe_file_text(proposal: dict[str, Any]) -> str:
    """Return a probe file that holds only this proposal."""
    return "\n".join(["[", *(f"  {line}" for line in _object_lines(proposal)), "]", ""])


def write_proposal(folder: Path, probe_id: str, text: str) -> Path:
    """Write a new file and return its path. An earlier one may have been edited, so another text gets a number."""
    name = re.sub(r"[^\w-]+", "-", probe_id).strip("-_").encode()[:_LONGEST_NAME].decode(errors="ignore") or "probe"
    content = text.encode()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for number in count(1):
            path = folder / (f"{name}.json" if number == 1 else f"{name}-{number}.json")
            try:
                write_new(path, content)
                break
            except FileExistsError:
                if path.is_file() and path.read_bytes() == content:
                    break
    except OSError as error:
        raise InputError(f"{shown(folder)}: cannot be written: {error.strerror}; choose another with --out") from None
    return path


def _object_lines(probe: dict[str, Any]) -> list[str]:
    """Format JSON with a key, or a turn, to a line, as a person would write it."""
    members = [
        ",\n".join(f"    {as_json(turn)}" for turn in value).join(['  "turns": [\n', "\n  ]"])
        if key == "turns"
        else f"  {as_json(key)}: {as_json(value)}"
        for key, value in probe.items()
    ]
    return ["{", *",\n".join(members).split("\n"), "}"]


def _turn_rows(turn: TurnSummary) -> list[_Row]:
    total = turn.studied
    is_unvaried = len(turn.wordings) == 1
    facts = [one.text for one in turn.facts if one.count == total]
    always = [*facts, *(one.text for one in turn.terms)]
    sometimes = [one for one in turn.facts if one.count < total] + turn.unsteady_terms
    sometimes.sort(key=lambda one: -one.count)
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


def _listed(found: Sequence[TextCount], total: int) -> list[str]:
    lines = [f"{_share(one.count, total)}  {one_line(one.text, _LONGEST_TEXT)}" for one in found[:_MOST_ROWS]]
    return lines + [f"and {len(found) - len(lines)} more; --json has them all"] * (len(found) > len(lines))


def _in_a_row(found: Sequence[TextCount], total: int, joint: str) -> str:
    parts = [f"{one_line(one.text)} ({one.count}/{total})" for one in found[:_MOST_IN_A_ROW]]
    return joint.join(parts + [f"{len(found) - len(parts)} more"] * (len(found) > len(parts)))


def _share(count: int, total: int) -> str:
    return f"{count:>{len(str(total))}}/{total}"


def _range(spread: Spread, unit: str) -> str:
    return f"{spread.least:.2f} to {spread.most:.2f}{unit} (median {spread.median:.2f})"


def _pass_counts(calibration: Calibration) -> Iterator[str]:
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


def _keys_of(checks: Expectation, root: Path, notes: list[str]) -> dict[str, Any]:
    keys = checks.model_dump(mode="json", exclude_defaults=True)
    if checks.must_have:
        keys["must_have"] = [group if len(group) > 1 else group[0] for group in checks.must_have]
    if checks.checks:
        keys["checks"] = [name for check in checks.checks if (name := _import_name(check, root, notes))]
    if isinstance(checks.json_schema, type):
        keys["json_schema"] = _import_name(checks.json_schema, root, notes)
    if checks.effect and checks.effect.call:
        name = _import_name(checks.effect.call, root, notes)
        keys["effect"] = name and keys["effect"] | {"call": name}
    ordered = {key: keys[key] for key in _FIRST_KEYS if key in keys} | keys
    return {key: value for key, value in ordered.items() if value or key not in ("checks", "json_schema", "effect")}


def _import_name(code: Any, root: Path, notes: list[str]) -> str | None:
    """Name the code from the suite's folder, as a module beside the probe's file is not beside the proposal."""
    name, module = getattr(code, "__qualname__", "<object>"), code.__module__
    if "<" not in name and (file := _file_of(code)):
        parts = file.relative_to(root).with_suffix("").parts if file.is_relative_to(root) else ()
        if "site-packages" in file.parts:
            return f"{module}:{name}"
        if parts and all(map(str.isidentifier, parts)):
            return f"{'.'.join(parts).removesuffix('.__init__')}:{name}"
    notes.append(f"the file lacks {name} of {module}, which JSON cannot name; copy the new keys into your own probe")
    return None


def _file_of(code: Any) -> Path | None:
    try:
        return Path(inspect.getfile(inspect.unwrap(code))).resolve()
    except (TypeError, OSError):  # a class of a probe module, which is run and not imported
        return None
