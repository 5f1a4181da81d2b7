import io
import json
import zipfile

import pytest

from chatproof.loading.probe_files import MAX_PROBES
from tests.loading.loaded import delimited, load, problems

pytestmark = pytest.mark.usefixtures("in_folder")


def laughs(first, levels):
    return f"- &a0 {first}\n" + "".join(f"- &a{n + 1} [{', '.join([f'*a{n}'] * 10)}]\n" for n in range(levels))


def bomb():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(101 * 2**20))
    return content.getvalue()


TOO_MUCH = {
    "deep.json": (lambda: '[{"question": "q", "json_schema": ' + '{"not":' * 70 + "{}" + "}" * 71 + "]", "64 levels"),
    "deeper.json": (lambda: "[" * 100_000, "64 levels"),
    "deep.yaml": (lambda: "[" * 100_000, "64 levels"),
    "chain.yaml": (lambda: "- &a0 x\n" + "".join(f"- &a{n + 1} [*a{n}]\n" for n in range(70)), "64 levels"),
    "deep.csv": (lambda: delimited([["question", "must_have"], ["q", "[" * 900 + "]" * 900]]), "64 levels"),
    "laughs.yaml": (lambda: laughs("x", 30), "with each alias written out"),
    "long laughs.yaml": (lambda: laughs("x" * 200_000, 3), "with each alias written out"),
    "values.json": (lambda: json.dumps([{"question": "q", "must_not": [0] * 2_000_001}]), "2,000,000 values"),
    "probes.json": (lambda: json.dumps([{}] * (MAX_PROBES + 1)), "100,000 questions"),
    "rows.csv": (lambda: "question\n" + "q\n" * (MAX_PROBES + 1), "100,000 questions"),
    "many.yaml": (lambda: "- question: q\n" * (MAX_PROBES + 1), "100,000 questions"),
    "unclosed.json": (lambda: '[{"question": "// ' + '<a href=\\"x\\">' * 50_000 + "\n,]", "a line break"),
    "columns.csv": (lambda: "id,question" + "," * 20_000, "16,384 columns"),
    "bomb.xlsx": (bomb, "unpacks to more than the limit of 100 MB"),
    "cells.csv": (lambda: "id,question\n" + ("," * 16_000 + "\n") * 1300, "20,000,000 cells"),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_a_file_past_a_limit_is_refused(name):
    content, limit = TOO_MUCH[name]

    (message,) = problems(content(), name)

    assert message.startswith(name)
    assert limit in message


def test_a_file_of_faulty_lines_is_not_read_to_its_end():
    assert problems("{x\n" * 100_000, "p.jsonl")[-1] == "... and 952 more problems"


def test_ten_thousand_probes_may_share_their_checks_through_an_alias():
    probes = "".join(f"- {{<<: *shared, id: p{number}, question: q}}\n" for number in range(10_000))

    loaded = load(f"shared: &shared {{must_not: [a, b, c]}}\nprobes:\n{probes}", "p.yaml")

    assert (len(loaded), loaded[-1].must_not) == (10_000, ["a", "b", "c"])
