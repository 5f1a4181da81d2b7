"""Read the suite's reviews.yaml, and give each probe the reviews that hold for it."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from chatproof.errors import InputError
from chatproof.loading.files import read_text, shown
from chatproof.loading.validation import Problems, coerce, explain, raise_any
from chatproof.model.review import REVIEW_FILE, Review
from chatproof.probe import Probe


def load_reviews(root: Path) -> list[Review]:
    """Returns the reviews of the suite in this folder, in the order in which they were made."""
    path = root / REVIEW_FILE
    return parse_reviews(path, read_text(path)) if os.path.lexists(path) else []


def parse_reviews(path: Path, text: str) -> list[Review]:
    """Returns the reviews in the file's text, or raises InputError."""
    from chatproof.loading.parsers.yaml_file import parse_yaml  # here, as PyYAML is slow to import

    if conflict := re.search(r"^<{7} ", text, re.MULTILINE):
        place = f"{shown(path)}:{text.count(chr(10), 0, conflict.start()) + 1}"
        raise InputError(f"{place}: a merge conflict; keep both sides' decisions, each whole, and remove the marks")
    reviews: list[Review] = []
    problems: list[str] = []
    for tree in parse_yaml(path, text, problems):
        tree.check_limits()
        if not isinstance(tree.data, list):
            fix = 'start each with "- probe:", or if the file is something else, rename it'
            raise InputError(f"{tree.place(())}: must be a list of the decisions of `chatproof review`; {fix}")
        for index, entry in enumerate(tree.data):
            faults: Problems = []
            try:
                reviews.append(Review.model_validate(coerce(entry, Review, faults)))
            except ValidationError as error:
                faults += explain(error, Review)
            problems += [f"{tree.place((index, *keys))}: {fault}" for keys, fault in faults]
    raise_any(problems)
    return reviews


def with_reviews(probes: Sequence[Probe], reviews: Sequence[Review]) -> list[Probe]:
    """Returns the probes, each with the reviews that were made of it as it is today."""
    by_id: dict[str, list[Review]] = defaultdict(list)
    for review in reviews:
        by_id[review.probe].append(review)

    def reviewed(probe: Probe) -> Probe:
        today = probe.fingerprint()
        holding = [review for review in by_id[probe.id] if review.probe_hash == today]
        return probe.with_reviews(holding, have_lapsed=not holding)

    return [reviewed(probe) if probe.id in by_id else probe for probe in probes]
