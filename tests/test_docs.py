"""The examples in the docs load, and their links lead somewhere."""

import re

import pytest

from chatproof.loading.config import load_suite
from chatproof.loading.probes import load_probes
from chatproof.text.folding import Folded
from chatproof.text.term_search import find_term
from chatproof.text.visible import visible
from tests.support.suite import ROOT

PAGES = {path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
EXAMPLES = [
    pytest.param(language, code, id=f"{path.stem}-{number}")
    for path, text in PAGES.items()
    for number, (language, code) in enumerate(re.findall(r"```(json|python|yaml|csv)\n(.*?)```", text, re.DOTALL))
    if language == "json" or "PROBES" in code or (language != "python" and path.stem == "probe-files")
]


@pytest.mark.parametrize(("language", "code"), EXAMPLES)
def test_an_example_loads(folder, monkeypatch, language, code):
    for name in ("SITE_PASSWORD", "CHAT_TOKEN", "CRM_TOKEN", "AZURE_OPENAI_API_KEY"):
        monkeypatch.setenv(name, "any")
    path = folder.write(f"example.{language.replace('python', 'py')}", code)

    if code.lstrip().startswith("{"):
        channel = next((name for name in ("signalr", "http") if f'"{name}": {{' in code), "browser")
        assert load_suite(path, channel=channel).address
    else:
        assert load_probes([path], folder.folder)


def has(text, term):
    return bool(find_term(Folded.of(text), term))


def test_the_table_of_terms_is_true():
    table = PAGES[ROOT / "docs/probes.md"].partition("### Terms")[2].partition("###")[0]
    rows = re.findall(r"^\| `(.+)` \| (.+) \| (.+) \|$", table, re.MULTILINE)

    assert rows
    assert [(term, text) for term, yes, _ in rows for text in yes.split("; ") if not has(text, term)] == []
    assert [(term, text) for term, _, no in rows for text in no.split("; ") if has(text, term)] == []


def test_the_table_of_visible_text_is_true():
    table = PAGES[ROOT / "docs/visible-text.md"].partition("##")[0]
    rows = re.findall(r"^\| `(.+)` \| `(.+)` \|(?: `(.+)`)? \|$", table, re.MULTILINE)

    seen = [(source, visible(source, "markdown", "https://example.com/")) for source, _, _ in rows]

    assert rows
    assert [(source, one.text, "".join(link.url for link in one.links)) for source, one in seen] == rows


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_to_a_file_and_a_heading(path):
    dead, prose = [], re.sub(r"`[^`\n]+`", "", PAGES[path])
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = (path.parent / name).resolve() if name else path
        headings = re.findall(r"^#+ (.*)", PAGES.get(target, ""), re.MULTILINE)
        anchors = {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}
        if not target.is_file() or (anchor and anchor not in anchors):
            dead.append(f"{name}#{anchor}")

    assert dead == []
