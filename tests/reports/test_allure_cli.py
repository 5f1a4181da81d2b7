"""When Allure fails, a Node.js that is too old for it is named."""

import os
import sys

import pytest

from chatproof.errors import BrokenError
from chatproof.model.run import Run
from tests.reports.samples import plant, report_of, saved


@pytest.mark.skipif(os.name != "posix", reason="a shell script stands in for Node.js")
@pytest.mark.parametrize(
    ("version", "is_named"), [("v20.18.3", True), ("v20.19.0", False), ("v22.9.0", True), ("v24.1.0", False)]
)
def test_the_version_is_named_only_if_it_is_too_old(tmp_path, monkeypatch, version, is_named):
    plant(tmp_path / "bin/node", f"#!/bin/sh\necho {version}\n").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))

    with pytest.raises(BrokenError, match="ended with status 1") as raised:
        report_of(saved(tmp_path / "out", Run()), [sys.executable, "-c", "exit(1)"])

    assert (f"needs Node.js 20.19, or 22.12 or later, and this is {version}" in str(raised.value)) == is_named
