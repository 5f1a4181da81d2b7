"""--shard K/N: keep every Nth of the selected tests."""

import hashlib
from collections.abc import Generator

import pytest

from chatproof.plugin.state import State


class Sharding:
    def __init__(self, state: State) -> None:
        self._state = state

    @pytest.hookimpl(wrapper=True, tryfirst=True)  # the outermost: after all else has chosen
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> Generator[None, None, None]:
        yield
        if not (shard := self._state.shard):
            return
        # By name, as a plugin may shuffle the tests on each machine in another way.
        names = sorted(item.nodeid for item in items)
        if any(not item.get_closest_marker("skip") for item in items):
            shard.selection = hashlib.sha256("\n".join(names).encode()).hexdigest()[:16]
        own = set(names[shard.number - 1 :: shard.total])
        config.hook.pytest_deselected(items=[item for item in items if item.nodeid not in own])
        items[:] = [item for item in items if item.nodeid in own]
