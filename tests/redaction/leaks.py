"""Search files and output for secrets, without the engine's own code."""

import base64
import html
import io
import json
import re
import zipfile
from contextlib import suppress
from urllib.parse import unquote

PIECE = 12


def leaks(secrets, folder, **outputs):
    """The names of the secrets of which a long piece is found, each with its place."""
    files = {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    pieces = {
        name: {value.lower()[at : at + PIECE] for at in range(max(len(value) - PIECE + 1, 1))}
        for name, value in secrets.items()
    }
    found = set()
    for source, content in (files | {name: text.encode() for name, text in outputs.items()}).items():
        for place, text in _readings(source, content):
            lowered = text.lower()
            found |= {f"{name} in {place}" for name in pieces if any(piece in lowered for piece in pieces[name])}
    return sorted(found)


def _readings(place, content):
    if content.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in archive.namelist():
                yield from _readings(f"{place}!{name}", archive.read(name))
        return
    text = content.decode(errors="replace")
    if place.endswith(".html") and len(text) > 1_000_000:  # the report: its data are in base64, among megabytes of code
        for run in re.findall(r"""d\(["'][^"']+["'], ?["']([A-Za-z0-9+/=]+)["']\)""", text):
            if len(run) < 400_000:
                yield from _readings(f"{place} (base64)", base64.b64decode(run))
        return
    yield place, text
    unescaped = re.sub(r"\\+(u[0-9a-f]{4}|.)", lambda match: _unescaped(match[1]), text)
    yield place, re.sub(r"\x1b\[[\d;]*m|\s|│", "", html.unescape(unquote(unescaped)))
    yield f"{place} (streamed)", "".join(re.findall(r'"text": ?"([^"]*)"', unescaped))
    decoded = []
    for run in set(re.findall(r"[A-Za-z0-9+/]{16,}", text)):
        decoded += [base64.b64decode(run[skip:][: (len(run) - skip) // 4 * 4]) for skip in range(4)]
    yield f"{place} (base64)", b"\n".join(decoded).decode(errors="replace")


def _unescaped(code):
    with suppress(ValueError):
        return json.loads(f'"\\{code}"')
    return code
