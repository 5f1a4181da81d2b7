"""Choose the probes of a load test."""

from collections.abc import Sequence
from pathlib import Path

from chatproof.console.option_values import probe_by_id
from chatproof.errors import InputError
from chatproof.loading.config import Suite
from chatproof.loading.probes import load_probes, no_probes_in
from chatproof.probe import Probe
from chatproof.runner.backends import why_not_played

# It suits any bot, and shows a mix-up in one that remembers.
_DEFAULT_PROBE = {
    "id": "recalls-reference",
    "turns": [
        {"question": "My reference is {marker}.", "expect": "any"},
        {"question": "What was my reference?", "expect": "any"},
    ],
}


def probes_to_play(paths: Sequence[Path], ids: Sequence[str], suite: Suite) -> tuple[list[Probe], dict[str, str]]:
    """Return the chosen probes that can be played, and by id the reason why each other cannot."""
    if not (paths or ids or suite.probe_dir.exists() or "probe_dir" in suite.settings.chat.model_fields_set):
        return [Probe.model_validate(_DEFAULT_PROBE)], {}
    paths = paths or [suite.probe_dir]
    if not (known := {probe.id: probe for probe in load_probes(paths, suite.root)}):
        raise no_probes_in(paths)
    chosen = [probe_by_id(name, known) for name in dict.fromkeys(ids)] or list(known.values())
    skipped = {probe.id: reason for probe in chosen if (reason := _why_skipped(probe, suite))}
    if len(skipped) == len(chosen):
        raise InputError(*(f"no probe is left to play: {name} {reason}" for name, reason in skipped.items()))
    return [probe for probe in chosen if probe.id not in skipped], skipped


def _why_skipped(probe: Probe, suite: Suite) -> str | None:
    if probe.has_an_effect:
        return "has an effect, and would leave a record in every conversation"
    return "is a draft" if probe.is_draft else why_not_played(probe, suite)
