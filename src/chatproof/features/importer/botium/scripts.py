"""Read Botium's files: conversations, utterances, scripting memory and botium.json."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from chatproof.errors import InputError
from chatproof.features.importer.given_files import GivenFiles, Part, as_text
from chatproof.loading.files import read_text, shown
from chatproof.loading.probe_files.other_tools import TABLES, is_botium_text
from chatproof.model.fields import as_list

DEFAULT_MODE = "wildcardIgnoreCase"
_SENDERS = ("me", "bot", "begin", "end", "include")
_SECTION = re.compile(rf"#({'|'.join(_SENDERS)})(?:\s+(.*))?")
_HOOKS = (
    r"PAUSE|WAITFORBOT|(?:SET|CLEAR|ASSIGN)_SCRIPTING_MEMORY|UPDATE_CUSTOM|SKIP_BOT_UNCONSUMED|INCLUDE"
    r"|CONDITIONAL_STEP_\w+|CONVO_STEP_PARAMETERS|ORDERED_LIST_TO_BUTTON"
)
_ASSERTERS = (
    r"(?:BUTTONS|MEDIA|CARDS|JSON_PATH)(?:_COUNT(?:_REC)?)?|PAUSE_ASSERTER|RESPONSE_LENGTH|FORMS|ENTITIES"
    r"|ENTITY_(?:VALUES|CONTENT)|INTENT(?:_UNIQUE|_CONFIDENCE)?|BOT_CONSUMED|BOT_UNCONSUMED_COUNT"
    r"|TEXT(?:_(?:CONTAINS|WILDCARD|WILDCARDEXACT|REGEXP)_(?:ANY|ALL)|_EQUALS|_WER)?(?:_IC)?"
)
_OF_THE_USER, _OF_THE_BOT = re.compile(f"{_HOOKS}|BUTTON|MEDIA|FORM"), re.compile(f"{_HOOKS}|{_ASSERTERS}")
# A doubled ? or ! is that character itself.
_MARKS = re.compile(r"(?:(\?)(?!\?)|\?(?=\?))?(?:(!)(?!!)|!(?=!))?")


@dataclass(frozen=True)
class Line:
    """A step's text, or with a `name` one of its asserters, logic hooks or inputs."""

    name: str
    arguments: tuple[str, ...]
    is_negated: bool = False
    is_optional: bool = False

    def __str__(self) -> str:
        return "?" * self.is_optional + "!" * self.is_negated + f"{self.name} {'|'.join(self.arguments)}".strip()


@dataclass(frozen=True)
class Step:
    sender: str
    lines: tuple[Line, ...]


@dataclass(frozen=True)
class Script:
    """A conversation, a part of one, or a list of utterances."""

    name: str
    path: Path
    place: str
    steps: tuple[Step, ...] = ()
    texts: tuple[str, ...] = ()


@dataclass
class Project:
    """All that the given files hold. Botium finds utterances and parts by their names, in whichever file."""

    conversations: list[Script] = field(default_factory=list)
    parts: dict[str, Script] = field(default_factory=dict)
    utterances: dict[str, Script] = field(default_factory=dict)
    memories: list[tuple[str, dict[str, str]]] = field(default_factory=list)
    not_given: dict[str, Path] = field(default_factory=dict)
    """The files beside the given ones, by the name of their utterances or their part."""
    used_utterances: set[str] = field(default_factory=set)


def read_project(files: GivenFiles) -> Project:
    project, paths = Project(), [path for path in files.of_tool("Botium") if path not in files.used]
    for path in paths:
        files.used.add(path)
        own_names = _registered_names(settings_for(path, files))
        if is_botium_text(path):
            _read_text_file(project, path, own_names)
        elif path.suffix.lower() in TABLES:
            _read_table(project, files.read(path), own_names)
        else:
            _read_data(project, files.read(path), own_names)
    for folder in dict.fromkeys(path.parent for path in paths):
        for path in sorted({*folder.glob("*.utterances.txt"), *folder.glob("*.pconvo.txt")} - {*paths}):
            project.not_given[read_text(path).strip().partition("\n")[0].strip()] = path
    return project


def settings_for(path: Path, files: GivenFiles) -> Part | None:
    """Returns the capabilities in the nearest botium.json, or else in one that was given."""
    near = (folder / "botium.json" for folder in path.parents)
    given = (one for one in files.of_tool("Botium") if one.name.startswith("botium") and one.suffix == ".json")
    found = next((one for one in (*near, *given) if one.is_file()), None)
    return files.read(found)["botium"]["Capabilities"] if found else None


def _registered_names(settings: Part | None) -> set[str]:
    kinds = ("ASSERTERS", "LOGIC_HOOKS", "USER_INPUTS")
    return {as_text(one["ref"].value) for kind in kinds for one in settings[kind].as_list()} if settings else set()


def _read_text_file(project: Project, path: Path, own_names: set[str]) -> None:
    kind, lines = path.name.lower().split(".")[-2], read_text(path).strip("\n").split("\n")
    name, place = lines[0].strip(), shown(path)
    if kind == "utterances":
        _add_utterances(project, Script(name, path, place, texts=tuple(lines[1:])))
    elif kind == "scriptingmemory":
        project.memories += _memories(lines)
    else:
        sections: list[tuple[str, str, list[object]]] = []
        for line in lines:
            if found := _SECTION.fullmatch(line.strip()):
                sections.append((found[1], found[2] or "", []))
            elif sections:
                sections[-1][2].append(line)
        if not sections:
            raise InputError(f"{place}: has no line #me or #bot; start each step with one")
        steps = tuple(_step(sender, body, own_names, channel) for sender, channel, body in sections)
        name = path.name.partition(".")[0] if _SECTION.fullmatch(name) else name
        _add_script(project, Script(name, path, place, steps), is_part=kind == "pconvo")


