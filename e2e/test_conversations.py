import pytest


@pytest.mark.probes("conversations")
def test_keeps_track(probe):
    """The bot follows a conversation of several turns."""
    probe.verify()
