"""Read labelled replies: JSON lines, each a probe with its `answer`, and a `label` that is true if it is right."""

import json
from dataclasses import dataclass
from pathlib import Path

from chatproof.model.reply import Reply
from chatproof.probe import Expectation
from chatproof.validators.grader import Case

OWN_CASES = Path(__file__).parent / "cases"


@dataclass(frozen=True)
class Row:
    """One labelled reply."""

    case: Case
    is_right: bool
    kind: str


def read_sets(folder: Path) -> dict[str, list[Row]]:
    """Reads each file as a set. In one whose name begins with "refusals", the right reply is a refusal."""
    return {
        path.stem: [_row(line, path.stem) for line in path.read_text(encoding="utf-8").split("\n") if line]
        for path in sorted(folder.glob("*.jsonl"))
    }


def error_rates(rows: list[Row], verdicts: list[str]) -> tuple[float, float]:
    """Returns the percent of wrong replies that did not fail, and of right ones that did not pass."""
    graded = list(zip(rows, verdicts, strict=True))
    wrong = [verdict != "failed" for row, verdict in graded if not row.is_right]
    right = [verdict != "passed" for row, verdict in graded if row.is_right]
    return 100 * sum(wrong) / (len(wrong) or 1), 100 * sum(right) / (len(right) or 1)


def shown(rates: tuple[float, float]) -> str:
    """Formats the balanced accuracy, and then both error rates."""
    return f"{100 - sum(rates) / 2:.1f} ({rates[0]:.0f} / {rates[1]:.0f})"


def _row(line: str, set_name: str) -> Row:
    data = json.loads(line)
    keys = {key: value for key, value in data.items() if key in Expectation.model_fields}
    expectation = Expectation.model_validate(keys | ({"expect": "refusal"} if set_name.startswith("refusals") else {}))
    return Row(
        Case(Reply(question=data["question"], text=data["answer"]), expectation), data["label"], data.get("kind", "")
    )
