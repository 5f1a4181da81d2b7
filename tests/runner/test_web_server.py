import socket
import subprocess
import sys
import time
from urllib.request import ProxyHandler, build_opener

import pytest
from aiohttp import web

from chatproof.errors import BrokenError
from chatproof.model.settings import WebServer
from chatproof.system.ports import free_port
from chatproof.web_server import serving

PYTHON = f'"{sys.executable}"'


def test_starts_the_server_in_its_folder_and_stops_it(tmp_path):
    port = free_port()
    (tmp_path / "index.html").write_text("hello")
    server = WebServer(command=f"{PYTHON} -m http.server -b 127.0.0.1 {port} && echo", url=f"http://127.0.0.1:{port}/")

    with serving([server], tmp_path), build_opener(ProxyHandler({})).open(server.url) as response:
        assert response.read() == b"hello"

    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))


def test_a_server_that_ends_is_quoted(tmp_path, dead_url):
    command = f"{PYTHON} -c \"import os, sys; sys.exit(os.environ['WHY'])\""
    server = WebServer(command=command, url=dead_url, env={"WHY": "no database"})

    with pytest.raises(BrokenError, match=r"(?s)ended with status 1 .*no database"), serving([server], tmp_path):
        pass


def test_a_server_that_never_answers_is_given_up(tmp_path, dead_url):
    server = WebServer(command=f'{PYTHON} -c "import time; time.sleep(60)"', url=dead_url, timeout=300)

    with pytest.raises(BrokenError, match=r"webServer\.timeout"), serving([server], tmp_path):
        pass


def test_a_running_server_is_used_only_if_allowed(tmp_path, site):
    keys = {"command": "echo > started", "url": site.url}

    with pytest.raises(BrokenError, match="is in use"), serving([WebServer(**keys)], tmp_path):
        pass
    with serving([WebServer(**keys, reuseExistingServer=True)], tmp_path):
        assert not (tmp_path / "started").exists()


def test_a_free_port_goes_to_no_other_run_and_is_none_that_the_system_hands_out():
    ours = {free_port() for _ in range(100)}
    script = "from chatproof.system.ports import free_port; print(*(free_port() for _ in range(100)))"

    theirs = set(map(int, subprocess.check_output([sys.executable, "-c", script]).split()))

    assert len(ours | theirs) == 200
    assert max(ours | theirs) < 32768


@pytest.mark.parametrize("flags", [[], ["-n", "2"]])
def test_a_run_is_broken_if_another_program_took_its_servers_port(folder, site, flags):
    def chat(_):
        folder.write("asked", "")
        time.sleep(1)
        return web.json_response({"text": "Reply"})

    site.answers["/"] = lambda _: web.Response(status=200 if (folder.folder / "started").exists() else 503)
    site.answers["/chat"] = chat
    # It finds out that the port is taken only once the run is under way.
    folder.write(
        "server.py",
        """
        import pathlib, sys, time
        pathlib.Path("started").touch()
        while not pathlib.Path("asked").exists():
            time.sleep(0.02)
        sys.exit("address in use")
        """,
    )
    server = {"command": f"{PYTHON} server.py", "url": site.url}
    folder.configure(use={"baseURL": site.url}, chat={"http": {"url": "/chat"}}, webServer=server)
    folder.probes(*({"id": name, "question": name, "must_have": "Reply"} for name in "ab"))

    finished = folder.chatproof("run", "--channel=http", *flags)

    assert (finished.status, folder.verdicts()) == (3, {"a": "broken", "b": "broken"}), finished.output
    assert "is another program's, so the results are not about your server" in finished.output
    assert "address in use" in finished.output


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
def test_several_start_in_their_order_and_each_is_stopped_as_it_asks(tmp_path):
    port = free_port()
    # Not a shell's trap, which does nothing where the tests were started with SIGINT ignored, as in the background.
    (tmp_path / "api.py").write_text(
        "import http.server as web, pathlib, signal, sys\n"
        "signal.signal(signal.SIGINT, lambda *_: [pathlib.Path('stopped').write_text('INT'), sys.exit()])\n"
        f"web.HTTPServer(('127.0.0.1', {port}), web.SimpleHTTPRequestHandler).serve_forever()\n"
    )
    api = f"{PYTHON} api.py"
    needs_the_api = f"{PYTHON} -c \"import socket, sys; socket.create_connection(('127.0.0.1', {port})); sys.exit(7)\""
    servers = [
        WebServer(command=api, url=f"http://127.0.0.1:{port}/", gracefulShutdown={"signal": "SIGINT"}),
        WebServer(command=needs_the_api, name="site", port=free_port(), timeout=0),
    ]

    with (
        pytest.raises(BrokenError, match=r'webServer\["site"\].command ended with status 7'),
        serving(servers, tmp_path),
    ):
        pass

    assert (tmp_path / "stopped").read_text() == "INT"
