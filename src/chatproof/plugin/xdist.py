"""Run under pytest-xdist. The controller starts the server and writes the results; each worker plays a fixed share.

The scheduler and a worker's process id need private interfaces of xdist, which no other module uses.
"""

import os
import shutil
import signal
import tempfile
from collections.abc import Generator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import pytest

from chatproof.errors import BrokenError, InputError
from chatproof.plugin.failures import Explanation
from chatproof.plugin.invocation import FOR_WORKERS, Invocation
from chatproof.plugin.private_pytest import portable_failure
from chatproof.plugin.state import WORKERS_CONVERSATIONS, WORKERS_TESTS, State
from chatproof.system.ports import free_port
from chatproof.tracing.spans.waiting import serving_with_spans


def prepare_workers(config: pytest.Config, invocation: Invocation) -> None:
    """Hand the invocation to the workers to come, with one port and a folder that only this user can read."""
    options = config.known_args_namespace
    if any(spec.rpartition("*")[2] != "popen" for spec in options.tx):
        raise InputError("--tx: all workers must be on this machine; use -n, and --shard for other machines")
    if options.dist == "each":
        raise InputError("--dist each would send every question once for each worker; leave it out")
    invocation.shared = Path(tempfile.mkdtemp(prefix="chatproof-"))
    config.add_cleanup(lambda folder=invocation.shared: shutil.rmtree(folder, ignore_errors=True))  # type: ignore[misc]
    environment = pytest.MonkeyPatch()
    config.add_cleanup(environment.undo)
    environment.setenv("FREE_PORT", os.environ.get("FREE_PORT") or str(free_port()))
    environment.setenv(FOR_WORKERS, invocation.for_workers())


def _share_of(tests: Sequence[Any], worker: int, processes: int, at_once: int) -> list[Any]:
    """Deals the tests by conversation slot, so that a worker with more of the slots gets more of the tests."""
    return [test for index, test in enumerate(tests) if index % at_once % processes == worker]


class Controller:
    def __init__(self, state: State) -> None:
        self._state = state
        self._process_ids: dict[str, int] = {}

    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["chatproof_has_shares"] = _has_shares(node.config)
        self._process_ids[node.gateway.id] = node.gateway._rinfo().pid

    def pytest_testnodedown(self, node: Any) -> None:
        self._process_ids.pop(node.gateway.id, None)

    def pytest_xdist_make_scheduler(self, config: pytest.Config, log: Any) -> Any:
        return _scheduler(config, log, self._state.suite.settings.workers) if _has_shares(config) else None

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        state, servers = self._state, ExitStack()
        session.config.add_cleanup(servers.close)

        def start() -> None:
            state.spans = servers.enter_context(serving_with_spans(state.suite, state.invocation.shared))

        with suppress(BrokenError):  # the workers' tests report it
            state.shared.once("webServer", start)
        result = yield
        try:
            servers.close()
        except BrokenError as error:  # the workers have gone, so no test can report it
            state.results.void(str(error))
            session.testsfailed += 1
        return result

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        """A signal may have reached this process alone."""
        for process_id in self._process_ids.values() if excinfo.type is KeyboardInterrupt else []:
            with suppress(OSError):
                os.kill(process_id, signal.SIGTERM)


class Worker:
    def __init__(self, state: State) -> None:
        self._state = state

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        given, at_once = session.config.workerinput, self._state.suite.settings.workers  # type: ignore[attr-defined]
        number, processes = _number_of(given["workerid"]), given["workercount"]
        # One that replaces a crashed worker has no share, and plays each probe when its test comes.
        is_dealt = given["chatproof_has_shares"] and number < processes
        session.config.stash[WORKERS_TESTS] = _share_of(session.items, number, processes, at_once) if is_dealt else []
        session.config.stash[WORKERS_CONVERSATIONS] = len(_share_of(range(at_once), number, processes, at_once)) or 1

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if isinstance(shown := report.longrepr, Explanation):
            report.longrepr = portable_failure(f"{shown}\n", shown.reprcrash)
        self._failures += report.failed

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        """A worker has all its tests from the start, so the controller cannot hold any back at --maxfail."""
        self._failures = 0
        result = yield
        with self._state.shared.open() as counters:
            counters.failed_tests += bool(self._failures)
            if 0 < (item.config.option.maxfail or 0) <= counters.failed_tests:
                item.session.shouldfail = f"stopping after {counters.failed_tests} failures"
        return result


def _has_shares(config: pytest.Config) -> bool:
    """Tells whether the tests are dealt out. The other modes keep tests together at the user's wish."""
    return config.option.dist in ("load", "worksteal")


def _scheduler(config: pytest.Config, log: Any, at_once: int) -> Any:
    from xdist.scheduler import LoadScheduling

    class InShares(LoadScheduling):  # type: ignore[misc]
        """A worker can play ahead only if it knows which tests it will get."""

        collection: list[str] | None

        def schedule(self) -> None:
            if self.collection is not None:  # a worker was replaced
                super().schedule()
            elif self._check_nodes_have_same_collection():
                self.collection = tests = list(next(iter(self.node2collection.values())))
                self.maxschedchunk = len(tests)
                nodes = sorted(self.nodes, key=lambda node: _number_of(node.gateway.id))
                for worker, node in enumerate(nodes):
                    self.pending[:] = _share_of(range(len(tests)), worker, len(nodes), at_once)
                    self._send_tests(node, len(self.pending))
                    node.shutdown()

    return InShares(config, log)


def _number_of(worker_id: str) -> int:
    return int(worker_id.removeprefix("gw"))
