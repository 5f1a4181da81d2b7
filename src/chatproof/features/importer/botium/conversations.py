"""Turn Botium's conversations into turns, with their parts included and their variables and utterances filled in."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from chatproof.errors import InputError
from chatproof.features.importer.botium.replies import add_replies
from chatproof.features.importer.botium.scripts import (
    DEFAULT_MODE,
    Line,
    Project,
    Script,
    Step,
    read_project,
    settings_for,
)
from chatproof.features.importer.converted import ConvertedTest, ConvertedTurn, Gap, NoEquivalentError
from chatproof.features.importer.given_files import GivenFiles, as_text
from chatproof.loading.files import shown

_VARIABLE = re.compile(r"\$[A-Za-z]\w+")
# How utterances are named. Taken for a text, "!UTT_SORRY" would never fail.
_A_NAME = re.compile(r"[A-Za-z0-9]+(?:_[A-Za-z0-9]+)+|INCOMPREHENSION")
# chatproof waits for each whole reply by itself.
_ONLY_WAITS = re.compile(r"PAUSE(?: .*)?|WAITFORBOT|SKIP_BOT_UNCONSUMED")
_CHANGE_THE_VERDICT = ("SCRIPTING_NORMALIZE_TEXT_REMOVE_CHARACTERES", "SCRIPTING_NORMALIZE_TEXT_REMOVE_REGEXP")
_SKIPPED = re.compile(r"skip[._-]", re.IGNORECASE)
_MOST_STEPS = 1000


def convert_botium(files: GivenFiles) -> Iterator[ConvertedTest]:
    """Yields a test for each conversation, and then for each part and list of utterances that none of them uses."""
    project, included = read_project(files), set[str]()
    for script in project.conversations:
        yield from _tests_of(script, project, files, included)
    for part in project.parts.values():
        if part.name not in included:
            files.warnings.append(f'{part.place}: no conversation that was given includes the part "{part.name}"')
    for script in project.utterances.values():
        if script.name not in project.used_utterances:
            turn = ConvertedTurn()
            turn.ask(*script.texts or [""])
            turn.leave("no check", script.name, "no conversation uses these utterances")
            yield ConvertedTest("Botium", script.path, script.place, script.name, ["utterances", script.name], [turn])


def _tests_of(script: Script, project: Project, files: GivenFiles, included: set[str]) -> Iterator[ConvertedTest]:
    steps: list[Step] = []
    _include(script, project, steps, ())
    included.update(name for step in steps if step.sender == "included" for name in step.lines[0].arguments)
    texts = [text for step in steps for line in step.lines for text in line.arguments]
    texts += [one for text in texts if text in project.utterances for one in project.utterances[text].texts]
    variables = set(_VARIABLE.findall(" ".join(texts)))
    cases = [(name, values) for name, values in project.memories if variables & values.keys()]
    is_skipped = _SKIPPED.match(script.name) or _SKIPPED.match(script.path.name)
    about = {"skip": "Botium skips a conversation with this name"} if is_skipped else {}
    for number, (case, values) in enumerate(cases or [("", {})]):
        turns = _Conversation(script, project, files, values).turns(steps)
        # The first case has the id of the draft that is made without the file of cases.
        name = f"{script.name} {case}" if number else script.name
        yield ConvertedTest("Botium", script.path, script.place, name, name, turns, about)


def _include(script: Script, project: Project, steps: list[Step], within: tuple[str, ...]) -> None:
    """Adds the script's steps, each followed by those of the parts that it includes."""
    for step in script.steps:
        names = [name for line in step.lines if line.name == "INCLUDE" for name in line.arguments]
        if step.sender != "include":
            lines = (one for one in step.lines if one.name != "INCLUDE" and not _ONLY_WAITS.fullmatch(str(one)))
            steps.append(replace(step, lines=tuple(lines)))
        for name in names:
            steps.append(Step("included", (Line("INCLUDE", (name,)),)))
            if name in within or len(steps) > _MOST_STEPS or len(within) > _MOST_STEPS // 10:
                raise InputError(f'{script.place}: the part "{name}" includes itself, or too much; remove that line')
            if name in project.parts:
                _include(project.parts[name], project, steps, (*within, name))


