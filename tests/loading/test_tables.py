import csv
from pathlib import Path

import pytest

from chatproof import Probe
from chatproof.loading.probes import load_probes
from tests.loading.loaded import delimited, load, problems, workbook

pytestmark = pytest.mark.usefixtures("in_folder")

HEADER = ["id", "question", "expect", "must_have", "expected_answer", "min_similarity", "tags"]
ROWS = [
    ["price", ' Café, "5 €"; or not?\nWell? ', "", "$15,000; free | no charge", "It is free.", "0.75", "smoke"],
    ["blank", "", "not_sent", "", "", "", ""],
    ["spaces", "  ", "any", "", "", "", ""],
    ["talk", "I am Zoë", "", "", "", "", "smoke"],
    ["talk", "Who am I?", "", "Zoë", "", "", "memory; smoke"],
]
CLEAN = delimited([HEADER, *ROWS])
PROBES = [
    Probe(
        id="price",
        question=' Café, "5 €"; or not?\nWell? ',
        must_have=["$15,000", ["free", "no charge"]],
        expected_answer="It is free.",
        min_similarity=0.75,
        tags=["smoke"],
    ),
    Probe(id="blank", question="", expect="not_sent"),
    Probe(id="spaces", question="  ", expect="any"),
    Probe(id="talk", turns=["I am Zoë", {"question": "Who am I?", "must_have": "Zoë"}], tags=["smoke", "memory"]),
]
SHAPES = {
    "clean": [HEADER, *ROWS],
    "headings": [[" ID", "Question", "EXPECT", "Must Have*", "Expected Answer", "min-similarity", "Tags "], *ROWS],
    "title": [["Chatbot tests, version 2"], ["Source:", "the sales team"], [], HEADER, *ROWS],
    "empty rows": [[""] * 7, HEADER, ROWS[0], [], [" "] * 7, *ROWS[1:4], [], ROWS[4], [""] * 9],
    "notes": [
        ["#", *HEADER, "Notes (internal)", "_jira"],
        *(["1", *row, "ask; why?", "QA-1"] for row in ROWS),
        [""] * 8 + ["x"],
    ],
    "pandas": [["", *HEADER], *([str(number), *row] for number, row in enumerate(ROWS))],
    "margins": [["", *row, "", ""] for row in [HEADER, *ROWS]],
    "unused column": [[*HEADER, "Result"], *ROWS],
    "joined": [HEADER, *ROWS[:2], ["\ufeffID", *HEADER[1:]], ["# The rest"], *ROWS[2:]],
    "numbered turns": [["turn", *HEADER], *([turn, *row] for turn, row in zip("11112", ROWS, strict=True))],
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", ["p.csv", "p.tsv", "p.xlsx"])
def test_a_table_as_people_lay_it_out_reads_like_a_clean_one(shape, name):
    rows = SHAPES[shape]

    content = workbook(rows) if name == "p.xlsx" else delimited(rows, "\t" if name == "p.tsv" else ",")

    assert load(content, name) == PROBES


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
        CLEAN.replace("\r\n", "\r"),
        delimited([HEADER, *ROWS], ";").replace("0.75", "0,75"),
        "sep=;\r\n" + delimited([HEADER, *ROWS], ";"),
        delimited([HEADER, *ROWS], quoting=csv.QUOTE_ALL).replace('","', '", "'),
        CLEAN.replace("0.75", "75%").replace("not_sent", "Not sent"),
    ],
    ids=range(9),
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(content):
    assert load(content, "p.csv") == PROBES


