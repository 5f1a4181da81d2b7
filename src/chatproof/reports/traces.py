"""Take the secrets out of a Playwright trace."""

import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from chatproof.model.credentials import random_runs
from chatproof.model.secrets import EVERYWHERE, Secrets
from chatproof.reports.scrubbed_content import scrub_content, scrub_messages
from chatproof.reports.trace_events import credentials_in, passwords_in, scrub_event
from chatproof.system.replacing import replacing

_SCRUBBED = b"scrubbed by chatproof"
_EVENTS = (".trace", ".network")
_TOKEN_IN_JSON = re.compile(rb'(?i)(?:token|secret|key|password)": ?"([^"\\]{16,})')


def scrub_trace(path: Path, secrets: Secrets) -> bool:
    """In place. One that cannot be scrubbed is removed, and the answer is False."""
    is_done = False
    try:
        with (
            replacing(path) as draft,
            zipfile.ZipFile(path) as source,
            zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as to,
        ):
            for name, content in _scrubbed_members(source, secrets):
                to.writestr(name, content)
            to.comment = _SCRUBBED
        is_done = True
    except Exception:  # cut short, or in a format that is not known here
        pass
    finally:
        if not is_done:
            path.unlink(missing_ok=True)
    return is_done


def is_scrubbed(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == _SCRUBBED
    except (OSError, zipfile.BadZipFile):
        return False


def is_trace(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return _has_a_trace(archive)
    except (OSError, zipfile.BadZipFile):
        return False


def _has_a_trace(archive: zipfile.ZipFile) -> bool:
    return any(name.endswith(".trace") for name in archive.namelist())


def _scrubbed_members(source: zipfile.ZipFile, secrets: Secrets) -> Iterator[tuple[str, bytes]]:
    if not _has_a_trace(source):
        raise ValueError("not a trace")
    names = source.namelist()
    events = {name: _read_lines(source.read(name)) for name in names if name.endswith(_EVENTS)}
    all_events = [event for lines in events.values() for event in lines]
    secrets.add_seen(value for event in all_events for value in credentials_in(event))
    for name in names:
        if name.endswith(".json"):  # a token that the site gave out, and the page had not used yet
            tokens = (token.decode(errors="replace") for token in _TOKEN_IN_JSON.findall(source.read(name)))
            secrets.add_seen(filter(random_runs, tokens))
    with secrets.also(_whole({password for event in all_events for password in passwords_in(event)})):
        for name in names:
            if name in events:
                yield name, _lines([scrub_event(event, secrets) for event in events[name]])
            else:
                yield name, _scrub_resource(name, source.read(name), secrets)


def _scrub_resource(name: str, content: bytes, secrets: Secrets) -> bytes:
    if name.endswith((".stacks", ".css")):
        return secrets.redact(content.decode(errors="surrogateescape"), EVERYWHERE).encode(errors="surrogateescape")
    if name.endswith(".jsonl") and (frames := _socket_frames(content)):
        for direction in {frame.get("type") for frame in frames}:
            own = [frame for frame in frames if frame.get("type") == direction]
            for frame, data in zip(own, scrub_messages([frame["data"] for frame in own], secrets), strict=True):
                # A binary frame is in base64, which a mark in its middle would spoil.
                frame["data"] = "" if frame["opcode"] != 1 and data != frame["data"] else data
        return _lines(frames)
    return scrub_content(content, secrets)


def _socket_frames(content: bytes) -> list[dict[str, Any]]:
    try:
        frames = _read_lines(content)
    except ValueError:
        return []
    return frames if all(isinstance(one, dict) and {"opcode", "data"} <= one.keys() for one in frames) else []


def _whole(typed: set[str]) -> list[str]:
    return [one for one in typed if not any(other != one and other.startswith(one) for other in typed)]


def _read_lines(content: bytes) -> list[Any]:
    return [json.loads(line) for line in content.split(b"\n") if line.strip()]


def _lines(events: list[Any]) -> bytes:
    return "".join(f"{json.dumps(event, separators=(',', ':'))}\n" for event in events).encode()
