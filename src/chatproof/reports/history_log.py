"""Reads and appends to the history's log, which has a line of JSON for each run.

Several runs may write at once, and people edit and join logs. So no line is ever changed, and a damaged one costs no
other.
"""

import codecs
import json
import os
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO, NamedTuple

from filelock import lock_descriptor, unlock_descriptor

from chatproof.errors import InputError
from chatproof.model.backends import ChannelName
from chatproof.model.history import LoggedRun
from chatproof.reports.wording import listed
from chatproof.reports.written_files import is_plain_file

_FORMAT = 1
_PATIENCE_S = 30
_LINES_NAMED = 5
# No text inside a record can look like this, as JSON escapes its quotes.
_HEAD = re.compile(
    rb'\{"format":(?P<format>\d{1,9}),"log":"chatproof"'
    rb'(?:,"started_at":"(?P<time>[^"]{1,40})"(?:,"channel":"(?P<channel>[a-z]{1,20})")?)?'
)
_FIRST_HEAD = b'{"format":%d,"log":"chatproof"' % _FORMAT
# A power cut can leave zeros where a write was under way.
_PADDING = b" \t\r\n\0" + codecs.BOM_UTF8
_NOT_THROUGH_A_LINK = getattr(os, "O_NOFOLLOW", 0)


class _Segment(NamedTuple):
    """A stretch of the log that should be one record. `format` and `started_at` are None if they cannot be told."""

    line: int
    offset: int
    text: bytes
    format: int | None
    started_at: datetime | None
    channel: str


def append(path: Path, record: LoggedRun) -> None:
    """Adds the record, unless it is already the log's last one for that run. Raises InputError."""
    # In ASCII, which an editor keeps whatever it takes the encoding for.
    line = json.dumps(record.model_dump(mode="json"), separators=(",", ":")).encode()
    not_ours = InputError(
        f"{path}: this run was not added, as what is there is a link, or not chatproof's log in UTF-8; "
        "move it, or choose another chat.historyDir"
    )
    if os.path.lexists(path) and not is_plain_file(path):
        raise not_ours
    try:
        with open(path, "a+b", opener=_open_no_link) as file, _locked(file) as may_write:
            if not may_write:
                raise InputError(f"{path}: this run was not added, as another process has held the log for too long")
            is_ours, has_other_text, last_line = False, False, None
            for segment in _segments(file):
                is_ours |= segment.format is not None
                has_other_text |= not _FIRST_HEAD.startswith(segment.text)
                last_line = segment.text if segment.started_at == record.started_at else last_line
            if has_other_text and not is_ours:
                raise not_ours
            if last_line != line:
                file.write((b"" if _ends_a_line(file) else b"\n") + line + b"\n")
                file.flush()
                os.fsync(file.fileno())
    except OSError as error:
        raise InputError(f"{path}: could not be written: {error.strerror}") from None


def read(
    path: Path,
    before: datetime,
    limit: int,
    channel: ChannelName = "browser",
    is_wanted: Callable[[LoggedRun], bool] = lambda _: True,
) -> tuple[list[LoggedRun], list[str]]:
    """Returns the channel's last `limit` wanted runs before that time, the newest first, and what was skipped."""
    if not os.path.lexists(path):
        return [], []
    if not is_plain_file(path):
        return [], [f"{path.name}: is a link, or no file, and was not read"]
    try:
        with path.open("rb") as file, _locked(file):
            records, damaged, newer = _read(file, before, limit, channel, is_wanted)
    except OSError as error:
        return [], [f"{path.name}: could not be read: {error.strerror}"]
    notices = [
        (damaged, "damaged, and skipped; delete what you do not want to repair"),
        (newer, "written by a newer chatproof, and skipped; upgrade to see those runs"),
    ]
    return records, [f"{path.name}, {_named(lines)}: {text}" for lines, text in notices if lines]


def _read(
    file: BinaryIO, before: datetime, limit: int, channel: ChannelName, is_wanted: Callable[[LoggedRun], bool]
) -> tuple[list[LoggedRun], set[int], set[int]]:
    """Returns the records, and the numbers of the damaged and the newer lines.

    The lines may be in any order. They are indexed first and only those that are wanted are parsed, as a log gets long.
    """
    records: list[LoggedRun] = []
    damaged, newer = set[int](), set[int]()
    places: dict[datetime, list[tuple[int, int, int]]] = defaultdict(list)
    for segment in _segments(file):
        if segment.format and segment.format > _FORMAT:
            newer.add(segment.line)
        elif not segment.started_at:
            damaged.add(segment.line)
        elif segment.started_at <= before and segment.channel == channel:
            places[segment.started_at].append((segment.line, segment.offset, len(segment.text)))
    for started_at in sorted(places, reverse=True):
        if len(records) == limit:
            break
        # Shards that are merged anew, after one was run again, supersede their earlier record.
        for line, offset, length in reversed(places[started_at]):
            file.seek(offset)
            try:
                record = LoggedRun.model_validate(json.loads(file.read(length)))
            except (ValueError, RecursionError):
                damaged.add(line)
            else:
                records += [record] if started_at < before and record.channel == channel and is_wanted(record) else []
                break
    return records, damaged, newer


def _segments(file: BinaryIO) -> Iterator[_Segment]:
    """Splits the log into records. A line has two if logs were joined without a line break between them."""
    offset = file.seek(0)
    for number, line in enumerate(file, 1):
        starts = [head.start() for head in _HEAD.finditer(line)]
        for start, end in pairwise([0, *starts, len(line)]):
            padded = line[start:end].rstrip(_PADDING)
            if text := padded.lstrip(_PADDING):
                yield _Segment(number, offset + start + len(padded) - len(text), text, *_identify(text))
        offset += len(line)


def _identify(text: bytes) -> tuple[int | None, datetime | None, str]:
    """Returns a record's format, start and channel, without parsing all of it where that can be avoided."""
    version = started_at = channel = None
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        if head := _HEAD.match(text):
            version, channel = int(head["format"]), (head["channel"] or b"").decode()
            started_at = datetime.fromisoformat((head["time"] or b"").decode())
        elif (data := json.loads(text))["log"] == "chatproof":  # a tool has spaced or sorted the keys
            version, channel = int(str(data["format"])), data.get("channel")
            started_at = datetime.fromisoformat(data["started_at"])
    return version, started_at if started_at and started_at.tzinfo else None, channel or "browser"


@contextmanager
def _locked(file: BinaryIO) -> Iterator[bool]:
    """Locks the log, and yields False if the wait was in vain. The system frees the lock of a killed process."""
    deadline = time.monotonic() + _PATIENCE_S
    try:
        while not (is_held := lock_descriptor(file.fileno(), blocking=False)) and time.monotonic() < deadline:
            time.sleep(0.02)
        may_go_on = is_held
    except OSError:  # this file system has no locks; one write at the end is the next best thing
        is_held, may_go_on = False, True
    try:
        yield may_go_on
    finally:
        if is_held:
            unlock_descriptor(file.fileno())


def _open_no_link(path: str, flags: int) -> int:
    return os.open(path, flags | _NOT_THROUGH_A_LINK, 0o666)


def _ends_a_line(file: BinaryIO) -> bool:
    file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
    return file.read() in (b"", b"\n")


def _named(lines: set[int]) -> str:
    return f"line{'s' * (len(lines) > 1)} {listed([*map(str, sorted(lines))], _LINES_NAMED)}"
