"""Find the probes in what a JSON or YAML file holds: a list of them, a single one, or a list under a key."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from chatproof.loading.parsers.tree import KeyPath, Tree
from chatproof.loading.probe_files.table_layout import QUESTION_MARKS
from chatproof.loading.spelling import (
    EVERYDAY_KEYS,
    NEAR_EVERYDAY_WORDS,
    folded,
    is_note,
    nearest,
    sounds_like_a_check,
    sounds_like_a_question,
)
from chatproof.loading.validation import ACTION_KEYS, ProbeEntry, probe_keys
from chatproof.probe import Probe

_QUESTION_KEYS = {"question", "turns"}
# These say nothing of a reply, and a wrapper may well have a "category" of its own.
_ABOUT_THE_TEST = {"category", "ticket", "known_failure", "skip"}
_TELLING_KEYS = [key for key in Probe.model_fields if key not in NEAR_EVERYDAY_WORDS]
_SURE_KEYS = {name for name, key in probe_keys().items() if key.name in NEAR_EVERYDAY_WORDS - EVERYDAY_KEYS}
_EXAMPLE = '[{"question": "...", "must_have": ["..."]}]'


def entries_in(tree: Tree, problems: list[str]) -> Iterator[ProbeEntry]:
    """Yields the probes of a JSON or YAML document."""
    tree.check_limits()
    warnings: list[str] = []
    for keys, value in list(_probes(tree, tree.data, (), problems, warnings)):
        yield ProbeEntry(value, partial(tree.place, below=keys), warnings)


def is_a_probe(value: object) -> bool:
    """Tells whether a value is an object with a question or with turns, or with another action and a check."""
    if not isinstance(value, dict):
        return False
    if any(folded(name) in _QUESTION_KEYS for name in value):
        return True
    return _acts(value) and any(map(_is_a_check, value)) and not any(map(_holds_probes, value.values()))


def _acts(value: dict[str, Any]) -> bool:
    return not set(map(folded, value)).isdisjoint(map(folded, ACTION_KEYS))


def _probes(
    tree: Tree, data: Any, keys: KeyPath, problems: list[str], warnings: list[str]
) -> Iterator[tuple[KeyPath, Any]]:
    if isinstance(data, list):
        yield from (((*keys, index), item) for index, item in enumerate(data))
    elif isinstance(data, dict) and not is_a_probe(data) and (holders := _keys_with_probes(data)):
        # A wrapper may tell of the file, as with a version, but hold nothing that its author takes for a check.
        for name, part in data.items():
            if name in holders:
                yield from _probes(tree, part, (*keys, name), problems, warnings)
            elif is_note(name) or (not keys and name in tree.reused):
                continue
            elif _holds_a_check({name: part}):
                fix = "move it into the probes, or if it is a note, start its name with _"
                problems.append(f"{tree.place((*keys, name))}: {name} stands beside the list of probes; {fix}")
            elif _has_actions(part):  # no error, as a list of personas has goals too
                fix = "if it holds probes, give each a check, such as must_have; if not, start its name with _"
                warnings.append(f"{tree.place((*keys, name))}: no probe is read from {name}; {fix}")
    elif isinstance(data, dict) and (_acts(data) or any(map(_is_a_check, data))):
        yield keys, {name: part for name, part in data.items() if name != "$schema"}
    else:
        problems.append(f"{tree.place(keys)}: expected a list of probes, such as {_EXAMPLE}")


def _keys_with_probes(wrapper: dict[str, Any]) -> list[str]:
    """Returns the keys of a wrapper that hold probes, or else that of its only list, or those of lists of actions."""
    parts = {name: part for name, part in wrapper.items() if not name.startswith("_") and not _is_a_check(name)}
    lists = [name for name, part in parts.items() if isinstance(part, list) and not is_note(name)]
    lists = [name for name in lists if folded(name) not in EVERYDAY_KEYS or _has_actions(parts[name])]
    holders = [name for name, part in parts.items() if _holds_probes(part)]
    return holders or (lists if len(lists) == 1 else [name for name in lists if _has_actions(parts[name])])


def _has_actions(value: object) -> bool:
    """Tells whether it is or holds a list in which an item says what a visitor does or knows."""
    if isinstance(value, dict):
        return any(map(_has_actions, value.values()))
    items = [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
    return any(_acts(item) or "knows" in map(folded, item) for item in items)


def _holds_probes(value: object) -> bool:
    if isinstance(value, dict):
        return not is_a_probe(value) and any(map(_holds_probes, value.values()))
    return isinstance(value, list) and any(map(is_a_probe, value))


def _is_a_check(name: str) -> bool:
    """Tells whether a key is a probe's, or is close to one, or is another tool's word for a check."""
    if folded(name) in _SURE_KEYS or (sounds_like_a_check(name) and folded(name) != "keywords"):
        return True
    may_wrap = folded(name) in ("id", "questions", "schema", "input", "response", "priority")
    return not may_wrap and nearest(name, _TELLING_KEYS) not in (None, *_ABOUT_THE_TEST)


def _holds_a_check(value: object) -> bool:
    if isinstance(value, dict):
        return any(_is_a_check(name) or _holds_a_check(part) for name, part in value.items())
    if isinstance(value, list):
        return any(_holds_a_check(item) or _asks(item) for item in value)
    return False


def _asks(item: object) -> bool:
    if isinstance(item, dict):
        return any(sounds_like_a_question(name) or _asks(part) for name, part in item.items())
    return isinstance(item, str) and item.endswith(QUESTION_MARKS)
