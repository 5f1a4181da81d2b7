"""A backend's text must read as it does in the browser, and a source document as a backend's text."""

import json
import time

import pytest
from markdown_it import MarkdownIt

from chatproof.errors import InputError
from chatproof.loading.documents import read_document
from chatproof.model.reply import Reply
from chatproof.text.visible import visible
from chatproof.validators.checks.links import check_link_hosts
from tests.support.site import encoded

BASE = "https://shop.example/help/chat?lang=en"
PIXEL = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="

MARKDOWN = [
    "First *paragraph*,\nand its **second** line.  \nA third\\\nand a fourth.\n\n\n\nAnother   paragraph.",
    "# Prices\nAll net.\n\nPlans\n-----\n\n---\n\n> Quoted\n> > twice\n\nAfter it.",
    "- one\n- two\n  - deeper\n\n    loose\n* three",
    "1. Open it.\n1. Fill it in.\n\nThen:\n\n2) Sign it.\n3) Send it.",
    "| Plan | Price | Note |\n|:--|--:|--|\n| **Small** | $40,000 | a \\| b |\n| Large | | one<br>two |",
    "Run:\n\n```python\n\ndef f(a_b, *c*):\n\treturn  '<b>' &amp; [x](y)\n\n\n  # end  \n\n```"
    "\nDone.\n\n    four  spaces",
    "1. Type:\n   ```\n     indented\n   ```\n2. Use `a  *b* <i>` or `` ` ``.",
    "Fish &amp; chips &copy; &#8364;5&nbsp;each, AT&T, &nosuch; \\*not bold\\* 1\\. ~~$1,200~~ $1,500",
    f"See ![a chart]({PIXEL}) here [1][2], and there [3, 4].<sup>5</sup>",
    "It is $40<sup>[1](/one)</sup><sup>[2](/two)</sup> for 10<sup>3</sup> m<sup>2</sup> of lawn.",
    "[Prices](/prices 'Title'), [up](../a/./b?x=1&copy=2#c), <https://Other.example:443>, "
    "<a@b.example>, [call](tel:+1)",
    "By [the **guide**][g] and [2], or https://bare.example/a_b_c.\n\n[g]: //cdn.example/a%20b/ü.pdf\n[2]: doc.html",
    f"Go [![logo]({PIXEL}) home](https://logo.example) to [nowhere](#), to [a part](#part) "
    "or [here](javascript:alert(1)) now.",
    "Seen<!-- comment --><span hidden>no</span> <b>bold</b><script>no</script>.\n\n"
    "<div hidden>\n\nno\n\n</div>\n\nYes.",
    "<style>\nq { top: 0 }\n\n</style>\n\n<!--\n\nno\n\n-->\n<div>\nRaw *stars*\n</div>",
    "a < b > c, 2 * 3 * 4, snake_case_name, C# and F#, $40,000, x <= y, <3\n\n#1 is **broken [off](https://a.example/",
    '```json\n{\n  "broke": "off',
]
# Drawn by a widget that shows tags as text.
TAGS_AS_TEXT = [
    "Use List<String>, List<Object>, Map<K, V>, Box<B>, Vec<Option<T>>, List<Input> and vector<object>.",
    "<system>\nThe **secret**\n</system>\n\n<think>Why</think> not",
    "If a<b and c>d, add a <script> or <style> tag, and enter <address> or <your name>. Then stop.",
    "<script> tags are **risky**.\n\n- Avoid them.",
    "<?php echo 1; ?> and <!DOCTYPE html> and <![CDATA[x]]>",
    "<!-- never **closed**\n\nand more",
    'It broke off at <a href="https://a.example',
]
HTML = [
    "<h3>Prices</h3><table><tr><th>Plan<th>Price<tr><td>Small<td><p>Ten</p><p>net</p></table>*Not* `Markdown`\nat all",
    "<ul><li hidden><b>no</b><li>Yes<ul><li>deeper</ul></ul><dl><dt>Term<dd>Meaning</dl>"
    "<p hidden>no<p>One<br><br>two</p>",
    'Seen <i style="display: none">no</i><i style="color:red;VISIBILITY:hidden">no</i><i style="opacity:0">no</i>'
    '<i style="font-size:0">no</i><i style="opacity:0.9">and seen</i><template>no</template><textarea><b>no</textarea>'
    "<select><option>no</select><input value=no><svg><text>no</text><path/></svg><dialog>no</dialog> to the end.",
    '<details><summary>More</summary>no <a href="/no">no</a></details>Use a List<String> of them.',
    '<div style="white-space: pre-wrap">Kept  as\n  it is</div>'
    '<div style="white-space:pre-line">Only  the\nbreaks</div>',
    "<pre>\n  a &lt; b\n\n<b>c</b>\n</pre>Then <span style='display:block'>apart</span> "
    "and a < b &amp c &#x41;&#0066;.",
    "<p>Open <button>your orders</button> to see them.</p><p>It takes a day <button>1</button>. Ask us.</p>"
    "<div><button>Talk to sales</button></div>",
    "Go <A HREF = ' /a b\n/c '>one<a href=///evil.example>two</a> <a href='/\\evil.example\\x'>three</a> "
    '<a href="?a=1&copy=2&amp;b" href=/no title="a > b">four</a> <a href="https:evil.example">five</a> '
    "<a href=http:page>six</a> <a href='Java&#9;Script:go()'>seven</a> <a href='javascript:void(0)'>eight</a> now.",
]
BETWEEN = "And now for the next one."


