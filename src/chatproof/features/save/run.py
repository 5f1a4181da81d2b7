"""The steps of `chatproof save`: choose the visits of a run, add them to a probe file, and say what to do next."""

import sys
from collections.abc import Sequence
from pathlib import Path

from chatproof.console.probe_file import ProbeFile, is_in_the_suite
from chatproof.console.run_probes import probes_of
from chatproof.errors import InputError
from chatproof.features.save.fixed_turns import SavedVisit, as_fixed_turns
from chatproof.loading.config import load_suite, secrets_of_the_site
from chatproof.loading.discovery import find_config
from chatproof.loading.files import shown
from chatproof.loading.spelling import nearest
from chatproof.loading.stored_runs import read_stored
from chatproof.loading.wordings import Typos, with_wordings
from chatproof.model.fields import TODO
from chatproof.model.result import Attempt, Result
from chatproof.model.run import Run
from chatproof.plugin.rerun_command import quoted
from chatproof.probe import Probe
from chatproof.reports.safe_text import for_terminal
from chatproof.reports.wording import counted
from chatproof.runner.regrade import as_sent

_LIMITS = """\
Fixed turns say the same, whatever the bot asks. If the bot asks in a changing order, write "knows" in their place.
A saved visit ends where the visit ended. If a mended bot would go on from there, add the turns that are missing."""


def save_visits(run_path: Path | None, ids: Sequence[str], out: Path | None) -> None:
    """Runs the command. A visit that cannot be saved is an error, and keeps no other from being saved."""
    config_file = find_config(Path.cwd())
    suite = load_suite(config_file, will_browse=False)
    last_run = suite.out_dir(None) / "results.json"
    if not (run_path or last_run.exists()):
        raise InputError(f"{shown(last_run)}: there is no run to save from; start one with `chatproof run`")
    run = read_stored(run_path or last_run).run
    worded = with_wordings(probes_of(run, suite), Typos(0), [result.id for result in run.probes])
    probes = {probe.id: probe for probe in worded}
    if not (results := _named(run, ids) if ids else _failed_visits(run, probes)):
        print("No visit failed in that run, so nothing was saved. For one that passed, add --probe ID.")
        return
    # Beside the probes' folder and not in it, so that no run is judged by a probe that nobody has read.
    file = ProbeFile(out or suite.root / "saved-visits.json", suite.root)
    secrets, before, problems = secrets_of_the_site(config_file, suite), len(file.probes), list[str]()
    for result in results:
        try:
            probe, visit = _visit_of(result, probes.get(result.id))
            _add(as_fixed_turns(probe, visit, secrets), result, file, probes)
        except InputError as error:
            problems += [f"{result.id} was not saved: {error.args[0]}", *error.args[1:]]
    if len(file.probes) > before:
        move = (
            "" if is_in_the_suite(file.path, suite.probe_dir) else f", and move the file into {shown(suite.probe_dir)}"
        )
        print(for_terminal(f"\n{_LIMITS}\nNext: replay with `chatproof run {quoted(shown(file.path))}`{move}."))
    if problems:
        raise InputError(*dict.fromkeys(problems))


def _failed_visits(run: Run, probes: dict[str, Probe]) -> list[Result]:
    """One whose probe is gone is told by its messages, so that it is not passed over in silence."""
    return [
        result
        for result in run.probes
        if result.verdict == "failed"
        and (probes[result.id].is_a_visit if result.id in probes else any(t.goal or t.continues for t in result.turns))
    ]


def _named(run: Run, ids: Sequence[str]) -> list[Result]:
    known = [result.id for result in run.probes]
    for name in (name for name in ids if name not in known):
        meant = nearest(name, known)
        raise InputError(
            f"--probe {name}: that run has no such probe; {f'did you mean {meant}?' if meant else 'run it'}"
        )
    return [result for result in run.probes if result.id in ids]


def _visit_of(result: Result, probe: Probe | None) -> tuple[Probe, Attempt]:
    """Returns the probe with the sample to save: the one that failed it, another that failed, or one that passed."""
    if not probe:
        raise InputError("the suite has no probe with this id, from which to take the checks; restore it")
    if not probe.is_a_visit:
        raise InputError('it has neither "goal" nor "knows", so its turns are fixed already')
    if not (samples := [one for one in result.samples if one.turns and one.verdict != "broken"]):
        raise InputError("it has no verdict in that run; run it again")
    visit = min(samples, key=lambda one: (one.verdict != "failed", not one.decides))
    has_changed = probe.fingerprint() != result.probe_hash
    if has_changed and len(list(as_sent(probe.conversation(), visit))) < len(visit.turns):
        raise InputError("its turns have changed since that run; run it again")
    return probe, visit


def _add(visit: SavedVisit, result: Result, file: ProbeFile, in_the_suite: dict[str, Probe]) -> None:
    name = visit.probe["id"]
    if name in in_the_suite or name in file.entries():
        print(for_terminal(f"{result.id}: this visit is saved already, as {name}."))
        return
    warnings = file.save([visit.probe])
    turns = counted(len(visit.probe["turns"]), "turn")
    print(for_terminal(f"{result.id}: saved as {name}, with {turns}, in {shown(file.path)}."))
    for to_do in visit.to_do:
        print(f"  It is skipped until you replace each {TODO}: {to_do}.")
    for warning in warnings:
        print(for_terminal(f"Warning: {warning}"), file=sys.stderr)