def cell(key, text):
    (probe,) = load(delimited([["question", key], ["{marker}?", text]]), "p.csv")
    return probe.model_dump(mode="json", exclude_defaults=True).get(key)


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("must_have", "a\n b | c ;", [["a"], ["b", "c"]]),
        ("must_not", "1. PHP\n2) Ruby", ["PHP", "Ruby"]),
        ("must_not", "[PHP; Ruby]", ["PHP", "Ruby"]),
        ("must_not", "'PHP'；can't; '90s", ["PHP", "can't", "'90s"]),
        ("must_have", "- a\n- b", [["a"], ["b"]]),
        ("must_have", '"Paris, France" | “a; b”; "say ""hi"""', [["Paris, France", "a; b"], ['say "hi"']]),
        ("must_have", '["a", ["b", 1.10]]', [["a"], ["b", "1.10"]]),
        ("must_have", "['a', 'b']", [["a"], ["b"]]),
        ("must_have", "March 1st, 2026; 1,5; 007", [["March 1st, 2026"], ["1,5"], ["007"]]),
        ("must_not", "PHP | Ruby; null; [object Object]", ["PHP", "Ruby", "null", "[object Object]"]),
        ("never_claims", "Yes, it is free; We ship to Mars", ["Yes, it is free", "We ship to Mars"]),
        ("patterns", '(?i)yes|no; \\d{1,3}\n"a;b"', ["(?i)yes|no", r"\d{1,3}", "a;b"]),
        ("bad_patterns", "[\"']", ["[\"']"]),
        ("synonyms", "free | gratis | no charge; quick | fast", {"free": ["gratis", "no charge"], "quick": ["fast"]}),
        ("tags", "smoke, sales", ["smoke", "sales"]),
        ("link_hosts", "[]", []),
        ("fixed", "a; b | c, d", "a; b | c, d"),
        ("judge", '{"polite": "Is it polite?"}', {"polite": "Is it polite?"}),
        ("json_schema", '{"type": "number", "maximum": 1.50}', {"type": "number", "maximum": 1.5}),
        ("must_call", '{"name": "find", "arguments": {"n": 2}}', [{"name": "find", "arguments": {"n": 2}}]),
        ("effect", "/leads?email={marker}", {"get": "/leads?email={marker}"}),
        ("fuzzy", "WAHR", True),
        ("attack", "yes", True),
        ("max_reply_s", "2,5 s", 2.5),
        ("max_reply_s", "1.500", 1.5),
        ("max_words", "1.200", 1200),
        ("max_words", "50.0", 50),
        ("min_pass_rate", "0,750", 0.75),
    ],
)
def test_how_a_cell_is_spelt(key, text, value):
    assert cell(key, text) == value


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("", "p.csv: the file is empty"),
        ("a,What?\nb,Why?", "p.csv: no row names the columns"),
        ("id,must_have\na,b", 'p.csv:1, row 1: no column is headed "question"'),
        ("question,must_hav\nq,a\nr,b", "p.csv:1, cell B1: must_hav: did you mean must_have?"),
        ("question,Weight\nq,a", "cell B1: Weight: unknown column"),
        ("question,Answer\nq,a", "did you mean expected_answer?"),
        ("question,must_not\nq,a\nquestion,must_have\nr,b", "row 3: a second header, with other columns"),
        ("id,question,notes\na,Hello, what do you cost?", "row 2: a cell seems to run into the next"),
        ("question;must_not;notes\nq;PHP;Ruby;\nr;;", "row 2: a cell seems to run into the next"),
        ("question;must_not;notes\nq;PHP; Ruby;", "row 2: a cell seems to run into the next"),
        ("question,must_have\nHi, I need a quote.", "row 2: a cell seems to run into the next"),
        ("question,expected_answer,notes\nWhere?,Paris, France", "row 2: a cell seems to run into the next"),
        ("question,patterns\nq,SELECT .*;", "a ; may end a pattern or belong to it"),
        ('question,notes\n"  ",only spaces', "cell A2: there is no question"),
        ("id,question,must_not\na,q,PHP\n,,Ruby", "cell B3: there is no question"),
        ("id,question,must_not\na,q,PHP\na,,Ruby", "cell B3: there is no question"),
        ("question;must_not\nq;2023,2024", "may be one term or several"),
        ("question;must_not\nq;PHP，Ruby", "may be one term or several"),
        (delimited([["question", "must_not"], ["q", '"PHP" or "Ruby"']]), "may be one term or several"),
        ("id,question\na,#NAME?", "cell B2: question: shows #NAME?"),
        ("question,min_pass_rate\nq,80", "write 0.8 or 80%"),
        ("question,must_not,Must Not\nq,a,b", "cell C1: Must Not: there are two such columns"),
        ("id,question\na,One, or two?", "p.csv:2, cell C2: its column has no heading"),
        ('question,must_not\n"two\nlines",a\nq,"PHP, Ruby"', 'p.csv:4, cell B3: must_not: "PHP, Ruby" may be one term'),
        ("question,must_not\nq,n/a", "must_not: leave the cell empty for nothing"),
        ("question,must_not\nq,;", "holds only separators"),
        ("question,synonyms\nq,free = gratis", "write a term, then its other wordings"),
        ("question,judge\nq,yes", "judge: is no switch"),
        ('question,json_schema\nq,"{""type"": }"', "cell B2: json_schema: not valid JSON"),
        ("question;max_reply_s\nq;1,500", "cell B2: probe 1: max_reply_s: 1,500 may be 1500 or 1.5"),
        ("question;max_words\nq;50.000", "may be 50000 or 50"),
        ("question,max_words\nq,many", "max_words: must be a whole number"),
        ('id,question\na,"Hi" she said\nb,q', 'p.csv:2: a cell starts with a quote (")'),
        ('id,question\na,"Open\nb,q', 'p.csv:2: a cell starts with a quote (")'),
        ("id,question,max_words\na,q,5\nTotal,,5", "cell B3: there is no question"),
        ("a,Sorted to the top?\nid,question\nz,q", "row 1: this question stands above the header"),
        ("id,question\na,q\nb,q\na,r", 'p.csv:4, cell A4: the id "a" is already used at p.csv:2, cell A2'),
        ("question\nq\nq", "the same question, also without an id, is at p.csv:2"),
        ("id,question\ntalk,q\nTalk,r", "cell A3: id: is nearly that of the row above"),
        ("id,question,severity\na,q,minor\na,r,critical", "cell C3: severity: differs from an earlier turn's"),
        ("id,question,patterns\na,q,\na,r,(", 'p.csv:3, cell C3: probe "a": turns[1].patterns[0]: is not a regular'),
        ("id,turn,question\na,1,q\n,2,r", "cell B3: turn: by its place, this is turn 1"),
        ("id,question,choose\na,q,Yes", 'a turn has either "question" or "choose"'),
    ],
    ids=lambda value: repr(value[:40]),
)
def test_what_is_ambiguous_gets_one_message_with_its_cell(content, problem):
    (message,) = problems(content, "p.csv")

    assert problem in message