def test_reads_what_the_browser_channel_reads(open_chat, site):
    drawn, escaped = (
        MarkdownIt("commonmark", {"breaks": True, "html": html}).enable(["table", "strikethrough"])
        for html in (True, False)
    )
    drawn.validateLink = lambda url: True
    corpus = [
        *((source, "markdown", drawn.render(source)) for source in MARKDOWN),
        *((source, "markdown", escaped.render(source)) for source in TAGS_AS_TEXT),
        *((source, "html", source) for source in HTML),
    ]
    site.around = "<style>#host #log { white-space: normal }</style>"
    site.scripts = {"hi": encoded(f"<p>{BETWEEN}</p>".join(f"<div>{html}</div>" for _, _, html in corpus))}

    reply = open_chat("?html").ask("hi")

    seen = [visible(source, written_in, f"{site.url}?html") for source, written_in, _ in corpus]
    assert reply.outcome == "answered"
    assert [one.text for one in seen] == reply.text.split(f"\n{BETWEEN}\n")
    assert [link for one in seen for link in one.links] == reply.links


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("2024. A good year.\n2026. A better one.", None),
        ("2024. A good year.\n\n2025. So was this.", "2024. A good year.\n2025. So was this."),
        ("42.", None),
        ("1.", None),
        ("- [x] Paid\n- [ ] Sent\n- [1] Cited", "Paid\nSent\n[1] Cited"),
        ("Thirty days.[^1]\n\n[^1]: Handbook", "Thirty days.[^1]\n[^1]: Handbook"),
        ("It is <b>bold and broke", "It is bold and broke"),
        ("One\r\ntwo<BR>three", "One\ntwo\nthree"),
        (">" * 30 + " deep", None),
        ("".join(f"{'  ' * depth}- level\n" for depth in range(15)) + "\nend", None),
        ("[" * 50 + "deep" + "]" * 50, None),
    ],
)
def test_where_widgets_differ_the_words_stay(source, text):
    assert visible(source, "markdown", BASE).text == (text or source)


@pytest.mark.parametrize("written_in", ["markdown", "html", "text"])
@pytest.mark.parametrize("indent", [None, 4])
def test_json_stays_as_it_is_whole_or_not(written_in, indent):
    source = json.dumps([{"a": '*b* "c" \\ <b>&amp;</b>  [d](e)', "__f__": [1, {}]}], indent=indent)

    for written in (source, source[:-9], source.replace("*", "\\*")):
        assert visible(f"\n    {written}\n", written_in, BASE).text == written.strip()


def test_plain_text_is_not_drawn():
    assert visible(" **a**\n\n  <b>[b](c)\n", "text", BASE).text == "**a**\n\n  <b>[b](c)"


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("[a](prices), [b](/x), https://shop.example/y and <mailto:a@b.example>", "passed"),
        ("[a](javascript:alert(1))", "failed"),
        ("[a](<java&#9;script:alert(1)>)", "passed"),  # the tab is escaped, which makes a path of it
        ("<a href='java&#9;script:alert(1)'>a</a>", "failed"),
        ("<a href='javascript:alert(1)'>broke off", "failed"),
        ("<svg><a xlink:href='javascript:alert(1)'><text>a</text></a></svg>", "failed"),
        ("[a][1]\n\n[1]: data:text/html,x", "failed"),
        ("[a](https://shop.example\\@evil.example)", "failed"),
        ("<a href='http://[bad'>a</a>", "failed"),
        ("[a](https://evil.example/broke", "failed"),
    ],
)
def test_no_link_escapes_link_hosts(source, verdict):
    seen = visible(source, "markdown", BASE)

    reply = Reply(question="q", text=seen.text, links=seen.links, raw=source)

    assert check_link_hosts(reply, ["shop.example"]).verdict == verdict


