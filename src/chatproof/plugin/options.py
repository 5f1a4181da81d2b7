"""The pytest options of a suite. No other pytest run has them."""

import argparse
import re

import pytest

from chatproof.channel import channel_named
from chatproof.model.backends import ChannelName
from chatproof.model.labels import Value, normalised
from chatproof.model.result import Shard
from chatproof.probe import MOST_REPEATS


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("chatproof")
    group.addoption("--channel", type=_channel, default="browser", metavar="NAME", help="browser, signalr or http.")
    group.addoption("--project", action="append", default=[], metavar="NAME", help="Run only this project.")
    group.addoption("--probe", action="append", default=[], metavar="ID", help="Play only this probe.")
    group.addoption("--shard", type=_shard, metavar="K/N", help="Run part K of N.")
    group.addoption("--retries", type=int, choices=range(11), metavar="N", help="Try a broken test again N times.")
    group.addoption("--repeat", type=_repeats, metavar="N", help="Take N samples of each test.")
    group.addoption("--label", action="append", default=[], type=_label, metavar="KEY=VALUE", help="Describe the bot.")


def _channel(text: str) -> ChannelName:
    try:
        return channel_named(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _repeats(text: str) -> int:
    if not re.fullmatch("[0-9]{1,4}", text) or not 1 <= int(text) <= MOST_REPEATS:
        raise argparse.ArgumentTypeError(f"must be a number from 1 to {MOST_REPEATS}")
    return int(text)


def _label(text: str) -> dict[str, Value]:
    name, has_value, value = text.partition("=")
    if not has_value:
        raise argparse.ArgumentTypeError("must be KEY=VALUE, such as prompt_version=7")
    try:
        return normalised({name: value})
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _shard(text: str) -> Shard:
    parts = re.fullmatch(r"\s*([0-9]{1,6})\s*/\s*([0-9]{1,6})\s*", text)
    if not parts or not 1 <= int(parts[1]) <= int(parts[2]):
        raise argparse.ArgumentTypeError("must be K/N with K from 1 to N, such as 2/4")
    return Shard(number=int(parts[1]), total=int(parts[2]))
