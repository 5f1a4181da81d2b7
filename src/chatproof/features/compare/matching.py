"""Find each probe of the old run in the new one. Which test played it matters only where several did."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable

from chatproof.features.compare.data import SampleCounts
from chatproof.model.result import Result
from chatproof.model.run import Run

# Results of the old run, and of the new.
_Results = tuple[list[Result], list[Result]]


class ProbeSamples:
    """What one run saw of one probe: no result if it lacks the probe, and several if several tests played it."""

    def __init__(self, results: list[Result]) -> None:
        self.results = results
        self.played = [result for result in results if result.verdict != "skipped"]
        self.attempts = [attempt for result in self.played for attempt in result.samples]
        self.verdicts = {result.verdict for result in results}
        self.hashes = {result.probe_hash for result in results if result.probe_hash}
        self.counts = SampleCounts.model_validate(Counter(one for result in results for one in result.sample_verdicts))


def match(old: Run, new: Run) -> list[tuple[ProbeSamples, ProbeSamples]]:
    """Pair the results by id, then by project and browser, and then by test."""
    both = [run.probes if old.channel == new.channel else map(_on_any_channel, run.probes) for run in (old, new)]
    return [
        (ProbeSamples(before), ProbeSamples(after))
        for of_an_id in _split(both, lambda result: result.id)
        for of_a_place in _split_by_place(of_an_id)
        for before, after in _split_by_test(of_a_place)
    ]


def _on_any_channel(result: Result) -> Result:
    """Remove the browser or channel, also from the id of a test written by hand. Several browsers count as one."""
    name = result.id
    if name == result.test and (word := result.browser or (result.channel != "browser" and result.channel)):
        function, bracket, parameters = name.partition("[")
        word = re.escape(word)
        pattern = rf"^\[{word}]$|(?<=[\[-]){word}-|-{word}(?=]$)"
        name = function + re.sub(pattern, "", bracket + parameters, count=1)
    return result.model_copy(update={"id": name, "browser": None})


def _split_by_place(both: _Results) -> list[_Results]:
    """Split by project and browser, unless each run has one place and they may be the same. Some runs name neither."""
    old, new = ({(result.project, result.browser) for result in results} for results in both)
    is_one_place = len(old) == len(new) == 1 and all(
        one == other or None in (one, other) for one, other in zip(*old, *new, strict=True)
    )
    return [both] if is_one_place else _split(both, lambda result: (result.project, result.browser))


def _split_by_test(both: _Results) -> list[_Results]:
    groups = _split(both, lambda result: result.test)
    return groups if any(old and new for old, new in groups) else [both]


def _split(both: Iterable[Iterable[Result]], key: Callable[[Result], Hashable]) -> list[_Results]:
    groups: dict[Hashable, _Results] = defaultdict(lambda: ([], []))
    for side, results in enumerate(both):
        for result in results:
            groups[key(result)][side].append(result)
    return list(groups.values())
