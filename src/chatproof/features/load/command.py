"""The options of `chatproof load`. The rest is imported when it runs, so that --help is quick."""

from typing import Annotated

import typer

from chatproof.console.exiting import Status, finish
from chatproof.console.options import AsJson, Out, ProbeFiles, ProbeIds, Project


def load(
    paths: ProbeFiles = None,
    url: Annotated[str | None, typer.Option("--url", metavar="URL", help="The hub or the endpoint.")] = None,
    channel: Annotated[
        str | None, typer.Option(metavar="NAME", help="signalr or http.  [default: the one configured]")
    ] = None,
    users: Annotated[int | None, typer.Option(metavar="N", help="Conversations at once.  [default: 10]")] = None,
    duration: Annotated[str | None, typer.Option(metavar="TIME", help="Such as 90 or 5m.  [default: 60]")] = None,
    ramp_up: Annotated[
        str | None, typer.Option(metavar="TIME", help="Until all users are there.  [default: a tenth of the duration]")
    ] = None,
    think: Annotated[str | None, typer.Option(metavar="TIME", help="Between messages.  [default: 1]")] = None,
    threshold: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="Such as max-reply-p95=8; may be repeated.")
    ] = None,
    confirm_host: Annotated[
        list[str] | None, typer.Option(metavar="HOST", help="A host that you may put under load; may be repeated.")
    ] = None,
    expect_workers: Annotated[int | None, typer.Option(metavar="N", help="Be the master of N workers.")] = None,
    listen: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="Where the master waits.  [default: 127.0.0.1:5557]")
    ] = None,
    join: Annotated[str | None, typer.Option(metavar="HOST:PORT", help="Be a worker of this master.")] = None,
    probe: ProbeIds = None,
    project: Project = None,
    out: Out = None,
    as_json: AsJson = False,
) -> None:
    """Measure the backend under many conversations at once. They are those of the probes."""
    from chatproof.features.load.options import address_to_join, address_to_listen_on, read_pace
    from chatproof.features.load.run import prepare_job, run_as_worker, run_load_test

    def run() -> Status:
        suite, job = prepare_job(url, channel, project, confirm_host or [])
        if join is not None:
            for_the_master = {
                "PATH": paths or None,
                "--probe": probe or None,
                "--users": users,
                "--duration": duration,
                "--ramp-up": ramp_up,
                "--think": think,
                "--threshold": threshold or None,
                "--expect-workers": expect_workers,
                "--listen": listen,
                "--out": out,
                "--json": as_json or None,
            }
            job.master = address_to_join(join, for_the_master)
            return run_as_worker(job)
        pace = read_pace(users, duration, ramp_up, think, expect_workers)
        job.master = address_to_listen_on(listen, expect_workers)
        return run_load_test(suite, job, pace, threshold or [], paths or [], probe or [], out, as_json)

    finish(run, prints_json=as_json)