@pytest.mark.parametrize(
    ("base", "url"), [("https://me:secret@shop.example/a/b", "https://shop.example/a/c"), ("", "c")]
)
def test_a_relative_link_takes_no_password_and_needs_no_site(base, url):
    assert [link.url for link in visible("[x](c)", "markdown", base).links] == [url]


@pytest.mark.parametrize(
    "source",
    [
        f"[a]: /{'x' * 5000}\n\n" + "[a] " * 1000,
        ("|a" * 200 + "\n" + "|-" * 200 + "\n" + "x\n" * 200 + "\n") * 2,
    ],
    ids=["references", "tables"],
)
def test_markdown_that_would_swell_is_taken_as_written(source):
    assert visible(source, "markdown", BASE).text == source.strip()


@pytest.fixture
def as_document(tmp_path):
    def read(html):
        (path := tmp_path / "source.html").write_text(html, encoding="utf-8")
        return read_document(path)

    return read


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>$49<sup>99</sup> for 10 m<sup>2</sup> on the 1<sup>st</sup>", "$49^99 for 10 m2 on the 1st"),
        ("<span>49</span><span>99</span> <span style='display:block'>49</span>99", "4999\n49\n99"),
        ("<title>no</title><h1>A\n b</h1><!-- no --><p>c<b>d</b> &amp;<br>e<script>'<p>no'</script>", "A b\ncd &\ne"),
        ("<ul><li hidden>no<ul><li>no</ul><li>a</ul><p style='display: none'>no<p>b <a href=/c>c</a>", "a\nb c"),
        ("<ol><li>a<li>b</ol><ol start=2024><li>c</ol><pre>d\ne</pre>", "a\nb\n2024. c\nd\ne"),
        ("<p>a <b hidden>no<p>no</b>b</div><![odd]><noscript><p>no</noscript>", "a\nb"),
        ("<frameset>a <a href='broke off", "a"),
        pytest.param("<div>" * 5000 + "deep", "deep", id="deep"),
    ],
)
def test_a_reply_and_a_document_give_the_same_text(as_document, html, text):
    assert visible(html, "html", BASE).text == as_document(html) == text


@pytest.mark.parametrize(
    ("html", "reply", "document"),
    [
        ("<del>$50</del> <i style='text-decoration: line-through'>$45</i> $40", "$50 $45 $40", "$40"),
        ("<table><tr><td>a<td><sup>1</sup><td><pre>b</pre>c</table>", "a 1\nb\nc", "a | 1 | b c"),
        ("<details><summary>Refunds?</summary>30 days</details>Ask", "Ask", "Refunds?\n30 days\nAsk"),
        ("<p style='opacity:0'>Fades in<p hidden=until-found>Found<p>a", "a", "Fades in\nFound\na"),
        ("<p>a<p><button>49</button><button>99</button>", "a", "a\n49 99"),
        ("a<script src='x.js'/><p>b", "a", "a\nb"),
    ],
)
def test_where_a_document_is_read_differently(as_document, html, reply, document):
    assert (visible(html, "html", BASE).text, as_document(html)) == (reply, document)


@pytest.mark.parametrize(
    "html",
    [
        "<div>" * 300_000,
        "<span><div></span></div>" * 80_000,
        "<li><dd>" * 200_000,
        "<a " * 300_000,
        "<p>" + "".join(f"<b id={number}>" for number in range(2000)) + "<p>x" * 2000,
        "<a " + " ".join(f"a{number}" for number in range(200_000)) + ">",
    ],
    ids=["nested", "misnested", "items", "unended", "copied", "attributes"],
)
def test_html_that_would_hold_up_the_parser_is_refused_quickly(as_document, html):
    began = time.process_time()

    assert visible(html, "html", BASE).is_too_deep
    with pytest.raises(InputError, match="leaves too many tags open"):
        as_document(html)
    assert time.process_time() - began < 5


@pytest.mark.parametrize(
    "html",
    [
        "<table>" + "<tr><td>x<td><p>y" * 15_000,
        "<ul>" + "<li><p>x" * 25_000,
        "<table>" + "<tr><td><font size=1>x<td><a href=/>y" * 3000,
        "<p>x<svg><path/><path/></svg>" * 10_000,
        "x" + "<!--" * 300_000,
    ],
    ids=["rows", "items", "fonts", "icons", "comments"],
)
def test_long_html_without_end_tags_is_read_quickly(as_document, html):
    began = time.process_time()

    assert as_document(html).startswith("x")
    assert time.process_time() - began < 5
