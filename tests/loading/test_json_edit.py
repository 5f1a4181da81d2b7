import pytest

from chatproof.loading.parsers.json_edit import set_values
from chatproof.loading.parsers.json_file import read_json

NEW = {"input": 'textarea[name="é"]', "frame": ["#a", "#b"]}


@pytest.mark.parametrize(
    "text",
    [
        "{}",
        '{"workers": 2 // keep\n}',
        '// keep {\n{\n  "use": {"baseURL": "${URL}"}, /* keep */\n  "chat": {\n    "refusal": "a, }",\n  },\n}\n',
        '{"chat": {"selectors": {"input": "#old", // keep\n "frame": null, "send": "#go"}}}',
    ],
)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_changes_only_the_values_named(tmp_path, text, encoding, newline):
    path = tmp_path / "config.json"
    path.write_text(text, encoding=encoding, newline=newline)
    expected = read_json(path).data
    expected.setdefault("chat", {}).setdefault("selectors", {}).update(NEW)

    set_values(path, ["chat", "selectors"], NEW)

    assert read_json(path).data == expected
    assert path.read_text(encoding=encoding).count("keep") == text.count("keep")
    assert ("\r\n" in path.read_bytes().decode(encoding)) == (newline == "\r\n" and "\n" in text)


@pytest.mark.parametrize(
    ("text", "changed"),
    [
        ('{"Chat": {"selectors": {"bot_message": "a"}}}', '{"Chat": {"selectors": {"bot_message": "b"}}}'),
        ('{"chat": null}', '{"chat": {"selectors": {"botMessage": "b"}}}'),
    ],
)
def test_a_key_keeps_its_spelling_and_a_null_section_is_filled(tmp_path, text, changed):
    (path := tmp_path / "config.json").write_text(text)

    set_values(path, ["chat", "selectors"], {"botMessage": "b"})

    assert path.read_text() == changed
