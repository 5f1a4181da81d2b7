"""Load recorded replies: JSON lines of probes with their answers, or the results of a run."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from chatproof.errors import InputError
from chatproof.loading.files import read_text, shown
from chatproof.loading.parsers.json_lines import parse_values
from chatproof.loading.parsers.tree import KeyPath, SpelledFloat, Tree, dotted
from chatproof.loading.probe_files.python_module import make_importable
from chatproof.loading.probes import validate_probe
from chatproof.loading.sources import SourceReader
from chatproof.loading.stored_runs import run_in
from chatproof.loading.validation import Problems, coerce, raise_any
from chatproof.model.run import Run
from chatproof.probe import Probe

_MAX_BYTES = 64 * 2**20
_MAX_ANSWER_LENGTH = 200_000
_EXAMPLE = '{"question": "...", "must_have": ["..."], "answer": "..."}'


@dataclass(frozen=True)
class RecordedProbe:
    """A probe, with an answer for each of its turns."""

    probe: Probe
    answers: list[str]
    place: str


def load_recorded(path: Path, root: Path) -> Run | list[RecordedProbe]:
    """Returns the run in a results file or an output folder, or else the file's probes with their answers."""
    if path.is_dir():
        if not (path / "results.json").is_file():
            raise InputError(f"{shown(path)}: this folder has no results.json; name a run's output folder, or a file")
        path /= "results.json"
    problems: list[str] = []
    values = parse_values(path, read_text(path, _MAX_BYTES), problems)
    make_importable(root)
    make_importable(path.resolve().parent)
    sources = SourceReader(root)
    runs: list[Tree] = []
    rows: list[RecordedProbe] = []
    for file in values:
        if _is_a_run(file.data):
            runs.append(file)
            continue
        file.check_limits()
        for keys, value in _entries(file.data):
            probe, answers, faults = _read_row(value, len(rows) + 1, sources, path.parent)
            problems += [f"{file.place(inner, below=keys)}: {text}" for inner, text in faults]
            rows += [RecordedProbe(probe, answers, file.place(keys))] if probe else []
    if runs and len(runs) + len(rows) > 1:
        place = runs[-1].place(())
        problems.append(f"{place}: a run's results stand among other values; give them a file of their own")
    raise_any(problems)
    if not (runs or rows):
        raise InputError(f"{shown(path)}: there is nothing to grade; write a line such as {_EXAMPLE}")
    return run_in(runs[0]) if runs else rows


def _is_a_run(data: Any) -> bool:
    if not isinstance(data, dict) or {"answer", "question", "turns"} & data.keys():
        return False
    return "format" in data or {"probes", "started_at"} <= data.keys()


def _entries(data: Any) -> Iterator[tuple[KeyPath, Any]]:
    """Yields the value itself, or the items of a list, which may be the one member of an object."""
    keys: KeyPath = ()
    if isinstance(data, dict) and len(data) == 1:
        ((name, items),) = data.items()
        is_rows = isinstance(items, list) and any(isinstance(item, dict) for item in items)
        if is_rows and name not in (*Probe.model_fields, "answer"):
            keys, data = (name,), items
    if isinstance(data, list):
        yield from (((*keys, index), item) for index, item in enumerate(data))
    else:
        yield keys, data


def _read_row(value: Any, number: int, sources: SourceReader, folder: Path) -> tuple[Probe | None, list[str], Problems]:
    if not isinstance(value, dict):
        return None, [], [((), f"expected a probe with its answer, such as {_EXAMPLE}")]
    problems: Problems = []
    answers: list[str] = []
    value = coerce(value, Probe, problems)
    # A probe would get its id from its question, which many rows may share.
    keys = value | {"id": f"row-{number}"} if value.get("id") in (None, "") else dict(value)
    if not (turns := keys.get("turns")):
        answers.append(_take_answer(keys, (), problems))
    else:
        if keys.pop("answer", None) is not None:
            problems.append((("answer",), 'answer stands beside "turns"; give each turn its own'))
        if isinstance(turns, list):
            keys["turns"] = [{"question": turn} if isinstance(turn, str) else turn for turn in turns]
            numbered = [(index, turn) for index, turn in enumerate(keys["turns"]) if isinstance(turn, dict)]
            answers += [_take_answer(turn, ("turns", index), problems) for index, turn in numbered]
    probe, faults = validate_probe(keys, sources, folder)
    return probe, answers, problems + faults


def _take_answer(turn: dict[str, Any], keys: KeyPath, problems: Problems) -> str:
    """Removes the answer from a probe or a turn, so that only a probe's keys are left, and returns it."""
    keys = (*keys, "answer")
    if turn.get("question") is None and turn.keys().isdisjoint({"choose", "upload", "fill", "wait_s", "goal"}):
        turn["question"] = ""
    faults = [] if "answer" in turn else ['is missing; add what the bot said, or "" if it said nothing']
    answer = turn.pop("answer", None)
    answer = answer.spelling if isinstance(answer, SpelledFloat) else answer
    if not (answer is None or type(answer) in (str, int)):
        faults.append("must be text, in quotes")
    if len(text := "" if answer is None else str(answer)) > _MAX_ANSWER_LENGTH:
        faults.append(f"longer than the limit of {_MAX_ANSWER_LENGTH:,} characters; shorten it")
    problems += [(keys, f"{dotted(keys)}: {fault}") for fault in faults]
    return text
