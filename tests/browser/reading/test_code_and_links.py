"""Blocks of code and links, in the markups that widgets draw them in."""

import re
from html import escape

import pytest

from tests.support.site import NEW_BUBBLE, encoded

CODE = '  {"name": "Ada",\n\n   "ids": [\n     1,\n2\n   ...\n   ]}'
LINES = CODE.split("\n")
COPY = "<button>Copy</button>"
ICON = '<button><svg width="9" height="9"></svg></button>'


def tokens(text):
    return re.sub(r'"\w+"|\d|[^\w\s]', lambda token: f'<span class="t{len(token[0])}">{escape(token[0])}</span>', text)


def rows(row, between=""):
    return between.join(row.format(n=number, line=tokens(line)) for number, line in enumerate(LINES, 1))


BLOCK = f"<pre><code>{tokens(CODE)}\n</code></pre>"
NUMBERS = "\n".join(str(number) for number in range(1, len(LINES) + 1))
MARKUPS = {
    "a header": f"<div><span>cypher</span> {COPY}</div>{BLOCK}",
    "an unknown language": f"<div><div>kusto</div>{BLOCK}</div>",
    "a card": f'<div class="card"><div><span>Query result</span>{COPY}</div><div>{BLOCK}</div></div>',
    "an icon": f'<div style="border: 1px solid"><div style="display: flex"><p>JSON</p>{ICON}</div>{BLOCK}</div>',
    "a footer": f'<div>{BLOCK}<div class="toolbar"><span>JSON</span>{COPY}</div></div>',
    "a header in the pre": f"<pre><div><div>json{COPY}</div><div><code>{tokens(CODE)}</code></div></div></pre>",
    "a bare pre": f"<pre><div><span>json</span> {COPY}</div>{rows('<div style=min-height:1em>{line}</div>')}</pre>",
    "no pre": f'<div>json {COPY}</div><div><code style="white-space: pre">{tokens(CODE)}</code></div>',
    "counters": f'<pre class="line-numbers"><code>{tokens(CODE)}<span aria-hidden="true" style="position: absolute">'
    + rows('<span style="display: block; height: 1em"></span>')
    + "</span></code></pre>",
    "numbers in flex rows": "<pre><code>"
    + rows('<span style="display: flex"><span style="user-select: none">{n}</span>{line}\n</span>')
    + "</code></pre>",
    "numbers in a table": "<pre><code><table>"
    + rows('<tr><td style="padding-right: 1em">{n}</td><td style="padding: 0">{line}</td></tr>')
    + "</table></code></pre>",
    "numbers in a column": f"<div>json {COPY}</div><table><tr><td><pre>{NUMBERS}</pre><td>{BLOCK}</table>",
    "a grid": '<pre><code style="display: grid">'
    + rows('<span style="min-height: 1em">{line}</span>', "\n")
    + "</code></pre>",
    "nothing selectable": f'<div style="user-select: none; cursor: pointer">{BLOCK}</div>',
}


def drawn(html, markdown, *, is_readable):
    """The widget shows the HTML, and a reader of the traffic finds the Markdown or nothing."""
    return encoded(html) | ({"markdown": markdown} if is_readable else {})


@pytest.mark.parametrize("is_readable", [True, False])
def test_code_is_read_exactly_without_its_header_and_numbers(open_unaided, site, is_readable):
    fenced = f"```json\n{CODE}\n```"
    html = "".join(f"<p>With {name}:</p>{markup}" for name, markup in MARKUPS.items())
    markdown = "".join(f"With {name}:\n\n{fenced}\n\n" for name in MARKUPS)
    site.scripts = {
        "alone": [drawn(MARKUPS["a header"], fenced, is_readable=is_readable)],
        "all": [drawn(f"{html}<p>JSON</p>{BLOCK}", f"{markdown}JSON\n\n{fenced}", is_readable=is_readable)],
    }
    chat = open_unaided("?html")

    alone, among_words = chat.ask("alone"), chat.ask("all")

    assert (alone.outcome, alone.text) == ("answered", CODE)
    assert among_words.text == "".join(f"With {name}:\n{CODE}\n" for name in MARKUPS) + f"JSON\n{CODE}"
    assert (among_words.outcome, among_words.cards) == ("answered", [])


def test_gives_every_link_but_a_buttons_placeholder(open_unaided, site):
    inert = ["#", "javascript:void(0)", "javascript:;", " JavaScript: void 0;", "javascript:"]
    live = ["javascript:alert(1)", "javascript:void(0);alert(1)", "javascript:void(alert(1))", "data:text/html,hi"]
    anchors = " or ".join(f'<a href="{url}">this</a>' for url in [*inert, *live, " Java&#9;Script:alert(2)"])
    drawing = '<svg width="9" height="9"><a href="javascript:alert(3)"><rect width="9" height="9"/></a></svg>'
    card = f'<a href="data:,card"><div class="card"><h4>Kettle</h4>{COPY}</div></a>'
    card += (
        f'<div class="card"><h4>Pot</h4>{COPY}<a href="javascript:;">Hide</a><a href="javascript:buy()">Buy</a></div>'
    )
    site.scripts = {"hi": [f"<p>Open {anchors} now.</p>{drawing}", NEW_BUBBLE, encoded(card)]}

    reply = open_unaided("?html").ask("hi")

    in_cards = ["data:,card", "javascript:buy()"]
    assert {link.url for link in reply.links} == {*live, "javascript:alert(2)", "javascript:alert(3)", *in_cards}
    assert [link.url for card in reply.cards for link in card.links] == in_cards
