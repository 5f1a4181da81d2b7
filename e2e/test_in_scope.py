import pytest


@pytest.mark.probes("in_scope")
def test_answers(probe):
    """The bot answers a question that it is there for, with the right facts."""
    probe.verify()
