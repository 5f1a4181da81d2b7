import base64
import gzip
import json
import zipfile

import pytest

from chatproof.redaction.file_content import scrub_content
from chatproof.redaction.secrets import Secrets
from chatproof.redaction.traces import scrub_trace
from tests.redaction.leaky_site import JWT, planted
from tests.redaction.test_secrets import TOKEN, knowing

PIECES = [TOKEN[at : at + 4] for at in range(0, len(TOKEN), 4)]


def write_trace(path, members):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, events in members.items():
            archive.writestr(name, events if isinstance(events, str) else "\n".join(map(json.dumps, events)))
    return path


def pairs(**values):
    return [{"name": name, "value": value} for name, value in values.items()]


def scrubbed_members(tmp_path, members, secrets):
    path = write_trace(tmp_path / "trace.zip", {"trace.trace": [], **members})
    assert scrub_trace(path, secrets)
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_a_token_that_was_never_used_goes_and_ids_stay(tmp_path):
    order, secrets = planted("order"), Secrets()

    def members(bare, named, field):
        hidden = ["INPUT", {"name": "authenticity_token", "type": "hidden", "value": field}]
        return {
            "resources/a.html": f'<link href="/{bare}.js"><script>go("{bare}", {{apiKey: "{named}"}})</script>',
            "resources/b.json": json.dumps({"order_id": order, "t": bare}),
            "trace.trace": json.dumps({"snapshot": {"html": hidden}}, separators=(",", ":")) + "\n",
        }

    scrubbed = scrubbed_members(tmp_path, members(*map(planted, ("bare", "named", "field"))), secrets)

    assert scrubbed == members(*["[redacted]"] * 3)
    assert secrets.redact(f"{planted('named')} {planted('bare')}") == f"[redacted] {planted('bare')}"


def test_a_token_in_a_binary_frame_goes(tmp_path):
    frame = {"type": "receive", "opcode": 2, "data": base64.b64encode(b"\x92\xd9" + JWT.encode()).decode()}

    scrubbed = scrubbed_members(tmp_path, {"resources/a.jsonl": [frame]}, Secrets())

    assert json.loads(scrubbed["resources/a.jsonl"])["data"] == ""


def test_credentials_go_by_their_place_and_the_structure_stays(tmp_path):
    secrets = knowing(TOKEN, "before")
    secrets.header_names.add("gate")
    options = {"httpCredentials": {"password": "v1"}, "extraHTTPHeaders": pairs(a="v2")}
    state = {"storageState": {"origins": [{"localStorage": pairs(b="v3")}]}}
    request = {"cookies": pairs(c="v4"), "headers": pairs(Cookie="c=v4", Authorization="v5", Gate="v6", Accept="kept")}
    page = [
        "DIV",
        {},
        *(["SPAN", {}, piece] for piece in PIECES),
        [[1, 2]],
        ["INPUT", {"type": "password", "value": "v7"}],
    ]
    events = [{"options": options}, {"type": "before", "params": state}, {"snapshot": {"html": page}}]
    frames = [{"type": "receive", "opcode": 1, "data": json.dumps({"text": piece})} for piece in PIECES]
    members = {"trace.trace": events, "trace.network": [{"request": request}], "resources/a.jsonl": frames}
    members["resources/b.json"] = json.dumps({"refresh_token": planted("unused")})
    path = write_trace(tmp_path / "trace.zip", members)

    assert scrub_trace(path, secrets)

    with zipfile.ZipFile(path) as archive:
        text = "".join(archive.read(name).decode() for name in archive.namelist())
    assert [
        value for value in [*(f"v{n}" for n in range(1, 8)), *PIECES[:-1], planted("unused")] if value in text
    ] == []
    assert all(kept in text for kept in ('"type":"before"', '"kept"', "[[1,2]]"))
    assert secrets.redact("v7") == "v7"


@pytest.mark.parametrize(
    "line", ['data: {{"choices":[{{"delta":{{"content":"{}"}}}}]}}\n\n', '0:"{}"\n', "data: {}\n\n"]
)
def test_a_secret_that_was_streamed_in_pieces_goes(line):
    body = "".join(map(line.format, ["It is", *PIECES, "so"]))

    scrubbed = gzip.decompress(scrub_content(gzip.compress(body.encode()), knowing(TOKEN))).decode()

    assert scrubbed == "".join(map(line.format, ["It is", *["[redacted]"] * len(PIECES), "so"]))


@pytest.mark.parametrize("members", [{"trace.trace": '{"cut": '}, {"other.txt": "a"}, None])
def test_a_trace_that_cannot_be_scrubbed_is_removed(tmp_path, members):
    path = write_trace(tmp_path / "trace.zip", members or {"trace.trace": []})
    if not members:
        path.write_bytes(path.read_bytes()[:-30])

    assert not scrub_trace(path, Secrets())
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('window.intercomSettings={user_id:"42",user_hash:"@"}', "5d41402abc4b2a76b9719d911017c592" * 2),
        ('<div data-widget="@" data-name=@>', "Nc7vB2mXq9Zw4KpL6tRy3HdF"),
        ("const u=`/x?t=@`", "Pl3oK8iJz2Xq7WvR5tNb9MdG"),
        (r'{"text": "Keep\n@ or \u002F@"}', "Pl3oK8iJz2Xq7WvR5tNb9MdG"),
        ('go("@")', "Pl3oK8iJz2/Xq7WvR5t+Nb9MdG=="),
    ],
)
def test_a_random_string_goes_from_wherever_it_stands(tmp_path, text, value):
    scrubbed = scrubbed_members(tmp_path, {"resources/a.html": text.replace("@", value)}, Secrets())

    assert scrubbed["resources/a.html"] == text.replace("@", "[redacted]")


def test_a_random_header_or_attribute_goes_and_what_the_viewer_needs_stays(tmp_path):
    def members(value):
        drawn = {"class": TOKEN, "src": f"data:image/png;base64,{TOKEN}", "href": f"#{TOKEN}"}
        frame = ["IFRAME", {"src": "/snapshot/frame@5d41402abc4b2a76b9719d911017c592"}]
        page = ["DIV", {"data-widget": value}, value, ["IMG", drawn], frame]
        return [{"headers": pairs(**{"X-Visitor": value, "X-Request-Id": TOKEN})}, {"snapshot": {"html": page}}]

    scrubbed = scrubbed_members(tmp_path, {"trace.trace": members("Vb6nM3kQz8Xp2LwT9rYd4GfC")}, Secrets())

    assert list(map(json.loads, scrubbed["trace.trace"].splitlines())) == members("[redacted]")
