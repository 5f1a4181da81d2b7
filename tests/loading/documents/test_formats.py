"""Word, Markdown and plain text as HTML, and the files that cannot be read."""

from pathlib import Path

import pytest

from chatproof.errors import InputError
from chatproof.loading.documents import document_html, read_document, read_document_html, word
from chatproof.loading.documents.pdf import words
from chatproof.loading.probes import load_probes
from tests.loading.documents.made import PICTURE, docx, paragraph, pdf, run, text, zipped

STYLES = (
    '<w:style w:type="paragraph" w:styleId="berschrift2"><w:name w:val="heading 2"/>'
    '<w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>'
    '<w:style w:type="paragraph" w:styleId="Ask"><w:name w:val="Ask"/><w:basedOn w:val="berschrift2"/></w:style>'
    '<w:style w:type="paragraph" w:styleId="Secret"><w:name w:val="Secret"/><w:rPr><w:vanish/></w:rPr></w:style>'
    '<w:style w:type="paragraph" w:styleId="Contents"><w:name w:val="toc 1"/></w:style>'
)
OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


def as_html(name, content):
    return document_html(Path(name), content).replace("\n", "")


def row(*cells):
    return f"<w:tr>{''.join(f'<w:tc>{paragraph(run(cell))}</w:tc>' for cell in cells)}</w:tr>"


def test_word_keeps_its_structure():
    body = [
        paragraph(run("Is it free? 1"), style="Contents"),
        paragraph(run("Is it free?"), style="Ask"),
        paragraph(
            run("Do you ship?", "<w:b/>"), "<w:r><w:br/></w:r>", run("For $4"), run("99", '<w:position w:val="8"/>')
        ),
        f"<w:tbl>{row('Plan', 'Price')}{row('A &lt;b&gt;', '$5')}</w:tbl>",
    ]

    assert as_html("a.docx", docx("".join(body), STYLES)) == (
        "<h2>Is it free?</h2><p><strong>Do you ship?</strong></p><p>For $4<sup>99</sup></p>"
        "<table><tbody><tr><th><p>Plan</p></th><th><p>Price</p></th></tr>"
        "<tr><td><p>A &lt;b&gt;</p></td><td><p>$5</p></td></tr></tbody></table>"
    )


def test_a_source_has_only_the_text_that_counts(tmp_path, capfd):
    old = [run("$1", one) for one in ("<w:strike/>", "<w:dstrike/>", "<w:vanish/>", '<w:rStyle w:val="Secret"/>')]
    tracked = f"<w:del><w:r><w:delText>$2</w:delText></w:r></w:del><w:moveFrom>{run('$3')}</w:moveFrom>"
    shown = run("Ask us.", '<w:vanish w:val="0"/>')
    body = paragraph(run("It is "), *old, tracked, f"<w:ins>{run('$5.')}</w:ins>") + paragraph(
        run("$4"), shown, style="Secret"
    )
    (tmp_path / "p.yaml").write_text("- {question: q, source_file: [a.docx, download]}")
    (tmp_path / "a.docx").write_bytes(docx(body, STYLES))
    (tmp_path / "download").write_bytes(pdf(text(72, 200, "It is $6.")))

    (probe,) = load_probes([tmp_path / "p.yaml"], tmp_path)

    assert [file.text for file in probe.source_file] == ["It is $5.\nAsk us.", "It is $6."]
    assert capfd.readouterr() == ("", "")


def test_markdown_keeps_its_tables_and_its_html():
    markdown = (
        "---\ntitle: Help\nslug: x\n---\n## Prices {#prices}\n\n| Plan | Price |\n|-|-|\n| A | ~~$9~~ $5 |\n\n"
        "**Is it free?**\nNo.\n\n<details><summary>Why?</summary>\n\nIt *is* so.\n\n</details>\n"
    )

    assert as_html("a.md", markdown.encode()) == (
        "<h1>Help</h1><h2>Prices</h2><table><thead><tr><th>Plan</th><th>Price</th></tr></thead>"
        "<tbody><tr><td>A</td><td><s>$9</s> $5</td></tr></tbody></table><p><strong>Is it free?</strong></p>"
        "<p>No.</p><details><summary>Why?</summary><p>It <em>is</em> so.</p></details>"
    )


def test_plain_text_gets_a_structure(tmp_path):
    typed = (
        "Help\n====\nIs a <b> free?\nDelivery is free for all the orders that you place in\nMay.  Otherwise it is $5.\n"
        "Q: And pets\nA: No\n\n- Keep it\n  and its box\n- Send it\n\n"
        "Plan    Price\n----    -----\nBasic   $5\nPro\t$9\n"
    )
    (path := tmp_path / "a.txt").write_text(typed, "utf-16", newline="\r\n")

    assert read_document(path) == typed
    assert read_document_html(path).replace("\n", "") == (
        "<h1>Help</h1><p>Is a &lt;b&gt; free?</p>"
        "<p>Delivery is free for all the orders that you place in May.  Otherwise it is $5.</p>"
        "<p>Q: And pets</p><p>A: No</p><ul><li>Keep it and its box</li><li>Send it</li></ul>"
        "<table><tr><th>Plan</th><th>Price</th></tr><tr><td>Basic</td><td>$5</td></tr>"
        "<tr><td>Pro</td><td>$9</td></tr></table>"
    )


def test_a_csv_file_is_a_table_and_html_stays_as_it_is():
    assert as_html("a.csv", b"Plan;Price\nA;1,50\n") == (
        "<table><tr><th>Plan</th><th>Price</th></tr><tr><td>A</td><td>1,50</td></tr></table>"
    )
    assert as_html("a.htm", b"<nav>a</nav><dl><dt>b") == "<nav>a</nav><dl><dt>b"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: pdf(PICTURE), "has no text, as in a scan; run text recognition"),
        (lambda: pdf(PICTURE + text(9, 9, "Scanned by us"), PICTURE), "has little text, as in a scan"),
        (Path(__file__).with_name("user_password.pdf").read_bytes, "is protected by a password; save a copy"),
        (lambda: pdf(text(72, 200, "a"))[:200], "is a damaged PDF"),
        (lambda: pdf(*[""] * (words.MAX_PAGES + 1)), "is too long to read in each run"),
        (lambda: pdf(" " * (words.MAX_UNPACKED_BYTES + 1)), "is too long to read in each run"),
        (lambda: b"%PDF-" + bytes(50 * 2**20), "is larger than the limit of 50 MB"),
        (lambda: docx(" " * word.MAX_UNPACKED_BYTES), "is too long to read in each run"),
        (lambda: docx("<w:p/>" * word.MAX_ELEMENTS), "is too long to read in each run"),
        (lambda: docx(paragraph(run("&a;")), start='<!DOCTYPE d [<!ENTITY a "b">]>'), "is damaged"),
        (lambda: docx(paragraph(run("a")))[:-30], "is damaged; open it in Word"),
        (lambda: docx(paragraph(run("a", "<w:vanish/>"))), "has no text"),
        (lambda: OLD_OFFICE, "is in an old format of Word or Excel; save it as .docx"),
        (lambda: OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "is protected by a password"),
        (lambda: zipped({"META-INF/manifest.xml": ""}), "is an OpenDocument file; save it as .docx or PDF"),
        (lambda: zipped({"ppt/presentation.xml": ""}), "is a PowerPoint file; save it as PDF"),
        (lambda: zipped({"a.txt": "a"}), "is a zip archive; unpack it"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause_and_the_fix(make, cause, capfd):
    with pytest.raises(InputError, match=f"^prices {cause}"):
        document_html(Path("prices"), make())

    assert capfd.readouterr() == ("", "")
