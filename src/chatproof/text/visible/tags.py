"""Split HTML into text and tags, in linear time. The standard library's parser is quadratic on unclosed tags."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape
from html.entities import html5

_VALUE = r"""(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+)"""
_ATTRIBUTE = re.compile(rf"([^\s/>][^\s/>=]*+)(?:\s*+=\s*+({_VALUE}))?+", re.ASCII)
# Each of these ends at the end of the text at the latest, so that nothing is searched twice.
_MARKUP = re.compile(
    r"<!--(?:-?>|.*?(?:--!?>|\Z))"
    rf"|<(?P<slash>/?)(?P<name>[a-zA-Z][^\s/>]*+)(?P<attributes>(?:[\s/]++|[^\s/>][^\s/>=]*+(?:\s*+=\s*+{_VALUE})?+)*+)"
    r"(?P<end>>?)|<(?:[!?]|/(?!\Z))[^>]*+>?",
    re.ASCII | re.DOTALL,
)
_ENDS_OF_RAW_TEXT = {
    name: re.compile(rf"</{name}[\s/>]|\Z", re.IGNORECASE)
    for name in ("script", "style", "textarea", "title", "iframe", "noscript", "noembed", "noframes")
}
_ENTITY = re.compile(r"&(?:#([xX]?)0*([\da-fA-F]++);?|[a-zA-Z\d]++[;=]?)")


@dataclass(frozen=True)
class Tag:
    name: str
    attributes: dict[str, str]
    is_end: bool
    closes_itself: bool


def parts_of(html: str) -> Iterator[str | Tag]:
    """Without comments, and without the inside of a script or the like."""
    at = 0
    while match := _MARKUP.search(html, at):
        if match.start() > at:
            yield _decoded(html[at : match.start()])
        at = match.end()
        if match["end"]:
            name, written = match["name"].lower(), match["attributes"]
            yield Tag(name, _attributes(written) if written else {}, bool(match["slash"]), written.endswith("/"))
            if not match["slash"] and name == "pre" and html.startswith("\n", at):
                at += 1
            if not match["slash"] and name in _ENDS_OF_RAW_TEXT:
                at = next(_ENDS_OF_RAW_TEXT[name].finditer(html, at)).start()
    yield _decoded(html[at:])


def _attributes(written: str) -> dict[str, str]:
    """Of two with one name, the first counts."""
    return {
        name.lower(): _decoded(value[1:-1] if value.startswith(('"', "'")) else value, is_value=True)
        for name, value in reversed(_ATTRIBUTE.findall(written))
    }


def _decoded(text: str, *, is_value: bool = False) -> str:
    def character(entity: re.Match[str]) -> str:
        if entity[2]:  # int() refuses thousands of digits
            return (
                unescape(f"&#{entity[1]}{entity[2]}" + ";" * entity[0].endswith(";"))
                if len(entity[2]) < 99
                else "\ufffd"
            )
        # The &copy of ?a=1&copy=2 is no entity.
        return html5.get(entity[0][1:], entity[0]) if is_value else unescape(entity[0])

    return _ENTITY.sub(character, text)