def _read_data(project: Project, whole: Part, own_names: set[str]) -> None:
    path = whole.document.path
    for key in ("convos", "partialConvos"):
        for script in whole[key].as_list():
            steps = []
            for step in script["steps"].as_list():
                if len(step.as_object()) != 1 or (sender := next(iter(step.value))) not in _SENDERS:
                    raise step.error(f"a step has one of these keys: {', '.join(_SENDERS)}")
                steps.append(_step(sender, as_list(step.value[sender]), own_names))
            name = as_text(script["name"].value)
            _add_script(project, Script(name, path, script.place, tuple(steps)), is_part=key != "convos")
    for name, texts in whole["utterances"].as_object().items():
        place = whole["utterances"][name].place
        _add_utterances(project, Script(name, path, place, texts=tuple(map(as_text, as_list(texts)))))
    cases = whole["scriptingMemory"].as_list()
    project.memories += _memories(case.value for case in cases if isinstance(case.value, str))
    for case in (one for one in cases if not isinstance(one.value, str)):
        values = {name: as_text(value) for name, value in case["values"].as_object().items()}
        project.memories.append((as_text(case["header"]["name"].value), values))


def _read_table(project: Project, whole: Part, own_names: set[str]) -> None:
    """Two columns are a question and its answer. Three are a conversation's id, the sender and the text."""
    path, scripts = whole.document.path, dict[object, tuple[str, str, list[Step]]]()
    for row in whole.as_list():
        cells = list(row.value.values())
        if len(cells) == 2:
            steps = [_step(sender, [cell], own_names) for sender, cell in zip(("me", "bot"), cells, strict=True)]
            scripts[row.keys] = cells[0], row.place, steps
        elif len(cells) > 2 and (sender := cells[1].strip()) in _SENDERS:
            scripts.setdefault(cells[0], (cells[0], row.place, []))[2].append(_step(sender, [cells[2]], own_names))
        else:
            raise InputError(f"{row.place}: give a question and its answer, or an id, me or bot, and the text")
    for name, place, steps in scripts.values():
        _add_script(project, Script(name, path, place, tuple(steps)), is_part=".pconvo." in path.name.lower())


def _add_script(project: Project, script: Script, *, is_part: bool) -> None:
    if not is_part:
        project.conversations.append(script)
    elif (first := project.parts.setdefault(script.name, script)).steps != script.steps:
        raise InputError(f'{script.place}: the part "{script.name}" is also in {first.place}; rename one of them')


def _add_utterances(project: Project, script: Script) -> None:
    """Lists with one name add up."""
    first = project.utterances.get(script.name, Script(script.name, script.path, script.place))
    texts = first.texts + tuple(text.strip() for text in script.texts if text.strip())
    project.utterances[script.name] = Script(first.name, first.path, first.place, texts=texts)


def _memories(lines: Iterable[str]) -> list[tuple[str, dict[str, str]]]:
    """Reads a table with the variables in its first row or in its first column."""
    rows = [[cell.strip() for cell in line.split("|")] for line in lines if line.strip()]
    if len(rows) > 1 and rows[1][0].startswith("$"):
        rows = [[row[column] if column < len(row) else "" for row in rows] for column in range(len(rows[0]))]
    return [(row[0], dict(zip(rows[0][1:], row[1:], strict=False))) for row in rows[1:]]


def _step(sender: str, written: list[object], own_names: set[str], channel: str = "") -> Step:
    if sender == "include":
        names = filter(None, (as_text(one).strip() for one in [channel, *written]))
        return Step(sender, tuple(Line("INCLUDE", (name,)) for name in names))
    lines, texts = [Line("channel", (channel,))] if channel else [], []
    for entry in written:
        if isinstance(entry, dict) and entry:
            lines.append(_line_in(entry))
            continue
        is_optional, is_negated, rest = _without_marks(as_text(entry))
        name, _, arguments = rest.strip().partition(" ")
        if name in own_names or (_OF_THE_USER if sender == "me" else _OF_THE_BOT).fullmatch(name):
            split = (one.replace("\\|", "|").strip() for one in re.split(r"(?<!\\)\|", arguments))
            lines.append(Line(name, tuple(filter(None, split)), is_negated, is_optional))
        else:
            texts.append(as_text(entry))
    is_optional, is_negated, text = _without_marks("\n".join(texts).strip())
    return Step(sender, (*([Line("", (text.strip(),), is_negated, is_optional)] if text.strip() else []), *lines))


def _line_in(entry: dict[str, object]) -> Line:
    """Reads {"asserter": "BUTTONS", "args": [...]}, or its short form {"BUTTONS": [...]}."""
    kinds = ("asserter", "logichook", "logicHook", "userinput", "userInput")
    if name := next((as_text(entry[kind]) for kind in kinds if entry.get(kind)), None):
        arguments = tuple(map(as_text, as_list(entry.get("args"))))
        return Line(name, arguments, bool(entry.get("not")), bool(entry.get("optional")))
    key, value = next(iter(entry.items()))
    is_optional, is_negated, name = _without_marks(key.replace("OPTIONAL_", "?", 1).replace("NOT_", "!", 1))
    return Line(name or key, tuple(map(as_text, as_list(value))), is_negated, is_optional)


def _without_marks(text: str) -> tuple[bool, bool, str]:
    """Returns whether it is optional, whether it is negated, and the rest."""
    marks = _MARKS.match(text)
    assert marks is not None
    return bool(marks[1]), bool(marks[2]), text[marks.end() :]
