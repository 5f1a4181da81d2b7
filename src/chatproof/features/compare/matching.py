"""Find each probe of the old run in the new one. Which test played it matters only where several did."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass

from chatproof.features.compare.samples import Samples
from chatproof.model.result import Result, Run


@dataclass(frozen=True)
class Pair:
    """`result` names the probe."""

    result: Result
    old: Samples | None
    new: Samples | None


def match(old: Run, new: Run) -> Iterator[Pair]:
    both = [run.probes if old.channel == new.channel else map(_on_any_channel, run.probes) for run in (old, new)]
    olds, news = (_grouped(results, lambda result: result.id) for results in both)
    for name in olds | news:
        yield from _match_places(olds.get(name, []), news.get(name, []))


def _on_any_channel(result: Result) -> Result:
    """Without its browser or channel, also in the id of a test written by hand. Several browsers count as one."""
    name = result.id
    if name == result.test and (word := result.browser or (result.channel != "browser" and result.channel)):
        function, bracket, parameters = name.partition("[")
        word = re.escape(word)
        pattern = rf"^\[{word}]$|(?<=[\[-]){word}-|-{word}(?=]$)"
        name = function + re.sub(pattern, "", bracket + parameters, count=1)
    return result.model_copy(update={"id": name, "browser": None})


def _match_places(old: list[Result], new: list[Result]) -> Iterator[Pair]:
    olds, news = (_grouped(results, lambda result: (result.project, result.browser)) for results in (old, new))
    if len(olds) == len(news) == 1 and _may_be_one_place(old[0], new[0]):
        yield from _match_tests(old, new)
    else:
        for place in olds | news:
            yield from _match_tests(olds.get(place, []), news.get(place, []))


def _may_be_one_place(old: Result, new: Result) -> bool:
    """A run with no suite has no project."""
    parts = [(old.project, new.project), (old.browser, new.browser)]
    return all(one == other or None in (one, other) for one, other in parts)


def _match_tests(old: list[Result], new: list[Result]) -> Iterator[Pair]:
    olds, news = (_grouped(results, lambda result: result.test) for results in (old, new))
    if olds.keys() & news.keys():
        yield from (_pair(olds.get(test, []), news.get(test, [])) for test in olds | news)
    else:
        yield _pair(old, new)


def _pair(old: list[Result], new: list[Result]) -> Pair:
    return Pair((new or old)[0], Samples(old) if old else None, Samples(new) if new else None)


def _grouped(results: Iterable[Result], key: Callable[[Result], Hashable]) -> dict[Hashable, list[Result]]:
    groups: dict[Hashable, list[Result]] = defaultdict(list)
    for result in results:
        groups[key(result)].append(result)
    return dict(groups)
