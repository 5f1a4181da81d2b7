"""List promptfoo's tests as it would run them: with their defaults, for each scenario, value of a list and prompt."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from itertools import product
from typing import Any

from chatproof.features.importer.converted import ConvertedTest, ConvertedTurn, Gap
from chatproof.features.importer.given_files import GivenFiles, Part, as_text
from chatproof.features.importer.promptfoo.assertions import add_assertions, followed
from chatproof.features.importer.promptfoo.prompts import Prompt, prompts_in, turns_for
from chatproof.features.importer.promptfoo.table import as_test
from chatproof.features.importer.promptfoo.templates import FILE, Scope, is_readable
from chatproof.loading.files import shown
from chatproof.loading.probe_files import MAX_PROBES
from chatproof.loading.probe_files.other_tools import DATA_SUFFIXES, TABLES
from chatproof.model.fields import MOST_REPEATS, as_list

_OF_A_CONFIGURATION = {"tests", "scenarios", "prompts", "providers", "targets", "defaultTest"}
_OF_A_TEST = {"vars", "assert", "description", "options", "metadata", "threshold", "prompts", "providers"}
# These name the model, or are a recording of it.
_NOT_NEEDED = {"provider", "providerOutput"}
_CODE_OPTIONS = ("transform", "postprocess", "transformVars", "rubricPrompt")
_MOST_NESTED = 10


@dataclass(frozen=True)
class _Case:
    """A test with all that it inherits."""

    part: Part
    keys: dict[str, Any]
    assertions: list[Part]
    gaps: list[Gap]

    def under(self, base: "_Case") -> "_Case":
        """Returns this test with the defaults of `base`."""
        merged = {key: base.keys.get(key, {}) | self.keys.get(key, {}) for key in ("vars", "options", "metadata")}
        inherited = [] if self.keys.get("options", {}).get("disableDefaultAsserts") is True else base.assertions
        return _Case(self.part, base.keys | self.keys | merged, inherited + self.assertions, base.gaps + self.gaps)


def convert_promptfoo(files: GivenFiles) -> Iterator[ConvertedTest]:
    """Yields the tests of each configuration, and then of each file of tests that none of them refers to."""
    wholes = {path: files.read(path) for path in files.of_tool("promptfoo")}
    files.used -= wholes.keys()
    for path in sorted(wholes, key=lambda path: -len(_configuration_keys(wholes[path]))):
        if path not in files.used:
            files.used.add(path)
            yield from _Suite(wholes[path], files).tests()


def _configuration_keys(whole: Part) -> set[str]:
    return _OF_A_CONFIGURATION & whole.value.keys() if isinstance(whole.value, dict) else set()


class _Suite:
    """One configuration, or one file of tests by itself."""

    def __init__(self, whole: Part, files: GivenFiles) -> None:
        self._files, self._scope = files, Scope({}, files, whole.document.path.parent)
        self._config = whole if _configuration_keys(whole) else replace(whole, value={})
        self._listed = whole["tests"] if _configuration_keys(whole) else whole
        self._prompts = list(prompts_in(self._config["prompts"], self._scope))
        self._count = 0

    def tests(self) -> Iterator[ConvertedTest]:
        default = self._defaults()
        conversations: dict[tuple[int, str], ConvertedTest] = {}
        for case in self._all_cases():
            whole = case.under(default)
            name = as_text(whole.keys["metadata"].get("conversationId"))
            for number, prompt, test in self._tests_of(case, whole):
                if not (name or (prompt and prompt.has_history)):
                    yield test
                elif (first := conversations.setdefault((number, name), test)) is not test:
                    first.turns += test.turns
        yield from conversations.values()

    def _defaults(self) -> _Case:
        config = self._config
        default = self._case(config["defaultTest"])
        for provider in [*config["providers"].as_list(), *config["targets"].as_list()]:
            if isinstance(provider.value, dict) and (code := provider.value.get("transform")):
                default.gaps.append(Gap("transform", code))
        default.gaps.extend(Gap("extensions", hook.value) for hook in config["extensions"].as_list())
        if config["redteam"].value:
            fix = "to import its attacks, give the file that `promptfoo redteam generate` writes"
            self._files.warnings.append(f"{config['redteam'].place}: redteam is not run; {fix}")
        repeat = {"repeat": config["evaluateOptions"]["repeat"].value}
        return replace(default, keys=default.keys | {"options": repeat | default.keys.get("options", {})})

    def _all_cases(self) -> Iterator[_Case]:
        yield from self._cases(self._listed)
        scenarios = self._config["scenarios"]
        for scenario in self._entries(scenarios):
            if not isinstance(scenario.value, dict) or not scenario.value.keys() & {"config", "tests"}:
                yield self._case(scenario)
                continue
            # If a file of either is not given, no test is made: it would lack that file's assertions.
            nothing = [self._case(replace(scenario, value={}))]
            bases, tests = (
                self._cases(one) if one.value else nothing for one in (scenario["config"], scenario["tests"])
            )
            yield from (test.under(base) for base, test in product(bases, tests))
        # A configuration with no test runs each prompt once.
        if self._prompts and not (self._listed.value or scenarios.value or self._config["redteam"].value):
            yield self._case(replace(self._config, value={}))

    def _cases(self, listed: Part) -> list[_Case]:
        return [self._case(part) for part in self._entries(listed)]

    def _entries(self, listed: Part, depth: int = 0) -> Iterator[Part]:
        """Yields the items of a list, with those of the given files that it names. One that is not given is noted."""
        if depth > _MOST_NESTED:
            raise listed.error("these files refer to each other in a circle; remove one reference")
        is_table = listed.document.path.suffix.lower() in TABLES
        for part in listed.as_list():
            name = part.value.removeprefix(FILE) if isinstance(part.value, str) else ""
            if name.lower().endswith(DATA_SUFFIXES) and is_readable(name):
                for path in self._files.referred_to(name, part.document.path.parent):
                    whole = self._files.read(path)
                    yield from self._entries(whole["tests"] if _has_tests_only(whole) else whole, depth + 1)
            elif isinstance(part.value, list):
                yield from self._entries(part, depth + 1)
            else:
                yield replace(part, value=as_test(part.value)) if is_table else part

    def _case(self, part: Part) -> _Case:
        """Reads a test. What it takes from a file that is not at hand becomes a gap."""
        gaps = ConvertedTurn()
        found, variables = replace(part, value={}), dict[str, Any]()
        with gaps.converting("tests that are elsewhere", part.value):
            found = followed(part, self._scope)
        with gaps.converting("vars", found["vars"].value):
            for source in found["vars"].as_list():
                variables |= followed(source, self._scope).as_object()
        keys = {key: value for key, value in found.as_object().items() if value is not None}
        if not keys.keys() & (_OF_A_TEST | _NOT_NEEDED | {"path"}):  # a row of data, whose keys are the variables
            keys, variables = {}, keys
        unknown = [Gap(key, value) for key, value in keys.items() if key not in _OF_A_TEST | _NOT_NEEDED]
        if "simulated-user" in as_text(keys.get("provider")):
            unknown.append(Gap("a simulated user"))
        keys |= {"vars": variables, "options": found["options"].as_object(), "metadata": found["metadata"].as_object()}
        return _Case(part, keys, found["assert"].as_list(), gaps.gaps + unknown)

    def _tests_of(self, own: _Case, case: _Case) -> Iterator[tuple[int, Prompt | None, ConvertedTest]]:
        keys, part = case.keys, case.part
        checks = as_text([one.value for one in case.assertions])
        for variables in self._combinations(case):
            scope, asked = replace(self._scope, variables=variables), []
            for number, prompt in self._prompts_for(keys.get("prompts")):
                turns = turns_for(prompt, scope, keys["options"], checks)
                if turns in asked:  # prompts that differ only in what is not sent
                    continue
                asked.append([replace(turn, keys=dict(turn.keys), gaps=list(turn.gaps)) for turn in turns])
                turns[-1].gaps += case.gaps + _code_in(keys["options"])
                add_assertions(turns[-1], case.assertions, keys.get("threshold"), scope)
                mine = {name: variables[name] for name in own.keys["vars"]}
                description = as_text(own.keys.get("description"))
                name = description or max(map(as_text, mine.values()), key=len, default=part.document.path.stem)
                identity = [description, mine, number]
                test = ConvertedTest("promptfoo", part.document.path, part.place, name, identity, turns, _about(keys))
                yield number, prompt, test

    def _prompts_for(self, wanted: object) -> list[tuple[int, Prompt | None]]:
        numbered = list(enumerate(self._prompts or [None]))
        labels = list(map(as_text, as_list(wanted)))
        chosen = [(at, one) for at, one in numbered if one and any(fnmatchcase(one.label, label) for label in labels)]
        return [*(chosen or numbered)]

    def _combinations(self, case: _Case) -> Iterator[dict[str, Any]]:
        """A variable that is a list of texts makes a test for each of them."""
        variables, expands = case.keys["vars"], not case.keys["options"].get("disableVarExpansion")
        choices = [
            value if expands and isinstance(value, list) and value and isinstance(value[0], str) else [value]
            for value in variables.values()
        ]
        self._count += math.prod(map(len, choices)) * max(len(self._prompts), 1)
        if self._count > MAX_PROBES:
            path = shown(self._config.document.path)
            raise case.part.error(f"here {path} passes the limit of {MAX_PROBES:,} tests; shorten its lists")
        return (dict(zip(variables, values, strict=True)) for values in product(*choices))


def _has_tests_only(whole: Part) -> bool:
    return isinstance(whole.value, dict) and "tests" in whole.value and "config" not in whole.value


def _code_in(options: dict[str, Any]) -> list[Gap]:
    return [Gap(key, options[key]) for key in _CODE_OPTIONS if options.get(key)]


def _about(keys: dict[str, Any]) -> dict[str, Any]:
    category, repeat = as_text(keys["metadata"].get("category")).strip(), keys["options"].get("repeat")
    is_repeated = isinstance(repeat, int) and repeat > 1
    return ({"category": category} if category else {}) | ({"repeat": min(repeat, MOST_REPEATS)} if is_repeated else {})
