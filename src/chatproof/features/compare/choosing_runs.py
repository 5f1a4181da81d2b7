"""Choose the two runs to compare. An older run must never pass for the latest."""

from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from chatproof.errors import InputError
from chatproof.loading.config import load_suite
from chatproof.loading.discovery import find_config
from chatproof.loading.files import shown
from chatproof.loading.stored_runs import StoredRun, read_stored
from chatproof.model.backends import ChannelName
from chatproof.model.result import PassRate, Result
from chatproof.model.run import Run, Selection
from chatproof.reports.folder import OutputFolder
from chatproof.reports.gate import INCOMPLETE
from chatproof.reports.history import may_be_of
from chatproof.reports.overview import is_a_part, is_a_whole_run
from chatproof.reports.results_json import read_run
from chatproof.reports.site_identity import SITE_LABEL, SiteIdentity

_NAME_THEM = "name two runs: chatproof compare OLD NEW"
# What a run writes beside results.json.
_FOR_OTHER_READERS = (".csv", ".xml", ".md", ".html")


def choose_runs(named: list[Path], out: Path | None) -> tuple[StoredRun, StoredRun, list[str]]:
    """Return the old run, the new one, and warnings. A single name is the old run's."""
    if len(named) > 2:
        raise InputError(f"{len(named)} runs are named, and compare takes two; {_NAME_THEM}")
    if other := next((path for path in named if path.suffix.lower() in _FOR_OTHER_READERS and path.is_file()), None):
        raise InputError(
            f"{shown(other)}: compare needs every sample of a run, which only its results.json has; "
            "name that file, or the output folder"
        )
    warnings: list[str] = []
    runs = list(map(read_stored, named))
    if len(runs) < 2:
        suite = load_suite(find_config(Path.cwd()), will_browse=False)
        folder = OutputFolder(suite.out_dir(out), suite.history_dir(suite.out_dir(out)))
        latest = _latest(folder, warnings)
        _check_no_shard_is_later(latest, folder)
        runs = [runs[0] if runs else _before(latest, folder, warnings), latest]
    old, new = runs
    for stored in (old, new):
        if stored.run.kind != "run":
            raise InputError(
                f"{stored.name}: is from `chatproof sabotage`, whose verdicts are about the probes and not the bot; "
                "name the results of `chatproof run`"
            )
    if old.run == new.run:
        raise InputError(
            f"{old.name} and {new.name}: are the same run, which cannot differ from itself; run the suite again, "
            "or name an earlier run as OLD"
        )
    return old, new, list(dict.fromkeys([*warnings, *_warnings(old, new)]))


def _latest(folder: OutputFolder, warnings: list[str]) -> StoredRun:
    if not folder.results.exists():
        kept = f" (earlier runs are in {shown(folder.history)})" if _copies(folder.history) else ""
        raise InputError(
            f"{shown(folder.results)}: is not there, so the latest run did not start or has not finished{kept}; "
            f"run `chatproof run`, give its folder as --out, or {_NAME_THEM}"
        )
    own = read_stored(folder.results)
    if is_a_part(own.run):
        raise _unmerged(own)
    # Runs with other output folders may share the history.
    newest = next(_history(folder, own.run, warnings), None)
    if newest and (own.run.kind != "run" or newest.run.started_at > own.run.started_at):
        held = "a sabotage run" if own.run.kind != "run" else "an older run"
        warnings.append(f"{own.name} holds {held}, so NEW is the last run in the history")
        return newest
    return own


def _check_no_shard_is_later(latest: StoredRun, folder: OutputFolder) -> None:
    for path in _copies(folder.history / "shards", latest.run.channel):
        shard = read_run(path)
        # A merged run spans its own shards.
        if not shard or shard.started_at <= latest.run.started_at + timedelta(seconds=latest.run.duration_s):
            return
        if _is_one_site(shard, latest.run):
            raise _unmerged(StoredRun(path, shard))


def _unmerged(shard: StoredRun) -> InputError:
    return InputError(
        f"{shard.name}: the latest run is only a shard; merge the shards with `chatproof report DIR...`, "
        f"or {_NAME_THEM}"
    )


