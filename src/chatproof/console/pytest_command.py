"""A command that hands its other options to pytest."""

from pathlib import Path
from typing import Any, cast

import typer
from typer.core import TyperCommand


class PytestCommand(TyperCommand):
    """A command whose bad usage, such as `--workers many`, must not leave an old result in the new one's place."""

    ignore_unknown_options = True

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        given = list(args)
        try:
            return super().parse_args(ctx, args)
        except typer.TyperException:
            from chatproof.console.pytest_run import did_not_start

            chosen = self.make_context(self.name, given, resilient_parsing=True).params
            out = chosen.get("out")
            did_not_start(chosen.get("arguments") or [], out and Path(out), cast(Any, self.name))
            raise
