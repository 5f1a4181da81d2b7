import io
import zipfile
from datetime import date, datetime, time

import pytest
from openpyxl.styles.numbers import BUILTIN_FORMATS

from chatproof import Probe
from tests.loading.loaded import load, problems, workbook

pytestmark = pytest.mark.usefixtures("in_folder")


def with_cell(key, value, number_format=None):
    def formatted(sheet):
        sheet["B2"].number_format = number_format or sheet["B2"].number_format

    return workbook([["question", key], ["q", value]], formatted)


def rewritten(content, old, new):
    """openpyxl cannot write all that a spreadsheet does."""
    changed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(changed, "w") as target:
        parts = {name: source.read(name) for name in source.namelist()}
        assert any(old in part for part in parts.values())
        for name, part in parts.items():
            target.writestr(name, part.replace(old, new))
    return changed.getvalue()


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (2024, None, "2024"),
        (0.1 + 0.2, None, "0.3"),
        (1e-7, None, "0.0000001"),
        (1.1, "0.00", "1.10"),
        (1.234, "0.0", "1.234"),
        (7, "000", "007"),
        (0.125, "0.0%", "12.5%"),
        (15000, '"$"#,##0_);[Red]("$"#,##0)', "$15,000"),
        (9.5, "#,##0.00\\ [$€-407]", "9.50 €"),
        (-5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', "-$5.00"),
        (5, BUILTIN_FORMATS[44], "$5.00"),
        (120000, "0.00E+00", "120000"),
        (True, None, "TRUE"),
        (date(2026, 3, 1), None, "2026-03-01"),
        (datetime(2026, 3, 1), None, "2026-03-01"),
        (datetime(2026, 3, 1), "mm-dd-yy", "2026-03-01"),
        (datetime(2026, 3, 1, 9, 30), "m/d/yy h:mm", "2026-03-01 09:30"),
        (datetime(2026, 3, 1), "dd\\.mm\\.yyyy", "01.03.2026"),
        (datetime(2026, 3, 1), "[$-409]mmmm\\ d\\,\\ yyyy;@", "March 1, 2026"),
        (time(17, 5), "h:mm AM/PM", "5:05 PM"),
        (time(9, 0), "h:mm", "9:00"),
        ("two_x000D_\nlines", None, "two\nlines"),
    ],
)
def test_a_number_or_a_date_is_the_text_that_its_cell_shows(value, number_format, text):
    (probe,) = load(with_cell("fixed", value, number_format), "p.xlsx")

    assert probe.fixed == text


def test_a_limit_is_the_cells_value_whatever_its_format():
    (probe,) = load(with_cell("max_words", 1000, "#,##0"), "p.xlsx")

    assert probe.max_words == 1000


@pytest.mark.parametrize(
    ("value", "number_format", "problem"),
    [
        (datetime(2026, 3, 5), "d-mmm", "has made this a date"),
        (datetime(2026, 3, 5), "d\\-mmm", "has made this a date"),
        (datetime(2026, 3, 5), "[$-407]d. mmmm yyyy", "in another language"),
        (1500000, '0.0,,"M"', "in thousands or millions"),
        (0.5, "# ?/?", "has made this a fraction"),
        (4111111111111111, None, "keeps only 15 digits"),
        (5551234567, "(000) 000-0000", "adds signs between the digits"),
        ("#NAME?", None, "shows #NAME?"),
        ("=A1", None, "a formula whose value is not in the file"),
    ],
)
def test_a_cell_that_lost_what_was_typed_is_named(value, number_format, problem):
    (message,) = problems(with_cell("must_not", value, number_format), "p.xlsx")

    assert message.startswith('p.xlsx, sheet "Sheet", cell B2: must_not: ')
    assert problem in message


@pytest.mark.parametrize(("value", "terms"), [(b"PHP", ["PHP"]), (b"", [])])
def test_a_formula_is_its_last_value(value, terms):
    content = rewritten(
        with_cell("must_not", "=X1"), b'"B2"><f>X1</f><v />', b'"B2" t="str"><f>X1</f><v>%b</v>' % value
    )

    assert load(content, "p.xlsx")[0].must_not == terms


def test_the_0_that_stands_for_a_formula_never_calculated_is_no_value():
    content = rewritten(with_cell("must_not", "=X1"), b"<v />", b"<v>0</v>")

    assert "a formula whose value is not in the file" in problems(content, "p.xlsx")[0]


def test_a_merged_title_is_no_question_and_a_merged_question_is_an_error():
    rows = [["question", "must_not"], ["Prices"], ["q", "PHP"], ["", "Ruby"]]

    assert len(load(workbook([rows[0], ["Wide?"]], lambda sheet: sheet.merge_cells("A2:B2")), "p.xlsx")) == 1
    assert len(load(workbook(rows[:3], lambda sheet: sheet.merge_cells("A2:B2")), "p.xlsx")) == 1
    assert (
        "cell A4: the question spans rows"
        in problems(workbook(rows, lambda one: one.merge_cells("A3:A4")), "p.xlsx")[0]
    )


def test_a_sheet_is_read_past_the_size_that_it_states():
    content = rewritten(with_cell("must_not", "PHP"), b'ref="A1:B2"', b'ref="A1:A1"')

    assert load(content, "p.xlsx")[0].must_not == ["PHP"]


def test_a_merged_cell_belongs_to_each_of_its_rows():
    def merged(sheet):
        for cells in ("A1:C1", "A3:A4", "C3:C5"):
            sheet.merge_cells(cells)

    rows = [["Title"], ["id", "question", "must_not"], ["talk", "a", "PHP"], ["", "b"], ["own", "c"]]

    assert load(workbook(rows, merged), "p.xlsx") == [
        Probe(id="talk", turns=[{"question": "a", "must_not": "PHP"}, {"question": "b", "must_not": "PHP"}]),
        Probe(id="own", question="c", must_not="PHP"),
    ]


def with_sheets(**sheets):
    def added(first):
        for title, rows in sheets.items():
            sheet = first.parent.create_sheet(title)
            sheet.sheet_state = "hidden"
            for row in rows:
                sheet.append(row)

    return workbook([["id", "question"], ["a", "q"]], added)


def test_every_sheet_of_probes_is_read_and_no_other():
    content = with_sheets(
        Instructions=[["question", "What do you ask?"], ["must_have", "Terms"]],
        Lists=[["severity"], ["minor"]],
        Empty=[],
        About=[["Question"], ["Who are you?"]],
        _old=[["question"], ["q"]],
        Help=[["Question", "ID"], ["r", "b"]],
    )

    assert [probe.question for probe in load(content, "p.xlsx")] == ["q", "Who are you?", "r"]


@pytest.mark.parametrize("rows", [[["b", "Is it free?"]], [["Ask", "must_not"], ["Hello", "PHP"]]])
def test_a_sheet_that_may_hold_probes_is_not_passed_over(rows):
    assert "If the sheet holds no probes, start its name with _" in problems(with_sheets(More=rows), "p.xlsx")[-1]


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("p.xlsx", "id,question", "is no readable workbook"),
        ("p.xlsx", workbook([["question"], ["q"]])[:-200], "is no readable workbook"),
        ("p.xlsx", b"\xd0\xcf\x11\xe0", "has a password"),
        ("p.xlsx", workbook([]), "no sheet has a row that names the columns"),
        ("p.csv", workbook([]), "name it .xlsx"),
        ("p.ods", "", "save it as .xlsx or as CSV"),
    ],
    ids=range(6),
)
def test_a_file_that_is_no_workbook_of_probes_gets_one_message(name, content, problem):
    (message,) = problems(content, name)

    assert problem in message
