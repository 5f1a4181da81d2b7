"""Find each probe of the old run in the new one. Which test played it matters only where several did."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from chatproof.features.compare.data import SampleCounts
from chatproof.model.result import Attempt, Result, Run


@dataclass(frozen=True)
class ProbeSamples:
    """What one run saw of one probe. There are several results if several tests played it."""

    results: list[Result]

    @cached_property
    def counts(self) -> SampleCounts:
        seen = Counter(verdict for result in self.results for verdict in result.sample_verdicts)
        return SampleCounts(passed=seen["passed"], failed=seen["failed"], broken=seen["broken"])

    @cached_property
    def attempts(self) -> list[Attempt]:
        return [attempt for result in self.results if result.verdict != "skipped" for attempt in result.samples]

    @property
    def is_skipped(self) -> bool:
        return all(result.verdict == "skipped" for result in self.results)

    @property
    def hashes(self) -> set[str]:
        return {result.probe_hash for result in self.results if result.probe_hash}

    def first(self, verdict: str) -> Result | None:
        return next((result for result in self.results if result.verdict == verdict), None)


@dataclass(frozen=True)
class ProbePair:
    """One probe in both runs. `result` gives its id, project and browser."""

    result: Result
    old: ProbeSamples | None
    new: ProbeSamples | None


def match(old: Run, new: Run) -> Iterator[ProbePair]:
    """ProbePair the results by id, then by project and browser, and then by test."""
    both = [run.probes if old.channel == new.channel else map(_on_any_channel, run.probes) for run in (old, new)]
    olds, news = (_grouped(results, lambda result: result.id) for results in both)
    for name in olds | news:
        yield from _match_places(olds.get(name, []), news.get(name, []))


def _on_any_channel(result: Result) -> Result:
    """Remove the browser or channel, also from the id of a test written by hand. Several browsers count as one."""
    name = result.id
    if name == result.test and (word := result.browser or (result.channel != "browser" and result.channel)):
        function, bracket, parameters = name.partition("[")
        word = re.escape(word)
        pattern = rf"^\[{word}]$|(?<=[\[-]){word}-|-{word}(?=]$)"
        name = function + re.sub(pattern, "", bracket + parameters, count=1)
    return result.model_copy(update={"id": name, "browser": None})


def _match_places(old: list[Result], new: list[Result]) -> Iterator[ProbePair]:
    olds, news = (_grouped(results, lambda result: (result.project, result.browser)) for results in (old, new))
    if len(olds) == len(news) == 1 and _may_be_one_place(old[0], new[0]):
        yield from _match_tests(old, new)
    else:
        for place in olds | news:
            yield from _match_tests(olds.get(place, []), news.get(place, []))


def _may_be_one_place(old: Result, new: Result) -> bool:
    """Tell whether project and browser agree where both runs have them. A run with no suite has no project."""
    parts = [(old.project, new.project), (old.browser, new.browser)]
    return all(one == other or None in (one, other) for one, other in parts)


def _match_tests(old: list[Result], new: list[Result]) -> Iterator[ProbePair]:
    olds, news = (_grouped(results, lambda result: result.test) for results in (old, new))
    if olds.keys() & news.keys():
        yield from (_pair(olds.get(test, []), news.get(test, [])) for test in olds | news)
    else:
        yield _pair(old, new)


def _pair(old: list[Result], new: list[Result]) -> ProbePair:
    return ProbePair((new or old)[0], ProbeSamples(old) if old else None, ProbeSamples(new) if new else None)


def _grouped(results: Iterable[Result], key: Callable[[Result], Hashable]) -> dict[Hashable, list[Result]]:
    groups: dict[Hashable, list[Result]] = defaultdict(list)
    for result in results:
        groups[key(result)].append(result)
    return dict(groups)
