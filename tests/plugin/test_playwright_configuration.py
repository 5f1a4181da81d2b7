"""Playwright Test's keys take effect in real commands, and those that cannot are named once."""

import json
import shutil
import ssl
import subprocess
import threading
import zipfile
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from chatproof.backend.errors import BackendError
from chatproof.backend.http_client import HttpClient
from chatproof.errors import BrokenError
from chatproof.loading.config import load_suite
from tests.support.site import SELECTORS

WARNING = "have no effect in chatproof: fullyParallel, forbidOnly, reporter\n"
PASSPHRASE = "sesame-open"
VISITOR = """
import json, pathlib, pytest
from playwright.sync_api import Error

FACTS = '''async () => ({
    screen: screen.width,
    width: innerWidth,
    media: ["prefers-color-scheme: dark", "prefers-reduced-motion", "prefers-contrast: more", "forced-colors"]
        .filter(query => matchMedia(`(${query})`).matches).length,
    latitude: await new Promise(done => navigator.geolocation.getCurrentPosition(
        found => done(found.coords.latitude), () => done(null))),
    worker: await navigator.serviceWorker.register("/none.js").then(() => "blocked", () => "fetched"),
    cookie: document.cookie,
})'''

def test_visitor(page, base_url, _chatproof_project):
    page.goto(base_url)
    facts = page.evaluate(FACTS) | {"viewport": page.viewport_size}
    page.set_content("<p data-qa='a'>qa</p><p data-testid='a'>testid</p>")
    with pathlib.Path(f"{_chatproof_project}.jsonl").open("a") as file:
        print(json.dumps(facts | {"id": page.get_by_test_id("a").inner_text()}), file=file)

def test_certificate(page, _chatproof_project):
    if _chatproof_project == "plain":
        with pytest.raises(Error):
            page.goto("ORIGIN")
    else:
        assert page.goto("ORIGIN").text() == "tester"
        print("PASSPHRASE")
"""


@pytest.fixture
def origin(folder):
    """That of a server which lets in only the holder of client.pem, and answers with the name in it."""
    if not shutil.which("openssl"):
        pytest.skip("openssl makes the certificates")
    for name, key in [("server", ["-nodes"]), ("client", ["-passout", f"pass:{PASSPHRASE}"])]:
        files = ["-keyout", f"{name}.key", "-out", f"{name}.pem", *key]
        command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-subj", "/CN=tester", *files]
        subprocess.run(command, cwd=folder.folder, check=True, capture_output=True)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.connection.getpeercert()["subject"][0][0][1].encode()
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(name), name))

    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=folder.folder / "client.pem")
    tls.load_cert_chain(folder.folder / "server.pem", folder.folder / "server.key")
    tls.verify_mode = ssl.CERT_REQUIRED
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
        server.handle_error = lambda *_: None
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield f"https://127.0.0.1:{server.server_port}"
        server.shutdown()


def certificate(origin, passphrase=PASSPHRASE):
    return [{"origin": origin, "certPath": "client.pem", "keyPath": "client.key", "passphrase": passphrase}]


def test_the_starter_configuration_runs(folder, site, playwright):
    def project(name, device):
        keys = playwright.devices[device]
        use = {"userAgent": keys["user_agent"], "viewport": keys["viewport"], "screen": {"width": 1920, "height": 1080}}
        return {"name": name, "use": use | {"defaultBrowserType": keys["default_browser_type"]}}

    projects = [project("chromium", "Desktop Chrome"), project("firefox", "Desktop Firefox")]
    folder.configure(testDir="./tests", fullyParallel=True, forbidOnly=False, retries=0, workers=None, reporter="html")
    folder.configure(
        use={"trace": "on-first-retry"}, projects=projects, chat={"selectors": SELECTORS, "quietTime": 300}
    )
    folder.write("tests/example.spec.ts", "")
    folder.probes({"id": "wrong", "question": "one", "must_have": "absent"})
    has_firefox = Path(playwright.firefox.executable_path).exists()

    run = folder.chatproof("run", "--url", site.url, "-n", "2")
    asked = folder.chatproof("ask", "--url", site.url, "--json", "two")

    assert (run.status, run.output.count(WARNING)) == (1, 1), run.output
    results = {result["project"]: result for result in folder.run_file()["probes"]}
    assert "trace" in [file["kind"] for file in results["chromium"]["attempts"][0]["attachments"]]
    assert results["firefox"]["browser"] == "firefox"
    assert has_firefox or "firefox is not installed; run `playwright install" in results["firefox"]["reason"]
    assert (json.loads(asked.stdout)["text"], asked.stderr.count(WARNING)) == ("Reply to two", 1)


