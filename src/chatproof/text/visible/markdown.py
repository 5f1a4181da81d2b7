"""Render Markdown to HTML as a chat widget does. Where widgets differ, the text stays."""

import re
from html import escape

from markdown_it import MarkdownIt
from markdown_it.common.html_re import close_tag, open_tag
from markdown_it.rules_block import StateBlock, html_block, list_block, reference
from markdown_it.token import Token

from chatproof.text.visible.html import BLOCKS, CELLS, NOT_IN_A_REPLY
from chatproof.text.visible.parsing import VOID

_DEEPEST = 20
_MOST_TOKENS = 100_000
_MOST_IN_ADDRESSES = 2_000_000

_ELEMENTS = (BLOCKS | CELLS | VOID | NOT_IN_A_REPLY) | {
    *("a", "abbr", "b", "bdi", "bdo", "big", "body", "button", "cite", "code", "colgroup", "del", "dfn", "em", "font"),
    *("head", "html", "i", "ins", "kbd", "label", "mark", "picture", "q", "rt", "ruby", "s", "samp", "small", "span"),
    *("strike", "strong", "sub", "sup", "svg", "tbody", "tfoot", "thead", "time", "tt", "u", "var", "object"),
}
_USUALLY_TAGS = CELLS | {"b", "br", "dd", "dt", "em", "hr", "i", "li", "p", "strong", "tbody", "thead", "tr", "wbr"}
_HIDING = NOT_IN_A_REPLY | {"button", "details", "dialog", "summary", "svg"}
_ENDS = {"<!--": "-->", "script": "</script", "style": "</style", "textarea": "</textarea"}
_NAME = re.compile(r"</?([a-zA-Z][\w-]*+)")
_END_TAG = re.compile(r"</([a-zA-Z]++)\s*+>")
_TAG_OR_BRACKET = re.compile(rf"{open_tag}|{close_tag}|<!--|<")
_LONE_NUMBER = re.compile(r"\s{0,9}\d{1,9}[.)]\s{0,9}")
_TASK = re.compile(r"\[[ xX]\] +(?=\S)")


class _TooComplexError(Exception):
    pass


def as_html(markdown: str) -> str | None:
    """Returns None for Markdown so deeply nested that the parser would drop text, or that would swell hugely."""
    lower = markdown.lower()
    try:
        blocks = _PARSER.parse(markdown, {"last ends": {name: lower.rfind(end) for name, end in _ENDS.items()}})
    except _TooComplexError:
        return None
    tokens = [token for block in blocks for token in (block, *(block.children or ()))]
    if sum(len(str(value)) for token in tokens for value in token.attrs.values()) > _MOST_IN_ADDRESSES:
        return None
    markup = [token for token in tokens if token.type in ("html_block", "html_inline")]
    closed = {name for token in markup for name in _END_TAG.findall(token.content)}
    for token in markup:
        token.content = _escaped(token.content, closed)
    _mark_items(blocks)
    html: str = _PARSER.renderer.render(blocks, _PARSER.options, {})
    return html


def _escaped(html: str, closed: set[str]) -> str:
    """Escapes what only looks like markup, so that it is shown. `closed` names the tags that have an end tag."""
    last_comment_end = html.rfind("-->")

    def shown(match: re.Match[str]) -> str:
        is_markup = match.start() < last_comment_end if match[0] == "<!--" else _is_tag(match[0], closed)
        return match[0] if is_markup else escape(match[0], quote=False)

    return _TAG_OR_BRACKET.sub(shown, html)


def _is_tag(written: str, closed: set[str]) -> bool:
    """Tells a real tag from the <String> of a type, the <b and c> of a comparison, or a mention of <script>."""
    if not (named := _NAME.match(written)) or (name := named[1].lower()) not in _ELEMENTS:
        return False
    if named[1] in closed or ("=" in written and name not in _HIDING):
        return True
    is_bare = not written[named.end() :].strip(" />")
    return is_bare and name in _USUALLY_TAGS and (named[1].islower() or name in VOID)


def _mark_items(blocks: list[Token]) -> None:
    """Gives each list item the number that it was written with, and drops a task's checkbox."""
    for index, item in enumerate(blocks):
        if item.type != "list_item_open":
            continue
        if item.info:
            item.attrSet("value", item.info)
        if blocks[index + 1].type == "paragraph_open" and (words := blocks[index + 2].children):
            task = _TASK.match(blocks[index + 2].content)
            if task and words[0].type == "text":
                words[0].content = words[0].content[3:]


def _guard(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if state.level >= _DEEPEST or len(state.tokens) > _MOST_TOKENS:
        raise _TooComplexError
    return False


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]


def _html_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Reads a block of HTML. Markdown goes on within a tag such as <answer>, and after an unclosed <script>."""
    line = _line(state, start)
    named = _NAME.match(line)
    name = named[1].lower() if named else line[:4]
    is_html = state.env["last ends"][name] > state.bMarks[start] if name in _ENDS else name in _ELEMENTS
    return is_html and html_block(state, start, end, silent)


def _list(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Reads a list, unless the whole reply is a number such as "1."."""
    return not _LONE_NUMBER.fullmatch(state.src) and list_block(state, start, end, silent)


def _reference(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Reads a link's definition, but leaves a footnote such as "[^1]: Handbook" as text."""
    return not _line(state, start).startswith("[^") and reference(state, start, end, silent)


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802
        """Keeps every link, as a javascript: one is for link_hosts to judge."""
        return True


_PARSER = _Parser("commonmark", {"breaks": True, "maxNesting": _DEEPEST + 3}).enable(["table", "strikethrough"])
_PARSER.block.ruler.before("table", "guard", _guard)
_PARSER.block.ruler.at("html_block", _html_block, {"alt": ["paragraph", "reference", "blockquote"]})
_PARSER.block.ruler.at("list", _list, {"alt": ["paragraph", "reference", "blockquote"]})
_PARSER.block.ruler.at("reference", _reference)
_PARSER.render("*warm*")  # it builds its tables of rules on first use, which is not safe in threads
