"""A test on its way to being a probe: its turns, their checks, and what in it has no equivalent."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import regex
from pydantic import ValidationError

from chatproof.console.probe_file import digest
from chatproof.console.probe_file.data import ProbeData
from chatproof.features.importer.given_files import as_text
from chatproof.loading.probe_files.other_tools import Tool
from chatproof.loading.validation import explain
from chatproof.model.fields import MARKER, TODO
from chatproof.probe import Expectation

_MOST_QUOTED = 500
_NO_CHECKS = {"question", "phrasings", "choose", "upload"}
_MAY_REFUSE = regex.compile(r"\b(?:refus|declin)", regex.IGNORECASE)


class NoEquivalentError(Exception):
    """A part of a test cannot be converted. Its text, if it has one, says why."""


@dataclass(frozen=True)
class Gap:
    """What could not be converted, and so makes a probe a draft."""

    kind: str
    original: object = ""
    cause: str = ""

    @property
    def reason(self) -> str:
        """The gap without its text, by which the summary counts."""
        return f"{self.kind} ({self.cause})" if self.cause else self.kind

    @property
    def todo(self) -> str:
        text = " ".join(as_text(self.original).split())
        text = text if len(text) <= _MOST_QUOTED else f"{text[:_MOST_QUOTED]}..."
        return f"{TODO} {self.reason}" + (f": {text}" if text else "")


@dataclass
class ConvertedTurn:
    """One turn, with the keys that a probe file has for it."""

    keys: ProbeData = field(default_factory=dict)
    gaps: list[Gap] = field(default_factory=list)
    no_question: Gap | None = None
    """Why the question is left for a person to write."""

    def ask(self, question: str, *others: str) -> None:
        """Sets the question, and its further wordings."""
        first, *phrasings = {" ".join(text.split()): text for text in (question, *others)}.values()
        self.keys |= {"question": first} | ({"phrasings": phrasings} if phrasings else {})
        if not first.strip():
            self.no_question = Gap("an empty question")

    def check(self, **keys: Any) -> None:
        """Adds checks. Lists and criteria add up; any other key takes only one value."""
        try:
            Expectation.model_validate(keys)
        except ValidationError as error:
            raise NoEquivalentError(next(explain(error, Expectation))[1]) from None
        for key, value in keys.items():
            if not isinstance(value, list) and self.keys.get(key, value) != value:
                raise NoEquivalentError(f"a turn has only one {key}")
        for key, value in keys.items():
            before = self.keys.get(key, [])
            self.keys[key] = before + [one for one in value if one not in before] if isinstance(value, list) else value

    def leave(self, kind: str, original: object = "", cause: str = "") -> None:
        """Makes the probe a draft that names this."""
        self.gaps.append(Gap(kind, original, cause))

    @contextmanager
    def converting(self, kind: str, original: object) -> Iterator[None]:
        """Leaves the original for a person if the block finds no equivalent."""
        try:
            yield
        except NoEquivalentError as error:
            self.leave(kind, original, str(error))

    def data(self) -> ProbeData:
        keys = {key: self.keys[key] for key in ("question", "choose") if key in self.keys} | self.keys
        if self.no_question:
            keys = {"question": ""} | keys | {"question": self.no_question.todo}
        if any(map(_MAY_REFUSE.search, keys.get("judge", []))):  # the judge decides whether a refusal is right
            keys.setdefault("expect", "any")
        # Here a text that is left in by mistake fails, and needs no judge or model to do so.
        todos = dict.fromkeys(gap.todo for gap in self.gaps)
        return keys | ({"must_have": list(todos)} if todos else {})


@dataclass
class ConvertedTest:
    """One test of another tool."""

    tool: Tool
    path: Path
    place: str
    name: str
    """Its name, or what it asks. The id starts with these words."""
    identity: object
    """What tells it from the file's other tests. It must not depend on its checks, its line or other files."""
    turns: list[ConvertedTurn]
    about: ProbeData = field(default_factory=dict)
    """The keys that are about the whole probe."""

    @property
    def reasons(self) -> list[str]:
        """Why it is a draft, if it is."""
        gaps = (gap for turn in self.turns for gap in (turn.no_question, *turn.gaps) if gap)
        return list(dict.fromkeys(gap.reason for gap in gaps))


def as_probes(tests: Sequence[ConvertedTest]) -> Iterator[ProbeData]:
    """Yields the probe of each test. A test that checks nothing, or has a placeholder by chance, gains a gap."""
    names = list(map(_id_of, tests))
    alike, taken = Counter(names), Counter[str]()
    for test, name in zip(tests, names, strict=True):
        for turn in test.turns:
            _leave_placeholders(turn)
        if not any(turn.gaps or turn.keys.keys() - _NO_CHECKS for turn in test.turns):
            test.turns[-1].leave("no check", cause="any reply would pass")
        turns = [turn.data() for turn in test.turns]
        # Not by their order, which changes when a test is put between them.
        name += f"-{digest([turns, test.about])[:4]}" * (alike[name] > 1)
        taken[name] += 1
        yield {
            "id": name if taken[name] == 1 else f"{name}-{taken[name]}",
            **(turns[0] if len(turns) == 1 and "choose" not in turns[0] else {"turns": turns}),
            **test.about,
            "notes": f"From {test.tool}, {test.place}",
        }


def _id_of(test: ConvertedTest) -> str:
    words = regex.findall(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]{0,19}", test.name.lower())[:6]
    return "-".join([*words, digest([test.path.resolve().parts[-2:], test.identity])[:6]])


def _leave_placeholders(turn: ConvertedTurn) -> None:
    for placeholder in (MARKER, TODO):
        if placeholder in str(turn.keys):
            turn.leave(f"{placeholder[1:-1]} in braces", cause="it has a meaning in a probe; reword that text")
    if MARKER in turn.keys.get("question", "") and "phrasings" in turn.keys:  # each would need the marker too
        turn.leave("utterances", turn.keys.pop("phrasings"))
