"""The Results of a run so far."""

import json
import os
from contextlib import suppress
from pathlib import Path

from chatproof.model.result import Result


class Results:
    """A worker of pytest-xdist hands them over in a file, as an interrupted controller reads no more messages."""

    def __init__(self) -> None:
        self.by_test: dict[str, Result] = {}
        self._handed_to: Path | None = None
        self._void_because: str | None = None

    def hand_over_in(self, folder: Path) -> None:
        self._handed_to = folder / f"{os.getpid()}.results"

    def add(self, result: Result) -> None:
        """It replaces an earlier one of its test, which a plugin may have run again."""
        if self._handed_to:
            with self._handed_to.open("a", encoding="utf-8") as file:
                print(json.dumps(result.model_dump(mode="json")), file=file)
        else:
            self.by_test[result.test] = result
            if self._void_because and result.verdict != "skipped":
                result.verdict, result.reason = "broken", self._void_because

    def void(self, reason: str) -> None:
        """Makes every result broken, also those that are still to be added."""
        self._void_because = reason
        for result in list(self.by_test.values()):
            self.add(result)

    def take_over_from(self, folder: Path) -> None:
        for path in folder.glob("*.results"):
            for line in path.read_bytes().splitlines():
                with suppress(ValueError):  # the worker was killed in mid-line; its test counts as not run
                    self.add(Result.model_validate(json.loads(line)))
