from pathlib import Path

import pytest

from chatproof import Probe
from chatproof.errors import BrokenError, InputError
from chatproof.loading import documents, sources
from chatproof.loading.probes import load_probes
from chatproof.loading.recorded import load_recorded
from chatproof.plugin.chat import read_expectation
from chatproof.text.visible.html import document_text

TEXT = "# Café\nIt costs €5.\n"


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)


def load():
    return load_probes([Path("probes")], Path.cwd())


def texts(expectation):
    return [file.text for file in expectation.source_file]


def read(folder, name, content):
    folder.write("probes/p.json", f'[{{"id": "a", "question": "q",\n"source_file": "{name}"}}]')
    Path("probes", name).write_bytes(content)
    return texts(load()[0])[0]


def test_a_file_is_sought_beside_the_probe_and_then_in_the_suites_folder(folder):
    for name in ("probes/a.md", "a.md", "docs/b.md", "logs/a.md"):
        folder.write(name, name)
    folder.probes(
        {"question": "1", "source_file": ["a.md", "docs\\b.md"]},
        {"turns": ["2", {"question": "3", "source_file": "a.md"}]},
    )
    code = "import pathlib, chatproof\nPROBES = [chatproof.Probe(question='4', source_file=pathlib.Path('a.md'))]"
    folder.write("probes/with_path.py", code)
    rows = folder.write("logs/rows.jsonl", {"answer": "x", "source_file": ["a.md", "docs/b.md"]})

    listed, talk, from_module = load()

    assert texts(listed) == ["probes/a.md", "docs/b.md"]
    assert texts(talk.conversation()[1]) == texts(from_module.conversation()[0]) == ["probes/a.md"]
    assert texts(load_recorded(rows, Path.cwd())[0].probe) == ["logs/a.md", "docs/b.md"]
    assert from_module.model_dump(mode="json")["source_file"] == ["probes/a.md"]


def test_chat_check_seeks_beside_the_test_and_then_in_the_suites_folder(folder):
    folder.configure()
    for name in ("e2e/a.md", "a.md", "b.md"):
        folder.write(name, name)

    assert texts(read_expectation({"source_file": ["a.md", "b.md"]}, Path("e2e").absolute())) == ["e2e/a.md", "b.md"]
    with pytest.raises(BrokenError, match=r"chat.check\(\): source_file: there is no file e2e.c\.md or c\.md"):
        read_expectation({"source_file": "c.md"}, Path("e2e").absolute())


def test_a_file_is_read_once(folder, monkeypatch):
    reads = []
    monkeypatch.setattr(sources, "read_document", lambda path: reads.append(path.name) or "text")
    folder.write("a.md", "text")
    folder.probes({"question": "1", "source_file": "a.md"}, {"question": "2", "source_file": "../a.md"})

    assert (list(map(texts, load())), reads) == ([["text"], ["text"]], ["a.md"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
def test_text_is_read_in_any_common_encoding(folder, encoding):
    assert read(folder, "a.md", TEXT.replace("\n", "\r\n").encode(encoding)) == TEXT


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("prices.json", b'{"plan": 5}', '{"plan": 5}'),
        ("page.aspx", b"<!DOCTYPE html><p>a<p>b", "a\nb"),
        ("a.html", '<meta charset="windows-1251"><p>Цена'.encode("cp1251"), "Цена"),
        ("a.html", '<meta charset="windows-1251"><p>Цена'.encode(), "Цена"),
        ("a.html", "<p>Straße".encode("cp1252"), "Straße"),
        ("a.txt", "Цена пять".encode("cp1251"), "Цена пять"),
        ("a.html", f'<!-- {"x" * 200} --><meta charset="iso-8859-2"><p>ślad'.encode("iso8859-2"), "ślad"),
        ("a.html", '<meta charset="iso-8859-1"><p>€5'.encode("cp1252"), "€5"),
    ],
)
def test_a_document_may_lie_among_the_probe_files(folder, name, content, text):
    assert read(folder, name, content) == text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<title>t</title><style>p{}</style><h1>A\n b</h1><!-- c --><p>d<b>e</b>&nbsp;&amp;<br>f", "A b\nde &\nf"),
        ("<table><tr><th><th>Pro<tr><td><p>Seats</p><td><p>5</p></table>x", "| Pro\nSeats | 5\nx"),
        ("<ul><li hidden>a<ul><li>b</ul><li>c</ul><p style='display: none'>d<p>e<script>'<p>f'</script>", "c\ne"),
        ("<p><del>$50</del> $49<sup>99</sup> on the 1<sup>st</sup>", "$49^99 on the 1st"),
        ("<pre>a\nb</pre></div><![odd]>c<img hidden>d", "a\nb\ncd"),
    ],
)
def test_html_is_reduced_to_its_visible_text(html, text):
    assert document_text(html) == text


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("a.pdf", b"%PDF-1.7\n", "is a damaged PDF"),
        ("a.docx", b"PK\x03\x04", "is damaged"),
        ("a.txt", b"{\\rtf1 a}", "is rich text"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0", "is not a text file"),
        ("a.md", b"\xef\xbb\xbf \n", "is empty"),
        ("a.html", b"<script>draw()</script>", "has no visible text"),
        ("a.md", b"a" * (documents.MAX_BYTES + 1), "is larger than the limit of 5 MB"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_file_that_cannot_be_a_source_gets_one_message_with_the_probes_line(folder, name, content, problem):
    with pytest.raises(InputError) as error:
        read(folder, name, content)

    (message,) = error.value.args
    assert message.startswith(f'{Path("probes/p.json")}:2: probe "a": source_file: {Path("probes", name)} ')
    assert problem in message


@pytest.mark.parametrize(
    ("value", "problem"),
    [
        ("no.md", "there is no file"),
        ("a\0" + "b" * 300, "there is no file"),
        ("probes", "is a folder"),
        ("https://example.com/faq", "save the page"),
        ("We open at 9.\nWe close at 5.", 'under "source"'),
        (" ", "is blank"),
        ({"name": "a", "text": "b"}, "must be the path of a file"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_name_that_is_no_file_is_an_error(folder, value, problem):
    folder.probes({"turns": [{"question": "q", "source_file": value}]})

    with pytest.raises(InputError, match=rf"turns\[0\]\.source_file.*{problem}"):
        load()


def test_placeholders_mean_nothing_inside_a_document(folder):
    folder.write("a.md", "{todo} {marker}")
    folder.probes({"question": "1", "source_file": "a.md"}, {"question": "2", "source_file": "{todo}"})

    probe, draft = load()

    assert (probe.is_draft, draft.is_draft) == (False, True)
    assert texts(probe.conversation()[0].with_marker("X")) == ["{todo} {marker}"]


def test_a_probe_has_no_text_until_it_is_loaded():
    assert texts(Probe(question="q", source_file="a.md")) == [None]


def test_a_listed_probe_finds_its_file_from_the_suites_folder(folder):
    folder.write("probes/about.md", "Beside the probe.")
    folder.write("about.md", "Another file.")
    folder.probes({"question": "q", "source_file": "about.md"})
    again = folder.write("again.json", [probe.model_dump(mode="json", exclude_defaults=True) for probe in load()])

    assert texts(load_probes([again], Path.cwd())[0]) == ["Beside the probe."]
