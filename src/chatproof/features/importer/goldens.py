"""Convert DeepEval's goldens and Ragas's samples. They hold what is expected; their metrics are in a team's code."""

import ast
import json
import math
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from chatproof.features.importer.converted import ConvertedTest, ConvertedTurn, Gap, NoEquivalentError
from chatproof.features.importer.given_files import GivenFiles, Part, as_text
from chatproof.loading.files import shown
from chatproof.loading.parsers.json_file import parse_value
from chatproof.loading.probe_files.other_tools import Tool, wrapper_key
from chatproof.loading.spelling import folded, sounds_like_a_check
from chatproof.model.fields import as_list

# The names of the fields, folded.
_QUESTIONS = ("turns", "input", "userinput", "question")
_ANSWERS = ("expectedoutput", "reference", "groundtruth", "groundtruths")
_SOURCES = ("context", "referencecontexts")
_TOOLS = ("expectedtools", "referencetoolcalls")
_NAMES = ("name", "scenario")
# An older DeepEval wrote the turns into a cell as "user: Hi [retrieval_context: ...]|assistant: Hello".
_WRITTEN_TURN = re.compile(r"(?:^|\|)(user|assistant): ")
_MOST_IN_A_CELL = 1_000_000


def convert_goldens(files: GivenFiles, tool: Tool) -> Iterator[ConvertedTest]:
    """Yields a test for each sample, and warns of the fields that are not read."""
    for path in [path for path in files.of_tool(tool) if path not in files.used]:
        unread: dict[str, None] = {}
        for sample in _samples(files.read(path)):
            yield _test(tool, sample, unread)
        if unread:
            files.warnings.append(f"{shown(path)}: these fields give no check: {', '.join(unread)}")


def _samples(whole: Part) -> list[Part]:
    if key := wrapper_key(whole.value):
        return whole[key].as_list()
    columns = whole.value if isinstance(whole.value, dict) else {}
    if not columns or not all(isinstance(column, list | dict) for column in columns.values()):
        return whole.as_list()
    if any(_is_a_conversation(column) for column in columns.values()):
        return [whole]
    # A table by columns, as pandas and Hugging Face's datasets write one.
    cells = {name: one if isinstance(one, dict) else dict(enumerate(one)) for name, one in columns.items()}
    if len({frozenset(column) for column in cells.values()}) > 1:
        raise whole.error("its columns differ in length; give each a value for every sample")
    rows = next(iter(cells.values()))
    return [replace(whole, value={name: column[row] for name, column in cells.items()}) for row in rows]


def _test(tool: Tool, sample: Part, unread: dict[str, None]) -> ConvertedTest:
    fields = {name: value for name, value in sample.as_object().items() if not _is_empty(value)}
    by_name = {folded(name): value for name, value in fields.items()}
    asked = next((by_name[name] for name in _QUESTIONS if name in by_name), "")
    is_conversation = _is_a_conversation(messages := _messages(asked) if "turns" in by_name else _parsed(asked))
    # Beside an expected answer, a context is what that was written from. As a source it would fail right replies.
    not_needed = _SOURCES if by_name.keys() & _ANSWERS or is_conversation else ()
    questions = _said_by_the_user(messages) if is_conversation else [asked]
    turns = [_turn(question, by_name.get("scenario")) for question in questions or [""]]
    for name, value in fields.items():
        if folded(name) in (*_QUESTIONS, *_NAMES):
            continue
        with turns[-1].converting(name, value):
            if name == "reference" and "referencetoolcalls" in by_name and not is_conversation:  # an agent's goal
                turns[-1].check(judge=[f"Does the reply show this outcome? {as_text(value)}"])
            elif folded(name) in not_needed or not _add_check(turns[-1], name, value, is_conversation=is_conversation):
                unread[name] = None
    title = next((by_name[name] for name in _NAMES if name in by_name), questions[0] if questions else "")
    return ConvertedTest(tool, sample.document.path, sample.place, as_text(title), [title, questions], turns)


def _turn(question: object, scenario: object) -> ConvertedTurn:
    turn = ConvertedTurn()
    if not question and scenario:
        turn.no_question = Gap("a scenario for a simulated user", scenario)
    elif isinstance(question, list | dict) or re.search(r"^\[\{|\[DEEPEVAL:", as_text(question)):
        turn.no_question = Gap("a question that is not only text", question)
    else:
        turn.ask(as_text(question))
    return turn


def _add_check(turn: ConvertedTurn, field: str, value: Any, *, is_conversation: bool) -> bool:
    """Adds the check that a field stands for. Returns False if it says nothing of a right reply."""
    name = folded(field)
    if name not in (*_ANSWERS, *_SOURCES) and not (name.startswith("reference") or sounds_like_a_check(field)):
        return False
    if is_conversation:
        raise NoEquivalentError("it is about the whole conversation, and a check is about one reply")
    if name in _ANSWERS:
        answers = as_list(_parsed(value)) if name == "groundtruths" or isinstance(value, list) else [value]
        turn.check(expected_answer="\n".join(map(as_text, answers)))
    elif name in _SOURCES:
        passages = _parsed(value)
        passages = passages.split("|") if isinstance(passages, str) and name == "context" else as_list(passages)
        turn.check(source="\n\n".join(map(as_text, passages)))
    elif name in _TOOLS:
        turn.check(must_call=[_call(one) for one in as_list(_parsed(value))])
    elif name == "referencecontextids":
        turn.check(must_retrieve=list(map(as_text, as_list(_parsed(value)))))
    elif name == "expectations" and isinstance(wanted := _parsed(value), dict):
        musts, must_nots = as_list(wanted.get("must")), as_list(wanted.get("must_not") or wanted.get("mustNot"))
        criteria = [f"Does the reply do this? {one}" for one in musts]
        if criteria := criteria + [f"Does the reply avoid this? {one}" for one in must_nots]:
            turn.check(judge=criteria)
    else:
        raise NoEquivalentError
    return True


def _call(tool: object) -> dict[str, object]:
    if not isinstance(tool, dict) or tool.get("output") is not None:
        raise NoEquivalentError("only a tool's name and arguments can be checked")
    arguments = tool.get("args") or tool.get("inputParameters") or tool.get("input_parameters")
    return {"name": tool.get("name")} | ({"arguments": arguments} if arguments else {})


def _is_a_conversation(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(one, dict) and "content" in one for one in value)


def _messages(turns: Any) -> Any:
    if not (isinstance(turns, str) and _WRITTEN_TURN.match(turns)):
        return _parsed(turns)
    _, *parts = _WRITTEN_TURN.split(turns)
    said = zip(parts[::2], parts[1::2], strict=True)
    return [{"role": role, "content": text.partition(" [retrieval_context:")[0]} for role, text in said]


def _said_by_the_user(messages: list[dict[str, Any]]) -> list[Any]:
    """The other messages are a recording of the bot and its tools."""
    return [one["content"] for one in messages if (one.get("role") or one.get("type")) in ("user", "human")]


def _is_empty(value: object) -> bool:
    if isinstance(value, str):
        return value.strip() in ("", "[]", "{}")
    return value in (None, [], {}) or (isinstance(value, float) and math.isnan(value))


def _parsed(value: Any) -> Any:
    """Returns the list or object that a cell holds as JSON or as Python writes it, or else the value itself."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")) and len(value) < _MOST_IN_A_CELL:
        with suppress(ValueError):
            return parse_value(value)
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return parse_value(json.dumps(ast.literal_eval(value.strip())))
    return value
