"""A plugin for Allure's own plugin manager, which keeps secrets out of all that a test hands to Allure."""

from pathlib import Path
from typing import Any

from allure_commons import hookimpl

from chatproof.model.secrets import EVERYWHERE, REDACTED, Secrets
from chatproof.reports.scrubbed_content import MARKUP, scrub_content
from chatproof.reports.traces import is_scrubbed, is_trace, scrub_trace

_NOT_FREE_TEXT = {"uuid", "historyId", "testCaseId", "children", "status", "stage", "source", "type", "mode"}
_NAMES = {"fullName", "titlePath", "labels"}


class AllureSecrecy:
    def __init__(self, folder: Path, secrets: Secrets) -> None:
        self._folder = folder
        self._secrets = secrets
        self._attached: list[str] = []

    @hookimpl(tryfirst=True)
    def report_result(self, result: Any) -> None:
        name = self._secrets.redact(result.name or "", EVERYWHERE)
        self._redact(result)
        result.name = name
        self.scrub_attachments()

    @hookimpl(tryfirst=True)
    def report_container(self, container: Any) -> None:
        if any(fixture.steps or fixture.attachments or fixture.statusDetails for fixture in _fixtures(container)):
            self._redact(container)

    @hookimpl(tryfirst=True)
    def report_globals(self, globals_item: Any) -> None:
        self._redact(globals_item)

    @hookimpl
    def report_attached_file(self, file_name: str) -> None:
        self._attached.append(file_name)

    @hookimpl
    def report_attached_data(self, file_name: str) -> None:
        self._attached.append(file_name)

    def scrub_attachments(self) -> None:
        """Left until the test has ended, when its cookies are known."""
        while self._attached:
            if (path := self._folder / self._attached[-1]).is_file():
                self._scrub(path)
            self._attached.pop()

    def _scrub(self, path: Path) -> None:
        content = path.read_bytes()
        if content.startswith(b"PK") and is_trace(path):
            if not is_scrubbed(path):
                scrub_trace(path, self._secrets)
            return
        try:
            scrubbed = scrub_content(content, self._secrets)
        except Exception:  # an archive that cannot be searched
            scrubbed = REDACTED.encode()
        if scrubbed != content:
            path.write_bytes(scrubbed)

    def _redact(self, value: Any, field: str = "") -> Any:
        if isinstance(value, str):
            return self._secrets.redact(value, EVERYWHERE if field in _NAMES else MARKUP if "Html" in field else None)
        if isinstance(value, list):
            return [self._redact(item, field) for item in value]
        for attribute in getattr(value, "__attrs_attrs__", ()):
            if (name := attribute.name) not in _NOT_FREE_TEXT and (item := getattr(value, name)):
                setattr(value, name, self._redact(item, field if field in _NAMES else name))
        return value


def _fixtures(container: Any) -> list[Any]:
    return [*container.befores, *container.afters]
