"""Takes the secrets out of a Playwright trace, and leaves unchanged what the trace viewer needs to draw it.

A trace is a zip file of JSON events, which hold snapshots of the page, and of the resources that the page loaded.
"""

import base64
import hashlib
import io
import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from chatproof.redaction import credentials, page_tokens
from chatproof.redaction.file_content import MARKUP, PICTURE_OR_FONT, scrub_content, scrub_messages, scrub_pieces
from chatproof.redaction.secrets import EVERYWHERE, REDACTED, Secrets, blanked

_SCRUBBED = b"scrubbed by chatproof"
_EVENTS = (".trace", ".network")
# Pictures of the screen cannot be searched. The viewer does without them, as it draws the page from its snapshots.
_PICTURE_EVENTS = ("screencast-frame", "screenshot")
_PICTURE_FOLDERS = ("screencast/", "screenshots/")
_DRAWN_BY_THE_VIEWER = (".css", ".svg", ".avif", ".bmp", ".ico", ".otf", ".ttf")

# The viewer's own words and references. In an action's parameters and results, the same keys may hold anything.
_STRUCTURE = {
    *("type", "class", "method", "phase", "callId", "stepId", "parentId", "pageId", "frameId", "pageref", "_frameref"),
    *("file", "_file", "sha1", "_sha1", "mimeType", "startedDateTime", "browserName", "sdkLanguage", "origin"),
    *("playwrightVersion", "messageType", "doctype", "_resourceType"),
}
_FREE_FORM = {"params", "result", "args"}
_STORES = {"cookies", "localStorage", "extraHTTPHeaders"}
_BLANKED = {"password", "passphrase", "indexedDB", "clientCertificates"}
_FIELD_VALUE = ("__playwright_value_", "value")
_STYLING = {"class", "type", "id", "d"}
_ELEMENT_REFERENCE = re.compile(r"#[\w-]+|url\(#[\w-]+\)")
_CSS = ("style", "__playwright_style_sheet_")
_ADDRESS_IN_CSS = re.compile(r"""(?i)url\((?!["']?#)[^)]*|@import\s*["'][^"']*""")
_ADDRESSES = ("url", "href", "src", "srcset", "poster", "background", "src__")


def scrub_trace(path: Path, secrets: Secrets) -> bool:
    """Scrubs the file in place, and returns whether that worked. One that cannot be scrubbed is removed."""
    content = path.read_bytes()
    if (scrubbed := scrubbed_trace(content, secrets)) is None:
        path.unlink()
    elif scrubbed is not content:
        path.write_bytes(scrubbed)
    return scrubbed is not None


def scrubbed_trace(content: bytes, secrets: Secrets) -> bytes | None:
    """Returns the scrubbed trace, or None if it is cut short or in a format that is not known here."""
    output = io.BytesIO()
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as source:
            if source.comment == _SCRUBBED:
                return content
            if not is_trace(content):
                return None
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
            return any(name.endswith(".trace") for name in archive.namelist())
    except zipfile.BadZipFile:
        return False


def _credentials_in(event: Any) -> Iterator[str]:
    """Yields the credentials of an event. A trace has seen more than the run, such as a cookie that was replaced."""
    for key, value in _members(event):
        if key == "url" and isinstance(value, str) and value.startswith(("http", "ws")):
            yield from credentials.in_address(value)
        elif key in ("cookies", "localStorage", "headers", "extraHTTPHeaders"):
            find = {"cookies": credentials.in_cookie, "localStorage": credentials.in_value}.get(key)
            for pair in filter(_is_pair, value if isinstance(value, list) else []):
                yield from (find or credentials.in_header)(pair["name"], pair["value"])
    yield from (token for attributes in _attributes_in(event) for token in page_tokens.in_attributes(attributes))


