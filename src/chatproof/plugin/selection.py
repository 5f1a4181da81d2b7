"""What a run is about: which sites, and which of the suite's tests."""

import os
from contextlib import suppress
from pathlib import Path

import pytest

from chatproof.loading.config import Suite
from chatproof.model.result import Selection
from chatproof.plugin.state import State
from chatproof.redaction.credentials import names_a_credential, parameters
from chatproof.reports.site_identity import fingerprint

_FILTERS = {
    "keyword": "-k",
    "markexpr": "-m",
    "probe": "--probe",
    "project": "--project",
    "deselect": "--deselect",
    "ignore": "--ignore",
    "ignore_glob": "--ignore-glob",
    "lf": "--lf",
    "stepwise": "--stepwise",
}


def sites_of(state: State) -> dict[str, str]:
    return {suite.project or "": site_of(suite) for suite in state.suites}


def selection_of(config: pytest.Config, state: State) -> Selection:
    given = config.option.file_or_dir[1:] if state.invocation.names_probe_files else config.args
    named = {(config.invocation_params.dir / one).resolve() for one in given if "::" not in one}
    paths = [_name(path, state.suite.root) for path in named if not state.invocation.tests.is_relative_to(path)]
    filters = [one for one in given if "::" in one]
    for option, flag in _FILTERS.items():
        if value := config.getoption(option, None):
            values = value if isinstance(value, list) else [value]
            filters += [flag if one is True else f"{flag} {one}" for one in values]
    browsers = set(config.option.browser)
    if state.suite.channel == "browser" and browsers != {suite.settings.use.browser_name for suite in state.suites}:
        filters += [f"--browser {name}" for name in browsers]
    return state.suite.secrets.redact_model(Selection(paths=sorted(paths), filters=sorted(filters)))


def site_of(suite: Suite) -> str:
    """A credential in the query is left out, as it may be another in each run."""
    lasting = [(name, value) for name, value in parameters(suite.address) if not names_a_credential(name)]
    return fingerprint(suite.address, lasting, is_started_by_the_suite=suite.settings.web_server is not None)


def _name(path: Path, root: Path) -> str:
    with suppress(ValueError):  # it is on another drive
        path = Path(os.path.relpath(path, root))
    return path.as_posix()