def test_the_keys_take_effect(suite, site, origin):
    rich = {"viewport": None, "deviceScaleFactor": 1, "trace": "on"}
    rich |= {"colorScheme": "dark", "contrast": "more", "forcedColors": "active", "testIdAttribute": "data-qa"}
    rich |= {"contextOptions": {"reducedMotion": "reduce"}, "serviceWorkers": "block", "permissions": ["geolocation"]}
    rich |= {"geolocation": {"latitude": 48.5, "longitude": 2}, "clientCertificates": certificate(origin)}
    rich |= {"storageState": {"cookies": [{"name": "a", "value": "b", "url": site.url}]}}
    plain = {"screen": {"width": 1111, "height": 900}, "viewport": {"width": 700, "height": 500}}
    rich["launchOptions"] = {"args": ["--window-size=930,700"], "ignoreDefaultArgs": "--mute-audio", "timeout": 0}
    suite.configure(outputDir=".", expect={"timeout": 0}, use={"actionTimeout": 0, "ignoreHTTPSErrors": True})
    suite.configure(projects=[{"name": "rich", "use": rich}, {"name": "plain", "repeatEach": 2, "use": plain}])
    suite.write("e2e/test_visitor.py", VISITOR.replace("ORIGIN", origin).replace("PASSPHRASE", PASSPHRASE))
    own = [suite.write("test-results/a/trace.zip", "mine"), *suite.folder.glob("*.*")]

    run = suite.chatproof("run", "-s")

    assert run.status == 0, run.output
    seen = {path.stem: list(map(json.loads, path.read_text().splitlines())) for path in suite.folder.glob("*.jsonl")}
    (of_rich,), (of_plain, _) = seen["rich"], seen["plain"]
    keys = ["width", "viewport", "media", "latitude", "worker", "cookie", "id"]
    assert [of_rich[key] for key in keys] == [930, None, 4, 48.5, "blocked", "a=b", "qa"]
    assert [of_plain[key] for key in keys] == [700, plain["viewport"], 0, None, "fetched", "", "testid"]
    assert of_plain["screen"] == 1111
    assert site.questions == ["one"] * 3

    traces = list(suite.folder.glob("run-*/*/trace.zip"))
    written = [path.read_bytes() for path in (suite.folder / "reports").rglob("*") if path.is_file()]
    for trace in traces:
        with zipfile.ZipFile(trace) as files:
            written += map(files.read, files.namelist())
    key = (suite.folder / "client.key").read_bytes()
    secrets = [PASSPHRASE.encode(), key.splitlines()[2], b64encode(key)[100:160]]
    assert len(traces) == 3
    assert [secret for secret in secrets for content in [*written, run.output.encode()] if secret in content] == []

    assert suite.chatproof("run", "--project=plain", "--probe=right", "--repeat=1").status == 0
    assert site.questions == ["one"] * 4
    assert [path for path in own if not path.exists()] == []


def test_a_backend_gets_the_certificate_of_its_origin(folder, origin):
    def asked(certificates):
        folder.configure(use={"baseURL": origin, "ignoreHTTPSErrors": True, "clientCertificates": certificates})
        suite = load_suite(folder.folder / "playwright.config.json")
        with HttpClient(suite.settings, None, suite.secrets, 10).request("GET", origin, {}) as response:
            return response.read()

    assert asked(certificate(origin)) == b"tester"
    with pytest.raises(BrokenError, match="cannot be read; check certPath, keyPath and passphrase"):
        asked(certificate(origin, "wrong"))
    with pytest.raises(BackendError):
        asked(certificate("https://127.0.0.1:1"))


def test_pytest_is_silent_beside_a_script(folder):
    folder.write("playwright.config.ts", "")
    folder.write("test_own.py", "def test_own(): pass")

    run = folder.pytest("-q")

    assert (run.status, "playwright.config" in run.output) == (0, False)