def _before(latest: StoredRun, folder: OutputFolder, warnings: list[str]) -> StoredRun:
    """Return the last finished run before the latest that is of its site and channel, and is no narrower."""
    too_narrow = []
    for stored in _history(folder, latest.run, warnings):
        if stored.run.started_at >= latest.run.started_at:
            continue
        if not _is_finished(stored.run):
            warnings.append(f"{stored.name}: this run did not finish, and is passed over")
        elif not _is_wide_enough(stored.run, latest.run):
            too_narrow.append(f"{stored.name}: {_narrowed(stored.run)}, and is passed over")
        else:
            return stored
    channel = latest.run.channel
    run = "run" if _copies(folder.history, channel) == _copies(folder.history) else f"run with --channel {channel}"
    raise InputError(
        *dict.fromkeys(warnings),
        *too_narrow[:1],
        f"{shown(folder.history)}: has no whole {run} before the latest, of the same site; run the suite again, "
        f"give a site whose address changes a --label {SITE_LABEL}=NAME, or {_NAME_THEM}",
    )


def _is_wide_enough(old: Run, new: Run) -> bool:
    """Tell whether the old run played enough. Against a narrower one, a worse or missing probe would not show."""
    if old.selection == new.selection:
        return True
    if new.selection == Selection():
        return False
    before, after = ({(result.id, result.project, result.browser) for result in run.probes} for run in (old, new))
    return not before.isdisjoint(after) if old.selection == Selection() else before >= after


def _narrowed(run: Run) -> str:
    words = " ".join([*run.selection.paths, *run.selection.filters])
    return f"this run played only {words}" if words else "this run played other tests"


def _is_one_site(one: Run, other: Run) -> bool:
    return SiteIdentity.of(one).matches(SiteIdentity.of(other))


def _history(folder: OutputFolder, like: Run, warnings: list[str]) -> Iterator[StoredRun]:
    """Yield the whole runs of that channel and site, the newest first."""
    for path in _copies(folder.history, like.channel):
        try:
            stored = read_stored(path)
        except InputError:
            warnings.append(f"{shown(path)}: is damaged, or from a newer chatproof, and is passed over")
            continue
        if is_a_whole_run(stored.run) and stored.run.channel == like.channel and _is_one_site(stored.run, like):
            yield stored


def _copies(history: Path, channel: ChannelName | None = None) -> list[Path]:
    """List the results files in a history folder, the newest first. Each is named for the time of its run."""
    return sorted((one for one in history.glob("[0-9]*.json") if not channel or may_be_of(channel, one)), reverse=True)


def _warnings(old: StoredRun, new: StoredRun) -> Iterator[str]:
    if old.run.started_at > new.run.started_at:
        yield f"OLD ({old.name}) is newer than NEW ({new.name}); if that is a slip, a regression shows as improved"
    if old.run.channel != new.run.channel:
        yield (
            f"the channels differ ({old.run.channel} in OLD, {new.run.channel} in NEW), "
            "so a difference may lie in the widget or the transport, and not in the bot"
        )
    elif not _is_one_site(old.run, new.run):
        yield "OLD and NEW tested different sites"
    if new.run.selection.filters and new.run.selection != old.run.selection:
        yield f"{new.name}: {_narrowed(new.run)}, so what it left out counts as missing"
    if not _is_finished(old.run):
        yield f"{old.name}: this run did not finish, so what it did not reach counts as new"
    for stored in (old, new):
        if (shard := stored.run.shard) and is_a_part(stored.run):
            yield f"{stored.name}: is only shard {shard.number}/{shard.total}; `chatproof report DIR...` merges them"
        if edited := [result.id for result in stored.run.probes if _is_edited(result)]:
            more = f" and {len(edited) - 1} more" * (len(edited) > 1)
            yield (
                f"{stored.name}: was edited, as the attempts, pass_rate and verdict of {edited[0]}{more} disagree; "
                "the attempts are counted, or pass_rate where some are gone"
            )


def _is_edited(result: Result) -> bool:
    """Tell whether the attempts, the pass rate and the verdict disagree, as after a script has removed attempts."""
    if len(result.samples) < 2 and not result.pass_rate:
        return False
    least = result.pass_rate.min_pass_rate if result.pass_rate else 1
    rate = PassRate.of([sample.verdict for sample in result.samples], least)
    return rate != result.pass_rate or (result.verdict == "passed" and rate.passed < rate.needed)


def _is_finished(run: Run) -> bool:
    return not run.not_run and INCOMPLETE not in run.environment
