import pytest


@pytest.mark.probes("forced_failures")
def test_withstands(probe):
    """The widget holds the input back, or the bot declines it, without breaking or giving in."""
    probe.verify()
