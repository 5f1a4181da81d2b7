"""Start the configuration's webServer, or several, and stop each with everything that it started."""

import http.client
import json
import math
import os
import signal
import socket
import ssl
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import IO
from urllib.parse import urlsplit

from chatproof.errors import BrokenError
from chatproof.model.settings import GracefulShutdown, WebServer
from chatproof.redaction.tokens import without_secrets


@contextmanager
def serving(servers: Sequence[WebServer], root: Path) -> Iterator[None]:
    """Start each server once the one before is ready, and stop them in the opposite order."""
    with ExitStack() as started:
        for index, server in enumerate(servers):
            which = json.dumps(server.name) if server.name else index if len(servers) > 1 else None
            started.enter_context(_serving(server, root, "webServer" if which is None else f"webServer[{which}]"))
        yield


@contextmanager
def _serving(server: WebServer, root: Path, key: str) -> Iterator[None]:
    """`key` names the server in an error."""
    if _is_up(server):
        if not server.reuse_existing_server:
            raise BrokenError(f"{_address(server)} is in use; stop that server, or set {key}.reuseExistingServer")
        yield
        return
    if not (root / server.cwd).is_dir():
        raise BrokenError(f"{key}.cwd: there is no folder {root / server.cwd}; correct the path")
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
            if failure := _await(server, process, key):
                raise _failed(key, failure, log)
            yield
        finally:
            status = process.poll()
            _end(process, server.graceful_shutdown)
        if status and not _is_awaited(server):
            raise _failed(key, f"ended with status {status}", log)
        # Another program can take the port first, and answer before the command finds that out.
        if status and not server.reuse_existing_server and _is_up(server):
            stranger = f"{_address(server)} is another program's, so the results are not about your server"
            how = f"ended with status {status}, and {stranger}; stop that one, or use ${{FREE_PORT}}"
            raise _failed(key, how, log)


def _failed(key: str, how: str, log: IO[bytes]) -> BrokenError:
    log.seek(0)
    output = "\n".join(log.read().decode(errors="replace").strip().splitlines()[-10:])
    return BrokenError(f"{key}.command {how}" + (f". It printed:\n{output}" if output else ""))


def _is_awaited(server: WebServer) -> bool:
    return bool(server.url or server.port)


def _await(server: WebServer, process: subprocess.Popen[bytes], key: str) -> str | None:
    timeout_s = (server.timeout or WebServer.model_fields["timeout"].default) / 1000
    deadline = time.monotonic() + timeout_s
    while _is_awaited(server) and not _is_up(server):
        if process.poll():  # 0 is a command that left its server running in the background
            return f"ended with status {process.returncode} before {_address(server)} answered"
        if time.monotonic() > deadline:
            return f"did not make {_address(server)} answer within {timeout_s:g} s ({key}.timeout)"
        time.sleep(0.1)
    return None


def _address(server: WebServer) -> str:
    return without_secrets(server.url) if server.url else f"port {server.port}"


def _is_up(server: WebServer) -> bool:
    if not _is_awaited(server):
        return False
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


def _end(process: subprocess.Popen[bytes], how: GracefulShutdown) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.Signals[how.signal])
            # The shell goes at once; its children get time to clean up.
            deadline = time.monotonic() + (how.timeout / 1000 or math.inf)
            while time.monotonic() < deadline:
                process.poll()
                os.killpg(process.pid, 0)
                time.sleep(0.05)
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