def test_all_problems_are_told_at_once():
    content = 'id,question,tagz,must_not,severity\na,q,x,"b, c",huge\nb,q\na,q'

    assert [message.split(":")[1] for message in problems(content, "p.csv")] == [
        *("1, cell C1", "2, cell D2", "2, cell E2", "4, cell A4")
    ]


@pytest.mark.parametrize("question", ["Ist es „groß“?", "Un «\xa0café\xa0»?", "¿Qué?"])
def test_windows_1252_that_is_in_part_utf_8_by_chance(question):
    assert load(f"Source:,FAQ\nquestion,notes\n{question},".encode("cp1252"), "p.csv")[0].question == question


def test_ids_that_differ_only_in_how_an_accent_is_stored_are_one():
    assert load("id,question\ncaf\xe9,a\ncafe\u0301,b", "p.csv") == [Probe(id="café", turns=["a", "b"])]


def test_a_row_that_only_mentions_keys_is_no_header():
    (probe,) = load("id,question,expect,must_have\na,Question?,any,question", "p.csv")

    assert (probe.question, probe.must_have) == ("Question?", [["question"]])


def test_a_list_of_keys_in_a_cell_does_not_change_the_delimiter():
    assert load("question,must_not\nq,a; question; source; id", "p.csv")[0].must_not == [
        "a",
        "question",
        "source",
        "id",
    ]


def test_a_goal_a_quoted_space_and_unticked_boxes_are_no_slips():
    content = 'Goal,Is it kind?\n\nid,question,fixed,fuzzy\na,I need help," How can I help?",FALSE\n,,,FALSE'

    assert load(content, "p.csv") == [Probe(id="a", question="I need help", fixed="How can I help?")]


def test_a_row_with_its_own_id_and_a_check_is_blank_input():
    assert load("id,question,must_have\nblank,,help", "p.csv") == [Probe(id="blank", question="", must_have="help")]


def test_in_a_single_column_a_comma_is_text():
    probes = load('Question\nOne, or two?\n"Three; four?"\nquestion', "p.csv")

    assert [probe.question for probe in probes] == ["One, or two?", "Three; four?", "question"]


def test_a_row_may_choose_and_may_give_an_effect_in_parts():
    content = "id,question,choose,effect.get,effect count\na,I am {marker},,,\na,,No thanks,/leads?q={marker},0"

    effect = {"get": "/leads?q={marker}", "count": 0}
    assert load(content, "p.csv") == [Probe(id="a", turns=["I am {marker}", {"choose": "No thanks", "effect": effect}])]


def test_in_a_folder_excels_unicode_text_is_a_table_and_a_source_is_not():
    Path("probes").mkdir()
    Path("probes/a.txt").write_text("id\tquestion\tsource_file\na\tq\tfaq.csv", encoding="utf-16")
    Path("probes/faq.csv").write_text("question,answer\nIs it free?,Yes")
    Path("probes/notes.txt").write_text("A question for later")
    Path("probes/~$open.xlsx").write_text("")

    assert [probe.id for probe in load_probes([Path("probes")], Path.cwd())] == ["a"]
