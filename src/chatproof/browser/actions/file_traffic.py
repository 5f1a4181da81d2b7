"""Tell from a page's traffic whether the visitor's files have left it."""

import base64
import json
import mimetypes
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, quote_plus

from playwright.sync_api import Error, Request

from chatproof.browser.blocked.refused_requests import is_tracker
from chatproof.browser.traffic.exchange import Call, Route, latest

# A multiple of three, so that its base64 is the start of the whole file's.
_OPENING_BYTES = 48
# Fewer are found by chance, so they count only beside the file's name.
_FEWEST_BYTES = 12
# The least that a multipart body adds to each file.
_PART_BYTES = 100


class FileTraffic:
    """Notes the requests and frames that hold the files or their names."""

    def __init__(self, files: Sequence[Path], question: str) -> None:
        self._question = _spellings_of(question.strip())
        self._traces = {file: _traces_of(file) for file in files}
        self._seen: set[Path] = set()
        self.named: set[Path] = set()
        self._calls: list[Call] = []
        self._unshown: list[Request] = []
        """The requests whose body the browser does not show, as it has a file in it."""

    def note(self, route: Route, payload: bytes | None, request: Request | None) -> None:
        """Note something that the page has sent."""
        if is_tracker(route.url):
            return
        rest = payload or b""
        for spelling in self._question:  # it may name the file
            rest = rest.replace(spelling, b"")
        named = {file for file in self._traces if any(one in rest for one in _spellings_of(file.name))}
        seen = {
            file
            for file, traces in self._traces.items()
            if any(one in rest and (len(one) >= _FEWEST_BYTES or file in named) for one in traces)
        }
        unshown = [request] if request and payload is None and self._may_hold_a_file(request) else []
        self.named, self._seen, self._unshown = self.named | named, self._seen | seen, self._unshown + unshown
        if named or seen or unshown:
            route.carries_question = True
            self._calls += [route] if isinstance(route, Call) else []

    @property
    def has_begun(self) -> bool:
        return bool(self._unshown or self._seen or self.named)

    @property
    def is_busy(self) -> bool:
        return any(not (call.ended_at or call.status) for call in self._calls)

    @property
    def failed(self) -> Call | None:
        """A request that failed and was not tried again."""
        return next((call for call in latest(self._calls) if not call.is_healthy), None)

    @property
    def reported_error(self) -> str | None:
        """What the server said against a file, in a response whose status is fine."""
        return next(filter(None, (call.payload().decoder.error for call in latest(self._calls))), None)

    def missing(self) -> list[Path]:
        """Return the files whose content may not have left."""
        unseen = [file for file in self._traces if file not in self._seen]
        if len(self._unshown) >= len(unseen):
            return []
        needed = sum(file.stat().st_size + _PART_BYTES for file in unseen)
        return [] if sum(map(_size_of, self._unshown)) >= needed else unseen

    def _may_hold_a_file(self, request: Request) -> bool:
        kind = request.headers.get("content-type", "").partition(";")[0]
        is_of_a_file = kind in ("multipart/form-data", *(mimetypes.guess_type(file)[0] for file in self._traces))
        return request.method == "PUT" or (request.method != "GET" and (is_of_a_file or kind.endswith("octet-stream")))


def _traces_of(file: Path) -> list[bytes]:
    """Return the file's start, in each way in which it may be written in a message."""
    with file.open("rb") as content:
        opening = content.read(_OPENING_BYTES)
    traces = [opening, base64.b64encode(opening), *_spellings_of(opening.decode("utf-8-sig", "ignore").strip())]
    is_picture = (mimetypes.guess_type(file)[0] or "").startswith("image/")
    return traces + [b"data:image/png", b"data:image/jpeg", b"data:image/webp"] * is_picture  # it may be scaled down


def _spellings_of(text: str) -> list[bytes]:
    written = [text, quote(text), quote_plus(text), *(json.dumps(text, ensure_ascii=it)[1:-1] for it in (False, True))]
    return [one.encode(errors="replace") for one in written if one]


def _size_of(request: Request) -> int:
    with suppress(Error, ValueError):
        return int(request.header_value("content-length") or 0)
    return 0
