"""The command line. Each command imports what it needs when it runs, so that --help is quick."""

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, TextIO

import typer
from typer.core import TyperCommand

from chatproof.cli.secrecy import guard_typed_addresses
from chatproof.cli.status import Status
from chatproof.demo.faults import Fault
from chatproof.errors import BrokenError, InputError

app = typer.Typer(
    help="End-to-end tests for the LLM chat widget on a website.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Url = Annotated[
    str | None, typer.Option("--url", metavar="URL", help="The page with the widget, instead of use.baseURL.")
]
Target = Annotated[
    str | None,
    typer.Option("--url", metavar="URL", help="The page with the widget; with --channel, the hub or the endpoint."),
]
Channel = Annotated[
    str | None, typer.Option(metavar="NAME", help="browser, or signalr or http to ask the backend.  [default: browser]")
]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="The output folder.  [default: reports]")]
Project = Annotated[str | None, typer.Option(metavar="NAME", help="One of the projects.  [default: the first]")]
Workers = Annotated[int | None, typer.Option(min=1, max=64, metavar="N", help="Conversations at once.")]
ProbeIds = Annotated[list[str] | None, typer.Option(metavar="ID", help="Only this probe; may be repeated.")]
Paths = Annotated[list[str] | None, typer.Argument(metavar="PATH", help="Probe files, their folders, or tests.")]
ProbeFiles = Annotated[
    list[Path] | None, typer.Argument(metavar="PATH", help="Probe files or folders; by default, the suite's.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib.metadata import version

        print(f"chatproof {version('chatproof')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    guard_typed_addresses()


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder of the new suite.")] = Path(),
    url: Annotated[str | None, typer.Option("--url", metavar="URL", help="The page with your widget.")] = None,
) -> None:
    """Write a suite for the widget at URL, or else for the demo site. No file is overwritten."""
    from chatproof.cli.init import write_suite

    _finish(lambda: write_suite(folder, url))


@app.command()
def detect(
    question: Annotated[
        str | None, typer.Argument(metavar="QUESTION", help="Ask this, to pin the bubbles too. Else nothing is sent.")
    ] = None,
    url: Url = None,
    project: Project = None,
) -> None:
    """Find the widget, and pin its selectors in the configuration."""
    from chatproof.cli.detect import pin_widget

    _finish(lambda: pin_widget(url, project, question))


@app.command()
def login(
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="Where to save it.  [default: use.storageState]")
    ] = None,
    url: Url = None,
    project: Project = None,
) -> None:
    """Sign in by hand in a window. The state is saved for runs to start from."""
    from chatproof.cli.login import save_log_in

    _finish(lambda: save_log_in(url, project, file))


class _RunCommand(TyperCommand):
    """A command whose bad usage, such as `--workers many`, must not leave an old result in the new one's place."""

    ignore_unknown_options = True

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        given = list(args)
        try:
            return super().parse_args(ctx, args)
        except typer.TyperException:
            from chatproof.cli.run import did_not_start

            chosen = self.make_context(self.name, given, resilient_parsing=True).params
            out = chosen.get("out")
            did_not_start(chosen.get("arguments") or [], out and Path(out), is_sabotage=self.name == "sabotage")
            raise


@app.command(cls=_RunCommand)
def run(
    arguments: Paths = None,
    url: Target = None,
    channel: Channel = None,
    workers: Workers = None,
    out: Out = None,
    project: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this project; may be repeated.")
    ] = None,
    probe: ProbeIds = None,
    shard: Annotated[str | None, typer.Option(metavar="K/N", help="Only part K of N.")] = None,
    retries: Annotated[int | None, typer.Option(min=0, max=10, metavar="N", help="For each broken test.")] = None,
    repeat: Annotated[int | None, typer.Option(min=1, max=1000, metavar="N", help="Samples of each test.")] = None,
    label: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="Record this about the bot; may be repeated.")
    ] = None,
) -> None:
    """Run the suite, or just the probe files or tests named.

    Other options go to pytest: -k, -m, -x, -n, --lf, --headed and so on.
    """
    from chatproof.cli.run import run_suite

    chosen: dict[str, Sequence[object]] = {
        "channel": [channel],
        "project": project or [],
        "probe": probe or [],
        "shard": [shard],
        "retries": [retries],
        "repeat": [repeat],
        "label": label or [],
    }
    flags = [f"--{name}={value}" for name, values in chosen.items() for value in values if value is not None]
    _finish(lambda: run_suite([*(arguments or []), *flags], url, workers, out))


@app.command(cls=_RunCommand)
def sabotage(
    arguments: Paths = None,
    url: Target = None,
    channel: Channel = None,
    accept: Annotated[
        list[str] | None, typer.Option(metavar="ID:BREAK", help="Let this survivor pass; may be repeated.")
    ] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Ask again, though today's replies are on record.")] = False,
    probe: ProbeIds = None,
    project: Project = None,
    workers: Workers = None,
    out: Out = None,
) -> None:
    """Break each passing test's reply on purpose. The breaks that it does not notice are listed.

    Other options go to pytest: -k, -m, --headed and so on.
    """
    from chatproof.cli.run import sabotage_suite

    flags = [*(f"--probe={name}" for name in probe or []), *([f"--project={project}"] if project else [])]
    flags += [] if channel is None else [f"--channel={channel}"]
    _finish(lambda: sabotage_suite([*(arguments or []), *flags], url, workers, out, accept or [], is_fresh=fresh))


