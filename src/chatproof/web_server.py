"""Start the configuration's webServer, and stop it with everything that it started."""

import http.client
import os
import signal
import socket
import ssl
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO
from urllib.parse import urlsplit

from chatproof.errors import BrokenError
from chatproof.model.settings import WebServer
from chatproof.redaction.tokens import without_secrets

_GRACE_S = 5


@contextmanager
def serving(server: WebServer | None, root: Path) -> Iterator[None]:
    is_up = server and _is_up(server)
    if server and is_up and not server.reuse_existing_server:
        raise BrokenError(f"{_address(server)} is in use; stop that server, or set webServer.reuseExistingServer")
    if not server or is_up:
        yield
        return
    if not (root / server.cwd).is_dir():
        raise BrokenError(f"webServer.cwd: there is no folder {root / server.cwd}; correct the path")
    # The command finds this environment's programs even when the environment is not activated.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            server.command,
            shell=True,
            cwd=root / server.cwd,
            env=os.environ | {"PATH": path} | server.env,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            if failure := _await(server, process):
                raise _failed(failure, log)
            yield
        finally:
            status = process.poll()
            _end(process)
        # Another program can take the port first, and answer before the command finds that out.
        if status and not server.reuse_existing_server and _is_up(server):
            stranger = f"{_address(server)} is another program's, so the results are not about your server"
            raise _failed(f"ended with status {status}, and {stranger}; stop that one, or use ${{FREE_PORT}}", log)


def _failed(how: str, log: IO[bytes]) -> BrokenError:
    log.seek(0)
    output = "\n".join(log.read().decode(errors="replace").strip().splitlines()[-10:])
    return BrokenError(f"webServer.command {how}" + (f". It printed:\n{output}" if output else ""))


def _await(server: WebServer, process: subprocess.Popen[bytes]) -> str | None:
    deadline = time.monotonic() + server.timeout / 1000
    while not _is_up(server):
        if process.poll():  # 0 is a command that left its server running in the background
            return f"ended with status {process.returncode} before {_address(server)} answered"
        if time.monotonic() > deadline:
            return f"did not make {_address(server)} answer within {server.timeout / 1000:g} s (webServer.timeout)"
        time.sleep(0.1)
    return None


def _address(server: WebServer) -> str:
    return without_secrets(server.url) if server.url else f"port {server.port}"


def _is_up(server: WebServer) -> bool:
    try:
        if not server.url:
            socket.create_connection(("localhost", server.port), timeout=2).close()
            return True
        with closing(_connect(server.url)) as connection:
            connection.request("GET", urlsplit(server.url)._replace(scheme="", netloc="", fragment="").geturl() or "/")
            return connection.getresponse().status < 404  # as in Playwright Test
    except (OSError, http.client.HTTPException):
        return False


def _connect(url: str) -> http.client.HTTPConnection:
    parts = urlsplit(url)
    if parts.scheme != "https":
        return http.client.HTTPConnection(parts.hostname or "", parts.port, timeout=5)
    # Only a sign of life is asked for; the browser judges the certificate.
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return http.client.HTTPSConnection(parts.hostname or "", parts.port, timeout=5, context=context)


def _end(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGTERM)
            # The shell goes at once; its children get time to clean up.
            deadline = time.monotonic() + _GRACE_S
            while time.monotonic() < deadline:
                process.poll()
                os.killpg(process.pid, 0)
                time.sleep(0.05)
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