def _scrub_event(value: Any, secrets: Secrets, key: str = "", *, is_free_form: bool = False) -> Any:
    if isinstance(value, str):
        return value if key in _STRUCTURE and not is_free_form else _without_random(key, secrets.redact(value))
    if key == "html" and not is_free_form:
        return _scrub_snapshot(value, secrets)
    if isinstance(value, list):
        return [_scrub_event(item, secrets, key, is_free_form=is_free_form) for item in value]
    if not isinstance(value, dict):
        return value
    if _is_pair(value) and (key in _STORES or (key == "headers" and _is_sensitive(value["name"], secrets))):
        value = value | {"value": REDACTED}
    elif _is_pair(value) and len(value) == 2:  # a header or a parameter, whose own name tells if it is an id
        name, text = value["name"], value["value"]
        return {"name": secrets.redact(name), "value": _without_random(name, secrets.redact(text))}
    return {
        secrets.redact(name, EVERYWHERE): (REDACTED if isinstance(item, str) else [])
        if name in _BLANKED
        else _scrub_event(item, secrets, name, is_free_form=is_free_form or name in _FREE_FORM)
        for name, item in value.items()
    }


def _scrubbed_members(source: zipfile.ZipFile, secrets: Secrets) -> Iterator[tuple[str, bytes]]:
    members = {name: source.read(name) for name in source.namelist() if not name.startswith(_PICTURE_FOLDERS)}
    events = {name: _read_lines(content) for name, content in members.items() if name.endswith(_EVENTS)}
    all_events = [event for lines in events.values() for event in lines]
    secrets.add_seen(value for event in all_events for value in _credentials_in(event))
    for name, content in members.items():
        if _is_traffic(name, content):  # it may hold a token that the site gave out, and the page has not used yet
            traffic = b"\n".join(map(_payload, _socket_frames(name, content))) or content
            secrets.add_seen(page_tokens.named_in(traffic.decode(errors="replace")))
    fields = filter(_is_password_field, (attributes for event in all_events for attributes in _attributes_in(event)))
    typed = {field[key] for field in fields for key in _FIELD_VALUE if field.get(key)}
    # What a field showed while a longer password was still being typed is no secret of its own.
    with secrets.also([one for one in typed if not any(other != one and other.startswith(one) for other in typed)]):
        for name, content in members.items():
            if name in events:
                kept = [event for event in events[name] if event.get("type") not in _PICTURE_EVENTS]
                yield name, _json_lines([_scrub_event(event, secrets) for event in kept])
            else:
                yield name, _scrub_resource(name, content, secrets)


def _is_traffic(name: str, content: bytes) -> bool:
    is_drawn = name.endswith(_DRAWN_BY_THE_VIEWER) or content.startswith(PICTURE_OR_FONT)
    return name.startswith("resources/") and not is_drawn


def _scrub_resource(name: str, content: bytes, secrets: Secrets) -> bytes:
    if name.endswith(".css"):
        return _scrub_css(content.decode(errors="surrogateescape"), secrets).encode(errors="surrogateescape")
    if name.endswith(".stacks"):
        return secrets.redact(content.decode(errors="surrogateescape"), EVERYWHERE).encode(errors="surrogateescape")
    if frames := _socket_frames(name, content):
        for direction in {frame.get("type") for frame in frames}:
            own = [frame for frame in frames if frame.get("type") == direction]
            for frame, data in zip(own, scrub_messages([frame["data"] for frame in own], secrets), strict=True):
                if frame["opcode"] == 1:
                    frame["data"] = _without_random_strings(data)
                elif data != frame["data"] or page_tokens.random_spans(_payload(frame).decode("latin-1")):
                    frame["data"] = ""  # it is in base64, which a mark in its middle would spoil
        return _json_lines(frames)
    content = scrub_content(content, secrets)
    if _is_traffic(name, content):
        return _without_random_strings(content.decode(errors="surrogateescape")).encode(errors="surrogateescape")
    return content


def _socket_frames(name: str, content: bytes) -> list[dict[str, Any]]:
    try:
        frames = _read_lines(content) if name.endswith(".jsonl") else []
    except ValueError:
        return []
    return frames if all(isinstance(one, dict) and {"opcode", "data"} <= one.keys() for one in frames) else []


