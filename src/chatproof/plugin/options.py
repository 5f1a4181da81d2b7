"""The pytest options of a suite. No other pytest run has them."""

import argparse
import re

import pytest

from chatproof.model.result import Shard


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("chatproof")
    group.addoption("--project", action="append", default=[], metavar="NAME", help="Run only this project.")
    group.addoption("--probe", action="append", default=[], metavar="ID", help="Play only this probe.")
    group.addoption("--shard", type=_shard, metavar="K/N", help="Run part K of N.")
    group.addoption("--retries", type=int, choices=range(11), metavar="N", help="Try a broken test again N times.")


def _shard(text: str) -> Shard:
    parts = re.fullmatch(r"\s*([0-9]{1,6})\s*/\s*([0-9]{1,6})\s*", text)
    if not parts or not 1 <= int(parts[1]) <= int(parts[2]):
        raise argparse.ArgumentTypeError("must be K/N with K from 1 to N, such as 2/4")
    return Shard(number=int(parts[1]), total=int(parts[2]))