@app.command()
def calibrate(
    subjects: Annotated[
        list[str] | None, typer.Argument(metavar="WHAT", help="A question, a probe's id, or a probe file or folder.")
    ] = None,
    url: Target = None,
    channel: Channel = None,
    repeat: Annotated[int, typer.Option(min=2, max=1000, metavar="N", help="How often to ask each.")] = 10,
    probe: ProbeIds = None,
    project: Project = None,
    workers: Workers = None,
    out: Out = None,
    as_json: AsJson = False,
) -> None:
    """Ask many times, and propose a probe. It shows what the bot holds fixed and what it varies."""
    from chatproof.cli.calibrate import propose_probes

    _finish(
        lambda: propose_probes(subjects or [], probe or [], url, channel, project, repeat, workers, out, as_json),
        prints_json=as_json,
    )


@app.command()
def compare(
    runs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="OLD NEW", help="Two results files or output folders.  [default: the last two runs]"),
    ] = None,
    out: Out = None,
    as_json: AsJson = False,
) -> None:
    """Tell a regression from noise, for each probe and for the suite."""
    from chatproof.cli.compare import compare_runs

    _finish(lambda: compare_runs(runs or [], out, as_json), prints_json=as_json)


@app.command()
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
    from chatproof.cli.load import put_under_load
    from chatproof.cli.load_options import LoadOptions

    options = LoadOptions(
        paths=paths or [],
        probe_ids=probe or [],
        url=url,
        channel=channel,
        project=project,
        users=users,
        duration=duration,
        ramp_up=ramp_up,
        think=think,
        thresholds=threshold or [],
        confirmed_hosts=confirm_host or [],
        expect_workers=expect_workers,
        listen=listen,
        join=join,
        out=out,
        wants_json=as_json,
    )
    _finish(lambda: put_under_load(options), prints_json=as_json)


@app.command()
def ask(
    questions: Annotated[list[str], typer.Argument(metavar="QUESTION", help="One for each turn.")],
    url: Target = None,
    channel: Channel = None,
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Ask the questions in one conversation, and print the replies."""
    from chatproof.cli.ask import converse

    _finish(lambda: converse(questions, url, channel, project, as_json), prints_json=as_json)


@app.command()
def probes(paths: ProbeFiles = None, as_json: AsJson = False) -> None:
    """Validate and list probes."""
    from chatproof.cli.probes import list_probes

    _finish(lambda: list_probes(paths or [], as_json), prints_json=as_json)


@app.command()
def grade(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="JSON lines, or a run's results.json or its output folder.")
    ],
    spans: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The backend's spans of that run, as OTLP/JSON.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Grade recorded replies, with no browser.

    Each JSON line is a probe plus its "answer". A run's replies are graded against today's probes.
    """
    from chatproof.cli.grade import grade_file

    _finish(lambda: grade_file(file, spans, as_json), prints_json=as_json)


@app.command()
def harvest(
    logs: Annotated[list[Path], typer.Argument(metavar="LOG", help="Conversations, as JSON Lines or CSV.")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The .json, .csv or .xlsx to add to.  [default: harvest.json]")
    ] = None,
    top: Annotated[int, typer.Option(min=0, metavar="N", help="How many of the commonest questions to take.")] = 100,
    column: Annotated[
        list[str] | None, typer.Option(metavar="ROLE=NAME", help="Such as question=Frage; may be repeated.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Turn production conversations into probes for review. It also shows which questions have none."""
    from chatproof.cli.harvest import harvest_logs

    _finish(lambda: harvest_logs(logs, out, top, column or [], as_json), prints_json=as_json)


@app.command()
def report(
    shards: Annotated[
        list[Path] | None, typer.Argument(metavar="DIR", help="The output folders of a run's shards, to merge first.")
    ] = None,
    out: Out = None,
) -> None:
    """Make the Allure report of the latest run, as one HTML file."""
    from chatproof.cli.report import write_report

    _finish(lambda: write_report(shards or [], out))


@app.command()
def demo(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes a free one.")] = 0,
    fault: Annotated[Fault | None, typer.Option(envvar="CHATPROOF_DEMO_FAULT", help="Make the bot misbehave.")] = None,
    model: Annotated[
        str | None, typer.Option(envvar="CHATPROOF_DEMO_MODEL", metavar="NAME", help="A real model to answer with.")
    ] = None,
    model_url: Annotated[
        str | None,
        typer.Option(envvar="CHATPROOF_DEMO_MODEL_URL", metavar="URL", help="Its OpenAI-compatible endpoint."),
    ] = None,
    log: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Add the conversations and their thumbs to this log.")
    ] = None,
) -> None:
    """Serve the demo site on this machine. Without --model, its bot is a script."""
    from chatproof.demo.server import serve

    def announce(url: str) -> None:
        print(f"The demo site is at {url}", flush=True)

    _finish(lambda: serve(port, fault, model, model_url, log, announce))


def _finish(command: Callable[[], Status | None], *, prints_json: bool = False) -> None:
    from chatproof.reports.safe_text import for_terminal

    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # a console may lack the characters of a reply; JSON is UTF-8 anywhere
            stream.reconfigure(
                encoding="utf-8" if prints_json and stream is sys.stdout else None, errors="backslashreplace"
            )
    try:
        status = command() or Status.PASSED
        sys.stdout.flush()  # it may go to a file
    except Exception as error:
        from chatproof.reports.full_disk import full_disk_behind

        if not isinstance(told := full_disk_behind(error) or error, InputError | BrokenError):
            raise
        _write_or_drop(sys.stdout, "")
        _write_or_drop(sys.stderr, f"ERROR: {for_terminal(str(told))}\n")
        status = Status.BAD_INPUT if isinstance(told, InputError) else Status.BROKEN
    except KeyboardInterrupt:
        status = Status.INTERRUPTED
    raise typer.Exit(status)


def _write_or_drop(stream: TextIO, text: str) -> None:
    try:
        print(text, end="", file=stream, flush=True)
    except OSError:  # Python would try again as it exits, and then change the status
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
