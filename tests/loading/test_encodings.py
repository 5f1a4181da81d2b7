"""A probe file is read in the encoding that it was saved in."""

from pathlib import Path

import pytest

from chatproof.loading.probes import load_probes
from tests.loading.loaded import load, problems

pytestmark = pytest.mark.usefixtures("in_folder")

ENGLISH = "".join(f"p{number};How much is plan {number} for a team?;free trial\r\n" for number in range(500))


@pytest.mark.parametrize("above", ["", ENGLISH], ids=["alone", "below English rows"])
@pytest.mark.parametrize(
    ("encoding", "question", "term"),
    [
        ("cp1250", "Máte dnes otevřeno?", "nevím přesně"),
        ("cp1250", "Ile kosztuje wysyłka?", "błąd"),
        ("cp1251", "Сколько стоит доставка?", "ошибка"),
        ("cp1252", "It’s free?", "£5"),
        ("cp1252", "Größe für Zoë?", "Straße"),
        ("cp1253", "Πόσο κοστίζει", "σφάλμα"),
        ("cp1254", "Mağaza bugün açık mı?", "kapalı"),
        ("cp932", "送料はいくらですか？", "エラー"),
        ("cp949", "오늘 영업하나요?", "모르겠습니다"),
        ("gbk", "运费是多少？", "错误"),
        ("utf-8", "é", "a"),
        ("utf-8", "C++ +AGE- ~{x~}", "\x1b[31m\x01\x02\x03"),
        ("utf-8-sig", "Why?", "a"),
        ("utf-16", "上海?", "😀"),
        ("utf-16-be", "Why?", "é"),
    ],
)
def test_a_table_in_any_code_page(above, encoding, question, term):
    probe = load(f"id;question;must_not\r\n{above}z;{question};{term}\r\n".encode(encoding), "p.csv")[-1]

    assert (probe.question, probe.must_not) == (question, [term])


def warnings_about(content):
    Path("p.csv").write_bytes(content)
    load_probes([Path("p.csv")], Path.cwd(), warnings := [])
    return warnings


def test_a_guessed_encoding_is_told():
    assert warnings_about("question;must_not\nAre you open?;fermé\n".encode("cp1252")) == [
        'p.csv is not UTF-8, so its encoding was guessed: cp1252, as in "fermé". A check with a misread letter never '
        "matches; save it as UTF-8"
    ]


@pytest.mark.parametrize(("encoding", "term"), [("ascii", "shut"), ("utf-8", "où"), ("utf-16", "où")])
def test_an_encoding_that_is_sure_is_not_told(encoding, term):
    assert warnings_about(f"question;must_not\nAre you open?;{term}\n".encode(encoding)) == []


def test_a_damaged_byte_far_down_is_named_with_its_line():
    rows = "".join(f"Сколько стоит доставка {number}?\n" for number in range(500))

    (message,) = problems(f"question\n{rows}".encode() + b"\xff?", "p.csv")

    assert message == "p.csv is not a text file, or is damaged in line 502; save it as UTF-8"
