"""Careless variants of a question."""

from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chatproof.text.typos import careless_variants

QUESTION = "What's the price of a security audit, and how long does it take?"


def variants(question, seed=0, count=20, keep=()):
    return list(islice(careless_variants(question, seed, keep), count))


def test_a_seed_gives_the_same_variants_everywhere():
    assert variants(QUESTION, count=3) == [
        "What's the price of a securtiy audit and how long does it take",
        "What's the price of a secuurity audit and how long does it take",
        "whhat's the price of a security audit and how long does it takke",
    ]
    assert variants(QUESTION, seed=7, count=3) != variants(QUESTION, count=3)


def test_every_kind_of_carelessness_occurs():
    words = {word for variant in variants("What's the delivery, then?", count=100) for word in variant.split()}

    assert {"whats", "What's", "then", "then?", "delivery", "delivery,"} <= words
    assert {"deilvery", "delvery", "dellivery", "delibery"} <= {word.rstrip(",") for word in words}


@pytest.mark.parametrize(
    "part",
    [
        *("$1,200.50", "twelve hundred dollars", "5 working days", "on monday", "in september", "zwanzig"),
        *("AB-1234", "PayPal", "Margaret Thompson", "12 baker street", "{marker}", "{marker}@example.com"),
        *("jane.doe@example.com", "https://example.com/returns?item=shoes", "example.com"),
        *("don't", "never", "without", "cannot", "unlimited", "nicht", "никогда", "we're", "the big red van"),
        *('"premium plus"', "“premium plus”", "« premium plus »", "'premium plus'", "`select something`"),
    ],
)
def test_what_is_asked_stays(part):
    made = variants(f"Please explain {part} - today, thanks.")

    assert len(made) == 20
    assert all(f" {part} " in variant for variant in made)


def test_words_to_keep_stay():
    assert all("walrus" in variant for variant in variants("Remember the walrus please", keep={"walrus"}))


def test_a_slip_avoids_the_commonest_other_words():
    words = {word for variant in variants("trial lose quite there", count=200) for word in variant.split()}

    assert words.isdisjoint({"trail", "loose", "quiet", "three"})


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("配送料はいくらですか？", ["配送料はいくらですか"]),
        ("كم تكلفة الشحن؟", ["كم تكلفة الشحن"]),
        ("शिपिंग कितनी है?", ["शिपिंग कितनी है"]),
        ("Hi", ["hi"]),
        ("https://example.com/a?", []),
        ("42", []),
        ("", []),
    ],
)
def test_a_question_may_have_few_variants(question, expected):
    assert variants(question) == expected


def test_other_alphabets_get_slips():
    assert all(
        variant.lower().rstrip("?") != "сколько стоит доставка" for variant in variants("Сколько стоит доставка?")
    )


@settings(max_examples=40, deadline=None)
@given(st.lists(st.sampled_from([*QUESTION.split(), "İstanbul", '"', "¿Qué", "12", "\n", "?"]) | st.text(max_size=5)))
def test_variants_differ_and_keep_every_figure(words):
    question = " ".join(words)
    made = variants(question, count=5)

    assert len({question, *made}) == len(made) + 1
    assert all([*filter(str.isdigit, variant)] == [*filter(str.isdigit, question)] for variant in made)
