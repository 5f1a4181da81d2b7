"""Take the replies to probes from earlier runs, where asking again would tell nothing new."""

import re
from collections.abc import Sequence
from datetime import timedelta

from chatproof.loading.config import Suite
from chatproof.model.result import Attempt, Result, Run, now
from chatproof.probe import Probe
from chatproof.redaction.secrets import REDACTED
from chatproof.redaction.tokens import without_secrets
from chatproof.runner.regrade import pair_run, regrade
from chatproof.validators.grader import Grader

_OLDEST = timedelta(hours=24)


def reusable(runs: Sequence[Run], probes: Sequence[Probe], suite: Suite, grader: Grader) -> dict[str, Attempt]:
    """Returns each probe's latest conversation on this channel and site, if it passes today's checks."""
    wanted = {probe.id for probe in probes}
    results = [result for run in runs if _is_of_the_site(run, suite) for result in run.probes]
    samples = [
        (result, sample)
        for result in results
        for sample in result.samples
        if result.id in wanted
        and result.project == suite.project
        and timedelta() <= now() - sample.started_at < _OLDEST
    ]
    latest = {
        result.id: _alone(result, sample) for result, sample in sorted(samples, key=lambda one: one[1].started_at)
    }
    recorded = Run(probes=[result for result in latest.values() if REDACTED not in result.model_dump_json()])
    return {
        one.id: one.attempts[0].model_copy(
            update=latest[one.id].attempts[0].model_dump(include={"started_at", "duration_s"})
        )
        for one in regrade(pair_run(recorded, probes, suite.settings.chat), grader, lambda: None)
        if one.verdict == "passed"
    }


def _alone(result: Result, sample: Attempt) -> Result:
    return Result(
        id=result.id, test=result.test, verdict="passed", started_at=sample.started_at, duration_s=0, attempts=[sample]
    )


def _is_of_the_site(run: Run, suite: Suite) -> bool:
    """A server that the suite starts may have another port each time."""
    urls = [without_secrets(suite.address), *run.environment.get("URL", "").split(", ")]
    own, *theirs = (re.sub(r":\d+(?=/|$)", "", url, count=1) if suite.settings.web_server else url for url in urls)
    return run.channel == suite.channel and own in theirs
