"""The Locust process. It reads a Job from its input, writes events as lines, and stops when its input closes."""

import locust  # first: it patches the standard library for gevent, which breaks what was imported before

# isort: split
import logging
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from threading import Event as Flag

import gevent

from chatproof.errors import BrokenError
from chatproof.features.load.locust.cluster import Master, Worker
from chatproof.features.load.locust.crowd import Crowd
from chatproof.features.load.locust.job import GATHERING_S, SILENCE_S, Job
from chatproof.features.load.locust.users import end_process_after, longest_s, play_share
from chatproof.features.load.plan import Began, Event, Notice, Plan, Share, as_line
from chatproof.redaction.secrets import Secrets

_ENOUGH_FILES = 65_536


def main() -> None:
    end_process_after(GATHERING_S + SILENCE_S)
    events = os.fdopen(os.dup(1), "w", buffering=1, encoding="ascii")
    os.dup2(2, 1)  # what a library prints is no event
    job: Job = pickle.load(sys.stdin.buffer)
    secrets, stop = Secrets(), Flag()
    secrets.add(*job.secrets)
    _log_without(secrets)
    _allow_many_sockets()
    gevent.get_hub().threadpool.spawn(os.read, 0, 1).rawlink(lambda _: stop.set())

    def tell(event: Event) -> None:
        with suppress(OSError):  # the command is gone, which `stop` deals with
            events.write(f"{as_line(event)}\n")

    try:
        if job.master and job.plan:
            Master(job, job.master, tell, stop).run(job.plan)
        elif job.master:
            Worker(job, job.master, tell, stop).run(secrets)
        elif job.plan:
            _play_alone(job, job.plan, secrets, tell, stop)
    except BrokenError as error:
        tell(Notice(kind="doubt", text=str(error)))


def _play_alone(job: Job, plan: Plan, secrets: Secrets, tell: Callable[[Event], None], stop: Flag) -> None:
    share, runner = Share(plan=plan), locust.env.Environment().create_local_runner()
    crowd = Crowd(job, share, secrets, tell)
    tell(Began(longest_s=longest_s(share)))
    play_share(runner, crowd, share, tell, lambda: crowd.halt() if stop.is_set() else None)


def _log_without(secrets: Secrets) -> None:
    """The command redacts the log too, but does not know the conversations' own secrets."""

    class Redacting(logging.Formatter):
        def format(self, record: logging.LogRecord) -> str:
            return secrets.redact(super().format(record))

    handler = logging.StreamHandler()
    handler.setFormatter(Redacting("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(level=logging.INFO, handlers=[handler])


def _allow_many_sockets() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _ENOUGH_FILES if hard == resource.RLIM_INFINITY else min(hard, _ENOUGH_FILES)
        if 0 <= soft < wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


if __name__ == "__main__":
    status = 0
    try:
        main()
    except Exception:
        logging.exception("The load test crashed")
        status = 1
    os._exit(status)  # no thread or socket may hold the end up
