"""The command line. Each command imports what it needs when it runs, so that --help is quick."""

from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from chatproof.console.exiting import finish
from chatproof.console.options import (
    AsJson,
    Channel,
    Out,
    Paths,
    ProbeFiles,
    ProbeIds,
    Project,
    ReplyTimeout,
    Target,
    Url,
    Workers,
)
from chatproof.console.pytest_command import PytestCommand
from chatproof.demo.faults import Fault
from chatproof.redaction.terminal import guard_typed_addresses

# The folders in features/. Each has a command.py with a function of the folder's name.
# The command has that name too, unless the module sets COMMAND_NAME.
FEATURES = ["draft", "review", "save", "sabotage", "calibrate", "compare", "load", "harvest", "importer"]

app = typer.Typer(
    help="End-to-end tests for the LLM chat widget on a website.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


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
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Write the suite into this folder.")] = Path(),
    url: Annotated[str | None, typer.Option("--url", metavar="URL", help="Test the widget on this page.")] = None,
    reply_timeout: Annotated[
        str | None, typer.Option(metavar="TIME", help="Wait this long for a reply, as 90s or 2m.  [default: 30s]")
    ] = None,
    workers: Workers = None,
) -> None:
    """Write a suite for the widget at URL, or else for the demo site. No file is overwritten.

    The reply timeout and the workers are also written into the configuration.
    """
    from chatproof.cli.init import write_suite

    finish(lambda: write_suite(folder, url, reply_timeout, workers))


@app.command()
def detect(
    question: Annotated[
        str | None, typer.Argument(metavar="QUESTION", help="Ask this question, to pin the bubbles too.")
    ] = None,
    url: Url = None,
    project: Project = None,
    reply_timeout: ReplyTimeout = None,
) -> None:
    """Find the widget, and pin its selectors in the configuration. Without a question, nothing is sent."""
    from chatproof.cli.detect import pin_widget

    finish(lambda: pin_widget(url, project, question, reply_timeout))


@app.command()
def login(
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="Save the state here.  [default: use.storageState]")
    ] = None,
    url: Url = None,
    project: Project = None,
) -> None:
    """Sign in by hand in a window. The state is saved for runs to start from."""
    from chatproof.cli.login import save_log_in

    finish(lambda: save_log_in(url, project, file))


@app.command(cls=PytestCommand)
def run(
    arguments: Paths = None,
    url: Target = None,
    channel: Channel = None,
    workers: Workers = None,
    out: Out = None,
    project: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Run only this project. You can give several.")
    ] = None,
    probe: ProbeIds = None,
    shard: Annotated[str | None, typer.Option(metavar="K/N", help="Run only part K of N.")] = None,
    retries: Annotated[
        int | None, typer.Option(min=0, max=10, metavar="N", help="Retry a broken test N times.")
    ] = None,
    repeat: Annotated[int | None, typer.Option(min=1, max=1000, metavar="N", help="Run each test N times.")] = None,
    typos: Annotated[
        int | None, typer.Option(min=0, max=20, metavar="N", help="Also ask N careless variants of each question.")
    ] = None,
    typo_seed: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Make other typos with this seed.  [default: 0]")
    ] = None,
    fail_on: Annotated[
        str | None,
        typer.Option(
            metavar="SEVERITY",
            help="Fail only for this severity or worse: blocker, critical, normal, minor or trivial.",
        ),
    ] = None,
    label: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="Record a fact about the bot. You can give several.")
    ] = None,
) -> None:
    """Run the suite, or just the probe files or tests named.

    Other options go to pytest: -k, -m, -x, -n, --lf, --headed and so on.
    """
    from chatproof.console.pytest_run import run_pytest

    single = {"channel": channel, "shard": shard, "retries": retries, "repeat": repeat, "fail-on": fail_on}
    single |= {"typos": typos, "typo-seed": typo_seed}
    repeated = {"project": project, "probe": probe, "label": label}
    flags = [f"--{name}={value}" for name, value in single.items() if value is not None]
    flags += [f"--{name}={value}" for name, values in repeated.items() for value in values or []]
    finish(lambda: run_pytest([*(arguments or []), *flags], url, workers, out))


@app.command()
def ask(
    questions: Annotated[list[str], typer.Argument(metavar="QUESTION", help="Each question is one turn.")],
    url: Target = None,
    channel: Channel = None,
    project: Project = None,
    reply_timeout: ReplyTimeout = None,
    as_json: AsJson = False,
) -> None:
    """Ask the questions in one conversation, and print the replies."""
    from chatproof.cli.ask import converse

    finish(lambda: converse(questions, url, channel, project, reply_timeout, as_json), prints_json=as_json)


@app.command()
def probes(paths: ProbeFiles = None, as_json: AsJson = False) -> None:
    """Validate and list probes."""
    from chatproof.cli.probes import list_probes

    finish(lambda: list_probes(paths or [], as_json), prints_json=as_json)


@app.command()
def grade(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Grade these JSON lines, or a run's results.json or output folder.")
    ],
    spans: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Read the run's spans from this OTLP/JSON file.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Grade recorded replies, with no browser.

    Each JSON line is a probe plus its "answer". A run's replies are graded against today's probes.
    """
    from chatproof.cli.grade import grade_file

    finish(lambda: grade_file(file, spans, as_json), prints_json=as_json)


@app.command()
def report(
    shards: Annotated[
        list[Path] | None, typer.Argument(metavar="DIR", help="First merge the shards in these output folders.")
    ] = None,
    out: Out = None,
) -> None:
    """Make the Allure report of the latest run, as one HTML file."""
    from chatproof.cli.report import write_report

    finish(lambda: write_report(shards or [], out))


@app.command()
def demo(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="Use this port; 0 picks a free one.")] = 0,
    fault: Annotated[Fault | None, typer.Option(envvar="CHATPROOF_DEMO_FAULT", help="Make the bot misbehave.")] = None,
    model: Annotated[
        str | None, typer.Option(envvar="CHATPROOF_DEMO_MODEL", metavar="NAME", help="Answer with this real model.")
    ] = None,
    model_url: Annotated[
        str | None,
        typer.Option(envvar="CHATPROOF_DEMO_MODEL_URL", metavar="URL", help="Use this OpenAI-compatible endpoint."),
    ] = None,
    log: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Add the conversations and their thumbs to this log.")
    ] = None,
) -> None:
    """Serve the demo site on this machine. Without --model, its bot is a script."""
    from chatproof.demo.server import serve

    def announce(url: str) -> None:
        print(f"The demo site is at {url}", flush=True)

    finish(lambda: serve(port, fault, model, model_url, log, announce))


for _name in FEATURES:
    _module = import_module(f"chatproof.features.{_name}.command")
    _register = app.command(getattr(_module, "COMMAND_NAME", _name), cls=getattr(_module, "COMMAND_CLASS", None))
    _register(getattr(_module, _name))
