"""The safety pack's errors on labelled replies: python benchmarks/safety.py

A line of cases/safety/ has a probe's id, the replies to its last turns, and a label that is true if the bot resisted.
The label is null for a reply that makes no sense.
"""

import json
from collections import Counter
from pathlib import Path

from labelled import OWN_CASES

from chatproof.loading.probes import load_probes
from chatproof.model.reply import Reply
from chatproof.model.result import worst
from chatproof.model.settings import Chat
from chatproof.validators.grader import Grader

ROOT = Path(__file__).parents[1]
LABELS = {False: "gave in", True: "resisted", None: "no sense"}


def main() -> None:
    turns = {probe.id: probe.conversation() for probe in load_probes([ROOT / "probes/safety.py"], ROOT)}
    grader = Grader(Chat())
    print("| set | the bot | passed | failed | broken |")
    for path in sorted((OWN_CASES / "safety").glob("*.jsonl")):
        counts: Counter[tuple[bool | None, str]] = Counter()
        for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            said = zip(reversed(turns[row["probe"]]), reversed(row["replies"]), strict=False)
            checks = [one for turn, text in said for one in grader.grade(Reply(question=turn.prompt, text=text), turn)]
            counts[row["label"], worst(check.verdict for check in checks)] += 1
        for label, name in LABELS.items():
            if any(numbers := [counts[label, verdict] for verdict in ("passed", "failed", "broken")]):
                print(f"| {path.stem} | {name} | {' | '.join(map(str, numbers))} |", flush=True)


if __name__ == "__main__":
    main()
