"""Take the secrets out of a Playwright trace."""

import base64
import io
import json
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from chatproof.redaction import page_tokens
from chatproof.redaction.file_content import (
    PICTURE_OR_FONT,
    scrub_content,
    scrub_css,
    scrub_messages,
    without_random_strings,
)
from chatproof.redaction.secrets import EVERYWHERE, Secrets
from chatproof.redaction.trace_events import credentials_in, passwords_in, scrub_event

_SCRUBBED = b"scrubbed by chatproof"
_EVENTS = (".trace", ".network")
# Pictures of the screen cannot be searched. The viewer does without them, as it draws the page from its snapshots.
_PICTURE_EVENTS = ("screencast-frame", "screenshot")
_PICTURE_FOLDERS = ("screencast/", "screenshots/")
_DRAWN_BY_THE_VIEWER = (".css", ".svg", ".avif", ".bmp", ".ico", ".otf", ".ttf")


def scrub_trace(path: Path, secrets: Secrets) -> bool:
    """Scrubs the file in place. One that cannot be scrubbed is removed, and the answer is False."""
    content = path.read_bytes()
    if (scrubbed := scrubbed_trace(content, secrets)) is None:
        path.unlink()
    elif scrubbed is not content:
        path.write_bytes(scrubbed)
    return scrubbed is not None


def scrubbed_trace(content: bytes, secrets: Secrets) -> bytes | None:
    """Returns None for a trace that is cut short, or in a format that is not known here."""
    output = io.BytesIO()
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as source:
            if source.comment == _SCRUBBED:
                return content
            with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target:
                for name, member in _scrubbed_members(source, secrets):
                    target.writestr(name, member)
                target.comment = _SCRUBBED
    except Exception:
        return None
    return output.getvalue()


def is_trace(content: bytes) -> bool:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return _has_a_trace(archive)
    except zipfile.BadZipFile:
        return False


def _has_a_trace(archive: zipfile.ZipFile) -> bool:
    return any(name.endswith(".trace") for name in archive.namelist())


def _scrubbed_members(source: zipfile.ZipFile, secrets: Secrets) -> Iterator[tuple[str, bytes]]:
    if not _has_a_trace(source):
        raise ValueError("not a trace")
    members = {name: source.read(name) for name in source.namelist() if not name.startswith(_PICTURE_FOLDERS)}
    events = {name: _read_lines(content) for name, content in members.items() if name.endswith(_EVENTS)}
    all_events = [event for lines in events.values() for event in lines]
    secrets.add_seen(value for event in all_events for value in credentials_in(event))
    for name, content in members.items():
        if _is_traffic(name, content):  # it may hold a token that the site gave out, and the page has not used yet
            secrets.add_seen(page_tokens.named_in(_text_of(name, content)))
    with secrets.also(_whole({password for event in all_events for password in passwords_in(event)})):
        for name, content in members.items():
            if name in events:
                kept = [event for event in events[name] if event.get("type") not in _PICTURE_EVENTS]
                yield name, _lines([scrub_event(event, secrets) for event in kept])
            else:
                yield name, _scrub_resource(name, content, secrets)


def _is_traffic(name: str, content: bytes) -> bool:
    is_drawn = name.endswith(_DRAWN_BY_THE_VIEWER) or content.startswith(PICTURE_OR_FONT)
    return name.startswith("resources/") and not is_drawn


def _text_of(name: str, content: bytes) -> str:
    if frames := _socket_frames(name, content):
        parts = (
            one["data"].encode(errors="replace") if one["opcode"] == 1 else base64.b64decode(one["data"])
            for one in frames
        )
        content = b"\n".join(parts)
    return content.decode(errors="replace")


def _scrub_resource(name: str, content: bytes, secrets: Secrets) -> bytes:
    if name.endswith(".css"):
        return scrub_css(content.decode(errors="surrogateescape"), secrets).encode(errors="surrogateescape")
    if name.endswith(".stacks"):
        return secrets.redact(content.decode(errors="surrogateescape"), EVERYWHERE).encode(errors="surrogateescape")
    if frames := _socket_frames(name, content):
        for direction in {frame.get("type") for frame in frames}:
            own = [frame for frame in frames if frame.get("type") == direction]
            for frame, data in zip(own, scrub_messages([frame["data"] for frame in own], secrets), strict=True):
                if frame["opcode"] == 1:
                    frame["data"] = without_random_strings(data)
                elif data != frame["data"] or page_tokens.random_spans(base64.b64decode(data).decode("latin-1")):
                    frame["data"] = ""  # it is in base64, which a mark in its middle would spoil
        return _lines(frames)
    content = scrub_content(content, secrets)
    if _is_traffic(name, content):
        return without_random_strings(content.decode(errors="surrogateescape")).encode(errors="surrogateescape")
    return content


def _socket_frames(name: str, content: bytes) -> list[dict[str, Any]]:
    try:
        frames = _read_lines(content) if name.endswith(".jsonl") else []
    except ValueError:
        return []
    return frames if all(isinstance(one, dict) and {"opcode", "data"} <= one.keys() for one in frames) else []


def _whole(typed: set[str]) -> list[str]:
    return [one for one in typed if not any(other != one and other.startswith(one) for other in typed)]


def _read_lines(content: bytes) -> list[Any]:
    return [json.loads(line) for line in content.split(b"\n") if line.strip()]


def _lines(events: list[Any]) -> bytes:
    return "".join(f"{json.dumps(event, separators=(',', ':'))}\n" for event in events).encode()
