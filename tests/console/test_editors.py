"""Adding probes to a file changes nothing that its owner put there."""

import io
import re
import zipfile
from pathlib import Path

import pytest
from openpyxl import Workbook, load_workbook
from openpyxl.chart import BarChart, Reference

from chatproof.console.probe_file import ProbeFile
from chatproof.errors import InputError
from chatproof.loading.probes import load_probes
from tests.loading.loaded import delimited
from tests.loading.loaded import workbook as as_workbook

SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)


def probes_in(name):
    return {probe.question: probe for probe in load_probes([Path(name)], Path.cwd())}


def add(name, content, question):
    Path(name).write_bytes(content)
    probe = {"id": "new", "question": question, "expected_answer": "Ano.", "notes": "Asked once"}
    ProbeFile(Path(name), Path.cwd()).save([probe])
    return Path(name).read_bytes()


@pytest.mark.parametrize("encoding", ["cp1250", "utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_table_keeps_its_bytes(encoding):
    rows = 'id;question;expected_answer;notes\r\na;Máte dnes otevřeno?;"Ano,\r\ndo pěti.";\nb;Proč?;"a\nb";\r\n'

    content = add("out.csv", rows.encode(encoding), "Přijmete kartu?")

    assert content.startswith(rows.encode(encoding))
    assert list(probes_in("out.csv")) == ["Máte dnes otevřeno?", "Proč?", "Přijmete kartu?"]


@pytest.mark.parametrize(
    ("name", "write"), [("out.csv", lambda rows: delimited(rows).encode()), ("out.xlsx", as_workbook)]
)
def test_a_testers_sheet_is_filled_under_its_own_headings(name, write):
    header = ["Test ID", "Expected", "Prompt", "Expected Result", "Actual Result", "Type", "Notes"]

    add(name, write([["Sprint 14"], header, ["a", "", "Why?", "Because.", "No.", "Question"]]), "How?")

    assert [(one.id, one.expected_answer) for one in probes_in(name).values()] == [("a", "Because."), ("new", "Ano.")]


def test_a_table_whose_code_page_lacks_a_character_is_left_as_it_is():
    content = "id;question\na;Máte dnes otevřeno?\n".encode("cp1250")

    with pytest.raises(InputError, match=r'its encoding \(cp1250\) has no "上"; save it as UTF-8'):
        add("out.csv", content, "上海?")

    assert Path("out.csv").read_bytes() == content


def test_a_table_of_plain_letters_becomes_utf_8_that_excel_reads():
    assert "上海?" in add("out.csv", b"id,question\na,Why?\n", "上海?").decode("utf-8").partition("\ufeff")[2]


@pytest.mark.parametrize("encoding", ["cp1250", "utf-8-sig", "utf-16"])
def test_json_keeps_its_comments_and_its_encoding(encoding):
    start = '// Přečtěte si to\r\n{"authors": [], "probes": [\r\n  {"question": "Máte dnes otevřeno?"}'

    content = add("out.json", f"{start} /* ověřeno */\r\n]}} // konec\r\n".encode(encoding), "上海 😀?")

    assert content.startswith(f"{start}, /* ověřeno */\r\n".encode(encoding))
    assert content.decode(encoding).endswith("]} // konec\r\n")
    assert list(probes_in("out.json")) == ["Máte dnes otevřeno?", "上海 😀?"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# Ours\n- question: Why?  # hard\n  # must_have: x\n", "\n# The end\n"),
        ("version: 2\r\nprobes:\r\n  - &a {question: 'Why?'}\r\n", "# Who\r\nowner: Přemysl\r\n"),
        ("tests:\n-\n  question: Why?\n  notes: |\n    # text\n", "\n_more: 1\n"),
        ("question: Why?\n", ""),
        ('[{question: "Why?"}]', ""),
    ],
)
def test_yaml_keeps_its_comments_and_its_layout(before, after):
    content = add("out.yml", (before + after).encode(), "上海 😀?").decode()

    assert content.startswith(before)
    assert content.endswith(after)
    assert list(probes_in("out.yml")) == ["Why?", "上海 😀?"]


def test_an_empty_list_in_yaml_gives_way():
    assert add("out.yaml", b"# Ours\n[]\n", "Why?").decode() == (
        "# Ours\n\n- id: new\n  question: Why?\n  expected_answer: Ano.\n  notes: Asked once\n"
    )


def test_replacing_a_probe_in_yaml_edits_only_its_text():
    start, end = "# é 😀\n- {id: a, question: A}  # one\n\n# two\n- ", "\n\n# three\n- id: c\n  question:   'C'\n"
    Path("out.yaml").write_text(f"{start}id: b\n  question: B\n  must_have: old  # why{end}", encoding="utf-8")

    ProbeFile(Path("out.yaml"), Path.cwd()).save([], [{"id": "b", "question": "No", "notes": "x\ny"}])

    new = "id: b\n  question: 'No'\n  notes: |-\n    x\n    y"
    assert Path("out.yaml").read_text(encoding="utf-8") == start + new + end


def test_replacing_a_probe_keeps_a_testers_own_cells_and_an_answer_stays_an_answer():
    Path("out.csv").write_text("Test ID,Prompt,Expected Result,must_not,Actual Result\na,Why?,So.,no,Seen\n")

    ProbeFile(Path("out.csv"), Path.cwd()).save([], [{"id": "a", "question": "How?", "expected_answer": "Refusal"}])

    (probe,) = probes_in("out.csv").values()
    assert (probe.expected_answer, probe.expect, probe.must_not) == ("Refusal", "answer", [])
    assert "Seen" in Path("out.csv").read_text()


def parts_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return file.getvalue()


def rich_workbook():
    """It has a chart, a formula with its value, and things that openpyxl knows nothing of."""
    workbook, chart = Workbook(), BarChart()
    sheet = workbook.active
    for row in (["id", "question", "max_words"], ["a", "Why?", "=2*20"]):
        sheet.append(row)
    sheet.row_dimensions[3].height = 40
    sheet["B9"].number_format = "@"
    chart.add_data(Reference(sheet, 3, 2))
    sheet.add_chart(chart)
    workbook.save(file := io.BytesIO())
    parts = parts_of(file.getvalue()) | {"xl/media/image1.png": b"\x89PNG", "customXml/item1.xml": b"<mine/>"}
    extension = b'<extLst><ext uri="a&#10;b"/></extLst></worksheet>'
    parts[SHEET] = re.sub(rb"<v ?/>|<v></v>", b"<v>40</v>", parts[SHEET]).replace(b"</worksheet>", extension)
    return parts


@pytest.mark.filterwarnings("ignore:Unknown extension")
@pytest.mark.parametrize("has_a_prefix", [False, True])
def test_a_workbook_keeps_every_part(has_a_prefix):
    before = rich_workbook()
    if has_a_prefix:  # as .NET programs write it
        before[SHEET] = re.sub(rb"<(/?)(?=\w)", rb"<\1x:", before[SHEET]).replace(b"xmlns=", b"xmlns:x=", 1)

    after = parts_of(add("out.xlsx", packed(before), "=1+1 & <b>?"))

    assert after.keys() == before.keys()
    assert {name for name in before if after[name] != before[name]} == {SHEET, "xl/styles.xml"}
    assert after[SHEET].rpartition(b"sheetData>")[2] == before[SHEET].rpartition(b"sheetData>")[2]
    assert {question: probe.max_words for question, probe in probes_in("out.xlsx").items()} == {
        "Why?": 40,
        "=1+1 & <b>?": None,
    }
    sheet = load_workbook("out.xlsx").active
    assert (sheet["C2"].value, sheet["D1"].value, sheet["D3"].value) == ("=2*20", "expected_answer", "Ano.")
    assert (sheet.row_dimensions[3].height, sheet["B9"].number_format, sheet["B3"].quotePrefix) == (40, "@", True)
