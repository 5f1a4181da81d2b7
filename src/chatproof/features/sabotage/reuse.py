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
    wanted, since = {probe.id for probe in probes}, now() - _OLDEST
    results = [result for run in runs if _is_of_the_site(run, suite) for result in run.probes]
    alone = [
        Result(id=result.id, test=result.test, verdict="passed", started_at=at, duration_s=0, attempts=[sample])
        for result in results
        for sample in result.samples
        if result.id in wanted and result.project == suite.project and since < (at := sample.started_at) <= now()
    ]
    latest = {result.id: result for result in sorted(alone, key=lambda result: result.started_at)}
    recorded = Run(probes=[result for result in latest.values() if REDACTED not in result.model_dump_json()])
    times = {name: one.attempts[0].model_dump(include={"started_at", "duration_s"}) for name, one in latest.items()}
    regraded = regrade(pair_run(recorded, probes, suite.settings.chat), grader, lambda: None)
    return {one.id: one.attempts[0].model_copy(update=times[one.id]) for one in regraded if one.verdict == "passed"}


def _is_of_the_site(run: Run, suite: Suite) -> bool:
    """A server that the suite starts may have another port each time."""
    urls = [without_secrets(suite.address), *run.environment.get("URL", "").split(", ")]
    own, *theirs = (re.sub(r":\d+(?=/|$)", "", url, count=1) if suite.settings.web_server else url for url in urls)
    return run.channel == suite.channel and own in theirs
