"""Add decisions to reviews.yaml. They are only appended, so that the team's own comments stay and a diff is short."""

import os
from collections.abc import Sequence
from pathlib import Path

import yaml

from chatproof.errors import InputError
from chatproof.loading.files import read_text, shown
from chatproof.loading.reviews import parse_reviews
from chatproof.model.review import REVIEW_FILE, Review
from chatproof.reports.safe_text import visible
from chatproof.system.writing import replacing

_HEADER = """\
# The decisions of `chatproof review`. Commit this file with the suite.
# To take a decision back, delete it. Of two about the same reply, the later one holds.
"""


class _Dumper(yaml.SafeDumper):
    """Writes a text of several lines as a block, and escapes one with characters that could disguise it in a diff."""

    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, "|" if "\n" in data else "'" if "#" in data else "")


_Dumper.add_representer(str, _Dumper.represent_str)


def add_reviews(root: Path, reviews: Sequence[Review], note: str) -> None:
    """Adds them all or, with an InputError, none."""
    path = root / REVIEW_FILE
    before = read_text(path) if os.path.lexists(path) else _HEADER
    after = "\n".join([before.rstrip("\n") + "\n", *(_entry(review, note) for review in reviews)])
    wanted = [*parse_reviews(path, before), *reviews]
    try:
        is_intact = parse_reviews(path, after) == wanted
    except InputError:
        is_intact = False
    if not is_intact:
        fix = 'start each decision at the left margin, with "- probe:"'
        raise InputError(f"{shown(path)}: no decision can be added to a list that is laid out like this one; {fix}")
    try:
        with replacing(path.resolve()) as draft:
            draft.write_text(after, encoding="utf-8")
    except OSError as error:
        raise InputError(f"{shown(path)}: could not be written: {error.strerror}") from None


def _entry(review: Review, note: str) -> str:
    data = review.model_dump(exclude_defaults=True) | ({"note": note} if note else {})
    is_plain = all(visible(text) == text for text in data.values() if isinstance(text, str))
    return yaml.dump([data], Dumper=_Dumper, sort_keys=False, allow_unicode=is_plain, width=100)
