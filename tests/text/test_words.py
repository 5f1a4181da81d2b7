import pytest

from chatproof.text.words import absent, content_words, names


def missing(text, source):
    return [word.text for word in absent(content_words(text), source)]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("free Wi-Fi", "free WiFi"),
        ("free wi fi", "free WiFi"),
        ("an e-mail", "an email"),
        ("a TV", "two TVs"),
        ("Take Out", "takeout"),
        ("in the EU", "in the European Union"),
        ("in the U.S.", "in the United States"),
        ("in the US", "in the U.S."),
        ("in the USA", "in the US"),
        ("in Fresno, CA", "in Fresno, California"),
        ("by the BLS", "by the Bureau of Labor Statistics"),
    ],
)
def test_two_spellings_have_each_others_words(one, other):
    assert (missing(one, other), missing(other, one)) == ([], [])


@pytest.mark.parametrize(
    ("text", "source", "lacking"),
    [
        ("a therapist", "the rapist", ["therapist"]),
        ("nowhere", "now here", ["nowhere"]),
        ("in the United States", "Contact us", ["United", "States"]),
        ("in the United States", "in the United Kingdom", ["States"]),
        ("in the UK", "in the Ukrainian Kitchen", ["UK"]),
        ("by John Adam Smith", "by Jane Alice Stone", ["John", "Adam", "Smith"]),
        ("by Angela Merkel", "on AM radio", ["Angela", "Merkel"]),
        ("a doorbell", "a door. Bell", ["doorbell"]),
    ],
)
def test_a_lookalike_lacks_the_words(text, source, lacking):
    assert missing(text, source) == lacking


@pytest.mark.parametrize(
    "mark", ["[doc1]", "【4:0†source】", "citeturn0file3", "\ue200cite\ue202turn0file3\ue201", "[Source 2]"]
)
def test_a_citation_mark_has_no_words(mark):
    assert [word.text for word in content_words(f"Shipping is free. {mark}")] == ["Shipping", "free"]


def test_the_capital_that_opens_a_line_makes_no_name():
    assert [word.text for word in names("We have these\n\nOutdoor seats in Oslo")] == ["Oslo"]
