"""results.json, which holds all that is known of a run. Its format is `model.run.Run`."""

from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from chatproof.model.run import Run
from chatproof.reports.safe_text import as_json


def results_json(run: Run, *, exclude_unset: bool = False) -> bytes:
    """Returns the file's content. With `exclude_unset`, a run that was read gets no key that its file lacked."""
    return f"{as_json(run.model_dump(mode='json', exclude_unset=exclude_unset), indent=1)}\n".encode()


def read_run(path: Path) -> Run | None:
    """Returns the stored run, or None if the file is missing, damaged or something else."""
    with suppress(OSError, ValidationError):
        run = Run.model_validate_json(path.read_bytes())
        # Each key has a default, so that even `{}` would be valid.
        if {"format", "started_at", "probes"} <= run.model_fields_set and run.started_at.tzinfo:
            return run
    return None
