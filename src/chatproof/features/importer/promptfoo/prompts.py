"""Make the questions of a test from a configuration's prompts, or else from the test's own variables."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from chatproof.features.importer.converted import ConvertedTurn, Gap, NoEquivalentError
from chatproof.features.importer.given_files import Part, as_text
from chatproof.features.importer.promptfoo.templates import FILE, Scope
from chatproof.loading.files import read_text
from chatproof.loading.parsers.json_file import parse_value
from chatproof.loading.probe_files.other_tools import TABLES
from chatproof.loading.spelling import folded, sounds_like_a_question

_A_PATH = re.compile(r"[\w./\\*-]+\.(?:txt|md|j2|jsonl?|ya?ml|csv|[cm]?[jt]s|py|sh|rb)(?::\w+)?|exec:.*|\w+://\S+")
_BETWEEN_PROMPTS = re.compile(r"^---[ \t]*$", re.MULTILINE)
_FIRST_NAME = re.compile(r"\{\{\s*(\w+)")
_NO_SYSTEM_MESSAGE = "system messages are not sent, as the bot behind a widget has its own"


@dataclass(frozen=True)
class Prompt:
    """A template, or a list of chat messages. With `fault`, it is only what the configuration says of it."""

    template: Any
    label: str = ""
    fault: str = ""

    @property
    def has_history(self) -> bool:
        """Whether it repeats the earlier tests and their replies, which makes them one conversation."""
        return "_conversation" in str(self.template)


def prompts_in(listed: Part, scope: Scope) -> Iterator[Prompt]:
    """Yields the prompts of a configuration, with those of the files that it names."""
    is_by_name = isinstance(listed.value, dict) and not listed.value.keys() & {"raw", "id"}
    entries = [{"id": name, "label": label} for name, label in listed.value.items()] if is_by_name else []
    for entry in entries or [part.value for part in listed.as_list()]:
        named = entry if isinstance(entry, dict) else {}
        source, label = named.get("raw") or named.get("id") or entry, as_text(named.get("label") or named.get("id"))
        if not (isinstance(source, str) and (source.startswith(FILE) or _A_PATH.fullmatch(source))):
            yield Prompt(source, label)
            continue
        try:
            yield from [Prompt(template, label) for template in _templates_in(source, scope)]
        except NoEquivalentError as error:
            yield Prompt(source, label, error.args[0])


def turns_for(prompt: Prompt | None, scope: Scope, options: dict[str, Any], checks: str) -> list[ConvertedTurn]:
    """Returns a turn for each message of the user. `checks` is the text of the assertions, which may use variables."""
    turn = ConvertedTurn()
    try:
        if prompt and prompt.fault:
            raise NoEquivalentError(prompt.fault)
        template = prompt.template if prompt and not prompt.has_history else _own_question(prompt, scope, checks)
        if messages := _messages(template):
            return _conversation(messages, scope)
        if not isinstance(template, str):
            raise NoEquivalentError("it is neither a text nor a list of messages")
        if messages := _messages(question := scope.filled(template)):  # a variable may hold a whole chat
            return _conversation(messages, scope)
        turn.ask((as_text(options.get("prefix")) + question + as_text(options.get("suffix"))).strip())
    except NoEquivalentError as error:
        original = f"{as_text(prompt.template)[:200]} with " if prompt else ""
        turn.no_question = Gap("prompt", original + as_text(scope.variables), str(error))
    return [turn]


def _templates_in(reference: str, scope: Scope) -> list[Any]:
    path = scope.file(reference)
    suffix, text = path.suffix.lower(), read_text(path)
    if suffix in TABLES:
        raise NoEquivalentError("write the prompts of this table into the configuration")
    if suffix == ".txt":
        return [part.strip() for part in _BETWEEN_PROMPTS.split(text) if part.strip()] or [""]
    if suffix == ".jsonl":
        return [line for line in text.split("\n") if line.strip()] or [""]
    is_data = suffix in (".yaml", ".yml") and "{%" not in text
    return [scope.files.read(path).value if is_data else text.strip()]


def _own_question(prompt: Prompt | None, scope: Scope, checks: str) -> str:
    """Returns the template of the one variable that is the visitor's message."""
    if prompt:
        after_the_history = as_text(prompt.template).rpartition("endfor")[2]
        names = [name for name in scope.variables if name in _FIRST_NAME.findall(after_the_history)]
    else:
        asking = [name for name in scope.variables if _is_a_question(name)]
        in_checks = {*_FIRST_NAME.findall(checks), *(["context"] if "context-" in checks else [])}
        names = [name for name, value in scope.variables.items() if value != "" and name not in in_checks - {*asking}]
    if len(names) != 1 or not re.fullmatch(r"\w+", names[0]):
        fix = "" if prompt else "; give the configuration as an argument too"
        raise NoEquivalentError(f"no one variable is the question{fix}")
    if not prompt and not _is_a_question(names[0]):
        scope.files.warnings.append(f"no prompts were given, so the variable {names[0]} is sent as the whole question")
    return "{{" + names[0] + "}}"


def _is_a_question(name: str) -> bool:
    return sounds_like_a_question(name) or folded(name) == "message"


def _messages(template: object) -> list[dict[str, Any]]:
    if isinstance(template, str) and template.lstrip().startswith("["):
        with suppress(ValueError):
            template = parse_value(template)
    is_a_chat = isinstance(template, list) and all(isinstance(one, dict) and "role" in one for one in template)
    return template if isinstance(template, list) and is_a_chat else []


def _conversation(messages: list[dict[str, Any]], scope: Scope) -> list[ConvertedTurn]:
    turns = []
    for message in messages:
        if message["role"] == "user":
            if not isinstance(message.get("content"), str):
                raise NoEquivalentError("a message is not only text")
            turns.append(ConvertedTurn())
            turns[-1].ask(scope.filled(message["content"]))
    if not turns:
        raise NoEquivalentError("it has no message of the user")
    for message in (one for one in messages if one["role"] != "user"):
        if message["role"] not in ("system", "developer"):
            turns[-1].leave("a scripted reply", message.get("content"), "here the bot gives its own")
        elif _FIRST_NAME.search(content := as_text(message.get("content"))):
            turns[-1].leave("a system message with variables", content)
        else:
            scope.files.warnings.append(_NO_SYSTEM_MESSAGE)
    return turns
