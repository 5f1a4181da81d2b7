import os
import signal
import subprocess
from contextlib import contextmanager, suppress

STOP_TIMEOUT_S = 3


@contextmanager
def process_group(command, **options):
    """A command in a group of its own, so that its children (a browser, a server behind a shell) end with it."""
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(process.pid, signal.SIGTERM)
                process.wait(STOP_TIMEOUT_S)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
