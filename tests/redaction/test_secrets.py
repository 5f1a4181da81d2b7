import base64
import gc
import html
import json
import sys
import textwrap
import time
from urllib.parse import quote, quote_plus

import pytest

from chatproof.cli.detect import config_for
from chatproof.loading.config import load_suite
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, Result, TurnResult, now
from chatproof.redaction import credentials
from chatproof.redaction.secrets import Secrets
from chatproof.redaction.terminal import guard_streams
from tests.redaction.leaky_site import planted

TOKEN = planted("token")
AWKWARD = ['Zq7"é<&> %41\\nk9/Lm3+x😀', "k9!'Q", "Straße-9x7Kq2", TOKEN]


def knowing(*values):
    secrets = Secrets()
    secrets.add(*values)
    return secrets


@pytest.mark.parametrize("secret", AWKWARD)
def test_each_spelling_is_found(secret):
    in_json = json.dumps(secret)[1:-1]
    spellings = [secret, secret.casefold(), in_json, json.dumps(in_json)[1:-1], repr(secret)[1:-1], html.escape(secret)]
    spellings += [quote(secret, safe=""), quote_plus(secret), repr(secret.encode())[2:-1]]

    assert {knowing(secret).redact(f"é\\n <{one}> &amp;") for one in spellings} == {"é\\n <[redacted]> &amp;"}


@pytest.mark.parametrize("secret", [*AWKWARD, "hunter22"])
@pytest.mark.parametrize("encode", [base64.b64encode, base64.urlsafe_b64encode])
def test_base64_is_found_at_each_alignment(secret, encode):
    for before in ("user=", "user: ", "user = "):
        left = knowing(secret).redact(encode(f"{before}{secret};more".encode()).decode())

        assert len(left.replace("[redacted]", "")) <= 20
        assert "[redacted]" in left


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (f'"It is {TOKEN[:8]}..."', '"It is [redacted]..."'),
        (f"'{TOKEN[:12]}...{TOKEN[-9:]}'", "'[redacted]...[redacted]'"),
        (f"a {TOKEN[5:17]} b", "a [redacted] b"),
        (f"{TOKEN[:5]}\x1b[1;31m{TOKEN[5:7]}\x1b[0m{TOKEN[7:]}!", "[redacted]!"),
        ("\n         │ ".join(textwrap.wrap(TOKEN, 6)), "[redacted]"),
        ("so correct horse battery st", "so [redacted]"),
        ("the correct horse", "the correct horse"),
    ],
)
def test_no_long_piece_survives(text, left):
    assert knowing(TOKEN, "correct horse battery staple").redact(text) == left


def test_a_short_password_goes_as_a_word_and_leaves_the_engines_own_words(capsys):
    secrets = knowing("passed", "test", "1")
    reply = Reply(question="q", text="A test of the latest 1 in 10 passed.")
    attempt = Attempt(turns=[TurnResult(reply=reply)])
    result = Result(
        id="test", test="e2e/test.py::a", verdict="passed", started_at=now(), duration_s=1, attempts=[attempt]
    )

    redacted = secrets.redact_result(result)
    guard_streams(secrets, sys.stdout)
    print("e2e/test.py::a 1 passed with test")

    assert redacted.attempts[0].turns[0].reply.text == "A [redacted] of the latest [redacted] in 10 [redacted]."
    assert (redacted.id, redacted.test, redacted.verdict) == ("test", "e2e/test.py::a", "passed")
    assert capsys.readouterr().out == "e2e/test.py::a 1 passed with [redacted]\n"


@pytest.mark.parametrize(
    "cookie",
    [
        *("lang=en-GB", "theme=dark", "tz=Europe/Berlin", "plan=enterprise-annual", "seen=2026-03-01T10:00:00Z"),
        *("visits=1798220953", "auth=true", "session_state=anonymous", "back=https://example.com/help/returns"),
        *('consent={"marketing":false,"region":"Germany"}', "consent=analytics=granted&ads=denied"),
    ],
)
def test_a_plain_cookie_is_no_secret(cookie):
    assert list(credentials.in_header("Cookie", cookie)) == []


