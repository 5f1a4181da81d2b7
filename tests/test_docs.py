"""The manual stays true: its examples work, its links lead somewhere, and its generated pages are up to date."""

import json
import re
import sys

import pytest

from chatproof.loading.config import load_suite
from chatproof.loading.probes import load_probes
from chatproof.text.folding import Folded
from chatproof.text.term_search import find_term
from chatproof.text.visible import visible
from tests.support import reference
from tests.support.suite import ROOT

PAGES = {
    path: path.read_text(encoding="utf-8") for path in [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))]
}
DEVELOPMENT = PAGES[ROOT / "docs/development.md"]
BLOCKS = [
    (f"{path.stem}-{number}", language, code)
    for path, text in PAGES.items()
    for number, (language, code) in enumerate(re.findall(r"```(json|python|yaml|csv)\n(.*?)```", text, re.DOTALL))
]
# Configurations and probe files. The other Python is page objects and tests, and the other YAML is a CI workflow.
EXAMPLES = [
    pytest.param(language, code, id=name)
    for name, language, code in BLOCKS
    if "PROBES" in code or (language != "python" and "runs-on:" not in code)
]
# A term, the texts that have it and those that do not. The manual shows a few of these.
TERMS = [
    ("project", "Projects; two projects¹; the project's", "projector"),
    ("bank transfer", "bank transfers; bank-transfer", "a bank. Transfers"),
    ("build", "built; building", "builder"),
    ("new", "brand-new", "news"),
    ("Java", "Java-based", "JavaScript"),
    ("Toure", "Touré; by Touré1.", "tour"),
    ("ｒａｉｎ", "rain; Ｒａｉｎ", "train"),
    ("C", "C and Go", "C#; C++; C2"),
    (".NET", "ASP.NET", "example.net"),
    ("45 minutes", "a 45-minute call; forty-five minutes", "145 minutes; 45 seconds"),
    ("$15,000", "15000 USD; fifteen thousand dollars; from 15k", "€15,000; 15k users"),
    ("500", "$500; five hundred; the 500th", "1,500; 1 500; -500; 5001"),
    ("€2,400", "2 400 €; 2.400 Euro; `€2{,}400`", "2,40 €"),
    ("5 °C", "3-5 °C", "-5 °C"),
    ("3", "three days", "a week [3]; 1. Pack 2. Pay 3. Send"),
    ("WiFi", "Wi-Fi; wi fi", "HiFi"),
    ("takeout", "take out; take-out", "take it out"),
    ("US", "U.S.; USA; United States", "contact us"),
    ("sales@example.com", "(sales@example.com)", "pre-sales@example.com"),
    ("東京", "本社は東京です", "京都"),
]
# What a backend sends, the text that a visitor sees, and its links.
VISIBLE_TEXTS = [
    ("It costs **$40**.", "It costs $40.", []),
    ("See [our prices](/prices).", "See our prices.", ["https://example.com/prices"]),
    ("Fish &amp; chips<span hidden> again</span>", "Fish & chips", []),
    ("Use a List<String>.", "Use a List<String>.", []),
]


@pytest.mark.parametrize(("language", "code"), EXAMPLES)
def test_an_example_loads(folder, monkeypatch, language, code):
    for name in re.findall(r"\$\{(\w+)\}", code):
        monkeypatch.setenv(name, "any")
    path = folder.write(f"example.{language.replace('python', 'py')}", code)

    if code.lstrip().startswith("{"):
        # An example shows only the keys that it is about.
        settings = json.loads(code)
        settings.setdefault("use", {}).setdefault("baseURL", "https://staging.example.com/")
        channel = next((name for name in ("signalr", "http") if name in settings.get("chat", {})), "browser")
        assert load_suite(folder.write(path.name, settings), channel=channel).address
    else:
        assert load_probes([path], folder.folder)


def test_the_python_examples_compile():
    assert [compile(code, name, "exec") for name, language, code in BLOCKS if language == "python"]


def test_the_new_check_of_the_development_page_passes_its_test(folder):
    check, its_test = re.findall(r"```python\n(.*?)```", DEVELOPMENT, re.DOTALL)
    folder.write("checks/min_words.py", check)
    folder.write("test_min_words.py", its_test)
    # The example's folder joins that of the checks, in a process of its own, as the keys of a probe are found once.
    script = f"""
        import sys, pytest, chatproof.validators.checks as checks
        checks.__path__.append({str(folder.folder / "checks")!r})
        sys.path.insert(0, {str(ROOT)!r})
        sys.exit(pytest.main(["test_min_words.py"]))
    """

    finished = folder.call(sys.executable, folder.write("run.py", script))

    assert finished.status == 0, finished.output


def test_the_paths_on_the_development_page_exist():
    prose = re.sub(r"```.*?```", "", DEVELOPMENT, flags=re.DOTALL)
    paths = set(re.findall(r"`(\w[\w/]*/(?:[\w.]+\.\w+)?)`", prose))

    missing = {path for path in paths if not (ROOT / path).exists() and not (ROOT / "src/chatproof" / path).exists()}

    assert missing == {"src/chatproof/validators/checks/min_words.py", "tests/validators/checks/test_min_words.py"}


def test_the_generated_pages_are_up_to_date():
    """To write them again: python -m tests.support.reference"""
    for name, text in reference.pages().items():
        assert PAGES[reference.FOLDER / name] == text


def test_the_tables_of_terms_are_true():
    table = PAGES[ROOT / "docs/how-to/write-probes.md"].partition("| term |")[2].partition("\n\n")[0]
    shown = re.findall(r"^\| `(.+)` \| (.+) \| (.+) \|$", table, re.MULTILINE)
    rows = shown + TERMS

    assert shown
    assert [(term, text) for term, yes, _ in rows for text in yes.split("; ") if not has(text, term)] == []
    assert [(term, text) for term, _, no in rows for text in no.split("; ") if has(text, term)] == []


@pytest.mark.parametrize(("source", "text", "links"), VISIBLE_TEXTS)
def test_markdown_is_read_as_a_visitor_sees_it(source, text, links):
    seen = visible(source, "markdown", "https://example.com/")

    assert (seen.text, [link.url for link in seen.links]) == (text, links)


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_to_a_file_and_a_heading(path):
    dead, prose = [], re.sub(r"`[^`\n]+`", "", PAGES[path])
    for name, anchor in re.findall(r'(?:\]\(|<img src=")(?!https:)([^)#"]*)#?([^)"]*)', prose):
        target = (path.parent / name).resolve() if name else path
        headings = re.findall(r"^#+ (.*)", PAGES.get(target, ""), re.MULTILINE)
        anchors = {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}
        if not target.is_file() or (anchor and anchor not in anchors):
            dead.append(f"{name}#{anchor}")

    assert dead == []


def test_the_readme_links_to_every_page():
    names = [path.relative_to(ROOT).as_posix() for path in PAGES if path.name != "README.md"]

    assert [name for name in names if f"]({name})" not in PAGES[ROOT / "README.md"]] == []


def has(text, term):
    return bool(find_term(Folded.of(text), term))
