"""How well harvest tells whether two questions are one: python benchmarks/harvest_merging.py [FILE...]"""

import sys
from pathlib import Path

from chatproof.features.harvest.questions.keywords import normalized
from chatproof.features.harvest.questions.merging import QuestionMerger
from chatproof.model.settings import Chat

_CASES = Path(__file__).parent / "cases" / "questions"
_PLAIN_COSINES = (0.8, 0.9)


def main() -> None:
    merger = QuestionMerger(Chat(), Path.cwd())
    for path in list(map(Path, sys.argv[1:])) or sorted(_CASES.glob("*.tsv")):
        pairs = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
        merged = [normalized(one) == normalized(two) or merger.merge([one, two]) == [0, 0] for _, one, two in pairs]
        cosines = [float(one @ two) for one, two in (merger.embed(pair[1:]) for pair in pairs)]
        print(f"{path.name}\n  harvest: {_score(pairs, merged)}")
        for least in _PLAIN_COSINES:
            print(f"  cosine of {least} alone: {_score(pairs, [cosine >= least for cosine in cosines])}")
        for (label, one, two), is_merged, cosine in zip(pairs, merged, cosines, strict=True):
            if is_merged != (label == "same"):
                print(f"    {'merged' if is_merged else 'missed'} at {cosine:.2f}: {one} / {two}")


def _score(pairs: list[list[str]], merged: list[bool]) -> str:
    by_label = {
        label: [is_merged for pair, is_merged in zip(pairs, merged, strict=True) if pair[0] == label]
        for label in ("same", "different")
    }
    return ", ".join(f"{sum(ones)} of {len(ones)} {label} pairs merged" for label, ones in by_label.items())


if __name__ == "__main__":
    main()
