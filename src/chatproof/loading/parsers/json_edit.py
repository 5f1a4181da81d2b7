"""Change values in a JSON file, and leave its comments and layout as they are."""

import codecs
import json
import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from chatproof.errors import InputError
from chatproof.loading.files import decode, encode_like, read_bytes, shown
from chatproof.loading.parsers.json_file import TOKEN, bare
from chatproof.loading.spelling import folded
from chatproof.system.writing import replacing

_AS_ESCAPES = "json_escapes"


def _as_escapes(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return json.dumps(error.object[error.start : error.end])[1:-1], error.end


codecs.register_error(_AS_ESCAPES, _as_escapes)


def set_values(path: Path, section: Sequence[str], values: Mapping[str, Any]) -> None:
    """Sets keys in one section of a valid JSON file, which keeps its encoding."""
    text = decode(path, original := read_bytes(path))
    for key, value in values.items():
        text = _with_value(text, [*section, key], value)
    target = path.resolve()
    try:
        with replacing(target) as draft:
            draft.write_bytes(encode_json(path, original, text))
            shutil.copymode(target, draft)
    except OSError as error:
        raise InputError(f"{shown(path)}: cannot be written: {error.strerror}; copy the selectors in by hand") from None


def encode_json(path: Path, original: bytes, text: str) -> bytes:
    """Encodes a file's new text with its old line ends and encoding. What that encoding lacks is written as escapes."""
    return encode_like(path, original, text.replace("\n", "\r\n") if b"\r" in original else text, errors=_AS_ESCAPES)


def margin_at(text: str, position: int) -> str:
    """Returns the indentation of the line that has this position."""
    return str(re.findall(r"^[ \t]*", text[text.rfind("\n", 0, position) + 1 : position])[0])


def _with_value(text: str, keys: list[str], value: Any) -> str:
    plain = bare(text)
    start, end = plain.index("{"), plain.rindex("}") + 1
    for depth, key in enumerate(keys):
        members = _members(plain, start)
        span = members.get(folded(key))
        if not span or plain[span[0]] != "{":  # the value itself, or a section that is missing or null
            for outer in reversed(keys[depth + 1 :]):
                value = {outer: value}
            if not span:
                return _with_member(text, plain, (start, end), members, key, value)
            start, end = span
            break
        start, end = span
    return text[:start] + json.dumps(value, ensure_ascii=False) + text[end:]


def _members(plain: str, start: int) -> dict[str, tuple[int, int]]:
    """Returns where each value of the object that begins at `start` begins and ends."""
    members = {}
    while (token := TOKEN.search(plain, start + 1)) and token[0] != "}":
        if token[0] == ",":
            start = token.start()
            continue
        begin = len(plain) - len(plain[plain.index(":", token.end()) + 1 :].lstrip())
        _, end = json.JSONDecoder().raw_decode(plain, begin)
        members[folded(json.loads(token[0]))], start = (begin, end), end - 1
    return members


def _with_member(
    text: str, plain: str, span: tuple[int, int], members: dict[str, tuple[int, int]], key: str, value: Any
) -> str:
    """Adds a key at the end of the object in `span`. `plain` is the text without its comments."""
    start, end = span
    margin = margin_at(plain, start)
    member = json.dumps({key: value}, ensure_ascii=False, indent=2)[1:-2].replace("\n", f"\n{margin}")
    last = max((stop for _, stop in members.values()), default=start + 1)
    between = text[last : end - 1].rstrip()  # comments, and perhaps a trailing comma
    comma = "," if members and "," not in bare(between + "\n0") else ""
    return f"{text[:last]}{comma}{between}{member}\n{margin}{text[end - 1 :]}"
