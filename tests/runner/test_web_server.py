import socket
import sys
from urllib.request import ProxyHandler, build_opener

import pytest

from chatproof.errors import BrokenError
from chatproof.model.settings import WebServer
from chatproof.runner.web_server import serving

PYTHON = f'"{sys.executable}"'


def test_starts_the_server_in_its_folder_and_stops_it(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (tmp_path / "index.html").write_text("hello")
    server = WebServer(command=f"{PYTHON} -m http.server -b 127.0.0.1 {port} && echo", url=f"http://127.0.0.1:{port}/")

    with serving(server, tmp_path), build_opener(ProxyHandler({})).open(server.url) as response:
        assert response.read() == b"hello"

    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))


def test_a_server_that_ends_is_quoted(tmp_path, dead_url):
    command = f"{PYTHON} -c \"import os, sys; sys.exit(os.environ['WHY'])\""
    server = WebServer(command=command, url=dead_url, env={"WHY": "no database"})

    with pytest.raises(BrokenError, match=r"(?s)ended with status 1 .*no database"), serving(server, tmp_path):
        pass


def test_a_server_that_never_answers_is_given_up(tmp_path, dead_url):
    server = WebServer(command=f'{PYTHON} -c "import time; time.sleep(60)"', url=dead_url, timeout=300)

    with pytest.raises(BrokenError, match=r"webServer\.timeout"), serving(server, tmp_path):
        pass


def test_a_running_server_is_used_only_if_allowed(tmp_path, site):
    keys = {"command": "echo > started", "url": site.url}

    with pytest.raises(BrokenError, match="is in use"), serving(WebServer(**keys), tmp_path):
        pass
    with serving(WebServer(**keys, reuseExistingServer=True), tmp_path):
        assert not (tmp_path / "started").exists()
