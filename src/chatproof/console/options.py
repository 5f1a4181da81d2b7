"""The options and arguments that several commands have."""

from pathlib import Path
from typing import Annotated

import typer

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
