"""What two runs were snapshots of, where that differs."""

import re
from collections.abc import Iterator, Mapping
from typing import Literal

from chatproof.features.compare.data import Difference
from chatproof.model.result import Run

# These can move a verdict or a reply time. The browser's version changes too often to be news.
_ENVIRONMENT = ("URL", "Workers", "chatproof")
# A local server takes a free port in each run.
_LOOPBACK_PORT = re.compile(r"(://(?:localhost|127(?:\.\d+){3}|\[::1\])):\d+", re.IGNORECASE)


def differences(old: Run, new: Run) -> list[Difference]:
    return [
        *_differing("label", old.snapshot.labels, new.snapshot.labels),
        *_differing("grader", old.snapshot.graders, new.snapshot.graders),
        *_differing("environment", _environment(old), _environment(new)),
    ]


def _environment(run: Run) -> dict[str, str]:
    told = {name: _LOOPBACK_PORT.sub(r"\1", run.environment[name]) for name in _ENVIRONMENT if name in run.environment}
    return {"Channel": run.channel, **told}


def _differing(
    kind: Literal["label", "grader", "environment"], old: Mapping[str, str], new: Mapping[str, str]
) -> Iterator[Difference]:
    for name in {**old, **new}:
        if old.get(name) != new.get(name):
            yield Difference(kind=kind, name=name, old=old.get(name), new=new.get(name))