def _payload(frame: dict[str, Any]) -> bytes:
    return str(frame["data"]).encode(errors="replace") if frame["opcode"] == 1 else base64.b64decode(frame["data"])


def _read_lines(content: bytes) -> list[Any]:
    return [json.loads(line) for line in content.split(b"\n") if line.strip()]


def _json_lines(events: list[Any]) -> bytes:
    return "".join(f"{json.dumps(event, separators=(',', ':'))}\n" for event in events).encode()


def _attributes_in(event: Any) -> Iterator[dict[str, str]]:
    pending = [value for key, value in _members(event) if key == "html"]
    while pending:
        if _is_element(node := pending.pop()):
            pending += node[2:]
            yield from node[1:2]


def _scrub_snapshot(root: Any, secrets: Secrets) -> Any:
    """Scrubs in place. A node is a text, [tag, attributes, *children], or a reference to an earlier node."""
    texts: list[tuple[list[Any], int]] = []
    pending = [([root], 0)]
    while pending:
        parent, index = pending.pop()
        if isinstance(node := parent[index], str):
            if parent[0] == "STYLE":
                parent[index] = _scrub_css(node, secrets)
            else:
                texts.append((parent, index))
        elif _is_element(node) and len(node) > 1:
            hidden = {name: REDACTED for name in _FIELD_VALUE if node[1].get(name) and _is_password_field(node[1])}
            node[1] = {name: _scrub_attribute(name, value, secrets) for name, value in node[1].items()} | hidden
            pending += [(node, child) for child in range(len(node) - 1, 1, -1)]
    # Each alone, where a word ends with its element; then together, as a widget may give each token an element.
    alone = [secrets.redact(parent[index]) for parent, index in texts]
    for (parent, index), text in zip(texts, scrub_pieces(alone, secrets), strict=True):
        parent[index] = _without_random_strings(text)
    return root


def _scrub_attribute(name: str, value: str, secrets: Secrets) -> str:
    if name.startswith(_CSS):
        return _scrub_css(value, secrets)
    if name in _STYLING or _ELEMENT_REFERENCE.fullmatch(value):
        return secrets.redact(value, EVERYWHERE)
    return _without_random(name, secrets.redact(value, MARKUP))


def _without_random(name: str, value: str) -> str:
    if page_tokens.names_an_id(name):
        return value
    return _without_random_parts(value) if name.lower().endswith(_ADDRESSES) else _without_random_strings(value)


def _members(value: Any) -> Iterator[tuple[str, Any]]:
    """Yields the keys and values at any depth, but not those within a snapshot."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield key, item
            if key != "html":
                yield from _members(item)
    elif isinstance(value, list):
        for item in value:
            yield from _members(item)


def _is_sensitive(header: str, secrets: Secrets) -> bool:
    return credentials.is_credential_header(header) or header.lower() in secrets.header_names


def _is_pair(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("name"), str) and isinstance(value.get("value"), str)


def _is_element(node: Any) -> bool:
    return isinstance(node, list) and bool(node) and isinstance(node[0], str)


def _is_password_field(attributes: dict[str, str]) -> bool:
    return attributes.get("type", "").lower() == "password"


def _without_random_strings(text: str) -> str:
    """Blanks long random strings. Nothing says that they are secret, but in a trace no reader misses them."""
    return blanked(text, page_tokens.random_spans(text))


def _without_random_parts(address: str) -> str:
    """Puts a digest in place of each, as the viewer finds a style sheet or a picture by its address."""
    for start, end in reversed(page_tokens.random_spans(address, is_an_address=True)):
        digest = hashlib.sha256(address[start:end].encode()).hexdigest()[:6]
        address = f"{address[:start]}[redacted-{digest}]{address[end:]}"
    return address


def _scrub_css(text: str, secrets: Secrets) -> str:
    """Scrubs a style sheet. Random class names stay, as the viewer draws the page with them."""
    return _ADDRESS_IN_CSS.sub(lambda address: _without_random_parts(address[0]), secrets.redact(text, EVERYWHERE))
