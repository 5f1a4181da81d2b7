"""What must hold of terms and fixed text for any text. The examples are seeded, so every run tries the same."""

import string
import unicodedata

from hypothesis import HealthCheck, assume, example, given, settings
from hypothesis import strategies as st

from chatproof.text.facts import firm_facts
from chatproof.text.folding import Folded
from chatproof.text.sentences import split_sentences
from chatproof.validators.literal import check_literal
from chatproof.validators.terms import check_must_have, check_must_not

seeded = settings(
    max_examples=100, derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)

ALPHABETS = [
    string.ascii_letters,
    "aeinsßéñøÅçœłİıǆẞﬁệǰ",
    "абвгдеёйЖЩї",
    "αβσςΣΐάΩᾳ",
    "աբևԱ",
    "שלום",
    "سلامه",
    ["क", "खि", "\u0958"],
]
WORDS = st.one_of(st.lists(st.sampled_from(alphabet), min_size=1, max_size=7).map("".join) for alphabet in ALPHABETS)
NUMBERS = st.builds(format, st.integers(1, 10**7), st.sampled_from(["", ","]))
REAL_TERMS = ["C#", ".NET", "Node.js", "$1,200", "18%", "e-mail", "don't", "sales@example.com", "B2B", "two", "R&D"]
PHRASES = st.lists(WORDS | NUMBERS | st.sampled_from(REAL_TERMS), min_size=1, max_size=3)
SPACES = st.text(" \t\n\r\xa0\u2003\u2009\u202f\u2028\u3000\x85", min_size=1, max_size=2)
# What a reader cannot see: a soft hyphen, joiners, marks of direction, a variation selector.
UNSEEN = st.sampled_from("\xad\u200b\u200d\u2060\ufeff\u200e\u200f\u061c\u202a\u202c\u2066\u2069\u034f\ufe0f")
FORMS = st.sampled_from(["NFC", "NFD"])
CASES = st.sampled_from([str, str.upper, str.lower, str.title, str.swapcase, str.casefold])
OPENINGS = st.sampled_from(["", "Well, ", "(", "“", "'", "Note:\n- ", "👍🏽", "Cafe\u0301 — ", "東京", "*", "Wait…"])
ENDINGS = st.sampled_from(["", ".", "!", ", then.", ")", "”", "'", "\nThanks", "👍🏽", "です", "*", "—yes"])
# Plain st.text() seldom makes what the rules for numbers, addresses and marks look for.
FRAGMENTS = [
    *"0159.,-'’ \n$%½²@/#+[]ſİK٣１\u0301\u200b\ud800",
    "one",
    "hundred",
    " point ",
    "k",
    "st",
    "n't",
    "www.",
    "a",
]
ANY_TEXT = st.lists(st.characters() | st.sampled_from(FRAGMENTS) | st.sampled_from(FRAGMENTS), max_size=12).map("".join)


@st.composite
def written(draw, words, cases=CASES):
    """The words as a reply may have them."""
    text = words[0] + "".join(draw(SPACES) + word for word in words[1:])
    return unicodedata.normalize(draw(FORMS), draw(cases)(text))


def has(text, term):
    return check_must_have(Folded.of(text), [term]).verdict == "passed"


def fixed(text, wanted):
    return check_literal(Folded.of(text), wanted, "fixed")


def spans(check):
    return [(mark.start, mark.end) for mark in check.highlights]


@seeded
@given(PHRASES, OPENINGS, ENDINGS, st.data())
def test_a_term_is_found_and_highlighted_in_any_case_form_and_spacing(words, opening, ending, data):
    term, said = data.draw(written(words)), data.draw(written(words))

    check = check_must_have(Folded.of(opening + said + ending), [term])

    assert check.verdict == "passed"
    assert any(start <= len(opening) and len(opening + said) <= end for start, end in spans(check))


@seeded
@given(PHRASES, UNSEEN, st.data())
def test_an_unseen_character_hides_no_term(words, unseen, data):
    term = unicodedata.normalize("NFC", " ".join(words))
    place = data.draw(st.integers(0, len(term)))
    text = term[:place] + unseen + term[place:]

    assert has(text, term)
    assert fixed(text, term).verdict == "passed"


@seeded
@given(WORDS, st.sampled_from(["qz", "Жщ", "ξψ"]), st.just("") | UNSEEN, st.booleans(), st.data())
def test_a_term_is_not_found_in_a_longer_word(word, more, joint, is_in_front, data):
    longer = more + joint + word if is_in_front else word + joint + more

    assert not has(f"({data.draw(written([longer]))})", word)


@seeded
@given(NUMBERS, st.sampled_from(["7{}", "{}7", "{}0", "{}.5", "0.{}", "{}.05", "{}k", "{} million"]), st.data())
def test_a_number_is_not_found_in_another(number, shape, data):
    unit = data.draw(st.sampled_from(["{}", "${}", "{} days"]))

    assert not has(f"It is {unit.format(shape.format(number))}.", unit.format(number))


@seeded
@given(ANY_TEXT, ANY_TEXT, ANY_TEXT, st.booleans())
def test_must_have_and_must_not_agree_on_any_text(before, term, after, fuzzy):
    for text in (before + after, before + term + after):
        wanted = check_must_have(Folded.of(text), [term], fuzzy=fuzzy)
        (forbidden,) = check_must_not(Folded.of(text), [term], fuzzy=fuzzy)

        assert {wanted.verdict, forbidden.verdict} == {"passed", "failed"}
        assert spans(wanted) == spans(forbidden)
        assert bool(spans(wanted)) == (wanted.verdict == "passed")
        assert all(0 <= start < end <= len(text) for start, end in spans(wanted) + spans(fixed(text, term)))


@seeded
@given(ANY_TEXT)
@example("On 5 May 202\U000116e0 at 9:3\U000116e0: \U000116e1. Go. \U000116e2. Stop.")
def test_the_sentences_and_facts_of_any_text_lie_in_it(text):
    assert all(text[slice(*one.span)] == one.text for one in split_sentences(text))
    assert all(0 <= one.span[0] < one.span[1] <= len(text) for one in firm_facts(text))


@seeded
@given(ANY_TEXT)
def test_any_text_is_found_in_itself(text):
    assume(any(map(str.isalnum, text)))

    assert has(text, text)
    assert fixed(text, text).verdict == "passed"


@seeded
@given(PHRASES, OPENINGS, ENDINGS, st.data())
def test_fixed_text_is_found_in_any_form_and_spacing(words, opening, ending, data):
    wanted, said = (data.draw(written(words, cases=st.just(str))) for _ in range(2))

    assert (len(opening), len(opening + said)) in spans(fixed(opening + said + ending, wanted))


@seeded
@given(PHRASES, st.sampled_from(["", *"aAé7ßЖ.,!-"]), st.integers(0, 1), st.data())
def test_a_change_of_one_character_fails_fixed_text(words, new, replaced, data):
    middle = unicodedata.normalize("NFC", " ".join(words))
    place = data.draw(st.integers(0, len(middle) - replaced))
    changed = middle[:place] + new + middle[place + replaced :]
    assume(changed != middle)

    check = fixed(f"Sorry, we cannot {changed} for you.", f"Sorry, we cannot {middle} for you.")

    assert check.verdict == "failed"
