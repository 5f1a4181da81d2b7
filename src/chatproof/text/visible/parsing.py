"""Parse HTML as a browser does, and refuse markup on which that would take minutes or gigabytes."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

VOID = frozenset({"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"})
# The next of their kind ends these, so they do not pile up without their end tags.
_OPTIONAL_END = {"p", "li", "option", "tr", "td", "th", "thead", "tbody", "tfoot", "colgroup", "caption"}
# The end tag of these also ends all that was left open within them.
_CONTAINERS = {"div", "table", "svg", "math"}
_FORMATTING = {"a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u"}
# Each alternative ends at the end of the text at the latest, so that nothing is searched twice.
_MARKUP = re.compile(
    r"<!--.*?(?:-?->|\Z)|<(script|style)\b.*?(?:</\1|\Z)|<(/?)([a-z][^\s/>]*+)([^>]*+)", re.DOTALL | re.ASCII
)
_QUOTED = re.compile(r"\"[^\"]*+\"|'[^']*+'")
# These come to about a second, and to about 200 MB.
_MOST_STEPS = 100_000_000
_MOST_COPIED_BYTES = 200_000_000
_ELEMENT_BYTES = 400
_MOST_FORMATTING = 100


class NestedTooDeeplyError(ValueError):
    """The markup leaves so many tags open that it is not parsed."""


def walk(html: str) -> Iterator["LexborNode | str | None"]:
    """Yields each element and text in order, and None where an element ends. Raises NestedTooDeeplyError."""
    from selectolax.lexbor import LexborHTMLParser  # most runs read no HTML

    _check_cost(html)
    # After <body>, the markup is read as it is within a page: a <frameset> or a leading <title> changes nothing.
    body = LexborHTMLParser(f"<!DOCTYPE html><body>{html}", scripting=True).body
    node = body.first_child if body else None
    parents: list[LexborNode] = []  # no recursion, as the tree may be thousands of levels deep
    while node or parents:
        if node is None:
            yield None
            node = parents.pop().next
        elif node.is_element_node:
            yield node
            parents.append(node)
            node = node.first_child
        else:
            yield node.text_content or ""
            node = node.next


def _check_cost(html: str) -> None:
    """Estimates the parser's work beforehand, as it has no limits of its own and cannot be interrupted.

    HTML5 searches the open elements at each tag, and the attributes so far at each attribute. It also copies each
    unclosed formatting element into every later block, so 15 kB of markup can grow to 400 MB.
    """
    unclosed: list[str] = []
    formatting: list[tuple[str, str]] = []
    steps = copied_bytes = 0
    for _, slash, name, attributes in _MARKUP.findall(html.lower()):
        if not slash:
            unclosed += [name] if name and name not in VOID and name not in _OPTIONAL_END else []
        elif name in (unclosed if name in _CONTAINERS else unclosed[-1:]):
            while unclosed.pop() != name:
                pass
        if name in ("td", "th"):
            formatting.clear()
        elif name in _FORMATTING:
            _note_formatting(formatting, name, attributes, is_end_tag=bool(slash))
        elif name not in VOID:
            copied_bytes += sum(_ELEMENT_BYTES + len(written) for _, written in formatting)
        steps += len(unclosed) + len(_QUOTED.sub(" ", attributes).split()) ** 2
        if steps > _MOST_STEPS or copied_bytes > _MOST_COPIED_BYTES or len(formatting) > _MOST_FORMATTING:
            raise NestedTooDeeplyError


def _note_formatting(formatting: list[tuple[str, str]], name: str, attributes: str, *, is_end_tag: bool) -> None:
    """Keeps the list of unclosed formatting elements as HTML5 does: with one link at most, and three that are alike."""
    if (is_end_tag or name == "a") and (same := [at for at, one in enumerate(formatting) if one[0] == name]):
        del formatting[same[-1]]
    if not is_end_tag and formatting.count((name, attributes)) < 3:
        formatting.append((name, attributes))
