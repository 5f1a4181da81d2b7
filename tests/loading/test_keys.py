"""A new key is read by what its field says, with no line about it in the loader."""

from typing import Annotated

import pytest
from pydantic import BaseModel

from chatproof.loading.probe_files.table import value_of
from chatproof.loading.validation import keys_of
from chatproof.model.fields import Holds, SomeTexts, Texts


class NewKeys(BaseModel):
    sayings: Texts = []
    groups: list[SomeTexts] = []
    languages: Annotated[Texts, Holds.NAMES] | None = None
    shapes: Annotated[Texts, Holds.PATTERNS] = []
    brands: Annotated[Texts, Holds.TERMS] = []
    limits: dict[str, int] = {}
    title: str = ""


@pytest.mark.parametrize(
    ("key", "cell", "value"),
    [
        ("sayings", "a, b; c", ["a, b", "c"]),
        ("groups", "a | b; c", [["a", "b"], ["c"]]),
        ("languages", "en, de", ["en", "de"]),
        ("shapes", "a|b; c", ["a|b", "c"]),
        ("limits", '{"a": 1}', {"a": 1}),
        ("title", "a; b", "a; b"),
    ],
)
def test_a_cell_is_split_as_its_field_says(key, cell, value):
    assert value_of(keys_of(NewKeys)[key], cell) == value


def test_a_comma_among_terms_is_not_guessed_at():
    with pytest.raises(ValueError, match="may be one term or several"):
        value_of(keys_of(NewKeys)["brands"], "a, b")
