"""Run an import from the files to the probes, and print what became of the tests."""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from chatproof.console.probe_file.data import ProbeData, turns_of
from chatproof.errors import InputError
from chatproof.features.importer.botium.conversations import convert_botium
from chatproof.features.importer.converted import ConvertedTest, as_probes
from chatproof.features.importer.given_files import GivenFiles
from chatproof.features.importer.goldens import convert_goldens
from chatproof.features.importer.imported_file import Changes, ImportedFile
from chatproof.features.importer.promptfoo.cases import convert_promptfoo
from chatproof.loading.config import load_suite
from chatproof.loading.discovery import find_config
from chatproof.loading.files import GUESSED_ENCODINGS, shown
from chatproof.loading.probe_files import files_in
from chatproof.loading.probe_files.other_tools import advice_for
from chatproof.loading.probes import load_probes
from chatproof.reports.safe_text import for_terminal, one_line
from chatproof.reports.wording import counted, listed

_MOST_LISTED, _MOST_REASONS = 10, 20
_NEEDS = {"judge": "a judge (chat.judge)", "must_call": "traces", "must_retrieve": "traces"}


def import_files(arguments: list[Path], out: Path | None) -> None:
    """Add the tests in these files and folders to `out`, and print a summary."""
    config_file = find_config(Path.cwd())
    suite = load_suite(config_file, will_browse=False)
    probe_dir = suite.probe_dir if config_file else None
    # Beside the probes' folder and not in it, so that no run is judged by a probe that nobody has read.
    out = out or suite.root / "imported.json"
    files = GivenFiles(arguments, out, suite.root)
    target = ImportedFile(out, suite.root)
    tests = convert(files)
    probes = list(as_probes(tests))
    changes = target.save(probes, _ids_in(probe_dir, suite.root))
    lines = [*_totals(tests), *_drafts(tests, probes), "", *_changes(changes, out, target.record_path)]
    if files.missing:
        missing = listed(list(files.missing), _MOST_LISTED)
        lines.append(f"Not read, as they were not given: {missing}. Import again with them too.")
    if changes.added or changes.renewed:
        lines += _next_steps([*changes.added, *changes.renewed], any(test.reasons for test in tests), out, probe_dir)
    print(for_terminal("\n".join(lines)))
    guessed = [GUESSED_ENCODINGS[path] for path in sorted(files.used & GUESSED_ENCODINGS.keys())]
    for warning in dict.fromkeys([*files.warnings, *guessed, *changes.warnings]):
        print(for_terminal(f"Warning: {warning}"), file=sys.stderr)


def convert(files: GivenFiles) -> list[ConvertedTest]:
    """Returns the tests in the files. promptfoo goes first, as its configuration may refer to a file of any shape."""
    tests = [*convert_promptfoo(files), *convert_botium(files)]
    tests += [*convert_goldens(files, "DeepEval"), *convert_goldens(files, "Ragas")]
    files.check_all_are_used()
    if not tests:
        missing = listed(list(files.missing), _MOST_LISTED)
        fix = f"give {missing} as an argument too" if files.missing else "name files that hold some"
        raise InputError(f"no test was found; {fix}", *dict.fromkeys(files.warnings))
    return tests


def _ids_in(probe_dir: Path | None, root: Path) -> set[str]:
    """Returns the ids of the suite's probes, among which the files to import may still stand."""
    paths = list(files_in(probe_dir, [])) if probe_dir and probe_dir.exists() else []
    return {probe.id for probe in load_probes([path for path in paths if not advice_for(path)], root)}


def _totals(tests: list[ConvertedTest]) -> Iterator[str]:
    for tool in dict.fromkeys(test.tool for test in tests):
        own = [test for test in tests if test.tool == tool]
        drafts, files = sum(bool(test.reasons) for test in own), len({test.path for test in own})
        kinds = f"{len(own) - drafts:,} ready to run, {counted(drafts, 'draft')}"
        yield f"{tool}: {counted(len(own), 'test')} in {counted(files, 'file')}: {kinds}."


def _drafts(tests: list[ConvertedTest], probes: list[ProbeData]) -> Iterator[str]:
    ids: dict[str, list[str]] = {}
    for test, probe in zip(tests, probes, strict=True):
        for reason in test.reasons:
            ids.setdefault(one_line(reason, 100), []).append(probe["id"])
    if ids:
        yield from ("", "Drafts, by what could not be converted:")
    for reason in sorted(ids, key=lambda reason: -len(ids[reason]))[:_MOST_REASONS]:
        yield f"{len(ids[reason]):>7,}  {reason}: {listed(ids[reason], 1)}"
    if len(ids) > _MOST_REASONS:
        yield f"{'':>7}  and {counted(len(ids) - _MOST_REASONS, 'rarer reason')}"


def _changes(changes: Changes, out: Path, record: Path) -> Iterator[str]:
    yield f"Added {counted(len(changes.added), 'probe')} to {shown(out)}."
    if changes.renewed:
        yield f"Converted again: {counted(len(changes.renewed), 'draft')} that nobody had edited."
    if changes.kept:
        yield f"Left as they are: {changes.kept:,} that you have already."
    if changes.outdated:
        fix = "To take the new version of one, delete its probe and import again."
        yield f"Changed in the original, but left as they are: {listed(changes.outdated, _MOST_LISTED)}. {fix}"
    if changes.deleted:
        yield f"Not added again: {changes.deleted:,} that you took out. To start afresh, remove {shown(record)}."


def _next_steps(probes: list[ProbeData], has_drafts: bool, out: Path, probe_dir: Path | None) -> Iterator[str]:
    needs = Counter(
        need for probe in probes for need in {_NEEDS[key] for turn in turns_of(probe) for key in turn.keys() & _NEEDS}
    )
    yield from (f"Set up {need} for {counted(count, 'probe')}." for need, count in sorted(needs.items()))
    first = "replace or delete each {todo}, as a draft is skipped until then. Then " if has_drafts else ""
    if probe_dir is None:  # there is no suite
        yield f"Next: {first}try them with `chatproof run {shown(out)} --url URL`."
    elif out.resolve().is_relative_to(probe_dir.resolve()):
        yield f"Next: {first}try them with `chatproof run {shown(out)}`."
    else:
        yield f"Next: {first}try them with `chatproof run {shown(out)}`, and move the file into {shown(probe_dir)}."
