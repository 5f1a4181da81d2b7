import os
import subprocess
import sys
import time

import psutil
import pytest

from chatproof.errors import BrokenError
from chatproof.validators.models.process import ModelProcess


@pytest.fixture
def process():
    started = ModelProcess()
    yield started
    started.close()


def test_an_error_or_a_print_spoils_no_later_answer(process):
    first = process.call(os.getpid)
    process.call(os.write, 1, b"chatter")
    with pytest.raises(BrokenError, match=r"could not read the text \(ValueError: invalid literal"):
        process.call(int, "x")

    assert process.call(os.getpid) == first != os.getpid()


def test_it_starts_again_after_a_crash_but_not_for_ever(process):
    for _ in range(3):
        assert process.call(abs, -1) == 1
        with pytest.raises(BrokenError, match="ended with status 9; give the machine more memory"):
            process.call(os._exit, 9)

    with pytest.raises(BrokenError, match="ended with status 9"):
        process.call(abs, -1)


def test_a_call_is_given_up_when_it_makes_no_progress_however_long_it_may_work():
    process = ModelProcess(patience_s=3)
    try:
        process.call(exec, "import time\nend = time.monotonic() + 4\nwhile time.monotonic() < end: pass", {})
        with pytest.raises(BrokenError, match="made no progress for 3 s"):
            process.call(time.sleep, 600)

        assert process.call(abs, -1) == 1
    finally:
        process.close()


def test_it_ends_with_a_run_that_is_killed_while_it_is_at_work():
    script = f"""from {ModelProcess.__module__} import *; import time
print(MODEL_PROCESS.call(os.getpid), flush=True); MODEL_PROCESS.call(time.sleep, 600)"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as run:
        child = psutil.Process(int(run.stdout.readline()))
        run.kill()

    deadline = time.monotonic() + 60
    with pytest.raises(psutil.NoSuchProcess):  # noqa: PT012
        while time.monotonic() < deadline:
            if child.status() == psutil.STATUS_ZOMBIE:
                raise psutil.ZombieProcess(child.pid)
            time.sleep(0.05)
