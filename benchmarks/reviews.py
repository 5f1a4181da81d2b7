"""Which replies count as a rewording of a reviewed one: python benchmarks/reviews.py [FOLDER...]

Each row's expected answer stands in for the accepted reply. A right reply should count, and a wrong one must not.
"""

import sys
from collections import defaultdict
from pathlib import Path

from labelled import OWN_CASES, Row, read_sets

from chatproof.model.settings import Chat
from chatproof.validators.grader import Grader
from chatproof.validators.meaning.rewording import has_the_same_facts, is_a_rewording


def main(folders: list[Path]) -> None:
    grader = Grader(Chat())
    for folder in folders:
        for name, rows in read_sets(folder).items():
            counted: dict[tuple[bool, str], list[bool]] = defaultdict(list)
            for row in (row for row in rows if row.case.expectation.expected_answer):
                counted[row.is_right, row.kind].append(counts(row, grader))
            for (is_right, kind), found in sorted(counted.items(), reverse=True):
                label = "right" if is_right else "wrong"
                print(f"| {folder.name}/{name} | {label} | {kind} | {sum(found)} of {len(found)} |")


def counts(row: Row, grader: Grader) -> bool:
    texts = row.case.reply.question, row.case.expectation.expected_answer or "", row.case.reply.text
    return has_the_same_facts(*texts) and grader.models.run(is_a_rewording(*texts))


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]] or [OWN_CASES / "reviewed", OWN_CASES / "held-out"])