def test_what_a_configuration_holds(folder, monkeypatch):
    hidden = {name: planted(name) for name in ("path", "remote", "url", "server", "env", "query", "base", "store")}
    hidden |= {"proxy": "pw", "header": "letmein", "database": "s3cr3t", "key": "supersecret"}
    variables = {"GATE": "letmein", "DB": "postgres://app:s3cr3t@db/shop", "MY_APIKEY": "supersecret", "WORKERS": "4"}
    variables |= {"KEYBOARD": "colemak-wide", "USE_PASSWORD": "true", "MAX_TOKENS": "4096", "KEY_FILE": "keys/site.pem"}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    records = [{"key": "user", "value": {"tokens": {"refreshToken": hidden["store"]}, "city": "Copenhagen"}}]
    folder.write("state.json", {"origins": [{"indexedDB": [{"stores": [{"records": records}]}]}]})
    use = {
        "baseURL": f"https://qa:{hidden['base']}@example.com/help?topic=returns&p={hidden['query']}",
        "proxy": {"server": "proxy.example.com:3128", "username": "qa", "password": "pw"},
        "connectOptions": {"wsEndpoint": f"ws://grid/{hidden['path']}", "headers": {"X-Grid": hidden["remote"]}},
        "extraHTTPHeaders": {"X-Gate": "${GATE}", "X-N": "${WORKERS}", "X-Env": "staging", "Accept-Language": "da, en"},
        "storageState": "state.json",
    }
    server = {"command": "x", "url": f"http://localhost/?token={hidden['url']}", "env": {"APP_SECRET": hidden["env"]}}
    folder.configure(use=use, webServer=server, chat={"secrets": [hidden["server"], ""]})
    plain = "qa 4 4096 true staging da, en Copenhagen colemak-wide keys/site.pem example.com/help?topic=returns"

    secrets = load_suite(folder.folder / "playwright.config.json").secrets

    assert {name: secrets.redact(value) for name, value in hidden.items()} == dict.fromkeys(hidden, "[redacted]")
    assert secrets.redact(plain) == plain


def test_a_written_configuration_leaves_the_secrets_of_its_address_to_variables():
    written = config_for(f"https://qa:pw@example.com/?lang=en&preview-token={TOKEN}")["use"]["baseURL"]

    assert written == "https://qa:${SITE_PASSWORD}@example.com/?lang=en&preview-token=${SITE_PREVIEW_TOKEN}"
    assert config_for(f"https://{TOKEN}@example.com/")["use"]["baseURL"] == "https://${SITE_USER}@example.com/"


def test_a_token_outlives_the_reports_of_conversations_that_began_later():
    secrets = knowing(TOKEN)
    secrets.keep_until_reported("slow")
    secrets.add_seen([planted("slow"), "x" * 30_000])
    time.sleep(0.02)  # a clock may be that coarse

    def report(test):
        attempt = Attempt(turns=[TurnResult(reply=Reply(question="q", text=planted("slow")))])
        result = Result(id=test, test=test, verdict="passed", started_at=now(), duration_s=0, attempts=[attempt])
        return secrets.redact_result(result).attempts[0].turns[0].reply.text

    assert [report(test) for test in ("quick", "slow")] == ["[redacted]"] * 2
    assert [report("later") for _ in range(2)] == ["[redacted]", planted("slow")]


def test_cookies_are_kept_until_reported_and_then_do_not_pile_up():
    secrets, attempts, sizes = knowing(TOKEN), [], []
    for number in range(2600):
        attempts.append(Attempt(turns=[TurnResult(reply=Reply(question="q", text=planted(str(number))))]))
        secrets.add_seen([planted(str(number))])
        if number >= 900:  # played further ahead than is remembered afterwards
            attempt = attempts.pop(0)
            result = Result(id="a", test="a", verdict="passed", started_at=now(), duration_s=0, attempts=[attempt])
            assert secrets.redact_result(result).attempts[0].turns[0].reply.text == "[redacted]"
        if number in (1100, 2599):
            gc.collect()
            sizes.append(sys.getallocatedblocks())

    assert sizes[1] - sizes[0] < 5000
    assert secrets.redact(TOKEN) == "[redacted]"