class _Conversation:
    """One conversation, with one set of values for its variables."""

    def __init__(self, script: Script, project: Project, files: GivenFiles, values: dict[str, str]) -> None:
        self._project, self._files, self._values = project, files, values
        self._folder, self._settings = script.path.parent, settings_for(script.path, files)
        self._mode = as_text(self._settings and self._settings["SCRIPTING_MATCHING_MODE"].value) or DEFAULT_MODE
        if self._settings is None:
            files.warnings.append(f"no botium.json was found, so texts are matched as by Botium's {DEFAULT_MODE}")

    def turns(self, steps: list[Step]) -> list[ConvertedTurn]:
        outside = ConvertedTurn()  # what belongs to no message of the user
        exchanges: list[tuple[ConvertedTurn, list[Step]]] = []
        for step in steps:
            if step.sender == "me" and step.lines:
                exchanges.append((self._asking(step), []))
            elif step.sender == "bot" and exchanges:
                exchanges[-1][1].append(step)
            elif step.sender != "included":
                for line in step.lines:
                    outside.leave("a check of the greeting" if step.sender == "bot" else line.name or "text", str(line))
            elif (name := step.lines[0].arguments[0]) not in self._project.parts:
                outside.leave("INCLUDE", name, self._ask_for(name, ".pconvo.txt"))
        for turn, replies in exchanges:
            add_replies(turn, replies, self._mode, self._resolve)
        for name in _CHANGE_THE_VERDICT:
            if self._settings and self._settings[name].value:
                outside.leave(name, self._settings[name].value)
        turns = [turn for turn, _ in exchanges] or [ConvertedTurn()]
        if not exchanges:
            turns[0].no_question = Gap("no message of the user")
        turns[0].gaps += outside.gaps
        return turns

    def _asking(self, step: Step) -> ConvertedTurn:
        turn = ConvertedTurn()
        lines = [line for line in step.lines if not self._add_upload(turn, line)]
        if not lines:
            return turn
        said = next((line for name in ("BUTTON", "") for line in lines if line.name == name), lines[0])
        try:
            if said.name and "upload" in turn.keys:
                raise NoEquivalentError("a turn has either a file or this")
            if said.name not in ("", "BUTTON") or not "".join(said.arguments[-1:]).strip():
                raise NoEquivalentError
            if said.name:  # its payload, and then its label
                turn.keys["choose"] = self._filled(said.arguments[-1])
            else:
                turn.ask(*self._resolve(said.arguments[0]))
        except NoEquivalentError as error:
            turn.no_question = Gap(said.name or "#me", str(said), str(error))
        for line in (line for line in lines if line is not said):
            turn.leave(line.name or "#me", str(line))
        return turn

    def _add_upload(self, turn: ConvertedTurn, line: Line) -> bool:
        """Takes a MEDIA line whose files were given, as no other file is to be sent. Returns whether it did."""
        if line.name != "MEDIA" or not line.arguments or any(re.search(r"\*|://", name) for name in line.arguments):
            return False
        if all(found := [self._files.referred_to(name, self._folder) for name in line.arguments]):
            turn.keys.setdefault("upload", []).extend(self._files.name_in_a_probe(paths[0]) for paths in found)
        return all(found)

    def _resolve(self, text: str) -> list[str]:
        utterances = self._project.utterances
        if text in utterances and utterances[text].texts:
            self._project.used_utterances.add(text)
            return [self._filled(one) for one in utterances[text].texts]
        if text in self._project.not_given or text in utterances or _A_NAME.fullmatch(text):
            raise NoEquivalentError(self._ask_for(text, ".utterances.txt"))
        if (first := text.partition(" ")[0]) in utterances and _A_NAME.fullmatch(first):
            raise NoEquivalentError("utterances with arguments are not filled in")
        with suppress(ValueError, RecursionError):
            if isinstance(json.loads(text), dict | list):
                raise NoEquivalentError("it is the data of a message, which a widget does not show")
        return [self._filled(text)]

    def _filled(self, text: str) -> str:
        if not all(map(self._values.get, _VARIABLE.findall(text))):
            raise NoEquivalentError("a scripting variable has no fixed value")
        return _VARIABLE.sub(lambda name: self._values[name[0]], text)

    def _ask_for(self, name: str, ending: str) -> str:
        path = self._project.not_given.get(name)
        self._files.missing[shown(path) if path else f"the {ending} file of {name}"] = None
        return f"give {path.name if path else f'its {ending} file'} as an argument too"
