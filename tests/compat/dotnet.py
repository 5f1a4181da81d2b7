"""Build and start the ASP.NET Core hub in hub/, with the .NET SDK on the PATH or else conda-forge's."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen

import pytest

from chatproof.system.ports import free_port
from tests.compat.builder import CACHE, digest, once
from tests.compat.processes import process_group

SOURCE = Path(__file__).parent / "hub"
QUIET = {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_NOLOGO": "1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}


def sdk():
    if installed := shutil.which("dotnet"):
        return Path(installed).resolve()
    if not (micromamba := shutil.which("micromamba")):
        pytest.fail("the hub needs the .NET SDK, version 10 or later; install it, or micromamba to have it fetched")
    packages = ["dotnet-sdk", "dotnet-aspnetcore"]
    create = [micromamba, "create", "--yes", "--quiet", "--prefix", CACHE / "dotnet", "--channel", "conda-forge"]
    CACHE.mkdir(parents=True, exist_ok=True)
    once(CACHE / "dotnet.done", str(packages), lambda: subprocess.run([*create, *packages], check=True))
    return CACHE / "dotnet/lib/dotnet/dotnet"


@contextmanager
def real_hub():
    """Yields the server's address."""
    dotnet, target = sdk(), CACHE / "hub"
    environment = os.environ | QUIET | {"DOTNET_ROOT": str(dotnet.parent)}

    def build():
        shutil.copytree(SOURCE, target, dirs_exist_ok=True)
        command = [dotnet, "build", "-c", "Release", "-o", "out", "--disable-build-servers"]
        subprocess.run(command, cwd=target, env=environment, check=True)

    once(target / "build.done", digest(sorted(SOURCE.iterdir()), str(dotnet)), build)
    url = f"http://127.0.0.1:{free_port()}"
    with process_group([dotnet, "out/Hub.dll", "--urls", url], cwd=target, env=environment) as process:
        while process.poll() is None:
            try:
                urlopen(url).close()
                break
            except OSError:
                time.sleep(0.2)
        yield url
