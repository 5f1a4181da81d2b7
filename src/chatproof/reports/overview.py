"""The overview of a run that every summary gives: its counts, and its tests grouped by cause."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from chatproof.model.history import LoggedTest
from chatproof.model.result import Attempt, Result
from chatproof.model.run import Run
from chatproof.reports.wording import listed

NOT_RUN = "the run stopped before this test"


def is_a_part(run: Run) -> bool:
    """Tells whether the run is one shard among several."""
    return run.shard is not None and run.shard.total > 1


def is_a_whole_run(run: Run) -> bool:
    """Tells whether the run belongs in the history, as it is neither a shard nor a sabotage."""
    return run.kind == "run" and not is_a_part(run)


def counts(run: Run) -> str:
    """Words how many tests have each verdict, as in "1 failed, 4 passed"."""
    numbers = {verdict: run.count(verdict) for verdict in ("failed", "broken", "passed", "skipped")}
    parts = [f"{number} {word}" for word, number in (numbers | {"not run": len(run.not_run)}).items() if number]
    return ", ".join(parts) or "no tests"


def name_of(result: Result | LoggedTest) -> str:
    """Returns the name by which reports call a test."""
    # A test written by hand has its project in its id.
    return f"{result.id} [{result.project}]" if result.project and result.id != result.test else result.id


def probe_name_of(result: Result) -> str:
    """Returns the name that a test shares with the other wordings of its probe."""
    return name_of(result.model_copy(update={"id": result.probe_id}))


def names(results: Iterable[Result]) -> list[str]:
    """Returns the tests' names, in which several wordings of one probe stand as one."""
    return [
        f"{probe_name_of(first)} ({len(others) + 1} wordings)" if others else name_of(first)
        for first, *others in by_probe(results)
    ]


def names_of(results: Sequence[Result], limit: int) -> str:
    return listed(names(results), limit)


def by_probe(results: Iterable[Result]) -> list[list[Result]]:
    """Puts the wordings of each probe together. Any other test stands alone."""
    groups: dict[object, list[Result]] = defaultdict(list)
    for position, result in enumerate(results):
        groups[(result.probe_id, main_test_of(result)) if result.wording else position].append(result)
    return list(groups.values())


def main_test_of(result: Result) -> str:
    """Returns the node id of the test that asks the probe's own question, in the same project and browser."""
    suffix = result.id.removeprefix(result.probe_id)
    return "".join(result.test.rsplit(suffix, 1)) if suffix else result.test


def grouped(results: Iterable[Result], keys: Callable[[Result], Iterable[str]]) -> dict[str, list[Result]]:
    """Lists each result under each of its keys, in the order in which the keys first come."""
    groups: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        for key in dict.fromkeys(keys(result)):
            groups[key].append(result)
    return groups


def causes(run: Run, verdict: str) -> dict[str, list[Result]]:
    """Groups the tests that have this verdict by their reason."""
    return grouped((result for result in run.probes if result.verdict == verdict), lambda result: [result.reason])


def likely_causes(run: Run) -> dict[str, list[Result]]:
    """Groups the tests by their diagnosis."""
    return grouped(run.probes, lambda result: [str(result.diagnosis)] if result.diagnosis else [])


def sample_to_show(result: Result) -> list[Attempt]:
    """Returns the one sample that shows best why the test has its verdict, in a list that is empty if it has none."""
    alike = [sample for sample in result.samples if sample.verdict == result.verdict]
    named = [sample for sample in result.samples if sample.decides]
    return (named or alike or result.samples)[:1]


def titled_attempts(result: Result) -> Iterator[tuple[str, Attempt]]:
    """Yields each attempt with its title. The one that decides a test that was sampled once has none."""
    taken = 0
    for number, attempt in enumerate(result.attempts, 1):
        if attempt.retried:
            yield f"Attempt {number}, which broke and was retried", attempt
        else:
            taken += 1
            yield f"Sample {taken} of {result.pass_rate.samples}" if result.pass_rate else "", attempt
