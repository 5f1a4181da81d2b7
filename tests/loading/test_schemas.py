import json
import re

import jsonschema
import pytest

from tests.support.schemas import schemas
from tests.support.suite import ROOT

SCHEMAS = schemas()
CONFIG, PROBES = SCHEMAS.values()


@pytest.mark.parametrize("name", SCHEMAS)
def test_the_schema_file_is_up_to_date(name):
    """To write it again: python -m tests.support.schemas"""
    assert json.loads((ROOT / name).read_text()) == SCHEMAS[name]


def test_an_editor_accepts_the_suites_files_and_every_probe_in_the_docs():
    files = [path.read_text(encoding="utf-8") for path in ROOT.glob("probes/*.json")]
    pages = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("docs/**/*.md"))
    examples = re.findall(r"```json\n(\[.*?)```", pages, re.DOTALL)
    validator = jsonschema.Draft202012Validator(PROBES)

    assert files
    assert examples
    assert [text for text in files + examples if not validator.is_valid(json.loads(text))] == []
    assert validator.is_valid({"$schema": "", "probes": [{"question": "q", "must_not": "one", "notes": "why"}]})
    jsonschema.validate(json.loads((ROOT / "playwright.config.json").read_text()), CONFIG)


@pytest.mark.parametrize(
    ("schema", "data"),
    [
        (CONFIG, {"reportr": "list"}),
        (CONFIG, {"workers": "many"}),
        (CONFIG, {"use": {"trace": "sometimes"}}),
        (PROBES, [{"question": "q", "must_hav": ["a"]}]),
        (PROBES, {"probes": [{"turns": [{"question": "q", "expect": "refuse"}]}]}),
    ],
)
def test_an_editor_marks_a_slip(schema, data):
    assert not jsonschema.Draft202012Validator(schema).is_valid(data)
