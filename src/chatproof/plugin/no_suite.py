"""The test that `chatproof run` uses where there is no folder of tests."""

from chatproof.plugin.probe_tests import ProbeTest


def test_probe(probe: ProbeTest) -> None:
    probe.verify()
