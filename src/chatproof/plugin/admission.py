"""Skip the tests that may not run against this site, and keep other plugins from repeating one with an effect."""

import ast
import inspect
from textwrap import indent
from typing import Any

import pytest

from chatproof.model.effect import EFFECT
from chatproof.plugin.state import State, record_of
from chatproof.runner.admission import why_kept_from_the_site, why_no_effect


class Admission:
    def __init__(self, state: State) -> None:
        self._state = state

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", f"{EFFECT}: it leaves a real record, and so is never retried")

    def pytest_collection_modifyitems(self, config: pytest.Config, items: list[pytest.Item]) -> None:
        for item in filter(self._state.owns, items):
            record, suite = record_of(item), self._state.suite_of(item)
            is_by_hand_with_one = not record.probe and _passes_an_effect(item)
            record.has_an_effect = bool(item.get_closest_marker(EFFECT)) or is_by_hand_with_one
            reason = why_no_effect([], suite) if record.has_an_effect else None
            if record.probe:
                if record.has_an_effect and not record.probe.has_an_effect:  # by a marker on its test
                    record.probe = record.probe.model_copy(update={"tags": [*record.probe.tags, EFFECT]})
                record.has_an_effect, reason = record.probe.has_an_effect, why_kept_from_the_site(record.probe, suite)
            if reason:
                item.add_marker(pytest.mark.skip(reason=reason))
            if record.has_an_effect and (config.getoption("reruns", None) or item.get_closest_marker("flaky")):
                item.add_marker(pytest.mark.flaky(reruns=0), append=False)


def _passes_an_effect(item: Any) -> bool:
    """By the time that chat.check() gets it, the questions have been sent."""
    try:
        nodes = list(ast.walk(ast.parse(f"if True:\n{indent(inspect.getsource(item.function), ' ')}")))
    except (AttributeError, OSError, SyntaxError, TypeError):  # its source is not at hand
        return False
    keys = [key for node in nodes if isinstance(node, ast.Dict) for key in node.keys if isinstance(key, ast.Constant)]
    return EFFECT in [*(node.arg for node in nodes if isinstance(node, ast.keyword)), *(key.value for key in keys)]
