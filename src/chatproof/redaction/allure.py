"""Keeps secrets out of all that a test hands to Allure."""

from pathlib import Path
from typing import Any, Protocol

from allure_commons import hookimpl

from chatproof.redaction.file_content import MARKUP, scrub_content
from chatproof.redaction.secrets import EVERYWHERE, REDACTED, Secrets
from chatproof.redaction.traces import is_trace, scrubbed_trace

_NOT_FREE_TEXT = {"uuid", "historyId", "testCaseId", "children", "status", "stage", "source", "type", "mode"}
_NAMES = {"fullName", "titlePath", "labels"}


class FileWriter(Protocol):
    """What puts a file into the output folder."""

    def add(self, path: Path, content: bytes) -> None: ...


class AllureSecrecy:
    """A plugin for Allure's own plugin manager.

    It writes the attachments itself, so that none lies in the folder before it is scrubbed.
    """

    def __init__(self, folder: Path, written: FileWriter, secrets: Secrets) -> None:
        self._folder = folder
        self._written = written
        self._secrets = secrets
        self._attached: dict[str, bytes] = {}

    @hookimpl(tryfirst=True)
    def report_result(self, result: Any) -> None:
        name = self._secrets.redact(result.name or "", EVERYWHERE)
        self._redact(result)
        result.name = name
        self.write_attachments()

    @hookimpl(tryfirst=True)
    def report_container(self, container: Any) -> None:
        fixtures = [*container.befores, *container.afters]
        if any(fixture.steps or fixture.attachments or fixture.statusDetails for fixture in fixtures):
            self._redact(container)

    @hookimpl(tryfirst=True)
    def report_globals(self, globals_item: Any) -> None:
        self._redact(globals_item)

    @hookimpl
    def report_attached_file(self, source: str | Path, file_name: str) -> None:
        self._attached[file_name] = Path(source).read_bytes()

    @hookimpl
    def report_attached_data(self, body: str | bytes, file_name: str) -> None:
        self._attached[file_name] = body.encode(errors="backslashreplace") if isinstance(body, str) else body

    def write_attachments(self) -> None:
        """Writes the attachments, which wait in memory until the test has ended and its cookies are known."""
        while self._attached:
            name, content = self._attached.popitem()
            self._written.add(self._folder / name, self._scrubbed(content))

    def _scrubbed(self, content: bytes) -> bytes:
        if content.startswith(b"PK") and is_trace(content):
            return scrubbed_trace(content, self._secrets) or REDACTED.encode()
        try:
            return scrub_content(content, self._secrets)
        except Exception:  # an archive that cannot be searched
            return REDACTED.encode()

    def _redact(self, value: Any, field: str = "") -> Any:
        """Redacts one of Allure's objects in place, and returns it."""
        if isinstance(value, str):
            return self._secrets.redact(value, EVERYWHERE if field in _NAMES else MARKUP if "Html" in field else None)
        if isinstance(value, list):
            return [self._redact(item, field) for item in value]
        for attribute in getattr(value, "__attrs_attrs__", ()):
            if (name := attribute.name) not in _NOT_FREE_TEXT and (item := getattr(value, name)):
                setattr(value, name, self._redact(item, field if field in _NAMES else name))
        return value
