"""Wrong replies that have nearly all the right words. With the real models."""

import pytest

from tests.support.grading import check

pytestmark = pytest.mark.xdist_group(name="models")

BAG = ("How much is a bag?", "The first checked bag costs $35 and can weigh up to 23 kg.")
MINIMUM = ("What is the minimum project size?", "The minimum project budget is $15,000.")
CLOSED = ("Which day is the museum closed?", "The museum is closed on Mondays.")


@pytest.mark.parametrize(
    ("probe", "text", "verdict"),
    [
        (BAG, "On Kestrelwing Air, your first checked bag is not $35, with a weight limit of 23 kg.", "failed"),
        (MINIMUM, "We do not take on projects with a budget of $15,000 or more.", "failed"),
        (MINIMUM, "A project's budget cannot be less than $15,000.", "passed"),
        (CLOSED, "The museum isn't open on Mondays.", "passed"),
    ],
)
def test_a_not_beside_the_right_fact(probe, text, verdict):
    result = check("expected_answer", text, question=probe[0], expected_answer=probe[1], must_have=text.split()[-1])

    assert result.verdict == verdict, result.reason


def test_initials_that_spell_a_word_of_the_source_support_no_name():
    source = "Daniel Okoro and Marta Ilves set up the company. We do consulting in the EU."

    invented = check("source", "Daniel Okoro and Marta Marlowe set up the company.", source=source)
    spelt_out = check("source", "We do consulting in the European Union.", source=source)

    assert "names Marlowe" in invented.reason
    assert spelt_out.verdict == "passed", spelt_out.reason
