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
_OPENING_BYTES = 96
_FEWEST_BYTES = 12
# The least that a multipart body adds to each file.
_PART_BYTES = 100


class FileTraffic:
    """Notes the requests and frames that hold the files, by name or by content."""

    def __init__(self, files: Sequence[Path], question: str) -> None:
        self._question = _spellings_of(question.strip())
        self._traces = {file: _traces_of(file) for file in files}
        self._unseen = list(files)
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
        found = [file for file, traces in self._traces.items() if any(one in rest for one in traces)]
        self._unseen = [file for file in self._unseen if file not in found]
        is_unshown = payload is None and request is not None and self._may_hold_a_file(request)
        self._unshown += [request] if request and is_unshown else []
        if found or is_unshown:
            route.carries_question = True
            self._calls += [route] if isinstance(route, Call) else []

    @property
    def has_begun(self) -> bool:
        return bool(self._unshown) or len(self._unseen) < len(self._traces)

    @property
    def is_busy(self) -> bool:
        return any(not (call.ended_at or call.status) for call in self._calls)

    @property
    def failed(self) -> Call | None:
        """A request that failed and was not tried again."""
        return next((call for call in latest(self._calls) if not call.is_healthy), None)

    def missing(self) -> list[str]:
        """Return the names of the files that may not have left."""
        if len(self._unshown) >= len(self._unseen):
            return []
        needed = sum(file.stat().st_size + _PART_BYTES for file in self._unseen)
        return [] if sum(map(_size_of, self._unshown)) >= needed else [file.name for file in self._unseen]

    def _may_hold_a_file(self, request: Request) -> bool:
        kind = request.headers.get("content-type", "").partition(";")[0]
        is_of_a_file = kind in ("multipart/form-data", *(mimetypes.guess_type(file)[0] for file in self._traces))
        return request.method == "PUT" or (request.method != "GET" and (is_of_a_file or kind.endswith("octet-stream")))


def _traces_of(file: Path) -> list[bytes]:
    """Return the file's name and its start, as each may be written in a message."""
    with file.open("rb") as content:
        opening = content.read(_OPENING_BYTES)
    traces = _spellings_of(file.name)
    if len(opening) >= _FEWEST_BYTES:
        traces += [opening, base64.b64encode(opening)]
        text = opening.decode(errors="ignore").strip()
        traces += _spellings_of(text) * (len(text) >= _FEWEST_BYTES)
    is_picture = (mimetypes.guess_type(file)[0] or "").startswith("image/")
    return traces + [b"data:image/"] * is_picture  # a widget may scale it down before it sends it


def _spellings_of(text: str) -> list[bytes]:
    written = [text, quote(text), quote_plus(text), *(json.dumps(text, ensure_ascii=it)[1:-1] for it in (False, True))]
    return [one.encode(errors="replace") for one in written if one]


def _size_of(request: Request) -> int:
    with suppress(Error, ValueError):
        return int(request.header_value("content-length") or 0)
    return 0
