"""Damaged copies of the real models, in a folder and in a cache of the test's own."""

import hashlib
import os
import subprocess
import sys
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from chatproof import Reply
from chatproof.model.settings import Chat, Models
from chatproof.probe import Expectation
from chatproof.validators.grader import Grader

pytestmark = pytest.mark.xdist_group(name="models")
COMMIT = "a" * 40


def grade(**models):
    reply = Reply(question="Do you give refunds?", text="We never give refunds.")
    return Grader(Chat(models=Models(**models))).grade(reply, Expectation(expected_answer="We give refunds."))[-1]


def files_of(key):
    from huggingface_hub import try_to_load_from_cache

    assert grade().verdict == "failed"  # which downloads them
    folder = Path(try_to_load_from_cache(getattr(Models(), key), "config.json")).parent
    return {path.relative_to(folder).as_posix(): path.resolve() for path in folder.rglob("*") if path.is_file()}


def copy(files, folder, missing=(), cut=None):
    """A whole file is only linked to, so the real cache must never be written through it."""
    for name, original in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        if name == cut:
            with original.open("rb") as file:
                path.write_bytes(file.read(min(original.stat().st_size // 2, 1_000_000)))
        elif name not in missing:
            path.symlink_to(original)
    return folder


@pytest.mark.parametrize(
    ("key", "missing", "cut", "cause"),
    [
        ("nli", ["tokenizer.json", "spm.model"], None, "its tokenizer has only"),
        ("nli", ["tokenizer_config.json"], None, "it lacks tokenizer_config.json"),
        ("nli", [], "model.safetensors", "could not be loaded"),
        ("embedding", ["tokenizer.json", "vocab.txt"], None, "its tokenizer has only"),
        ("embedding", ["tokenizer.json"], "vocab.txt", "its tokenizer has only"),
        ("embedding", ["modules.json"], None, "it lacks modules.json"),
        ("embedding", ["sentence_bert_config.json"], None, "it lacks sentence_bert_config.json"),
    ],
)
def test_an_incomplete_folder_gives_no_verdict(tmp_path, key, missing, cut, cause):
    result = grade(**{key: str(copy(files_of(key), tmp_path, missing, cut))})

    assert result.verdict == "broken"
    assert cause in result.reason
    assert "copy or download the whole folder again, or correct chat.models" in result.reason


class Hub(BaseHTTPRequestHandler):
    def __init__(self, files, fetched, *arguments):
        self.files, self.fetched = files, fetched
        super().__init__(*arguments)

    def do_HEAD(self):
        name = self.path.partition("/resolve/")[2].partition("/")[2]
        path = self.files.get(name)
        self.send_response(200 if path else 404)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("Content-Length", path.stat().st_size if path else 0)
        self.send_header(
            *(("ETag", hashlib.sha1(name.encode()).hexdigest()) if path else ("X-Error-Code", "EntryNotFound"))
        )
        self.end_headers()
        return name

    def do_GET(self):
        if (name := self.do_HEAD()) in self.files:
            self.fetched.append(name)
            self.wfile.write(self.files[name].read_bytes())

    def log_message(self, *_):
        pass


@pytest.fixture
def half_downloaded(tmp_path, monkeypatch):
    """Gives the name of a model in a cache, and what is then fetched from a hub on loopback."""
    from huggingface_hub import constants

    def prepare(key, missing, cut=None):
        files, name = files_of(key), f"ours/{tmp_path.name.strip('_')}"
        server.RequestHandlerClass = partial(Hub, files, fetched := [])
        repository = tmp_path / f"models--{name.replace('/', '--')}"
        copy(files, repository / "snapshots" / COMMIT, missing, cut)
        (repository / "refs").mkdir()
        (repository / "refs/main").write_text(COMMIT)
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("SENTENCE_TRANSFORMERS_HOME", str(tmp_path))
        monkeypatch.setenv("HF_ENDPOINT", url)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/resolve/{revision}/{filename}")
        monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", url)
        return name, fetched

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        yield prepare
        server.shutdown()


def test_an_incomplete_download_gives_no_verdict_offline(half_downloaded, monkeypatch):
    name, _ = half_downloaded("nli", ["tokenizer.json", "spm.model"])
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)

    result = grade(nli=name)

    assert result.verdict == "broken"
    assert "its download is missing or incomplete, so run again with access to huggingface.co" in result.reason


def test_an_incomplete_download_is_finished(half_downloaded):
    name, fetched = half_downloaded("embedding", ["tokenizer.json", "modules.json"], cut="vocab.txt")

    assert grade(embedding=name) == grade()
    assert sorted(fetched) == ["modules.json", "tokenizer.json", "vocab.txt"]


def test_a_download_shows_its_progress_in_the_terminal_that_pytest_has_taken(half_downloaded, monkeypatch):
    termios = pytest.importorskip("termios", reason="needs a pseudo-terminal")
    name, _ = half_downloaded("embedding", ["model.safetensors"])
    monkeypatch.delenv("HF_HUB_DISABLE_PROGRESS_BARS", raising=False)
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    program = f"""
import os
from chatproof.validators.models import process as model_process
from chatproof.validators.models import inference
model_process.MODEL_PROCESS.show_downloads()
os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
model_process.MODEL_PROCESS.call(inference.embed, {name!r}, ["Hello"])
"""
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 100))

    subprocess.run([sys.executable, "-c", program], stderr=terminal, check=True)

    os.set_blocking(screen, False)
    shown = os.read(screen, 2**16).decode(errors="replace")
    os.close(screen)
    os.close(terminal)
    assert "model.safetensors: 100%" in shown
