"""With the real model. One test, as each process that runs one must load it."""

from chatproof.validators.meaning import Embedder, check_meaning

EXPECTED = "A first version takes 12 weeks to deliver."


def test_expected_answer(tmp_path):
    embedder = Embedder()

    def check(text, threshold=None):
        return check_meaning(text, EXPECTED, threshold, embedder)

    paraphrase = check("We deliver the first version in 12 weeks.")
    assert paraphrase.verdict == "passed", paraphrase.reason
    assert 0.7 < paraphrase.score < 0.99
    assert check("We deliver the first version in 12 weeks.", 0.99).verdict == "failed"
    assert check(EXPECTED, 1).verdict == "passed"
    assert check("Our offices are in Leeds and Porto.").verdict == "failed"
    assert check("").verdict == "failed"

    other_number = check("A first version takes 20 weeks to deliver.")
    assert (other_number.verdict, other_number.score > 0.7) == ("failed", True)
    assert "has 20 but not 12" in other_number.reason
    assert "only its start was compared" in check(f"{EXPECTED} " * 60).reason

    unavailable = check_meaning(EXPECTED, EXPECTED, None, Embedder(str(tmp_path / "no-model")))
    assert unavailable.verdict == "broken"
    assert "could not be loaded" in unavailable.reason
