"""The options and arguments that several commands have."""

from pathlib import Path
from typing import Annotated

import typer

Url = Annotated[str | None, typer.Option("--url", metavar="URL", help="Open this page instead of use.baseURL.")]
Target = Annotated[
    str | None,
    typer.Option("--url", metavar="URL", help="Use this page or, with --channel, this hub or endpoint."),
]
Channel = Annotated[
    str | None, typer.Option(metavar="NAME", help="Ask through browser, signalr or http.  [default: browser]")
]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Use this output folder.  [default: reports]")]
Project = Annotated[str | None, typer.Option(metavar="NAME", help="Use this project.  [default: the first]")]
Workers = Annotated[int | None, typer.Option(min=1, max=64, metavar="N", help="Hold N conversations at once.")]
ReplyTimeout = Annotated[
    str | None,
    typer.Option(metavar="TIME", help="Wait this long for a reply, as 90s or 2m.  [default: chat.replyTimeout]"),
]
ProbeIds = Annotated[list[str] | None, typer.Option(metavar="ID", help="Use only this probe. You can give several.")]
Paths = Annotated[list[str] | None, typer.Argument(metavar="PATH", help="Run these probe files, folders or tests.")]
ProbeFiles = Annotated[
    list[Path] | None, typer.Argument(metavar="PATH", help="Use these probe files or folders.  [default: the suite's]")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
