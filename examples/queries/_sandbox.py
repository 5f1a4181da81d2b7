"""Run a bot's query in a process of its own, which can be stopped and cannot use up the test run's memory."""

import importlib
import json
import subprocess
import sys
from itertools import islice

MAX_ROWS = 1000
MAX_CHARACTERS = 1_000_000
MAX_MEMORY = 512 * 2**20

Row = tuple[object, ...]


class RefusedError(Exception):
    """The query is wrong, or tries what is not allowed."""


def run_apart(engine: str, query: str, time_limit_s: float) -> list[Row]:
    """`engine` names a module in this folder, whose rows_of(query) raises ValueError for a bad query."""
    command = [sys.executable, __file__, engine]
    child = subprocess.run(command, input=json.dumps(query), capture_output=True, text=True, timeout=time_limit_s)
    if child.returncode:
        last_line = child.stderr.strip().rpartition("\n")[2]
        raise RuntimeError(f"{engine}.py ended with status {child.returncode}: {last_line}")
    answer = json.loads(child.stdout)
    if isinstance(answer, str):
        raise RefusedError(answer)
    return [tuple(json.dumps(cell) if isinstance(cell, list | dict) else cell for cell in row) for row in answer]


def _answer(engine: str, query: str) -> str:
    """As JSON: the rows, or why there are none."""
    rows_of = importlib.import_module(engine).rows_of
    try:
        rows = list(islice(rows_of(query), MAX_ROWS + 1))
        answer = json.dumps(rows, default=str)
    except ValueError as error:
        return json.dumps(str(error).partition("\n")[0][:300])
    except MemoryError:
        return json.dumps("it needs too much memory")
    return answer if len(rows) <= MAX_ROWS and len(answer) <= MAX_CHARACTERS else json.dumps("its result is too large")


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))  # should the test run itself be killed
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    print(_answer(sys.argv[1], json.load(sys.stdin)))
