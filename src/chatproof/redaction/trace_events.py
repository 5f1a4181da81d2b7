"""The JSON events of a Playwright trace: where credentials stand in them, and what the viewer needs unchanged."""

import re
from collections.abc import Iterator
from typing import Any

from chatproof.redaction import credentials, page_tokens
from chatproof.redaction.file_content import (
    MARKUP,
    scrub_css,
    scrub_pieces,
    without_random_parts,
    without_random_strings,
)
from chatproof.redaction.secrets import EVERYWHERE, REDACTED, Secrets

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
_ADDRESSES = ("url", "href", "src", "srcset", "poster", "background", "src__")


def credentials_in(event: Any) -> Iterator[str]:
    """A trace has seen more than the run has, such as a cookie that was set and then replaced."""
    for key, value in _members(event):
        if key == "url" and isinstance(value, str) and value.startswith(("http", "ws")):
            yield from credentials.in_address(value)
        elif key in ("cookies", "localStorage", "headers", "extraHTTPHeaders"):
            find = {"cookies": credentials.in_cookie, "localStorage": credentials.in_value}.get(key)
            for pair in filter(_is_pair, value if isinstance(value, list) else []):
                yield from (find or credentials.in_header)(pair["name"], pair["value"])
    yield from (token for attributes in _attributes_in(event) for token in page_tokens.in_attributes(attributes))


def passwords_in(event: Any) -> Iterator[str]:
    """What a snapshot shows in password fields."""
    for attributes in filter(_is_password_field, _attributes_in(event)):
        yield from (attributes[key] for key in _FIELD_VALUE if attributes.get(key))


def _attributes_in(event: Any) -> Iterator[dict[str, str]]:
    pending = [value for key, value in _members(event) if key == "html"]
    while pending:
        if _is_element(node := pending.pop()):
            pending += node[2:]
            yield from node[1:2]


def scrub_event(value: Any, secrets: Secrets, key: str = "", *, is_free_form: bool = False) -> Any:
    if isinstance(value, str):
        if key in _STRUCTURE and not is_free_form:
            return value
        return _without_random(key, secrets.redact(value))
    if key == "html" and not is_free_form:
        return _scrub_snapshot(value, secrets)
    if isinstance(value, list):
        return [scrub_event(item, secrets, key, is_free_form=is_free_form) for item in value]
    if not isinstance(value, dict):
        return value
    if _is_pair(value) and (key in _STORES or (key == "headers" and _is_sensitive(value["name"], secrets))):
        value = value | {"value": REDACTED}
    elif _is_pair(value) and len(value) == 2:  # a header or a parameter, whose own name tells if it is an id
        return {
            "name": secrets.redact(value["name"]),
            "value": _without_random(value["name"], secrets.redact(value["value"])),
        }
    return {
        secrets.redact(name, EVERYWHERE): (REDACTED if isinstance(item, str) else [])
        if name in _BLANKED
        else scrub_event(item, secrets, name, is_free_form=is_free_form or name in _FREE_FORM)
        for name, item in value.items()
    }


def _scrub_snapshot(root: Any, secrets: Secrets) -> Any:
    """In place. A node is a text, [tag, attributes, *children], or a reference, by position, to an earlier node."""
    texts: list[tuple[list[Any], int]] = []
    pending = [([root], 0)]
    while pending:
        parent, index = pending.pop()
        if isinstance(node := parent[index], str):
            if parent[0] == "STYLE":
                parent[index] = scrub_css(node, secrets)
            else:
                texts.append((parent, index))
        elif _is_element(node) and len(node) > 1:
            node[1] = _scrub_attributes(node[1], secrets)
            pending += [(node, child) for child in range(len(node) - 1, 1, -1)]
    # Each alone, where a word ends with its element; then together, as a widget may give each token an element.
    alone = [secrets.redact(parent[index]) for parent, index in texts]
    for (parent, index), text in zip(texts, scrub_pieces(alone, secrets), strict=True):
        parent[index] = without_random_strings(text)
    return root


def _scrub_attributes(attributes: dict[str, str], secrets: Secrets) -> dict[str, str]:
    hidden = _FIELD_VALUE if _is_password_field(attributes) else ()
    return {
        name: REDACTED if value and name in hidden else _scrub_attribute(name, value, secrets)
        for name, value in attributes.items()
    }


def _scrub_attribute(name: str, value: str, secrets: Secrets) -> str:
    if name.startswith(_CSS):
        return scrub_css(value, secrets)
    if name in _STYLING or _ELEMENT_REFERENCE.fullmatch(value):
        return secrets.redact(value, EVERYWHERE)
    return _without_random(name, secrets.redact(value, MARKUP))


def _without_random(name: str, value: str) -> str:
    if page_tokens.names_an_id(name):
        return value
    return without_random_parts(value) if name.lower().endswith(_ADDRESSES) else without_random_strings(value)


def _members(value: Any) -> Iterator[tuple[str, Any]]:
    """At any depth, but not within a snapshot."""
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
