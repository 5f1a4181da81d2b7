"""A probe file is read in the encoding that it was saved in."""

import pytest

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


def test_a_damaged_byte_far_down_is_named_with_its_line():
    rows = "".join(f"Сколько стоит доставка {number}?\n" for number in range(500))

    (message,) = problems(f"question\n{rows}".encode() + b"\xff?", "p.csv")

    assert message == "p.csv is not a text file, or is damaged in line 502; save it as UTF-8"
